"""A match in a terminal: what is shown, and how moves are picked."""
