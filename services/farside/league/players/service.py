"""PlayerService's calls about one's own account."""

from farside.league.context import League
from farside.league.relay import Handler
from farside.runtime.callers import Caller
from farside.v1 import gateway_pb2
from farside.v1 import players_pb2 as pb


def install(league: League) -> dict[str, Handler]:
    async def create_guest(
        _: Caller, request: gateway_pb2.CreateGuestRequest
    ) -> gateway_pb2.CreateGuestResponse:
        guest = await league.players.join(request.name)
        return gateway_pb2.CreateGuestResponse(player_id=guest.player_id, token=guest.token)

    async def redeem(_: Caller, request: pb.RedeemSignInLinkRequest) -> pb.Credentials:
        return await league.players.redeem(request.code, request.label)

    return {"CreateGuest": create_guest, "RedeemSignInLink": redeem}
