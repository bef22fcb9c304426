import json

import pytest
from aiohttp import web

from farside.league.core.receivers import service_of
from farside.league.notices.plan import AwaitedMove, body, plan
from farside.league.players.model import NoticesSet
from farside.store import keys
from farside.v1.match_pb2 import DirectRequest
from tests.support.league import receiver
from tests.support.tables import call_match_service, eventually, refusal_of, seated, store_of

HOUR = 3_600_000
USUAL = NoticesSet("ntfy", "url", after_s=60)


@pytest.mark.parametrize(
    ("wait", "now_ms", "expected"),
    [
        (AwaitedMove(0, None, 0), 0, (None, 60_000)),
        (AwaitedMove(0, None, 0), 60_000, ("turn", None)),
        (AwaitedMove(0, 10 * HOUR, 10 * HOUR), 60_000, ("turn", 8 * HOUR)),
        (AwaitedMove(0, 10 * HOUR, 10 * HOUR), 8 * HOUR, ("low", None)),
        # With the bank nearly spent there is one notice, and not while the player is still at the board.
        (AwaitedMove(0, HOUR, 10 * HOUR), 1_000, (None, 60_000)),
        (AwaitedMove(0, HOUR, 10 * HOUR), 60_000, ("low", None)),
        (AwaitedMove(0, 40_000, 10 * HOUR), 1_000, (None, 20_000)),
    ],
)
def test_when_notices_are_due(wait, now_ms, expected):
    assert plan(wait, USUAL, now_ms) == expected


def test_each_service_is_known_by_its_host_and_gets_its_own_shape():
    urls = [
        "https://discord.com/api/webhooks/1",
        "https://hooks.slack.com/x",
        "https://ntfy.sh/t",
        "https://a.example",
    ]
    assert list(map(service_of, urls)) == ["discord", "slack", "ntfy", None]
    assert [body(each, "Hi")[0] for each in ("discord", "slack", "ntfy")] == [
        b'{"content": "Hi"}',
        b'{"text": "Hi"}',
        b"Hi",
    ]


async def test_a_player_sees_every_match_that_waits_for_them(system):
    async with seated(system, private=True) as table:
        seat = (await table.turn()).seat
        assert [match.match_id for match in await table.clients[seat].list_turns()] == [table.match_id]
        assert await table.clients[1 - seat].list_turns() == []


async def test_a_turn_notice_and_a_warning_come_for_slow_matches_only(system):
    async with seated(system, clock={"per_move_s": 600}) as table, receiver() as posts:
        seat = (await table.turn()).seat
        mover, other = table.clients[seat], table.clients[1 - seat]
        assert "which service" in (await refusal_of(mover.set_notices(posts.url))).message
        await mover.set_notices(posts.url + "/mover", service="discord", after_s=0, low_time_s=595)
        await other.set_notices(posts.url + "/other", service="ntfy", after_s=0)
        fast = await mover.create_match("deep-scan", table.ids, clock={"per_move_s": 599})

        # The match began before they asked for notices. On a slow machine the warning replaces the notice.
        texts = []
        while not texts or "running low" not in texts[-1]:
            posted = await posts.next()
            assert posted.path == "/mover"
            texts.append(json.loads(posted.body)["content"])
        assert len(texts) <= 2
        assert all(table.match_id in text and "minutes left" in text for text in texts)

        await mover.set_notices("")
        while (await table.turn()).seat == seat:
            await table.move()
        posted = await posts.next()
        assert (posted.path, posted.body.decode()[:28]) == ("/other", "It's your move in Deep Scan.")
        assert table.match_id.encode() in posted.body

        await other.resign(fast.match_id)
        await other.resign(table.match_id)
        with store_of(system) as store:

            async def forgotten():
                return store.zscore(keys.keys_of(table.match_id).turns, table.match_id) is None

            await eventually(forgotten)
        assert posts.empty()
        await other.set_notices("")


async def test_a_player_who_is_put_out_of_a_slow_match_is_told_why(system):
    async with seated(system, clock={"days_per_move": 1}) as table, receiver() as posts:
        await table.clients[0].set_notices(posts.url, service="ntfy", after_s=0)
        await table.clients[1].set_notices(posts.url, service="ntfy", after_s=0)
        assert b"your move" in (await posts.next()).body

        order = DirectRequest(match_id=table.match_id, order="ORDER_RESIGN", seat=1, cause="disqualified")
        await call_match_service(system, "Direct", order)

        told = (await posts.next()).body.decode()
        assert told.startswith("Your match of Deep Scan is over. You were disqualified. Player 1 wins.")
        for client in table.clients:
            await client.set_notices("")


async def test_a_player_is_told_that_their_hook_is_dead_until_they_save_it_again(system):
    async with (
        seated(system, clock={"days_per_move": 1}) as table,
        receiver(lambda _: web.Response(status=404)) as posts,
    ):
        mover = table.clients[(await table.turn()).seat]
        await mover.set_notices(posts.url, service="discord", after_s=0)

        async def trouble():
            return (await mover.get_account()).notices_trouble

        await eventually(trouble)
        assert "Discord answered 404" in await trouble()
        again = await mover.set_notices(posts.url)
        assert (again.notices.service, again.notices_trouble) == ("discord", "")
        await mover.set_notices("")
