"""`farside bot`, as a real process against real services."""

import asyncio
from pathlib import Path

import pytest

from farside.client import AsyncClient, Client, random_move
from farside.client.bot_runner import BotRunner
from tests.support.bot_sources import CRASHING, FIRST, bot_source
from tests.support.receipts import verified
from tests.support.system import wait_until
from tests.support.tables import eventually, seated
from tests.support.terminals import assert_refused, user_of

SHORT = {"round_limit": 3}


@pytest.fixture
def author(system, tmp_path):
    with user_of(system.url, tmp_path) as user:
        yield user


def saved(folder, source):
    (folder / "mine.py").write_text(source)
    return str(folder / "mine.py")


def test_it_takes_an_invitation_and_plays_defaults_when_it_crashes(system, author, tmp_path):
    with Client(system.url) as host:
        players = [host.create_guest("Host").player_id, "open"]
        match = host.create_match("deep-scan", players, options=SHORT)

        bot = author.start("bot", saved(tmp_path, CRASHING), "--join", match.invitation)
        last = host.play_out(match.match_id, random_move)

        assert (bot.finish(), last.result.ending) == (0, "round_limit")
        assert host.get_match(match.match_id).players[1].name == "mine (bot)"
        receipt = Path(bot.expect(r"The receipt of \S+ is in (.*)\n")[1]).read_text()
        assert verified(host.export(match.match_id), receipt).seats[0].is_whole
    assert "ZeroDivisionError" in bot.output
    assert f"Finished {match.match_id}: rank" in bot.output


def test_it_plays_every_match_that_seats_it_through_a_restart_of_the_gateway(make_system, tmp_path):
    system = make_system("--games", "deep-scan")
    with user_of(system.url, tmp_path) as author, Client(system.url) as host:
        bot = author.start("bot", saved(tmp_path, FIRST))
        players = [host.create_guest("Host").player_id, bot.expect(r"as player (\S+)\.\n")[1]]
        first = host.create_match("deep-scan", players, options=SHORT).match_id
        bot.expect(f"Playing deep-scan in {first}")

        system.kill("gateway")
        second = host.create_match("deep-scan", players[::-1], options=SHORT).match_id

        for match_id in (first, second):
            assert host.play_out(match_id, random_move).result.ending == "round_limit"
        wait_until(lambda: bot.output.count("Finished") == 2)
        assert bot.process.poll() is None


async def test_a_plan_for_later_is_dropped_when_news_comes_first(system, tmp_path):
    patient = "return Later(turn.offers[0], 10 if turn.view.resigned else 3_600_000)"
    file = saved(tmp_path, bot_source(f"open(__file__ + '.asked', 'w').close(); {patient}"))
    async with (
        seated(system, 3, options=SHORT) as table,
        AsyncClient(system.url, table.clients[0].token) as own,
    ):
        playing = asyncio.create_task(BotRunner(own, file, print).play(table.match_id))
        await eventually(lambda: asyncio.to_thread((tmp_path / "mine.py.asked").exists))
        assert (await own.get_frame(table.match_id)).move_number == 0

        await table.clients[2].resign(table.match_id)
        await table.watchers[0].until(lambda frame: frame.move_number == 1)
        await table.clients[1].resign(table.match_id)

        assert (await playing).result.ranks == [1, 2, 3]


def test_what_it_cant_play_is_explained(system, author, tmp_path):
    with Client(system.url) as host:
        players = [host.create_guest("Host").player_id, "bot:random"]
        match_id = host.create_match("deep-scan", players).match_id

    assert_refused(author.run("bot", "missing.py"), "Can't read missing.py")
    done = author.run("bot", "random", match_id, "no-such-match")
    assert (done.returncode, "has no seat" in done.stderr, "2 of 2" in done.stderr) == (1, True, True)
