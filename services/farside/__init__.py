"""Farside: a server for board games with secrets."""
