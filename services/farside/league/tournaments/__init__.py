"""Tournaments and leagues. The public API calls them events, but in this code an event is a stored record.

`formats` has a class for each way to play a stage. `machine` is pure: commands and the time go in, and events
come out. `views` turns its state into the API's messages. `service` keeps each tournament's stream, answers
calls, and has other services do what the machine asks for.
"""
