"""The stream of every ticket's events, and the tickets that have ended, which are kept for a day."""

from collections.abc import Mapping, Sequence

from farside.store.connection import Script, Store

PREFIX = "farside:{tickets}:"
STREAM, VERSION = PREFIX + "journal", PREFIX + "version"
ENDED_KEPT_S = 86_400

_APPEND = Script("journal")


async def read(store: Store, after: int, count: int) -> list[tuple[int, bytes]]:
    """Records, each with its version. Those that were trimmed are missing."""
    page = await store.call("XRANGE", STREAM, f"0-{after + 1}", "+", "COUNT", count)
    return [(int(entry_id.partition(b"-")[2]), fields[1]) for entry_id, fields in page]


async def ended(store: Store, ticket_ids: Sequence[str]) -> list[bytes]:
    found = await store.call("MGET", *(PREFIX + each for each in ticket_ids)) if ticket_ids else []
    return list(filter(None, found))


async def append(
    store: Store, version: int, record: bytes, endings: Mapping[str, bytes], *, trims: bool
) -> bool:
    """False if the stream isn't at that version. With `trims`, the record replaces all before it."""
    keys = [STREAM, VERSION, *(PREFIX + ticket_id for ticket_id in endings)]
    return bool(
        await store.script(_APPEND, keys, version, record, int(trims), ENDED_KEPT_S, *endings.values())
    )
