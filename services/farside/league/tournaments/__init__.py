"""Tournaments and leagues.

`machine` is pure: commands and the time go in, and facts come out. `views` turns its state into the API's
messages. `service` keeps each event's stream, answers calls, and carries out the machine's orders.
"""
