"""Which queues are offered, how many there may be, and that released journals still open."""

import msgspec

from farside.games.registry import rulebook
from farside.league.matchmaking import matchmaker
from farside.league.matchmaking.matchmaker import Matchmaker, _Ask
from farside.league.matchmaking.state import Opened, TableKind, Ticket
from farside.league.matchmaking.suggestions import USUAL_CLOCK, for_game, near
from farside.rules.manifest import describe

GAME = describe(rulebook("deep-scan"))
CASUAL = TableKind("deep-scan", 2, False, USUAL_CLOCK)
RATED = CASUAL._replace(rated=True)
QUICK = RATED._replace(options='{"round_limit":10}', variant="quick", title="Quick")


def test_with_nobody_waiting_the_usual_queues_are_offered():
    assert [(each.rated, each.variant) for each in for_game(GAME, {})] == [(0, ""), (1, ""), (1, "quick")]
    real_time = for_game(describe(rulebook("escape-pod")), {})
    assert [(each.size, each.clock) for each in real_time] == [(2, ()), (3, ()), (3, ())]


def test_queues_where_someone_waits_come_first_and_odd_ones_crowd_out_no_usual_one():
    large, elsewhere = CASUAL._replace(size=5), CASUAL._replace(game="hubble")
    assert for_game(GAME, {large: 2, elsewhere: 1, QUICK: 1}) == [QUICK, large, CASUAL, RATED]
    odd = [CASUAL._replace(clock=(("bank_s", seconds),)) for seconds in range(60, 80)]
    assert for_game(GAME, dict.fromkeys([*odd, RATED], 1))[:5] == [RATED, *odd[:3], CASUAL]


def test_nearby_queues_are_of_the_same_game_first_and_then_the_soonest_and_most_alike():
    large, elsewhere = RATED._replace(size=5), RATED._replace(game="hubble")
    assert near(RATED, dict.fromkeys([elsewhere, large, QUICK, CASUAL, RATED], 1)) == [CASUAL, QUICK, large]
    assert near(RATED, {elsewhere: 1, RATED: 1}) == [elsewhere]


def test_a_released_ticket_is_in_the_standard_queue():
    stored = b'["Opened",["t","p",["deep-scan",2,true,[["per_move_s",60.0],["bank_s",300.0]]],1500,1]]'
    assert msgspec.json.decode(stored, type=Opened).ticket.kind == RATED


def test_only_so_many_queues_have_options_of_their_own(monkeypatch):
    monkeypatch.setattr(matchmaker, "CUSTOM_QUEUES_PER_GAME_MAX", 2)
    own = [CASUAL._replace(options=f'{{"round_limit":{limit}}}') for limit in (1, 2, 3)]
    kinds = [*own, own[1], QUICK, CASUAL, own[2]._replace(game="hubble")]
    tickets = [Ticket(str(at), str(at), kind, 1500, 0) for at, kind in enumerate(kinds)]
    making = Matchmaker(None, None, None)
    making.state.evolve(Opened(tickets[0]))
    events, refusals = making._decide([_Ask(each.ticket_id, None, each) for each in tickets[1:]], {}, 0)
    assert ({name: each.code for name, each in refusals.items()}, len(events)) == ({"2": "too_many"}, 5)
