"""The archive: checksummed records and ordered lists in SQLite or PostgreSQL, for what has left Redis."""

from farside.store.archive.archive import Archive, archive_of, attach
from farside.store.archive.model import Changed, Damaged, Record, Row, Unusable

__all__ = ["Archive", "Changed", "Damaged", "Record", "Row", "Unusable", "archive_of", "attach"]
