import json

import pytest

from farside.client import Client, random_move
from tests.support.terminals import assert_refused, user_of


@pytest.fixture
def user(system, tmp_path):
    with user_of(system.url, tmp_path) as user:
        yield user


def test_watch_picks_a_running_match_and_follows_it_to_the_result(system, user):
    with Client(system.url) as client:
        me = client.create_guest("Watched")
        match_id = client.create_match("deep-scan", [me.player_id, "bot:random"]).match_id
        watcher = user.start("watch", "--game", "deep-scan")
        watcher.expect(f"match {match_id}")
        listed = user.run("matches").stdout
        mine = json.loads(user.run("matches", "--mine", "--json", "--token", me.token).stdout)

        client.play_out(match_id, random_move)
        public = [line for each in client.replay(match_id) for line in each.frame.log]

    assert watcher.finish() == 0
    assert watcher.output.count("\n* ") == len(public)
    assert "\n  1. " in watcher.output
    assert any(match_id in row and "Watched" in row for row in listed.splitlines())
    assert [match["match_id"] for match in mine] == [match_id]


def test_an_unknown_match_is_named(user):
    assert_refused(user.run("watch", "nothing"), "match")
