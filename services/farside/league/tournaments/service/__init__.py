"""The machine, kept in the store and put on the API. `part` is the league's way in."""
