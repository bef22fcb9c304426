"""The table of viewers in docs/architecture.md."""

import asyncio
import secrets

from farside.v1.match_pb2 import CreateRequest, DirectRequest
from tests.support.tables import call_match_service, eventually, refusal_of, seated


async def listed(client, player_id, status="running"):
    return await client.list_matches(player_id=player_id, status=status)


async def test_a_running_match_has_no_replay_even_for_its_players(system):
    async with seated(system) as table:
        for client in (table.clients[0], await table.visitor()):
            assert (await refusal_of(client.export(table.match_id))).code == "not_finished"
            assert (await refusal_of(client.replay_page(table.match_id, 1))).code == "not_finished"


async def test_a_private_match_is_shut_to_others_during_and_after(system):
    async with seated(system, private=True) as table:
        (stranger, _), match_id = await table.guest(), table.match_id
        assert await listed(stranger, table.ids[0]) == []
        assert len(await listed(table.clients[1], table.ids[0])) == 1

        await table.clients[0].resign(match_id)

        for read in (stranger.get_frame, stranger.get_match, stranger.export, stranger.replay_page):
            assert (await refusal_of(read(match_id))).code == "forbidden"
        assert (await refusal_of(anext(stranger.watch(match_id)))).code == "forbidden"
        assert await listed(stranger, table.ids[0], "finished") == []
        assert await table.clients[1].export(match_id)


async def test_a_delay_covers_frames_results_lists_and_replays(system):
    async with seated(system, game=None) as table:
        caster, caster_id = await table.guest("Caster")
        await table.start("deep-scan", delay_s=3600, casters=[caster_id])
        await table.move(4)

        await table.clients[0].resign(table.match_id)

        seen_by_player = await table.clients[1].get_match(table.match_id)
        assert (seen_by_player.result.ranks, seen_by_player.casters[0].name) == ([2, 1], "Caster")
        for outsider in (await table.visitor(), caster):
            frame, match = await outsider.get_frame(table.match_id), await outsider.get_match(table.match_id)
            assert (frame.frame, frame.events, frame.result) == (0, [], None)
            assert (match.status, match.result, match.finished_ms) == ("running", None, 0)
            assert await listed(outsider, table.ids[0]) == [match]
            assert await listed(outsider, table.ids[0], "finished") == []
            assert (await refusal_of(outsider.export(table.match_id))).code == "not_finished"


async def test_after_the_delay_a_spectator_gets_every_public_frame_and_a_caster_everything(system):
    async with seated(system, game=None) as table:
        (caster, caster_id), visitor = await table.guest(), await table.visitor()
        await table.start("deep-scan", delay_s=0.5, casters=[caster_id])
        late = {"public": await table.watch(visitor), "everything": await table.watch(caster)}
        await table.move(10)

        await table.clients[0].resign(table.match_id)

        await eventually(lambda: listed(visitor, table.ids[0], "finished"))
        for viewer, watcher in late.items():
            await watcher.until(lambda frame: frame.result)
            replayed = [each.frame async for each in visitor.replay(table.match_id, viewer)]
            assert watcher.events == [event for frame in replayed for event in frame.events]
            assert any(event["kind"] == "cards_seen" for event in watcher.events) == (viewer == "everything")


async def test_a_table_that_shares_its_deal_is_closed_until_it_is_opened(system):
    async with seated(system, game=None) as table:
        match_id, player, visitor = secrets.token_hex(8), table.clients[0], await table.visitor()
        request = CreateRequest(match_id=match_id, game="deep-scan", players=table.ids, closed=True)
        await call_match_service(system, "Create", request)
        await player.resign(match_id)

        assert (await player.get_frame(match_id)).result
        assert (await visitor.get_match(match_id)).result is None
        for read in (visitor.get_frame, visitor.export, player.export, player.replay_page):
            assert (await refusal_of(read(match_id))).code == "forbidden"

        await call_match_service(system, "Direct", DirectRequest(match_id=match_id, order="ORDER_OPEN"))

        assert (await visitor.get_frame(match_id)).result
        assert await visitor.export(match_id) == await player.export(match_id)


async def test_an_invitation_fills_each_open_seat_once(system):
    async with seated(system, 5, game=None) as table:
        host, *friends = table.clients
        new = await host.create_match("deep-scan", ["open", table.ids[0], "open"])
        assert (await friends[0].get_match(new.match_id)).invitation == ""
        assert (await refusal_of(friends[0].join_match(f"{new.match_id}.guess"))).code == "not_found"
        assert (await host.join_match(new.invitation)).status == "waiting"

        joins = await asyncio.gather(*(f.join_match(new.invitation) for f in friends), return_exceptions=True)

        assert sorted(join.seat for join in joins if not isinstance(join, Exception)) == [0, 2]
        assert [join.code for join in joins if isinstance(join, Exception)] == ["not_found"] * 2
        assert (await host.get_match(new.match_id)).status == "running"


async def test_lists_come_in_pages_newest_first_and_say_whose_move_it_is(system):
    async with seated(system, game=None) as table:
        host = table.clients[0]
        created = [(await host.create_match("deep-scan", table.ids)).match_id for _ in range(7)]
        found, page = [], None

        while page != "":
            answer = await host.call("ListMatches", mine=True, limit=3, page=page)
            found, page = found + answer["matches"], answer["next_page"]

        assert sorted(match["match_id"] for match in found) == sorted(created)
        assert [m["created_ms"] for m in found] == sorted((m["created_ms"] for m in found), reverse=True)
        for match in found:
            assert match["your_move"] == (await host.get_frame(match["match_id"])).awaited
