"""The archive's records for a backup, and back. It blocks, as no service does it."""

from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from itertools import islice

from farside.store.archive import tables
from farside.store.archive.archive import NOT_GIVEN
from farside.store.archive.databases import connect
from farside.store.archive.model import Binding, Damaged, Record, Unusable

RECORDS_PER_WRITE_MAX = 1_000


@contextmanager
def records(url: str, expected: Binding) -> Iterator[Iterator[Record | Damaged]]:
    """All that a store with this binding has archived. What is written from now on doesn't show."""
    if not expected.writes:
        yield iter(())
        return
    if not url:
        raise Unusable("missing", NOT_GIVEN)
    try:
        db = connect(url)
    except Unusable as error:
        if error.cause != "full":
            raise
        db = connect(url, alone=True)
    with closing(db), db.transaction(db.BEGIN_SNAPSHOT):
        tables.check(db, expected)
        yield tables.every_record(db, expected.writes)


def check_unused(url: str) -> None:
    """Raises Unusable unless a new store could take this archive."""
    with closing(connect(url)) as db:
        tables.check(db, Binding())


def prepare(url: str) -> Binding:
    """Makes the archive, if there is none yet."""
    with closing(connect(url, create=True)) as db:
        tables.create(db)
        return tables.binding(db)


def replace_all(url: str, dumped: Iterable[Record]) -> int:
    """Gives the number of the last write."""
    remaining, write = iter(dumped), 0
    with closing(connect(url)) as db:
        tables.clear(db)
        while batch := list(islice(remaining, RECORDS_PER_WRITE_MAX)):
            write = tables.load(db, batch)
    return write
