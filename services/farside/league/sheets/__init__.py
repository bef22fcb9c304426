"""Rosters in, spreadsheets out.

`read_roster(data)` reads a file's bytes or pasted text whole, or raises `RosterError`. It changes nothing,
so it is also the preview. It can take seconds, so a service calls it off its event loop.
`write_csv(rows)` gives a file in which no text turns into a formula.
"""

from farside.league.sheets.cells import read_id
from farside.league.sheets.model import FILE_BYTES_MAX, PLAYERS_MAX, Entry, Roster, RosterError
from farside.league.sheets.roster import read_roster
from farside.league.sheets.writing import write_csv

__all__ = [
    "FILE_BYTES_MAX",
    "PLAYERS_MAX",
    "Entry",
    "Roster",
    "RosterError",
    "read_id",
    "read_roster",
    "write_csv",
]
