"""Ratings and cooperative high scores, folded from the stream of results."""
