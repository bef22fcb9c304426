"""Whatever the format, the field and the director do, a tournament says what happened, and comes to an end.

Each seed is one tournament. To look into a failure, call `run(seed)` and read `tournament.log()`.
"""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from farside.league.tournaments.formats import FORMATS
from farside.league.tournaments.machine import arena, desk, editing, entry, reporting, scheduler, teams, timer
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.settings import GameInfo
from farside.league.tournaments.views import rounds
from farside.runtime.refusals import Refusal
from tests.support.selection import example_count
from tests.support.tournament_invariants import Invariants
from tests.support.tournament_machine import Tournament

TEAMS = ("North", "NORTH", "Süd", "sud", "West", "")


def any_stage(dice, size, kinds=None, **more):
    kinds = [each for each in kinds or FORMATS.values() if size == 2 or not each.for_two]
    # Brackets have the most to go wrong.
    (kind,) = dice.choices(kinds, [1 + (each.lives == 1) for each in kinds])
    drawn = {
        "rounds": dice.choice([0, 2, 2, 3]),
        "groups": dice.choice([1, 1, 2, 3]),
        "advance": dice.randrange(size),
        "tied": dice.choice(["score", "seed", "replay"]),
        "duration_s": dice.choice([20, 100, 700]),
        "third_place": dice.random() < 0.6,
        "bots_after_s": dice.choice([0, 3, 30]),
    }
    return {"format": kind.name, "matches": dice.choice([1, 1, 2]), **more} | {
        name: drawn[name] for name in kind.takes
    }


def any_tournament(dice, first, self_report):
    while True:
        size, in_person = dice.choice([2, 2, 3, 4]), dice.random() < 0.25 or self_report
        size = 2 if first.for_two else size
        stages = [any_stage(dice, size, [first])]
        stages += [any_stage(dice, size, cut=dice.randint(size, 6)) for _ in range(dice.choice([0, 1, 1, 2]))]
        league = any_stage(dice, size, [each for each in FORMATS.values() if each.for_leagues])
        league |= {"division_size": dice.randint(size, 4), "seasons": 3, "early": True}
        with suppress(Refusal):
            tournament = CheckedTournament(
                dice.randint(2, 9),
                start=False,
                teams=dice.choice([None, {"best": 1}, {"best": 2}, {"may_meet": True}]),
                game=GameInfo("Probe", dice.randint(1, size), dice.randint(size, 5), bots=("random",)),
                table_size=size,
                in_person=in_person,
                self_report=self_report,
                duplicate=not in_person and dice.random() < 0.3,
                release=dice.choice(["auto", "director"]),
                no_show_s=dice.choice([0, 0, 60]),
                zone=dice.choice(["", "Europe/Paris"]),
                terms={
                    "time_cap_s": 0 if all("duration_s" in each for each in stages) else 600,
                    "delay_s": dice.choice([0, 30]),
                },
                **({"league": league} if dice.random() < 0.2 else {"stages": stages}),
            )
            for entrant in tournament.state.entrants if tournament.state.settings.teams else ():
                tournament.act(entrant.number, teams.choose, asked=dice.choice(TEAMS))
            tournament.direct(desk.start)
            return tournament


