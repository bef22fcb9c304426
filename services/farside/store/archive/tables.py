"""The archive's SQL, which both databases run. Every function blocks. The tables are a stored format.

Names are kept as bytes, so that both databases order them as Redis does, and take any character in them.
"""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from farside.store.archive.databases import Corrupt, Database
from farside.store.archive.model import Binding, Changed, Damaged, Record, Row, Unusable

FORMAT_VERSION = 1
KEYS_PER_READ_MAX = 200

_SCHEMA = (
    "CREATE TABLE farside_archive (identity TEXT NOT NULL, writes BIGINT NOT NULL, format INTEGER NOT NULL)",
    """CREATE TABLE farside_records (
        kind BYTEA NOT NULL, key BYTEA NOT NULL, first_write BIGINT NOT NULL, version BIGINT NOT NULL,
        checksum BYTEA NOT NULL, places BYTEA NOT NULL, body BYTEA NOT NULL, PRIMARY KEY (kind, key))""",
    """CREATE TABLE farside_rows (
        kind BYTEA NOT NULL, list BYTEA NOT NULL, at BIGINT NOT NULL, key BYTEA NOT NULL,
        PRIMARY KEY (kind, list, at, key)) {clustered}""",
)
_ADD_ROW = "INSERT INTO farside_rows VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING"

Cursor = tuple[int, str]
_read_places = msgspec.msgpack.Decoder(tuple[Row, ...]).decode


def _raw(name: str) -> bytes:
    return name.encode(errors="replace")


def _text(name: bytes) -> str:
    return name.decode(errors="replace")


def _checksum(kind: str, key: str, places: bytes, body: bytes) -> bytes:
    return hashlib.sha256(msgspec.msgpack.encode((kind, key, places, body))).digest()[:16]


def create(db: Database) -> None:
    with db.transaction(db.BEGIN_WRITE):
        db.run(db.LOCK_SCHEMA)
        if not db.run(db.HAS_SCHEMA):
            for statement in _SCHEMA:
                db.run(statement.format(clustered=db.CLUSTERED))
            db.run("INSERT INTO farside_archive VALUES (?, 0, ?)", secrets.token_hex(8), FORMAT_VERSION)


def binding(db: Database) -> Binding:
    """A blank one, if the database has no archive yet."""
    if not db.run(db.HAS_SCHEMA):
        return Binding()
    ((identity, writes, version),) = db.run("SELECT identity, writes, format FROM farside_archive")
    if version > FORMAT_VERSION:
        raise Unusable("wrong", f"The archive has format {version}, which is too new. Upgrade Farside.")
    return Binding(identity, writes)


def check(db: Database, expected: Binding) -> None:
    """Refuses an archive that isn't the store's own, with all that the store has put in it."""
    found = binding(db)
    if not expected.identity:
        if found.writes:
            raise Unusable("wrong", "The archive belongs to another store. Give this one an empty archive.")
    elif found.identity != expected.identity:
        given = "is another store's" if found.writes else "is empty"
        raise Unusable(
            "wrong",
            f"This store has an archive, and the one given {given}. Give the --archive-url that it last ran "
            "with, if any. To move to a new archive, use `farside backup` and `farside restore`.",
        )
    elif found.writes < expected.writes:
        raise Unusable(
            "wrong",
            f"The archive is an old copy, with {found.writes:,} of the store's {expected.writes:,} writes. "
            "Put the newest copy back, or restore a backup into an empty store and archive.",
        )


def _record(kind: str, key: str, version: Any, checksum: Any, places: Any, body: Any) -> Record | Damaged:
    is_whole = isinstance(version, int) and checksum == _checksum(kind, key, places, body)
    return Record(kind, key, body, _read_places(places), version) if is_whole else Damaged(kind, key)


def get(db: Database, kind: str, keys: Sequence[str]) -> dict[str, Record | Damaged]:
    found: dict[str, Record | Damaged] = {}
    for start in range(0, len(keys), KEYS_PER_READ_MAX):
        asked = keys[start : start + KEYS_PER_READ_MAX]
        try:
            rows = db.run(
                "SELECT key, version, checksum, places, body FROM farside_records "
                f"WHERE kind = ? AND key IN ({', '.join('?' * len(asked))})",
                *map(_raw, (kind, *asked)),
            )
        except Corrupt:
            for key in asked:
                found |= get(db, kind, [key]) if len(asked) > 1 else {key: Damaged(kind, key)}
        else:
            found |= {_text(key): _record(kind, _text(key), *rest) for key, *rest in rows}
    return found


def _count_write(db: Database) -> int:
    """In PostgreSQL this row's lock also makes writers take turns."""
    db.run("UPDATE farside_archive SET writes = writes + 1")
    return int(db.run("SELECT writes FROM farside_archive")[0][0])


def _rows(record: Record) -> list[tuple[bytes, bytes, int, bytes]]:
    return [(_raw(record.kind), _raw(name), at, _raw(record.key)) for name, at in record.rows]


def _get_all(db: Database, names: Sequence[tuple[str, str]]) -> dict[tuple[str, str], Record | Damaged]:
    kinds = {kind: [key for each, key in names if each == kind] for kind in {kind for kind, _ in names}}
    return {(kind, key): found for kind, keys in kinds.items() for key, found in get(db, kind, keys).items()}


def _unlist(db: Database, old: Record | Damaged) -> None:
    if isinstance(old, Damaged):
        db.run("DELETE FROM farside_rows WHERE kind = ? AND key = ?", _raw(old.kind), _raw(old.key))
    else:
        db.run_many("DELETE FROM farside_rows WHERE kind = ? AND list = ? AND at = ? AND key = ?", _rows(old))


