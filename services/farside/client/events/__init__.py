"""The client's methods for tournaments and leagues."""
