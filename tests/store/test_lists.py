"""A list is filtered before it is cut into pages."""

import pytest

from farside.match.listing import page_of
from farside.store import keys, lists
from farside.store.connection import Store
from farside.v1.match_pb2 import ListRequest
from farside.v1.table_pb2 import Match, Player, Result


@pytest.fixture
async def store(redis_url):
    """5,000 finished matches of one player. The oldest three are of Hubble, and the rest are private."""
    store, commands = Store(redis_url), []
    for number in range(5_000):
        match = Match(
            match_id=f"match-{number:04}",
            game="hubble" if number < 3 else "deep-scan",
            private=number >= 3,
            status="finished",
            finished_ms=1 + number // 2,
            players=[Player(player_id="ann")],
            result=Result(
                ranks=[1], scores=[0], ending="played_out", cause="played_out", outcomes=["played_out"]
            ),
        )
        summaries = keys.keys_of(match.match_id).summaries
        commands += [
            ("HSET", summaries, match.match_id, match.SerializeToString()),
            *lists.as_finished(match),
        ]
    await store.calls(commands)
    yield store
    await store.close()


async def test_three_matches_are_found_behind_five_thousand(store):
    for asked in ({"game": "hubble"}, {"game": "hubble", "player_id": "ann"}, {}):
        first = await page_of(store, ListRequest(finished=True, limit=2, **asked))
        last = await page_of(store, ListRequest(finished=True, limit=2, page=first.next_page, **asked))

        assert [each.match_id for each in first.matches] == ["match-0002", "match-0001"]
        assert ([each.match_id for each in last.matches], last.next_page) == (["match-0000"], "")
