import asyncio
import secrets

from farside.runtime.callers import Caller
from farside.store.league.results import Ruled, TableResult
from farside.v1 import match_pb2, ratings_pb2
from tests.support.league import league_at, settings_of
from tests.support.tables import call_match_service, eventually, refusal_of, seated


async def test_matches_that_end_together_all_count_and_a_ruling_recomputes_them(system):
    """lila #5152: two games ended together, and one rating change was lost."""
    async with seated(system, 5, game=None) as table, league_at(settings_of(system)) as league:
        ada, ids = table.clients[0], ["m" + secrets.token_hex(8) for _ in range(4)]
        for match_id, opponent in zip(ids, table.ids[1:], strict=True):
            request = match_pb2.CreateRequest(
                match_id=match_id, game="deep-scan", players=[table.ids[0], opponent], rated=True
            )
            await call_match_service(system, "Create", request)
        await asyncio.gather(
            *(client.resign(each) for client, each in zip(table.clients[1:], ids, strict=True))
        )

        async def all_four():
            changes = await ada.get_rating_history(table.ids[0], "deep-scan")
            return len(changes) == 4 and changes

        before = await eventually(all_four)
        assert [each.place for each in before] == ["1st"] * 4
        (rating,) = await ada.list_ratings(table.ids[0])
        assert (rating.rating, rating.provisional) == (1500 + sum(each.change for each in before), True)
        assert await ada.get_leaderboard("deep-scan", offset=rating.place - 1, limit=1) == [rating]

        await league.results.rule(Ruled(ruling_id=ids[0], match_id=before[-1].match_id, kind="voided"))
        after = await ada.get_rating_history(table.ids[0], "deep-scan")
        assert [each.match_id for each in after] == [each.match_id for each in before[:-1]]
        assert [each.mu for each in after] == [each.mu for each in before[1:]]

        asked = ratings_pb2.GetRatingHistoryRequest(player_id=table.ids[0], game="deep-scan")
        rebuilt = await league.handlers["GetRatingHistory"](Caller("", ""), asked)
        assert [each.mu for each in rebuilt.changes] == [each.mu for each in after]
        assert (
            await ada.cancel_ticket(
                (await ada.create_ticket("deep-scan", clock={"bank_s": 777}, rating=9)).ticket_id
            )
        ).rating == after[0].rating
        assert (await refusal_of(ada.get_leaderboard("chess"))).code == "unknown_game"


async def test_cooperative_matches_are_ranked_by_score_apart(system):
    async with seated(system, game=None) as table, league_at(settings_of(system)) as league:
        variant = secrets.token_hex(4)
        for number, (score, team) in enumerate([(40, table.ids), (90, table.ids), (90, table.ids[:1])]):
            outcome = TableResult(
                game="deep-scan", players=tuple(team), ranks=(1,) * len(team), scores=(score,) * len(team),
                won=score > 50, rated=True, finished_ms=number, options=f'{{"variant": "{variant}"}}',
            )  # fmt: skip
            name = f"{variant}-{number}"
            await league.results.rule(Ruled(ruling_id=name, match_id=name, kind="in_person", outcome=outcome))
        ada = table.clients[0]
        scores = await ada.list_high_scores("deep-scan", options={"variant": variant})
        assert [(each.place, each.score, len(each.players)) for each in scores] == [
            (1, 90, 2),
            (1, 90, 1),
            (3, 40, 2),
        ]
        (solo,) = await ada.list_high_scores("deep-scan", options={"variant": variant}, table_size=1)
        assert solo.players[0].name == "Seat 0"
        assert await ada.list_ratings(table.ids[0]) == []
