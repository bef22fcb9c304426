"""PreviewOrder: what an order would do, without doing it."""

import asyncio
from contextlib import suppress
from functools import partial, reduce
from typing import cast

from farside.league.people.past import PastPlayers
from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.evolve import evolve
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.desk import DeskCall, DirectorCall, Prepare, check_seen, previewable
from farside.league.tournaments.service.repository import Decide
from farside.league.tournaments.service.rosters import namesake_warning
from farside.league.tournaments.views.consequences import consequences
from farside.runtime.process import now_ms
from farside.store.archive import Unusable
from farside.store.connection import Store
from farside.text import isolated, name_key
from farside.v1 import desk_pb2 as pb


async def _preview(
    orders_by_name: dict[str, Prepare],
    people: PastPlayers,
    call: DirectorCall,
    request: pb.PreviewOrderRequest,
) -> pb.PreviewOrderResponse:
    orders = [value for field, value in request.ListFields() if field.message_type]
    require(len(orders) == 1, "Give exactly one order to preview.")
    (order,) = orders
    call.state = await call.settled()
    check_seen(call.state, order)
    decide: Decide
    if isinstance(order, pb.AddEntrantRequest) and order.player_id in call.state.by_player:
        decide = partial(entry.add, players=[entry.Newcomer(order.player_id)])
    elif isinstance(order, pb.AddEntrantRequest | pb.SubstituteEntrantRequest):
        return await _newcomer(people, call, order)
    else:
        decide = await orders_by_name[order.DESCRIPTOR.name.removesuffix("Request")](call, order)
    # The tournament's own state is shared, so the order is tried on one that is folded afresh.
    records = await call.tournaments.streams.history(request.event_id)
    copy = cast(State, await asyncio.to_thread(reduce, evolve, records, cast(State, None)))
    return await asyncio.to_thread(consequences, await call.tournaments.named(copy), decide, now_ms())


async def _newcomer(
    people: PastPlayers, call: DirectorCall, order: pb.AddEntrantRequest | pb.SubstituteEntrantRequest
) -> pb.PreviewOrderResponse:
    warning, state = await namesake_warning(call, order), call.state
    told = pb.PreviewOrderResponse(
        changes=filter(None, [warning or await _barred_warning(people, call, order.name)])
    )
    if isinstance(order, pb.AddEntrantRequest) and state.draft and state.draft_edit:
        told.changes.append(
            "If the draft is paired afresh, the changes that were made to it by hand are lost."
        )
    return told


async def _barred_warning(people: PastPlayers, call: DirectorCall, name: str) -> str:
    """Says so if a new guest has the name of a past player who may not be entered."""
    with suppress(Unusable):
        for each in (await people.known(call.state, call.me)).values() if name else ():
            if each.is_barred and name_key(each.profile.name) == name_key(name):
                who = isolated(each.profile.name)
                return f"Your past player {who} {each.obstacle}. Go on only if this is someone else."
    return ""


def calls(store: Store, people: PastPlayers) -> dict[str, DeskCall]:
    return {"PreviewOrder": partial(_preview, previewable(store), people)}