def intervene(tournament, dice):
    """Something that an entrant or a director might try. It may be refused. Gives whether it is a ruling."""
    state = tournament.state
    who, other = (dice.randint(1, len(state.entrants)) for _ in range(2))
    number = max(0, len(state.rounds) - dice.choice([0, 1, 1, 2, 3]))
    table = dice.choice([1, 1, 2, 3])
    in_arena = arena.is_on(state)
    if state.rounds and state.round(number).arena:
        table = dice.randint(1, max(1, len(state.round(number).tables)))
    newcomer = entry.Newcomer(f"late{len(tournament.stored)}")
    gone = dice.choice(state.with_status("withdrawn") or state.entrants)
    moved = [match.match_id for match in tournament.live() if dice.random() < 0.3]

    def rule():
        seats = state.round(number).table(table).entrants
        ranks, scores = ([dice.randint(0, most) for _ in seats] for most in (len(seats), 1))
        tournament.direct(desk.set_result, number, table, ranks, scores, moved)

    def replay():
        capped = state.round(0).capped
        tournament.direct(desk.replay, 0, table)
        assert capped or state.round(0).table(table).is_open, "Played again, and forfeited again at once."

    def reseat():
        tables = [each.entrants for each in desk.the_draft(state, 0).tables]
        seats = iter(dice.sample([each for seated in tables for each in seated], sum(map(len, tables))))
        tournament.direct(editing.reseat, 0, [tuple(next(seats) for _ in seated) for seated in tables])

    def refuse_a_match():
        tournament.store(
            [ev.MatchRefused(match.match_id, "It can't start.") for match in tournament.live()[:1]]
        )
        tournament.settle()

    rulings = [
        *[rule] * 5,
        lambda: tournament.direct(desk.take_back, 0, moved=False),
        replay,
        lambda: tournament.direct(desk.void_result, number, table),
        lambda: tournament.direct(lambda _: entry.disqualify(state.entrant(who))),
        lambda: tournament.direct(entry.add, [entry.Newcomer(gone.player_id)]),
        lambda: tournament.direct(desk.end),
    ]
    others = [
        *[lambda: tournament.about(who, entry.substitute, newcomer)] * 2,
        lambda: tournament.act(who, entry.leave),
        lambda: tournament.act(who, entry.leave, after_season=True),
        lambda: tournament.enter(dice.choice([newcomer.player_id, gone.player_id])),
        lambda: tournament.direct(entry.add, [newcomer]),
        lambda: tournament.about(who, entry.grant_bye, 0, "half"),
        lambda: tournament.direct(editing.swap, 0, [who, other]),
        lambda: (
            tournament.direct(desk.pause, 0, pausing=True),
            tournament.direct(desk.pause, 0, pausing=False),
        ),
        lambda: tournament.wait(dice.choice([61, 601])),
        lambda: tournament.about(who, entry.leave),
        lambda: tournament.act(who, teams.choose, asked=dice.choice(TEAMS)),
        lambda: tournament.about(who, teams.assign, dice.choice(TEAMS)),
        lambda: tournament.direct(
            teams.rename, dice.choice(TEAMS), name := dice.choice(TEAMS), remove=not name
        ),
        reseat,
        refuse_a_match,
        *[lambda: tournament.act(who, arena.pause), lambda: tournament.act(who, arena.resume)] * 2 * in_arena,
    ]
    action = dice.choice(rulings + others)
    with suppress(Refusal):
        action()
    return action in rulings


def use_the_hall(tournament, dice):
    """A seat reports, agrees, objects or withdraws, or the director sets the timer. It may be refused."""
    state = tournament.state
    played = dice.choice([state.rounds[-1], *state.rounds[-2:]])
    with suppress(Refusal):
        if not played.tables or dice.random() < 0.1:
            tournament.direct(timer.order, dice.choice(["start", "pause", "reset"]), dice.choice([0, 0, 90]))
            return
        table = dice.choice(played.tables[-4:])
        seat = table.players[dice.choice(table.entrants)], played.number, table.number
        own = (
            [dice.choice([0, 1, 1, 2, 2]) for _ in table.entrants],
            [dice.randint(0, 1) for _ in table.entrants],
        )
        said = dice.choice([own, *[(each.ranks, ()) for each in table.reports.values()] * 2])
        if dice.random() < 0.15:
            tournament.store(reporting.withdraw(state, *seat), by=seat[0])
        else:
            tournament.store(reporting.report(state, *seat, *said, objection=True), by=seat[0])
        tournament.settle()
    disputed = [table for each in state.rounds for table in each.tables if table.is_disputed]
    assert {id(table) for _, table in reporting.disputed(state)} == set(map(id, disputed))


def finish(tournament, dice, match):
    """As a match would end: whoever has been resigned comes last."""
    causes = {
        order.seat: order.cause for order in tournament.ordered("resign") if order.match_id == match.match_id
    }
    seats = range(len(match.entrants))
    merits = [3 if seat in causes else dice.randint(1, 2) for seat in seats]
    heard = ev.MatchHeard(
        match.match_id,
        tuple(1 + sum(other < merit for other in merits) for merit in merits),
        tuple(dice.randint(0, 1) for _ in seats),
        tournament.now + round(match.terms.delay_s * 1000),
        ending="resignation" if causes else "played_out",
        outcomes=tuple(causes.get(seat, "played_out") for seat in seats) if causes else (),
        finished_ms=tournament.now,
    )
    tournament.store(scheduler.hear(tournament.state, heard))
    tournament.settle()


