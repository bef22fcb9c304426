"""What the host does from the command line, with the internal token in place of a role."""

from farside.league.players import model
from farside.league.players.directory import Players, new_player_id, public, shut_out
from farside.runtime import rpc
from farside.runtime.process import now_ms
from farside.runtime.refusals import Refusal
from farside.v1 import league_pb2
from farside.v1 import players_pb2 as pb

ADMIN_LINK_LIFE_S = 86_400
HOST = "host"


def host_handlers(players: Players) -> dict[str, rpc.Handler]:
    async def make_admin(request: league_pb2.MakeAdminRequest, _: rpc.Context) -> pb.Account:
        username = request.username.strip()
        password = model.PasswordSet(await players.passwords.hash(request.password), HOST)
        role = model.AdminSet(admin=True, by=HOST)
        if existing := await players.by_username(username):
            # Anyone may have taken the username first, so whoever held it is signed out.
            unbanned = model.BanSet(banned=False, by=HOST)
            player = await players.change(
                existing.player_id, lambda now, _: [*shut_out(now), password, role, unbanned]
            )
        else:
            player = await players.register(new_player_id(), username, username, password, role)
        assert player.profile
        return pb.Account(profile=public(player.profile), has_password=True)

    async def make_admin_link(_request: league_pb2.MakeAdminLinkRequest, _: rpc.Context) -> pb.SignInLink:
        if await players.admin_count():
            raise Refusal("already_done", "This server has an admin already.")
        player_id = new_player_id()
        link, issued = players.new_link(player_id, ADMIN_LINK_LIFE_S, HOST, makes_admin=True)
        await players.streams.create(player_id, [model.Joined("Host", now_ms()), issued])
        return link

    return {"MakeAdmin": make_admin, "MakeAdminLink": make_admin_link}
