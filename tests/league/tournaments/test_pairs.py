"""Events of pairs, in the pure machine."""

import pytest

from farside.league.series import orders, ratings
from farside.league.series.results import summary_of
from farside.league.tournaments.machine import arena, desk, entry, pairs, reporting
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.settings import GameInfo
from farside.league.tournaments.views import exports, places
from farside.league.tournaments.views.summary import for_directors
from farside.runtime.refusals import Refusal
from farside.v1.event_types_pb2 import Event
from tests.support.tournament_machine import Tournament

GAME = GameInfo("Convoy", 2, 2, bots=("random",), sides=((0, 1, 0, 1),))
SEATS = {"ranks": [1, 3, 1, 3], "scores": [3, 2, 3, 2]}


class Pairs(Tournament):
    def __init__(self, players=0, *, start=False, **settings):
        super().__init__(players, start=start, game=GAME, pairs=True, **settings)

    def by(self, player, decide):
        self.store(decide(self.state, self.state.by_player.get(player)), by=player)
        self.settle()

    def join(self, player, partner=""):
        self.by(player, lambda state, _: entry.enter(state, entry.Newcomer(player), "", partner))

    def choose(self, player, partner):
        self.by(player, lambda state, own: entry.choose_partner(state, own, partner))

    def advice(self, player):
        return places.next_action(self.state, self.state.by_player[player]).advice

    def pairs(self):
        return [
            " ".join(m.player_id for m in self.state.members(e)) for e in self.state.with_status("entered")
        ]

    def finish(self, match, *_, **how):
        super().finish(match, **SEATS | how)


def test_a_pair_needs_both_to_agree_and_can_change_its_mind():
    event = Pairs(4)
    event.choose("p1", "p3")
    assert (event.pairs(), pairs.askers(event.state)) == ([], {"p3": ["p1"]})
    event.by("p3", lambda state, _: pairs.decline(state, "p3", "p1"))
    assert "has declined" in event.advice("p1")
    with pytest.raises(Refusal, match="only they can ask"):
        event.choose("p1", "p3")
    event.choose("p1", "p5")
    event.join("p5", "p1")
    assert event.pairs() == ["p1 p5"]

    event.choose("p2", "p5")
    event.choose("p5", "p2")
    assert event.pairs() == ["p2 p5"]
    assert "has split up" in event.advice("p1")
    event.choose("p4", "p5")
    assert "has another partner" in event.advice("p4")
    event.choose("p4", "")
    event.by("p2", entry.leave)
    assert "has left" in event.advice("p5")
    event.join("p2", "p5")
    event.direct(desk.start)
    assert event.pairs() == ["p2 p5", "p3 p4"]
    assert event.everything_shown() == event.everything_shown(event.rebuilt())


@pytest.mark.parametrize("next_choice", ["", "p1"])
def test_a_pair_that_splits_up_stays_apart_and_the_desk_sees_who_is_left_over(next_choice):
    event = Pairs(4)
    event.choose("p1", "p2")
    event.choose("p2", "p1")
    event.choose("p1", next_choice)
    assert "has split up" in event.advice("p2")
    assert not pairs.askers(event.state)
    left = for_directors(event.named(), Event()).left_over
    assert [each.entrant for each in left] == ([1, 2] if next_choice else [2, 4])
    with pytest.raises(Refusal, match=r"at least 2 pairs, not 1\. There would be no partner for 2 players"):
        event.direct(desk.start)

    event.choose("p1", "p2")
    event.choose("p2", "")
    event.choose("p2", "p1")
    assert event.pairs() == ["p1 p2"]


def test_the_start_pairs_those_who_take_anyone_and_the_desk_sees_to_the_rest():
    event = Pairs(8, stages=[{"rounds": 2}])
    event.choose("p4", "p1")
    event.choose("p2", "nobody")
    event.direct(desk.start)
    assert event.pairs() == ["p1 p4", "p3 p5", "p6 p7"]
    assert event.advice("p8") == "You have no partner, so you have no table. A director can give you one."

    event.direct(entry.add, [entry.Newcomer("bot:random")])
    event.direct(entry.set_partner, event.state.entrant(9), event.state.entrant(8))
    event.play_round()
    assert event.pairs()[-1] == "p8 bot:random"
    assert 8 in event.state.rounds[1].table_of
    with pytest.raises(Refusal, match="stays together"):
        event.choose("p4", "p2")


def test_the_cap_and_check_in_count_pairs():
    event = Pairs(9, cap=3, check_in=True)
    for number in range(2, 10):
        event.about(number, entry.mark_present)
    event.direct(desk.start)
    assert event.pairs() == ["p2 p3", "p4 p5", "p6 p7"]
    assert [event.state.entrant(n).status for n in (1, 8)] == ["absent", "waiting"]


@pytest.mark.parametrize(
    "plan",
    [
        {"stages": [{"format": name, "matches": 2}]}
        for name in ("swiss", "round_robin", "rotation", "knockout", "double_elimination")
    ]
    + [{"league": {"seasons": 2, "early": True}}],
)
def test_partners_stay_together_in_every_format(plan):
    event = Pairs(10, start=True, **plan)
    event.play_out()

    sides = {match.players[side::2] for match in event.state.matches.values() for side in (0, 1)}
    assert sides == {(f"p{n}", f"p{n + 1}") for n in range(1, 10, 2)}
    assert event.state.status == "finished"
    first, second, *_ = (summary := summary_of(event.state)).places
    assert (len(summary.places), first.place, second.place) == (10, 1, 1)
    assert summary.winners[:2] == (first.player_id, second.player_id)
    assert "You won!" in event.advice(second.player_id)
    assert event.everything_shown() == event.everything_shown(event.rebuilt())
    assert "P1 & P2" in exports.export(event.named(), "standings", "csv", 0).content


