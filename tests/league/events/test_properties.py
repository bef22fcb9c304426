"""Whatever the format, the field and the director do, an event seats everyone once and comes to an end."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from farside.league.events.machine import clockwork, desk, editing, entry
from farside.league.events.machine import facts as f
from farside.league.events.machine.settings import GameCard
from farside.runtime.refusals import Refusal
from tests.support.event_machine import Hall

FOR_TWO = ["swiss", "round_robin", "double_round_robin", "rotation", "knockout", "double_elimination"]
FOR_MORE = ["swiss", "rotation", "knockout"]


@st.composite
def halls(draw):
    size = draw(st.sampled_from([2, 2, 3, 4, 5]))
    game = GameCard("Probe", draw(st.integers(1, size)), draw(st.integers(size, 6)))
    formats = st.sampled_from(FOR_TWO if size == 2 else FOR_MORE)
    stages = [{"format": draw(formats), "matches": draw(st.sampled_from([1, 1, 2]))}]
    if draw(st.booleans()):
        stages.append({"format": draw(formats), "cut": draw(st.integers(size, 8))})
    for stage in stages:
        if stage["format"] in ("knockout", "double_elimination"):
            stage["tied"] = draw(st.sampled_from(["score", "seed", "replay"]))
        else:
            stage["groups"] = draw(st.sampled_from([1, 1, 2]))
        if stage["format"] == "rotation":
            stage["rounds"] = 2
    league = {"division_size": draw(st.integers(size, 6)), "seasons": 2, "rounds": 2 * (size > 2)}
    try:
        return Hall(
            draw(st.integers(2, 13)),
            game=game,
            table_size=size,
            duplicate=draw(st.booleans()),
            release=draw(st.sampled_from(["auto", "director"])),
            no_show_s=draw(st.sampled_from([0, 0, 60])),
            terms={"time_cap_s": 600, "delay_s": draw(st.sampled_from([0, 30]))},
            **({"league": league} if draw(st.integers(0, 4)) == 0 else {"stages": stages}),
        )
    except Refusal:
        return assume(False)


def meddle(hall, dice):
    """Something that an entrant or a director might try. It may be refused."""
    state = hall.state
    who, other = (dice.randint(1, len(state.entrants)) for _ in range(2))
    number = dice.randint(max(0, len(state.rounds) - 2), len(state.rounds))
    table = dice.randint(1, 3)
    newcomer = entry.Newcomer(f"late{len(hall.stored)}")

    def rule():
        seats = len(state.round(number).table(table).entrants)
        hall.direct(desk.set_result, number, table, [dice.randint(0, seats) for _ in range(seats)], [])

    deeds = [
        lambda: hall.act(who, entry.leave),
        lambda: hall.act(who, entry.leave, after_season=True),
        lambda: hall.direct(entry.add, [newcomer]),
        lambda: hall.direct(entry.add, [entry.Newcomer(state.entrant(who).player_id)]),
        lambda: hall.about(who, entry.substitute, newcomer),
        lambda: hall.about(who, entry.grant_bye, 0, "half"),
        lambda: hall.direct(editing.swap, 0, [who, other]),
        lambda: hall.direct(desk.take_back, 0, moved=False),
        lambda: hall.direct(desk.replay, 0, table),
        lambda: hall.direct(desk.void_result, number, table),
        lambda: (hall.direct(desk.pause, 0, pausing=True), hall.direct(desk.pause, 0, pausing=False)),
        lambda: hall.wait(601),
        rule,
    ]
    with suppress(Refusal):
        dice.choice(deeds)()


def move_on(hall, dice):
    state, running = hall.state, hall.state.running_round
    awaited = [
        each for table in (running.tables if running else ()) for each in clockwork.awaited(state, table)
    ]
    if awaited:
        for number in awaited:
            hall.act(number, entry.take_seat)
    elif legs := hall.live():
        for leg in legs[: dice.randint(1, len(legs))]:
            hall.finish(
                leg, [dice.randint(1, 2) for _ in leg.entrants], [dice.randint(0, 2) for _ in leg.entrants]
            )
    elif state.draft:
        hall.direct(desk.release, 0)
    else:
        hall.wait(30)


class CheckedHall(Hall):
    def store(self, facts, **stamp):
        for fact in facts:
            super().store([fact], **stamp)
            if isinstance(fact, f.RoundReleased):
                check_seating(self.state)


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
        cycles = {"round_robin": 1, "double_round_robin": 2}.get(stage.plan.format)
        if cycles and len(stage.rounds) > cycles * (len(group) - 1 + len(group) % 2):
            continue
        if not stage.is_knockout or len(stage.rounds) == 1:
            assert staying <= seated.keys()
        if not cycles:
            assert seated.keys() & set(group) <= staying


def run(hall, dice):
    check_seating(hall.state) if hall.state.rounds else None
    hall.__class__ = CheckedHall
    meddling = dice.randint(0, 12)
    for _ in range(2_000):
        if hall.state.is_over or hall.state.stalled:
            break
        if meddling and dice.random() < 0.4:
            meddling -= 1
            meddle(hall, dice)
            # Fills the caches, which the rebuilt state will lack.
            hall.everything_shown()
        else:
            move_on(hall, dice)
    assert hall.state.is_over or "A table needs at least" in hall.state.stalled
    assert hall.rebuilt() == hall.state
    assert hall.everything_shown(hall.rebuilt()) == hall.everything_shown()
    created = [order.match_id for order in hall.ordered("create")]
    assert len(set(created)) == len(created)
    assert {leg.match_id for leg in hall.state.legs.values() if leg.deal} <= {
        o.match_id for o in hall.ordered("open")
    }


CALM = {"deadline": None, "suppress_health_check": list(HealthCheck), "database": None}


@settings(max_examples=150, derandomize=True, **CALM)
@given(halls(), st.randoms(use_true_random=True))
def test_everyone_is_seated_once_a_round_and_all_that_is_shown_equals_a_rebuild(hall, dice):
    run(hall, dice)


@pytest.mark.slow
@settings(max_examples=1_500, **CALM)
@given(halls(), st.randoms(use_true_random=True))
def test_the_same_over_many_more_events(hall, dice):
    run(hall, dice)


@pytest.mark.parametrize("players", [3, 5, 7, 9])
@pytest.mark.parametrize("kind", ["swiss", "rotation"])
def test_nobody_gets_a_second_bye_while_someone_has_had_none(kind, players):
    hall = Hall(players, stages=[{"format": kind, "rounds": players - 1}])
    hall.play_out()

    byes = [table.entrants[0] for played in hall.state.rounds for table in played.tables if table.pairing.bye]
    assert len(byes) == len(set(byes)) == players - 1
