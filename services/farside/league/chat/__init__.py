"""Table and tournament chat, kept apart from matches."""
