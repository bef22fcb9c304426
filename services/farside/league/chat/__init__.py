"""Table and event chat, kept apart from matches."""
