"""Backing players out of offers that can no longer stand, as if they had done it by hand."""

from collections.abc import Sequence
from contextlib import suppress

from farside.runtime.refusals import Refusal
from farside.store import lists, offers
from farside.store.connection import Store
from farside.store.league import lobby
from farside.store.owners import Owners
from farside.v1.match_pb2 import CancelRequest
from farside.v1.table_pb2 import Match


async def back_out(owners: Owners, offer: Match, player_id: str) -> None:
    """It may have started meanwhile, and is then left alone."""
    with suppress(Refusal):
        await owners.call("Cancel", CancelRequest(match_id=offer.match_id, player_id=player_id))


def could_clash(offer: Match, player_id: str, begun: Match) -> bool:
    """Pure. Whether the offer could call the player to a second match while they play the first."""
    # A table that closed would tell the lobby of a private or delayed match.
    is_hidden = begun.private or begun.delay_s > 0
    return (
        offer.status == "waiting"
        and offer.created_ms <= begun.created_ms
        and player_id in lists.people_at(offer)
        and not (is_hidden or offers.takes_days(offer) or offers.takes_days(begun))
    )


async def leave_other_tables(store: Store, owners: Owners, begun: Sequence[Match]) -> None:
    """Frees new matches' players from their open tables and challenges. It never fails."""
    match_of = {player_id: match for match in begun for player_id in lists.people_at(match)}
    with suppress(Refusal):
        for player_id in await lobby.with_offers(store, list(match_of)):
            for offer in await lobby.offers_of(store, player_id):
                if could_clash(offer, player_id, match_of[player_id]):
                    await back_out(owners, offer, player_id)
