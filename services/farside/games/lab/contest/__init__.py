"""Ranks bot files, each in its own process. It guards against accidents, and is no sandbox."""
