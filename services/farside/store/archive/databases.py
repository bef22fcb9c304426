"""All that differs between SQLite and PostgreSQL. Each driver is imported when it is first used."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import quote

from farside.runtime.disk import is_full
from farside.runtime.settings import SQLITE_SCHEME
from farside.store.archive.model import Unusable

CONNECT_S_MAX = 3
LOCKED_S_MAX = 20


class Corrupt(Unusable):
    """The database can't read one of its own pages. Records on other pages may still be read."""


class Database:
    """One blocking connection. Statements mark their parameters with `?`."""

    BEGIN_WRITE: str
    BEGIN_SNAPSHOT: str
    LOCK_SCHEMA: str
    HAS_SCHEMA: str
    CLUSTERED: str
    SCRUB: str
    SIZE: str
    _connection: Any
    _error: type[Exception]

    def run(self, statement: str, *values: Any) -> list[Any]:
        with self._translated():
            cursor = self._connection.execute(self._marked(statement), values)
            return cursor.fetchall() if cursor.description else []

    def run_many(self, statement: str, rows: Sequence[Sequence[Any]]) -> None:
        with self._translated():
            self._connection.cursor().executemany(self._marked(statement), rows)

    @contextmanager
    def transaction(self, begin: str) -> Iterator[None]:
        self.run(begin)
        try:
            yield
            self.run("COMMIT")
        except BaseException:
            with suppress(Unusable):
                self.run("ROLLBACK")
            raise

    def answers(self) -> bool:
        try:
            return bool(self.run("SELECT 1"))
        except Unusable:
            return False

    def close(self) -> None:
        with suppress(self._error):
            self._connection.close()

    @contextmanager
    def _translated(self) -> Iterator[None]:
        try:
            yield
        except self._error as error:
            raise self._unusable(error) from error

    def _marked(self, statement: str) -> str:
        return statement

    def _unusable(self, error: Any) -> Unusable:
        raise NotImplementedError


class _Sqlite(Database):
    BEGIN_WRITE = "BEGIN IMMEDIATE"
    BEGIN_SNAPSHOT = "BEGIN"
    LOCK_SCHEMA = "SELECT 1"
    HAS_SCHEMA = "SELECT 1 FROM sqlite_master WHERE name = 'farside_archive'"
    CLUSTERED = "WITHOUT ROWID"
    SCRUB = "PRAGMA wal_checkpoint(TRUNCATE)"
    SIZE = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size"

    def __init__(self, path: Path, create: bool, alone: bool) -> None:
        self._path = path
        try:
            if not path.exists():
                if not create:
                    raise Unusable(
                        "missing",
                        f"There is no archive at {path}. If the store's is elsewhere, such as in PostgreSQL, "
                        "give its --archive-url. If it is lost, restore a backup into a new data folder.",
                    )
                _create_file(path)
        except OSError as error:
            raise self._unusable(error) from error
        import sqlite3

        self._error = sqlite3.Error
        with self._translated():
            uri = f"file:{quote(str(path))}?mode=rw"
            self._connection = sqlite3.connect(
                uri, LOCKED_S_MAX, isolation_level=None, check_same_thread=False, uri=True
            )
        settings = ("synchronous=FULL", "fullfsync=ON", "secure_delete=ON", f"journal_size_limit={2**22}")
        try:
            if alone:
                self.run("PRAGMA locking_mode=EXCLUSIVE")
            for setting in ("journal_mode=WAL", *settings) if create else settings:
                self.run(f"PRAGMA {setting}")
        except Unusable:
            self.close()
            raise

    def _unusable(self, error: Any) -> Unusable:
        name = getattr(error, "sqlite_errorname", "")
        folder = self._path.parent
        if name == "SQLITE_FULL" or is_full(folder if folder.exists() else folder.parent):
            return Unusable("full", f"The archive {self._path} is out of room: its disk is full.")
        kind = Corrupt if name.startswith("SQLITE_CORRUPT") else Unusable
        return kind("down", f"Can't use the archive {self._path}: {error}.")


def _create_file(path: Path) -> None:
    """It holds every seed, so it is private. Its name must be on disk before anything relies on it."""
    path.parent.mkdir(mode=0o700, exist_ok=True)
    path.touch(mode=0o600)
    for folder in (path.parent, path.parent.parent):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


class _Postgres(Database):
    BEGIN_WRITE = "BEGIN"
    BEGIN_SNAPSHOT = "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY"
    LOCK_SCHEMA = "SELECT pg_advisory_xact_lock(hashtext('farside_archive'))"
    HAS_SCHEMA = "SELECT 1 WHERE to_regclass('farside_archive') IS NOT NULL"
    CLUSTERED = ""
    SCRUB = "VACUUM farside_records, farside_rows"
    SIZE = "SELECT pg_total_relation_size('farside_records') + pg_total_relation_size('farside_rows')"

    def __init__(self, url: str) -> None:
        import psycopg

        self._error = psycopg.Error
        try:
            self._connection = psycopg.connect(
                url,
                autocommit=True,
                client_encoding="utf8",
                connect_timeout=CONNECT_S_MAX,
                tcp_user_timeout=10_000,
                keepalives_idle=30,
            )
        except psycopg.ProgrammingError:
            # The driver's words would quote the URL, with its password.
            raise Unusable("down", "The archive's URL isn't one that PostgreSQL takes.") from None
        except psycopg.Error as error:
            raise self._unusable(error) from error
        self.run(f"SET lock_timeout = '{LOCKED_S_MAX}s'")
        # Redis forgets a record as soon as its commit returns.
        if self.run("SHOW synchronous_commit") == [("off",)]:
            self.run("SET synchronous_commit = on")

    def _marked(self, statement: str) -> str:
        return statement.replace("?", "%s")

    def _unusable(self, error: Any) -> Unusable:
        if error.sqlstate == "53100":
            return Unusable("full", "The archive is out of room: its disk is full.")
        kind = Corrupt if error.sqlstate in ("XX001", "XX002") else Unusable
        cause = str(error).partition("\n")[0].rstrip(".")
        return kind("down", f"Can't use the archive: {cause}.")


def connect(url: str, *, create: bool = False, alone: bool = False) -> Database:
    """`alone` shuts others out of an SQLite file. It can then be read on a full disk."""
    if url.startswith(SQLITE_SCHEME):
        return _Sqlite(Path(url.removeprefix(SQLITE_SCHEME)).absolute(), create, alone)
    return _Postgres(url)


def may_exist(url: str) -> bool:
    """An SQLite file isn't made until something is archived."""
    return not url.startswith(SQLITE_SCHEME) or os.path.exists(url.removeprefix(SQLITE_SCHEME))


def place_of(url: str) -> str:
    """For a URL that works. It leaves out the user and the options, which may hold a password."""
    if url.startswith(SQLITE_SCHEME):
        return url.removeprefix(SQLITE_SCHEME)
    return "PostgreSQL " + re.sub(r"^\w+://([^/]*@)?|\?.*", "", url, flags=re.DOTALL)
