"""The two calls that read a running match and change nothing."""

import pytest

from farside.client import fill_offer
from tests.support.tables import TRANSPORTS, refusal_of, seated

START = {"kind": "place_ship", "planet": 4}


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_why_not_gives_the_refusal_and_plays_nothing(system, transport):
    async with seated(system, transport=transport) as table:
        (first, second), match_id = table.clients, table.match_id
        stranger, _ = await table.guest()

        refused = await refusal_of(first.play(match_id, 0, {"kind": "research"}))
        assert await first.why_not(match_id, {"kind": "research"}) == refused.message
        assert await first.why_not(match_id, START) == ""
        assert await second.why_not(match_id, START) == "It isn't your move."
        assert "isn't a move of Deep Scan" in await first.why_not(match_id, {"kind": "castle"})
        assert (await refusal_of(stranger.why_not(match_id, START))).code == "forbidden"
        assert (await refusal_of(first.why_not(match_id, {"kind": "x" * 9000}))).code == "too_large"
        assert [frame.frame for frame in await first.history(match_id)] == [1]


async def test_history_is_the_callers_own_frames_and_heeds_the_delay(system):
    async with seated(system, delay_s=3600) as table:
        spectator, _ = await table.guest()
        await table.move(6)

        for seat, client in enumerate(table.clients):
            latest = await client.get_frame(table.match_id)
            frames = await client.history(table.match_id)
            assert [frame.frame for frame in frames] == list(range(1, latest.frame + 1))
            assert frames[-1].view == latest.view
            assert frames[-1].view["hands"][seat]
            assert not any(frame.view["hands"][1 - seat] for frame in frames)
            assert await client.history(table.match_id, 2, limit=3) == frames[2:5]
            assert await client.history(table.match_id, latest.frame) == []
        assert await spectator.history(table.match_id) == []
        assert (await refusal_of(spectator.history(table.match_id, -1))).code == "bad_request"


async def test_history_does_not_count_anothers_secret_moves(system):
    async with seated(system, game="celestial-bodies") as table:
        (shopper, rival), match_id = table.clients, table.match_id
        before = await rival.call("ListFrames", match_id=match_id)
        frame = await shopper.get_frame(match_id)
        secret = next(offer for offer in frame.offers if offer["kind"].startswith("buy"))

        await shopper.play(match_id, frame.move_number, fill_offer(secret))

        assert len(await shopper.history(match_id)) == 2
        assert await rival.call("ListFrames", match_id=match_id) == before
