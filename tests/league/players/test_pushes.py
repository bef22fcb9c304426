"""Web Push, sent to a push service of the tests' own."""

import asyncio
import time
from functools import reduce

import pytest

from farside.league.notices import rounds, web_push
from farside.league.notices.plan import AwaitedMove, plan_push
from farside.league.players import model
from farside.league.tournaments.machine import entry
from farside.store import dump, keys
from tests.support.push import encoded, push_service
from tests.support.tables import eventually, refusal_of, seated, store_of
from tests.support.tournament_machine import Tournament

HOUR = 3_600_000


@pytest.fixture
def new_device():
    with push_service() as make:
        yield make


async def subscribe(client, device):
    """Gives the function that waits for the device's next message."""
    key = (await client.set_push(device.endpoint, **device.keys, after_s=0)).public_key
    return lambda: asyncio.to_thread(device.next, key)


async def put_off(system, match_id, by_s):
    """Waits until the league has looked at the match, and chosen to do nothing for that long."""
    with store_of(system) as store:

        async def look():
            return (store.zscore(keys.keys_of(match_id).turns, match_id) or 0) > 1000 * (time.time() + by_s)

        await eventually(look)


@pytest.mark.parametrize(
    ("wait", "quiet_until_ms", "now_ms", "expected"),
    [
        (AwaitedMove(0, None, 0), 0, 0, (None, 10_000)),
        (AwaitedMove(0, None, 0), 0, 10_000, ("turn", None)),
        (AwaitedMove(0, None, 0), 65_000, 30_000, (None, 75_000)),
        (AwaitedMove(0, 10 * HOUR, 10 * HOUR), 130_000, 8 * HOUR, ("low", None)),
        # Not even low time is pushed to someone who is looking.
        (AwaitedMove(0, 20_000, HOUR), 65_000, 64_000, (None, 65_000)),
    ],
)
def test_a_push_waits_until_the_player_is_not_looking(wait, quiet_until_ms, now_ms, expected):
    assert plan_push(wait, [model.PushSet("t", "url", after_s=10)], quiet_until_ms, now_ms) == expected


def test_subscriptions_are_bounded_and_end_with_their_token_a_ban_or_deletion():
    def endpoints(*events):
        player = reduce(model.evolve, [model.Joined("Ada", 0), *events], model.Player("p"))
        return [device.endpoint for device in player.devices]

    phone, laptop = model.PushSet("a" * 16, "phone"), model.PushSet("b" * 16, "laptop")
    assert endpoints(phone, laptop, model.TokensRevoked(("a" * 64,))) == ["laptop"]
    assert endpoints(phone, laptop, model.PushSet("b" * 16)) == ["phone"]
    assert endpoints(phone, model.PushSet("c" * 16, "phone")) == ["phone"]
    assert endpoints(phone, model.BanSet(True, "admin"), model.BanSet(False, "admin")) == []
    assert endpoints(phone, model.Deleted()) == []
    assert endpoints(*(model.PushSet(str(n), str(n)) for n in range(12))) == list(map(str, range(2, 12)))


def told(tournament):
    return {each.player_id: each.push.text for each in rounds.due(tournament.state, tournament.now)}


def test_entrants_hear_of_check_in_the_start_and_their_table():
    tournament = Tournament(2, start=False, check_in=True, check_in_s=600, starts_ms=2_000_000, no_show_s=60)
    assert (told(tournament), rounds.next_ms(tournament.state, tournament.now)) == ({}, 1_700_000)
    tournament.wait(400)
    tournament.act(1, entry.check_in)
    assert told(tournament) == {"p2": "Check in before the start, or you are left out."}
    tournament.wait(300)
    assert told(tournament) == {
        "p1": "The event starts in 5 minutes.",
        "p2": "The event starts in 5 minutes. Check in before the start, or you are left out.",
    }
    tournament.act(2, entry.check_in)
    tournament.wait(300)
    tournament.act(1, entry.take_seat)
    assert list(told(tournament)) == ["p2"]
    assert told(tournament)["p2"].startswith("Take your seat at table 1")


def test_a_delayed_ending_brings_no_notice_until_it_is_public():
    stages = [{"format": "swiss", "rounds": 2}]
    tournament = Tournament(4, break_s=120, terms={"delay_s": 600}, stages=stages)
    for match in tournament.live():
        tournament.finish(match)
    assert (told(tournament), rounds.next_ms(tournament.state, tournament.now)) == ({}, None)
    tournament.wait(600)
    assert set(told(tournament).values()) == {f"{tournament.state.draft.name} starts in 2 minutes."}


