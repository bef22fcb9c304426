"""Every registered game, through the real services."""

import io

import pytest

from farside.client import Client
from farside.games import match_file
from farside.games.lab.check.playthroughs import variants
from farside.games.lab.playout import play_out
from farside.games.lab.verification import verify
from farside.games.referee import Match, set_up
from farside.games.registry import rulebook
from tests.support.games import OUR_GAMES
from tests.support.hosted_twins import find_twins, hear_twins
from tests.support.system import wait_until
from tests.support.tables import seated


def bots_for(rules, seats):
    return [*["sensible" if "sensible" in rules.bots else "random"] * (seats - 1), "random"]


def quickest_table(rules):
    """Of the game's trials at their fewest seats from two, the one that is soonest over offline."""

    def length(table):
        seats, options = table
        match = Match.blank(rules, set_up(rules, seats, bytes(32), options))
        entries = list(play_out(match, [rules.bots[name]() for name in bots_for(rules, seats)], b"bots"))
        return entries[-1].at, len(entries)

    allowed = variants(rules)
    fewest = min((seats for seats, _ in allowed), key=lambda seats: (seats < 2, seats))
    return min((table for table in allowed if table[0] == fewest), key=length)


@pytest.fixture(scope="module")
def bot_matches(system):
    """All begin at once, so that a real-time one runs while the others are looked at."""
    with Client(system.url) as client:
        client.create_guest("Host")
        matches = {}
        for game in OUR_GAMES:
            seats, options = quickest_table(rulebook(game))
            players = [f"bot:{name}" for name in bots_for(rulebook(game), seats)]
            matches[game] = client.create_match(game, players, options=dict(options)).match_id
        yield client, matches


@pytest.mark.usefixtures("bot_matches")
@pytest.mark.parametrize("game", OUR_GAMES)
async def test_the_gateway_sends_the_same_bytes_in_twin_worlds(system, game):
    rules = rulebook(game)
    async with seated(system, find_twins(rules)[0].setup.seats, game=None) as table:
        one, twin = await hear_twins(system, table, rules)

    assert one == twin
    assert all(sum('"view"' in text for text in heard) >= 3 for heard in one.values())


@pytest.mark.parametrize("game", OUR_GAMES)
def test_hosted_bots_play_it_to_its_end_and_the_export_verifies(bot_matches, game):
    client, matches = bot_matches

    result = wait_until(lambda: client.get_match(matches[game]).result, timeout_s=280, interval_s=0.1)

    verified = verify(match_file.read(io.BytesIO("\n".join(client.export(matches[game])).encode())))
    assert (list(verified.result.ranks), list(verified.result.scores)) == (result.ranks, result.scores)
    assert result.ending in ("played_out", "round_limit")
