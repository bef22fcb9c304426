"""Series: events that repeat by a calendar rule, and the season table over them.

A series' stream says which events it has. `driver` then makes each event, or brings it into line, so a crash
between the two neither loses nor doubles one. Only `repository`, `driver`, `public` and `desk` aren't pure.
"""