def move_on(tournament, dice):
    state = tournament.state
    tables = [table for table in state.running_round.tables if table.is_open] if state.running_round else []
    if awaited := [each for table in tables for each in scheduler.awaited(state, table)]:
        no_shows = dice.random() < 0.3
        for number in dice.sample(awaited, dice.randrange(len(awaited))) if no_shows else awaited:
            if (table := state.running_round.table_of.get(number)) and table.is_open:
                tournament.act(number, entry.take_seat)
        tournament.wait(61 * no_shows)
    elif matches := tournament.live():
        for match in matches[: dice.randint(1, len(matches))]:
            finish(tournament, dice, match)
            tournament.wait(dice.choice([0, 1, 1, 6, 60]) if arena.is_on(state) else 0)
    elif tables and state.settings.in_person:
        ranks = [dice.randint(1, 2) for _ in tables[0].entrants]
        tournament.direct(desk.set_result, 0, tables[0].number, ranks, [])
        tournament.wait(30 * arena.is_on(state))
    elif state.draft:
        tournament.direct(desk.release, 0)
    elif any(table.fault for table in tables) and not state.ended_early:
        tournament.direct(desk.replay, 0, next(table.number for table in tables if table.fault))
    else:
        tournament.wait(30)


class CheckedTournament(Tournament):
    unannounced = False
    """The last thing to happen was a game at a knockout table that didn't say it could be the last."""

    def store(self, events, **stamp):
        for event in events:
            if isinstance(event, ev.TableFormed):
                check_arena_seating(self.state, event.entrants, self.now)
            if isinstance(event, ev.TableDecided | ev.TableRuled):
                self.unannounced = is_ordinary_knockout_game(self, event)
            elif isinstance(event, ev.StageFinished):
                assert stamp.get("desk") or not self.unannounced, "It ended with no final, and no warning."
            elif not isinstance(event, ev.RoundFinished | ev.OrdersDone):
                self.unannounced = False
            super().store([event], **stamp)
            if isinstance(event, ev.RoundReleased) and not self.state.rounds[-1].arena:
                check_seating(self.state)


def is_ordinary_knockout_game(tournament, result):
    state = tournament.state
    played = state.round(result.round)
    table = played.table(result.table)
    all_played = all(result.outcome.ranks) and all(state.entrant(each).is_in for each in table.entrants)
    if not (table.advancing and table.is_open and all_played) or state.ended_early:
        return False
    shown = rounds.table_of(tournament.named(), played, table)
    return not (shown.final or shown.third_place or "can decide" in shown.note)


def check_seating(state):
    stage, released = state.stages[-1], state.rounds[-1]
    seated = Counter(entrant for table in released.tables for entrant in table.entrants)
    assert set(seated.values()) == {1}
    for table in released.tables:
        assert (
            len(table.entrants) == 1
            or state.game.smallest_table <= len(table.entrants) <= state.game.max_players
        )
        assert set(table.entrants) <= set(stage.groups[table.pairing.group - 1])
    for group in stage.groups:
        staying = {number for number in group if state.entrant(number).is_in}
        fixtures = stage.format.fixtures(list(map(str, group)))
        if 0 < len(fixtures) < len(stage.rounds):
            continue
        if not stage.is_knockout or len(stage.rounds) == 1:
            assert staying <= seated.keys()
        if not fixtures:
            assert seated.keys() & set(group) <= staying


def check_arena_seating(state, seats, now):
    running = state.running_round
    assert now < running.ends_ms
    assert not state.paused_ms
    assert state.game.smallest_table <= len(set(seats)) == len(seats) <= state.stages[-1].plan.table_size
    people = [each for each in map(state.entrant, seats) if each.status != "filler"]
    assert people
    assert all(
        each.is_in and not each.paused and each.number in state.stages[-1].groups[0] for each in people
    )
    busy = {entrant for table in running.tables if table.is_open for entrant in table.entrants}
    assert not busy & {each.number for each in people}, "At two tables at once."