def test_a_pair_goes_out_with_one_player_and_comes_back_with_a_substitute():
    event = Pairs(4, start=True, stages=[{"format": "round_robin"}, {"format": "swiss"}], release="director")
    event.direct(desk.release, 0)
    (match,) = event.live()
    event.by("p2", entry.leave)
    assert [match.players[each.seat] for each in event.ordered("resign")] == ["p2"]
    assert event.advice("p1").startswith("Your partner has left")
    with pytest.raises(Refusal, match="Their partner has left"):
        event.direct(entry.add, [entry.Newcomer("p1")])

    event.about(2, entry.substitute, entry.Newcomer("p9"))
    event.direct(entry.add, [entry.Newcomer("p1")])
    words = [
        "withdrawn" if p == "p2" else "partner_left" if p == "p1" else "played_out" for p in match.players
    ]
    ranks = [1 if word == "played_out" else 3 for word in words]
    event.finish(match, ranks=ranks, ending="resignation", outcomes=tuple(words))
    table, named = event.state.rounds[0].tables[0], event.named()
    assert (table.cause, sorted(table.outcome.ranks)) == ("withdrawn", [1, 2])
    assert (named.entrant_at(event.state.rounds[0], table, 1).player.name, named.entrant(1).player.name) == (
        "P1 & P2",
        "P1 & P9",
    )
    assert event.everything_shown()


def test_a_correction_and_added_time_reach_both_seats():
    event = Pairs(4, start=True, clock={"bank_s": 60})
    (match,) = event.live()
    event.direct(desk.add_time, 30, 0, 2)
    assert [match.players[each.seat] for each in event.ordered("add_time")] == ["p1", "p2"]
    event.finish(match)
    event.direct(desk.set_result, 1, 1, [2, 1], [1, 4])
    (order,) = event.ordered("rule")
    assert (order.shown.ranks, order.ruling.scores, order.sides) == ((3, 1, 3, 1), (1, 4, 1, 4), (0, 1, 0, 1))


def test_in_person_a_partner_cannot_confirm_their_own_report():
    event = Pairs(4, start=True, in_person=True, self_report=True)
    table = event.state.rounds[0].tables[0]
    for player in ("p1", "p2", "p4"):
        assert table.is_open
        event.by(player, lambda state, own: reporting.report(state, own.player_id, 1, 1, [1, 2]))
    (order,) = event.ordered("rule")
    assert order.ruling.ranks == (1, 3, 1, 3)
    assert {order.players[0::2], order.players[1::2]} == {("p1", "p2"), ("p3", "p4")}


def test_an_arena_pairs_newcomers_waits_for_both_and_fills_with_a_pair_of_bots():
    event = Pairs(1, start=True, stages=[{"format": "arena", "bots_after_s": 5}])
    event.join("p2", "p2")
    assert event.pairs() == []
    event.join("p3")
    for player in ("p1", "p3"):
        event.by(player, lambda state, own: arena.go_away(state, own.player_id))
    event.by("p1", lambda state, _: arena.come_back(state, "p1"))
    event.wait(10)
    assert not event.live()
    assert "partner has closed the page" in event.advice("p1")
    event.by("p3", lambda state, _: arena.come_back(state, "p3"))
    event.wait(10)
    (match,) = event.live()
    assert {match.players[0::2], match.players[1::2]} == {("p1", "p3"), ("bot:random", "bot:random")}
    event.finish(match)
    assert event.everything_shown()

    event.by("p3", entry.leave)
    with pytest.raises(Refusal, match="Your partner has left"):
        event.join("p1")
    event.join("p3")
    assert event.pairs() == ["p1 p3"]


def test_whoever_leaves_after_the_season_is_not_brought_back_by_their_partner():
    event = Pairs(6, start=True, league={"early": True, "break_days": 1})
    event.by("p2", lambda state, own: entry.leave(state, own, after_season=True))
    event.play_out()
    assert event.pairs() == ["p3 p4", "p5 p6"]
    with pytest.raises(Refusal, match="Your partner has left"):
        event.join("p1")


def test_a_final_pairs_by_seed_those_who_have_not_chosen_and_follows_the_table():
    event = Pairs()
    event.store([ev.SeriesSet("s", 1, final=True)])
    event.store(orders.seed(event.state, "abcde", 4, {}))
    event.choose("a", "d")
    event.choose("d", "a")
    event.store(orders.seed(event.state, "abced", 4, {}))
    assert summary_of(event.state).finalists == ("a", "b", "c", "e")
    event.direct(desk.start)
    assert event.pairs() == ["a b", "c e"]


def test_a_series_rates_a_boxed_games_pair_as_a_team():
    event = Pairs(4, start=True, in_person=True, boxed_game="Whist")
    first = event.state.rounds[0].tables[0].entrants[0]
    event.direct(desk.set_result, 1, 1, [1, 2], [])
    rated = ratings.boxed_ratings([summary_of(event.state)], {})["Whist"]
    assert [who for who, each in rated.items() if each.mu > 25] == [f"p{first}", f"p{first + 1}"]
    assert len({each.mu for each in rated.values()}) == 2
