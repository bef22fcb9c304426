"""PreviewOrder: what an order would do, without doing it."""

import asyncio
from functools import reduce
from typing import cast

from farside.league.events.machine.checks import require
from farside.league.events.machine.evolve import evolve
from farside.league.events.machine.state import State
from farside.league.events.service.desk import WEIGHTY, DeskCall, Sitting, check_seen
from farside.league.events.service.rosters import namesake_warning
from farside.league.events.views.consequences import consequences
from farside.runtime.process import now_ms
from farside.v1 import desk_pb2 as pb


async def _preview(sitting: Sitting, request: pb.PreviewOrderRequest) -> pb.PreviewOrderResponse:
    orders = [value for field, value in request.ListFields() if field.message_type]
    require(len(orders) == 1, "Give exactly one order to preview.")
    (order,) = orders
    sitting.state = await sitting.settled()
    check_seen(sitting.state, order)
    if isinstance(order, pb.AddEntrantRequest | pb.SubstituteEntrantRequest):
        return await _newcomer(sitting, order)
    decide = await WEIGHTY[order.DESCRIPTOR.name.removesuffix("Request")](sitting, order)
    # The event's own state is shared, so the order is tried on one that is folded afresh.
    records = await sitting.events.streams.history(request.event_id)
    copy = cast(State, await asyncio.to_thread(reduce, evolve, records, cast(State, None)))
    return await asyncio.to_thread(consequences, await sitting.events.named(copy), decide, now_ms())


async def _newcomer(
    sitting: Sitting, order: pb.AddEntrantRequest | pb.SubstituteEntrantRequest
) -> pb.PreviewOrderResponse:
    warning, state = await namesake_warning(sitting, order), sitting.state
    told = pb.PreviewOrderResponse(changes=filter(None, [warning]))
    if isinstance(order, pb.AddEntrantRequest) and state.draft and state.draft_edit:
        told.changes.append(
            "If the draft is paired afresh, the changes that were made to it by hand are lost."
        )
    return told


CALLS: dict[str, DeskCall] = {"PreviewOrder": _preview}