async def test_a_subscription_is_held_to_the_rules_for_addresses_and_its_key_is_backed_up(system, new_device):
    async with seated(system, game=None) as table:
        client, device = table.clients[0], new_device()
        for endpoint, changes, words in [
            ("http://127.0.0.2:9/", {}, "private address"),
            ("file:///push", {}, "must begin http"),
            (device.endpoint.replace("//", "//me:pw@"), {}, "username"),
            (device.endpoint, {"auth": ""}, "p256dh and auth"),
            (device.endpoint, {"p256dh": encoded(b"\4" + bytes(64))}, "p256dh and auth"),
            (device.endpoint, {"p256dh": "é" * 87}, "p256dh and auth"),
            (device.endpoint, {"site": "mailto:x"}, "origin"),
        ]:
            assert words in (await refusal_of(client.set_push(endpoint, **device.keys | changes))).message
        push = await client.get_push()

    with dump.connect(system.addresses()["store"]) as server:
        (piece,) = (each for each in dump.pieces(server, []) if each.key.endswith(b":push-key"))
    assert (push.endpoint, piece.life_ms) == ("", 0)
    assert web_push.Sender(piece.items[0][0], "").public_key == push.public_key


async def test_a_turn_is_pushed_to_each_device_once_the_player_looks_away(system, new_device):
    async with seated(system, clock={"days_per_move": 1}) as table:
        seat = (await table.turn()).seat
        client, match_id = table.clients[1 - seat], table.match_id
        others = [await table.visitor((await client.create_token()).token) for _ in range(2)]
        phone, lost, signed_out = new_device(), new_device(), new_device()
        lost.status = 410
        next_message = await subscribe(client, phone)
        await client.set_looking(match_id)
        await subscribe(others[0], lost)
        await subscribe(others[1], signed_out)
        await others[1].revoke_token()

        async def pass_the_turn(mover):
            while (await table.turn()).seat == mover:
                await table.move()

        await pass_the_turn(seat)
        await put_off(system, match_id, 10)
        assert phone.posts.empty()

        await client.set_looking(match_id, away=True)
        message = await next_message()
        assert message.pop("body").startswith("It's your move in Deep Scan. You have 2")
        assert message == {"title": "Deep Scan", "path": f"/matches/{match_id}"}

        async def dropped():
            return not (await others[0].get_push()).endpoint

        await eventually(dropped)
        # Another turn so soon after is held back, though nobody is looking.
        await pass_the_turn(1 - seat)
        await pass_the_turn(seat)
        with store_of(system) as store:

            async def held_back():
                due_ms = store.zscore(keys.keys_of(match_id).turns, match_id) or 0
                return 30 < due_ms / 1000 - time.time() <= 120

            await eventually(held_back)
        assert [each.posts.qsize() for each in (phone, lost, signed_out)] == [0, 1, 0]
        await client.set_push("")
        await client.resign(match_id)


async def test_an_event_and_a_quick_match_call_only_those_who_are_away(system, new_device):
    async with seated(system, game=None) as table:
        (ada, bo), devices = table.clients, [new_device(), new_device()]
        for_ada, for_bo = await subscribe(ada, devices[0]), await subscribe(bo, devices[1])
        starts_ms = round(1000 * time.time()) + 302_000
        event = await ada.create_event(
            "Club night", "deep-scan", starts_ms=starts_ms, clock={"per_move_s": 300}
        )
        for client in table.clients:
            await client.enter_event(event.event_id)

        soon = {
            "title": "Club night",
            "body": "The event starts in 5 minutes.",
            "path": f"/events/{event.event_id}",
        }
        assert [await for_ada(), await for_bo()] == [soon, soon]

        await ada.call("StartEvent", event_id=event.event_id)

        async def match_of_ada():
            return (await ada.call("GetEvent", event_id=event.event_id))["you"]["match_id"]

        await ada.set_looking(match_id := await eventually(match_of_ada))
        assert await for_bo() == {
            "title": "Deep Scan",
            "body": "Your table is ready.",
            "path": f"/matches/{match_id}",
        }
        with store_of(system) as store:

            async def forgotten():
                return store.zscore(keys.keys_of(match_id).turns, match_id) is None

            await eventually(forgotten)
        assert all(device.posts.empty() for device in devices)
        for client in table.clients:
            await client.set_push("")
        await ada.resign(match_id)
