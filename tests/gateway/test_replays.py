"""A replay's parts: built once, true to the play, and cached only where anyone may have them."""

import asyncio
import secrets

import pytest

from farside.v1.match_pb2 import CreateRequest, DirectRequest
from tests.support.tables import call_match_service, eventually, seated


def parts_built(system):
    gateways = (name for name in system.pids() if name.startswith("gateway"))
    return sum(system.metrics(name)["farside_replay_parts_built_total"] for name in gateways)


def part(http, match_id, viewer="everything", number=0, by=None, **headers):
    headers |= {"Authorization": f"Bearer {by.token}"} if by else {}
    return http.get(f"/v1/matches/{match_id}/replay/{viewer}/{number}", headers=headers)


async def test_parts_and_pages_hold_the_frames_of_play_in_whatever_order_they_are_asked_for(system, http):
    async with seated(system, game="celestial-bodies", options={"width": 16, "height": 16}) as table:
        await table.move_at_random(120)
        client, match_id = table.clients[0], table.match_id
        await client.resign(match_id)
        played = (await client.call("ListFrames", match_id=match_id, limit=500))["frames"]
        await table.watchers[0].until(lambda frame: frame.result)
        assert [each["view"] for each in played[1:]] == [each.view for each in table.watchers[0].frames[1:]]

        whole = await client.call("Replay", match_id=match_id, viewer="0", limit=500)
        assert [each["frame"] for each in whole["frames"]] == played
        assert whole["steps"] > max(100, len(played))

        for number in (1, 0, 2, 10**9):
            answer = await (await part(http, match_id, "0", number)).json()
            first = max(i for i, each in enumerate(whole["frames"]) if each["step"] <= number * 50 + 1)
            frames = [each for each in whole["frames"][first:] if each["step"] <= (number + 1) * 50]
            log = [line for frame in played[:first] for line in frame["log"]]
            assert answer == {"frames": frames, "earlier_log": log[-300:], "steps": whole["steps"]}

        paged, step = [], 1
        while step:
            page = await client.call("Replay", match_id=match_id, viewer="0", step=step, limit=7)
            paged, step = paged + page["frames"], page["next_step"]
        assert paged == whole["frames"]
        for transport in ("websocket", "grpc"):
            other = await table.visitor(transport=transport)
            assert await other.call("GetReplayPart", match_id=match_id, viewer="0", part=10**9) == answer


async def test_a_public_part_is_built_once_for_a_crowd_and_any_cache_may_keep_it(system, http):
    async with seated(system) as table:
        await table.clients[0].resign(match_id := table.match_id)
        before = parts_built(system)

        first, *others = await asyncio.gather(*(part(http, match_id) for _ in range(20)))

        assert 1 <= parts_built(system) - before <= sum(name.startswith("gateway") for name in system.pids())
        tag = first.headers["ETag"]
        assert {each.headers["ETag"] for each in others} == {tag}
        kept = [first.headers[name] for name in ("Cache-Control", "Vary", "Content-Encoding")]
        assert kept == ["public, max-age=86400", "Accept-Encoding", "gzip"]
        text = await first.text()
        assert not any(each in text for each in (*table.ids, "Seat 0"))

        again = await part(http, match_id, **{"If-None-Match": tag})
        assert (again.status, again.headers["Cache-Control"]) == (304, kept[0])
        for takes in ("identity", "gzip;q=0, br"):
            plain = await part(http, match_id, **{"Accept-Encoding": takes})
            assert ("Content-Encoding" in plain.headers, await plain.text()) == (False, text)
        for viewer, number in (("2", 0), ("0", -1), ("0", "x")):
            refused = await part(http, match_id, viewer, number)
            assert (refused.status, refused.headers["Cache-Control"]) == (400, "no-store")


@pytest.mark.parametrize(("settings", "status"), [({"private": True}, 403), ({"delay_s": 3600}, 409)])
async def test_a_part_that_some_may_not_have_is_kept_by_no_cache(system, http, settings, status):
    async with seated(system, **settings) as table:
        await table.clients[0].resign(table.match_id)

        own = await part(http, table.match_id, by=table.clients[0])
        other = await part(http, table.match_id, **{"If-None-Match": "*"})

        assert (own.status, other.status) == (200, status)
        for answer in (own, other):
            assert (answer.headers["Cache-Control"], "ETag" in answer.headers) == ("no-store", False)


async def test_a_casters_part_of_a_running_match_grows_and_is_kept_by_no_cache(system, http):
    async with seated(system, game=None) as table:
        caster, caster_id = await table.guest()
        await table.start("deep-scan", casters=[caster_id])

        for steps in (2, 3):
            await table.move()
            answer = await part(http, table.match_id, by=caster)
            assert (answer.headers["Cache-Control"], len((await answer.json())["frames"])) == (
                "no-store",
                steps,
            )
            for stranger in (None, table.clients[0]):
                assert (await part(http, table.match_id, by=stranger)).status == 409


async def test_a_part_becomes_public_when_its_deal_is_opened_and_its_delay_is_out(system, http):
    async with seated(system, game=None) as table:
        match_id, player = secrets.token_hex(8), table.clients[0]
        terms = {"game": "deep-scan", "players": table.ids, "closed": True, "delay_s": 0.1}
        await call_match_service(system, "Create", CreateRequest(match_id=match_id, **terms))
        await player.resign(match_id)

        closed = await part(http, match_id, by=player)
        assert (closed.status, closed.headers["Cache-Control"]) == (403, "no-store")

        await call_match_service(system, "Direct", DirectRequest(match_id=match_id, order="ORDER_OPEN"))

        async def public():
            return "public" in (await part(http, match_id)).headers["Cache-Control"]

        await eventually(public)
        assert (await (await part(http, match_id)).json())["steps"] == 2
