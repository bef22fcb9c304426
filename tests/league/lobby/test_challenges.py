"""Challenges: answering them, being told of them, and the limits on pestering."""

import asyncio
import json
from contextlib import aclosing

import pytest

from farside.client import Refusal
from farside.league.lobby.challenges import check_may_challenge
from farside.league.players import model
from farside.store.players import Profile
from farside.v1.table_pb2 import Match
from tests.support.league import receiver
from tests.support.push import push_service
from tests.support.tables import refusal_of, seated


async def test_a_challenge_is_told_at_once_and_only_its_player_can_see_or_accept_it(system):
    async with seated(system, 3, game=None) as table, aclosing(table.clients[1].watch_offers()) as told:
        (ada, bo, stranger), ids = table.clients, table.ids
        assert await anext(told) == []
        sent = await ada.create_challenge(ids[1], "deep-scan", request_id="once")
        assert await ada.create_challenge(ids[1], "deep-scan", request_id="once") == sent
        assert sent.lapses_ms - sent.created_ms == 600_000

        (offer,) = await anext(told)
        assert (offer.challenge, offer.maker_id, offer.seat) == (True, ids[0], None)
        assert (await bo.get_match(sent.match_id)).invitation == offer.invitation
        assert await stranger.list_matches(player_id=ids[0]) == []
        assert (await stranger.get_match(sent.match_id)).invitation == ""
        assert (await refusal_of(stranger.join_match(offer.invitation))).code == "forbidden"
        assert "already" in (await refusal_of(ada.create_challenge(ids[1], "deep-scan"))).message
        assert "Answer that" in (await refusal_of(bo.create_challenge(ids[0], "deep-scan"))).message

        match = await bo.join_match(offer.invitation)
        assert (match.status, {each.player_id for each in match.players}) == ("running", set(ids[:2]))
        assert [each.status for each in await ada.list_offers()] == ["running"]
        await bo.resign(match.match_id)
        assert await ada.list_offers() == []


async def test_a_challenge_is_withdrawn_or_declined_and_cannot_be_sent_without_end(system):
    async with seated(system, 3, game=None) as table:
        (ada, bo, _), ids = table.clients, table.ids
        declined = await bo.cancel_match((await ada.create_challenge(ids[1], "deep-scan")).match_id)
        assert declined.cancellation.message == "Seat 1 declined the challenge."
        assert "just declined" in (await refusal_of(ada.create_challenge(ids[1], "deep-scan"))).message

        wrong = ada.create_challenge(ids[2], "deep-scan", options={"no_such": 1})
        assert (await refusal_of(wrong)).code == "bad_options"
        for _ in range(6):
            withdrawn = await ada.cancel_match((await ada.create_challenge(ids[2], "deep-scan")).match_id)
        assert withdrawn.cancellation.cause == "withdrawn"
        assert (await refusal_of(ada.create_challenge(ids[2], "deep-scan"))).code == "too_many"
        assert (await refusal_of(ada.create_challenge(ids[0], "deep-scan"))).code == "bad_request"
        assert (await refusal_of(ada.create_challenge("nobody", "deep-scan"))).code == "not_found"


async def test_a_block_ends_a_challenge_and_then_looks_like_taking_none(system):
    async with seated(system, 3, game=None) as table:
        (ada, pest, other), ids = table.clients, table.ids
        sent = await pest.create_challenge(ids[0], "deep-scan")
        await ada.block_player(ids[1])
        assert (await pest.get_match(sent.match_id)).cancellation.cause == "declined"

        await ada.block_player(ids[2])
        blocked = await refusal_of(other.create_challenge(ids[0], "deep-scan"))
        assert "You have blocked" in (await refusal_of(ada.create_challenge(ids[2], "deep-scan"))).message
        await ada.block_player(ids[2], lift=True)
        assert (await ada.set_lobby_choices(no_challenges=True)).no_challenges
        closed = await refusal_of(other.create_challenge(ids[0], "deep-scan"))
        assert (blocked.code, blocked.message) == (closed.code, closed.message)


async def test_a_challenge_goes_to_its_players_notices_and_devices(system):
    with push_service() as new_device:
        async with seated(system, game=None) as table, receiver() as hook:
            (ada, bo), device = table.clients, new_device()
            await bo.set_notices(hook.url, service="discord")
            key = (await bo.call("SetPush", endpoint=device.endpoint, **device.keys))["public_key"]

            sent = await ada.create_challenge(table.ids[1], "deep-scan")

            notice = json.loads((await hook.next()).body)["content"]
            assert notice.startswith("You have been challenged to Deep Scan.")
            assert sent.match_id in notice
            assert await asyncio.to_thread(device.next, key) == {
                "title": "Deep Scan",
                "body": "Seat 0 challenges you to a match.",
                "path": f"/matches/{sent.match_id}",
            }
            await bo.set_notices("")
            await bo.call("SetPush")


@pytest.mark.parametrize(
    ("sent", "received", "code"), [(4, 9, None), (5, 0, "too_many"), (0, 10, "forbidden")]
)
def test_only_so_many_challenges_wait(sent, received, code):
    ada, bo = (model.Player(name, Profile(name, name)) for name in ("ada", "bo"))
    mine = [Match(challenge=True, status="waiting", maker_id="ada")] * sent
    theirs = [Match(challenge=True, status="waiting", maker_id="cleo")] * received
    try:
        found = check_may_challenge(ada, bo, mine, theirs)
    except Refusal as refusal:
        found = refusal.code
    assert found == code


def test_a_rosters_guest_starts_unlisted():
    joined = (model.Joined("Ada", 1), model.Joined("Ada", 1, invited_by="director"))
    assert [model.evolve(model.Player("p"), each).unlisted for each in joined] == [False, True]
