"""What it means for a player to back out of an offer. Pure."""

import hmac

from farside.runtime.refusals import Refusal
from farside.runtime.viewers import OPEN_SEAT
from farside.store.offers import MatchOffer, concerned
from farside.v1.match_pb2 import CancelRequest

LEAVERS_KEPT_MAX = 32


def has_invitation(offer: MatchOffer, invitation: str) -> bool:
    return hmac.compare_digest(offer.match.invitation.encode(), invitation.encode())


def back_out(offer: MatchOffer, request: CancelRequest) -> None:
    """Ends the offer, or frees the seat of someone who came by its link. It changes the offer in place."""
    match, player = offer.match, request.player_id
    # An offer of format 1 doesn't say who made it, so each of its players counts as its maker.
    planned = [each.player_id for each in match.invited or match.players]
    # Everyone has an open table's invitation.
    is_invited = has_invitation(offer, request.invitation) and not match.open_table
    has_left = player in offer.request.leavers
    if not (player in concerned(match) or is_invited or has_left):
        raise Refusal("forbidden", "You have no seat in this match.")
    if match.status != "waiting":
        return
    if player in planned:
        cause = "withdrawn" if match.maker_id in ("", player) else "declined"
        offer.end("player_gone" if request.gone else cause, player)
    elif player in offer.request.players:
        offer.seat(list(offer.request.players).index(player), OPEN_SEAT)
        offer.request.leavers[:] = [*offer.request.leavers, player][-LEAVERS_KEPT_MAX:]
    elif is_invited and match.invited and planned.count(OPEN_SEAT) == 1:
        offer.end("declined", player)
    elif not has_left:
        raise Refusal("forbidden", "This invitation is for several people, so one of them can't decline it.")