def _insert(db: Database, records: Sequence[Record], write: int) -> None:
    values = []
    for each in records:
        places = msgspec.msgpack.encode(each.rows)
        checksum = _checksum(each.kind, each.key, places, each.body)
        values.append((_raw(each.kind), _raw(each.key), write, write, checksum, places, each.body))
    db.run_many(
        "INSERT INTO farside_records VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT (kind, key) DO UPDATE SET "
        "version = excluded.version, checksum = excluded.checksum, places = excluded.places, "
        "body = excluded.body",
        values,
    )
    db.run_many(_ADD_ROW, sorted(row for each in records for row in _rows(each)))


def put(db: Database, records: Sequence[Record], if_unchanged: bool) -> int:
    """Gives the write's number, once it is on disk and has been read back."""
    names = [(each.kind, each.key) for each in records]
    with db.transaction(db.BEGIN_WRITE):
        write = _count_write(db)
        before = _get_all(db, names)
        for name, record in zip(names, records, strict=True):
            old = before.get(name)
            if if_unchanged and record.version != (old.version if isinstance(old, Record) else 0):
                raise Changed
            if old:
                _unlist(db, old)
        _insert(db, records, write)
    after = _get_all(db, names)
    for name, record in zip(names, records, strict=True):
        found = after.get(name)
        if isinstance(found, Record) and found.version > write:
            raise Changed
        if not isinstance(found, Record) or (found.body, found.rows) != (record.body, tuple(record.rows)):
            raise Damaged(*name)
    return write


def delete(db: Database, kind: str, keys: Sequence[str], version: int | None) -> int:
    with db.transaction(db.BEGIN_WRITE):
        write = _count_write(db)
        for key, old in get(db, kind, keys).items():
            if version is not None and isinstance(old, Record) and old.version != version:
                raise Changed
            _unlist(db, old)
            db.run("DELETE FROM farside_records WHERE kind = ? AND key = ?", _raw(kind), _raw(key))
    return write


def page(
    db: Database, kind: str, lists: Sequence[str], limit: int, after: Cursor | None, newest_first: bool
) -> list[Cursor]:
    beyond, order = ("<", "DESC") if newest_first else (">", "ASC")
    statement = (
        "SELECT at, key FROM farside_rows WHERE kind = ? AND list = ? "
        + (f"AND (at, key) {beyond} (?, ?) " if after else "")
        + f"ORDER BY at {order}, key {order} LIMIT ?"
    )
    start = (after[0], _raw(after[1])) if after else ()
    found = {row for name in lists for row in db.run(statement, _raw(kind), _raw(name), *start, limit)}
    return [(at, _text(key)) for at, key in sorted(found, reverse=newest_first)[:limit]]


def count(db: Database, kind: str, name: str) -> int:
    found = db.run("SELECT COUNT(*) FROM farside_rows WHERE kind = ? AND list = ?", _raw(kind), _raw(name))
    return int(found[0][0])


def extent(db: Database, kinds: Sequence[str]) -> list[int]:
    """Its bytes on disk, and then how many records it has of each kind."""
    counts = [db.run("SELECT COUNT(*) FROM farside_records WHERE kind = ?", _raw(kind)) for kind in kinds]
    return [int(found[0][0]) for found in (db.run(db.SIZE), *counts)]


def scan(db: Database, kind: str, after: str) -> list[Record | Damaged]:
    """The next few records of a kind, in the order of their keys."""
    statement = "SELECT key FROM farside_records WHERE kind = ? AND key > ? ORDER BY key LIMIT ?"
    keys = [_text(key) for (key,) in db.run(statement, _raw(kind), _raw(after), KEYS_PER_READ_MAX)]
    found = get(db, kind, keys)
    return [found[key] for key in keys if key in found]


def _pages(db: Database) -> Iterator[tuple[list[tuple[str, str]], list[Record | Damaged]]]:
    statement = "SELECT kind, key FROM farside_records WHERE (kind, key) > (?, ?) ORDER BY kind, key LIMIT ?"
    last = (b"", b"")
    while found := db.run(statement, *last, KEYS_PER_READ_MAX):
        names, last = [(_text(kind), _text(key)) for kind, key in found], found[-1]
        records = _get_all(db, names)
        yield names, [records.get(name) or Damaged(*name) for name in names]


def every_record(db: Database, upto_write: int) -> Iterator[Record | Damaged]:
    """All that were first stored by that write. Run it in a snapshot."""
    try:
        later = db.run("SELECT kind, key FROM farside_records WHERE first_write > ?", upto_write)
    except Corrupt:
        later = []
    left_out = {(_text(kind), _text(key)) for kind, key in later}
    for names, records in _pages(db):
        yield from (record for name, record in zip(names, records, strict=True) if name not in left_out)


def load(db: Database, records: Sequence[Record]) -> int:
    """Adds records to an archive that doesn't have them, for a restore."""
    with db.transaction(db.BEGIN_WRITE):
        write = _count_write(db)
        _insert(db, records, write)
    return write


def clear(db: Database) -> None:
    with db.transaction(db.BEGIN_WRITE):
        db.run("DELETE FROM farside_records")
        db.run("DELETE FROM farside_rows")


def relist(db: Database) -> list[Damaged]:
    """Remakes the lists from the records. Gives those that are damaged."""
    damaged: list[Damaged] = []
    with db.transaction(db.BEGIN_WRITE):
        db.run("DELETE FROM farside_rows")
        for _, records in _pages(db):
            damaged += (each for each in records if isinstance(each, Damaged))
            db.run_many(
                _ADD_ROW, [row for each in records if isinstance(each, Record) for row in _rows(each)]
            )
    return damaged