def run(seed, *, self_report=False):
    dice = Random(seed)
    tournament = any_tournament(dice, list(FORMATS.values())[seed % len(FORMATS)], self_report)
    invariants, interventions, afterwards = Invariants(tournament), dice.randint(0, 25), 3
    try:
        for _ in range(2_000):
            at_rest = tournament.state.is_over or tournament.state.stalled
            if at_rest and not afterwards:
                break
            while self_report and tournament.state.rounds and dice.random() < 0.7:
                use_the_hall(tournament, dice)
                invariants.check(ruled=False)
            if at_rest or (interventions and dice.random() < 0.55):
                interventions, afterwards = max(0, interventions - 1), afterwards - bool(at_rest)
                version, ruled = tournament.state.version, intervene(tournament, dice)
                if tournament.state.version != version:
                    # These also fill the caches, which the rebuilt state will lack.
                    invariants.check(ruled=ruled)
                    invariants.check_all_renders()
            else:
                move_on(tournament, dice)
                invariants.check(ruled=False)
        check_the_end(tournament)
    except Exception as error:
        error.add_note("\n".join([f"Seed {seed}: {tournament.state.settings}", *tournament.log()[-30:]]))
        raise
    return tournament


def check_the_end(tournament):
    assert tournament.state.is_over or "A table needs at least" in tournament.state.stalled
    rebuilt = tournament.rebuilt()
    assert rebuilt == tournament.state
    assert tournament.everything_shown(rebuilt) == tournament.everything_shown()
    created = [order.match_id for order in tournament.ordered("create")]
    assert len(set(created)) == len(created)
    dealt = {match.match_id for match in tournament.state.matches.values() if match.deal}
    assert dealt <= {order.match_id for order in tournament.ordered("open")}
    rated = {}
    for order in tournament.ordered("rule"):
        if order.players:
            assert rated.setdefault(order.match_id, order.players) == order.players or not was_played(
                tournament, order
            )


def was_played(tournament, order):
    """A table played in person keeps its id when it is replayed, perhaps by a substitute."""
    return order.match_id in tournament.state.matches or not any(
        "TableReplayed" in str(each) or "TablesReseated" in str(each) for each in tournament.stored
    )


def test_what_an_event_says_holds_after_every_step():
    seeds = (323, 502, *range(51))
    states = [run(seed).state for seed in seeds[: example_count(len(seeds))]]
    if len(states) < len(seeds):
        return  # A quick run has too few seeds to reach everything.

    # The seeds must go on reaching every format, and every kind of step.
    assert {stage.plan.format for state in states for stage in state.stages} == FORMATS.keys()
    assert any(state.settings.league and len(state.stages) > 1 for state in states)
    assert any(state.ended_early for state in states)
    logged = [each.record.event for state in states for each in state.log]
    assert any(isinstance(event, ev.TableRuled) and event.corrects for event in logged)
    steps = {ev.Forfeited, ev.Substituted, ev.Withdrawn, ev.Admitted, ev.RoundTakenBack, ev.TableReplayed}
    steps |= {ev.BellRung}
    assert any(state.with_status("filler") for state in states)
    steps |= {ev.TeamSet, ev.TeamRenamed}
    assert any(t.is_for_third and t.has_play for s in states for played in s.rounds for t in played.tables)
    assert steps <= set(map(type, logged))


@pytest.mark.parametrize("seeds", [7, pytest.param(100, marks=pytest.mark.slow)])
def test_the_same_when_players_report_their_results(seeds):
    states = [run(seed, self_report=True).state for seed in range(example_count(seeds))]
    if len(states) < seeds:
        return
    logged = [each.record.event for state in states for each in state.log]
    assert {ev.TableDisputed, ev.ReportWithdrawn, ev.TimerSet} <= set(map(type, logged))
    assert any(isinstance(event, ev.TableRuled) and event.agreed for event in logged)


@pytest.mark.slow
@pytest.mark.parametrize("first", range(100, 900, 200))
def test_the_same_over_many_more_events(first):
    for seed in range(first, first + 200):
        run(seed)


@pytest.mark.parametrize("players", [3, 5, 7, 9])
@pytest.mark.parametrize("kind", ["swiss", "rotation"])
def test_nobody_gets_a_second_bye_while_someone_has_had_none(kind, players):
    tournament = Tournament(players, stages=[{"format": kind, "rounds": players - 1}])
    tournament.play_out()

    byes = [
        table.entrants[0]
        for played in tournament.state.rounds
        for table in played.tables
        if table.pairing.bye
    ]
    assert len(byes) == len(set(byes)) == players - 1
