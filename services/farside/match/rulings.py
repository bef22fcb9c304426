"""Workers know a match only as it was played. An event's rulings go into its last frames here."""

from collections.abc import Sequence

import msgspec

from farside.runtime import proto_json
from farside.store import matches
from farside.store.connection import Store
from farside.store.records import Header
from farside.v1.match_pb2 import Delivery

_read_fields = msgspec.json.Decoder(dict[str, msgspec.Raw]).decode


async def apply_rulings(store: Store, header: Header, deliveries: Sequence[Delivery]) -> None:
    """Gives each last frame the result that the match's description has. It changes them in place."""
    last = [delivery for delivery in deliveries if delivery.last] if header.event_id else []
    if last and (match := await matches.find(store, header.match_id)):
        result = proto_json.to_plain(match.result)
        for delivery in last:
            delivery.frame = msgspec.json.encode({**_read_fields(delivery.frame), "result": result})
