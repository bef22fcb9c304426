"""Rules versions, slow bots, and moves made at once or in secret, through the real services."""

import asyncio
import io

import pytest

from farside.games import match_file
from farside.games.lab.verification import verify
from farside.games.referee import Rulebook
from tests.support.hosted_twins import hear_twins
from tests.support.outside_game import ROUNDS, Bid, Hoard, Outside
from tests.support.outside_packages import install
from tests.support.system import System
from tests.support.tables import eventually, refusal_of, seated


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    return tmp_path_factory.mktemp("packages")


@pytest.fixture(scope="module")
def hosting(tmp_path_factory, packages):
    environment = install(packages, Outside) | {"OUTSIDE_GAME_GATES": str(packages)}
    with System(tmp_path_factory.mktemp("system"), ["--games", "outside"], environment) as system:
        yield system


async def bid(table, rounds=ROUNDS):
    """Both seats at once, each with the number that it had before either moved."""
    for _ in range(rounds):
        frames = [await client.get_frame(table.match_id) for client in table.clients]
        await asyncio.gather(*(table.play(frame, Bid(1 + frame.seat)) for frame in frames))
    return (await table.clients[0].get_frame(table.match_id)).result


async def test_two_seats_that_may_both_act_both_succeed_whatever_the_order(hosting):
    async with seated(hosting, game="outside") as table:
        for order in ((0, 1), (1, 0)):
            frames = [await client.get_frame(table.match_id) for client in table.clients]
            for seat in order:
                await table.play(frames[seat], Bid(1 + seat))

        assert (await bid(table, 1)).scores == [3, 6]


async def test_a_secret_move_changes_no_byte_for_other_viewers(hosting):
    async with seated(hosting, 2, game=None) as table:
        one, twin = await hear_twins(hosting, table, Rulebook(Outside()))
        leaky_one, leaky_twin = await hear_twins(hosting, table, Rulebook(Outside()), {"leaky": True})

    assert one == twin
    assert len(one) == 2
    assert all(leaky_one[viewer] != leaky_twin[viewer] for viewer in leaky_one)


async def test_a_secret_move_sends_others_no_frame_and_restarts_no_clock(hosting):
    async with seated(hosting, game="outside", clock={"per_move_s": 600}) as table:
        rival = table.clients[1]

        async def after_a_while():
            frame = await rival.get_frame(table.match_id)
            return frame if frame.clocks[0].left_ms < 599_800 else None

        before = await eventually(after_a_while)
        await table.play(table.watchers[0].frames[-1], Hoard())
        after = await rival.get_frame(table.match_id)
        await table.play(after, Bid(1))

    assert (after.frame, after.at_ms, after.view) == (before.frame, before.at_ms, before.view)
    assert after.clocks[0].left_ms <= before.clocks[0].left_ms
    assert [frame.frame for frame in table.watchers[1].frames] == [1, 2]


@pytest.mark.parametrize("bot", ["computing", "sleeping"])
async def test_other_matches_finish_while_a_slow_bot_is_still_thinking(hosting, packages, bot):
    gate = packages / bot.capitalize()
    async with seated(hosting, 1, game=None) as table:
        client = table.clients[0]
        slow = (await client.create_match("outside", [*table.ids, f"bot:{bot}"])).match_id
        await eventually(lambda: asyncio.to_thread(gate.with_suffix(".thinking").exists))

        # A person's moves, a quick bot's and a replay each use another queue than the slow one.
        other = (await client.create_match("outside", [*table.ids, "bot:random"])).match_id
        await client.play_out(other, lambda frame: Bid(1) if frame.awaited else None)
        assert await client.replay_page(other)
        assert (await client.get_frame(slow)).view["bids"] == [0, 0]

        gate.touch()
        last = await client.play_out(slow, lambda frame: Bid(1) if frame.awaited else None)

    assert last.result.scores == [ROUNDS, 2 * ROUNDS], "The slow bot's own moves were played, and no default."


async def release(hosting, packages, client, *versions):
    """Install the game with these rules versions, and restart its workers."""
    module = packages / "outside_game.py"
    before, _, after = module.read_text().partition("VERSIONS = ")
    module.write_text(f"{before}VERSIONS = {versions}\n{after.partition(chr(10))[2]}")
    for compiled in packages.glob("__pycache__/*"):
        compiled.unlink()
    workers = [name for name in hosting.pids() if name.startswith("rules")]
    await asyncio.gather(*(asyncio.to_thread(hosting.kill, name) for name in workers))

    async def announced():
        return (await client.list_games())[0].rules_versions == list(versions)

    await eventually(announced)


async def test_matches_keep_their_rules_version_and_wait_for_a_worker_that_has_it(hosting, packages):
    async with (
        seated(hosting, game="outside") as old,
        seated(hosting, game="outside") as running,
        seated(hosting, game=None) as new,
    ):
        client = running.clients[0]
        await bid(old)
        replay = [frame async for frame in client.replay(old.match_id, "everything")]
        await bid(running, 1)

        await release(hosting, packages, client, 2)
        frame = await running.turn()
        refusal = await refusal_of(running.play(frame, Bid(1)))
        held = await client.get_match(running.match_id)

        assert (refusal.code, held.status) == ("held", "held")
        assert "until a worker with its rules starts" in refusal.message
        assert "installed with rules version 2, not 1" in held.held_reason
        assert "rules version 2, not 1" in (await refusal_of(client.replay_page(old.match_id))).message

        await release(hosting, packages, client, 1, 2)

        async def goes_on():
            return (await client.get_match(running.match_id)).status == "running"

        await eventually(goes_on)
        await new.start("outside")

        assert ((await bid(running, 2)).scores, (await bid(new)).scores) == ([3, 6], [30, 60])
        assert [frame async for frame in client.replay(old.match_id, "everything")] == replay
        for table, version in ((old, 1), (running, 1), (new, 2)):
            file = match_file.read(io.BytesIO("\n".join(await client.export(table.match_id)).encode()))
            assert file.header.setup.rules_version == version
            assert verify(file, rules=Rulebook(Outside(version))).moves == 2 * ROUNDS
