"""How each event changes a state: the truth, or any view."""

from operator import attrgetter
from typing import Any

from farside.games.kit import Changes, Fields, Seat, drop, put, replace
from farside.games.star_charts import events as e
from farside.games.star_charts.hexes import Cell
from farside.games.star_charts.markers import (
    DOOMSDAY_MACHINE,
    GALACTIC_CAPITAL,
    NOTHING,
    PLANET,
    SPACE_PIRATES,
    Marker,
)
from farside.games.star_charts.state import (
    SCOUT_COST,
    TECHNOLOGY_COST,
    Astray,
    Ballot,
    Empire,
    Roll,
    Scout,
    State,
    everyone,
    is_private,
    seats_in_play,
)

Empires = tuple[Empire, ...]

_NUMBER = attrgetter("number")


def _empire(state: State, seat: Seat, **changes: Any) -> Empires:
    return put(state.empires, seat, replace(state.empires[seat], **changes))


def _towing(state: State, seat: Seat, number: int, cargo: Marker) -> tuple[Scout, ...]:
    return tuple(
        [Scout(number, s.cell, cargo) if s.number == number else s for s in state.empires[seat].scouts]
    )


def _joined(state: State, seat: Seat, scout: Scout) -> tuple[Scout, ...]:
    return tuple(sorted((*state.empires[seat].scouts, scout), key=_NUMBER))


def _with_scout_at(state: State, event: e.Flew | e.Bounced | e.Pushed) -> Empires:
    empire, number = state.empires[event.seat], event.scout
    scouts = [Scout(number, event.cell, s.cargo) if s.number == number else s for s in empire.scouts]
    return put(state.empires, event.seat, replace(empire, scouts=tuple(scouts)))


def _unclaimed(empires: Empires, cell: Cell) -> Empires:
    return tuple(
        [replace(it, planets=drop(it.planets, cell)) if cell in it.planets else it for it in empires]
    )


def _written(layer: str, cell: Cell, mark: str) -> str:
    return f"{layer[:cell]}{mark}{layer[cell + 1 :]}"


def _adding(state: State, cell: Cell, marker: Marker) -> tuple[str, ...]:
    return put(state.terrain, cell, state.terrain[cell] + marker) if marker else state.terrain


def _taking(state: State, cell: Cell, marker: Marker) -> tuple[str, ...]:
    """Under private charts a view may never have had the marker."""
    return put(state.terrain, cell, state.terrain[cell].replace(marker, "", 1))


def _turn_started(state: State, event: e.TurnStarted) -> Fields:
    empire = state.empires[event.seat]
    return {
        "empires": put(state.empires, event.seat, replace(empire, credits=empire.credits + event.income)),
        "round": event.round,
        "turn": event.seat,
        "actions": 0,
        "moved": (),
        "looked": (),
        "rolls": (),
    }


def _scout_bought(state: State, event: e.ScoutBought) -> Fields:
    scouts = _joined(state, event.seat, Scout(event.scout, state.home_worlds[event.seat]))
    left = state.empires[event.seat].credits - SCOUT_COST
    return {"empires": _empire(state, event.seat, scouts=scouts, credits=left), "actions": state.actions + 1}


def _technology_bought(state: State, event: e.TechnologyBought) -> Fields:
    left = state.empires[event.seat].credits - TECHNOLOGY_COST
    return {
        "empires": _empire(state, event.seat, technology=True, credits=left),
        "actions": state.actions + 1,
    }


def _looked(state: State, event: e.Looked) -> Fields:
    return {"looked": (*state.looked, event.scout), "looking_at": event.cell, "actions": state.actions + 1}


def _seen(state: State, event: e.Seen) -> State:
    notes = _written(state.seen[event.seat], event.cell, event.marker)
    return replace(state, seen=put(state.seen, event.seat, notes))


def _flew(state: State, event: e.Flew) -> Fields:
    moved = (*state.moved, event.scout)
    return {"empires": _with_scout_at(state, event), "moved": moved, "actions": state.actions + 1}


def _carried(state: State, event: e.Bounced | e.Pushed) -> Fields:
    return {"empires": _with_scout_at(state, event), "astray": None, "actions": state.actions + 1}


def _flipped(state: State, event: e.Flipped) -> State:
    cell, seen = event.cell, state.seen
    for seat, notes in enumerate(seen):
        # What was seen is this marker, which under private charts still lies face down for the others.
        if notes[cell] != NOTHING and (seat == event.seat or not is_private(state)):
            seen = put(seen, seat, _written(notes, cell, NOTHING))
    planet_gone = PLANET in state.terrain[cell] and PLANET not in event.terrain
    return replace(
        state,
        empires=_unclaimed(state.empires, cell) if planet_gone else state.empires,
        terrain=state.terrain
        if event.terrain == state.terrain[cell]
        else put(state.terrain, cell, event.terrain),
        found=_written(state.found, cell, event.marker),
        earlier=state.earlier + state.found[cell] * event.second,
        seen=seen,
    )


def _charted(state: State, event: e.Charted) -> Fields:
    newly = everyone(len(state.empires)) if event.how == "for_all" else 1 << event.seat
    digit = f"{int(state.charted[event.cell], 16) | newly:x}"
    return {"charted": _written(state.charted, event.cell, digit)}


def _rolled(state: State, cell: Cell, dice: tuple[int, ...]) -> State:
    return replace(state, rolls=(*state.rolls, Roll(cell, dice)))


def _scout_lost(state: State, event: e.ScoutLost) -> State:
    scouts = tuple([scout for scout in state.empires[event.seat].scouts if scout.number != event.scout])
    empires, terrain = _empire(state, event.seat, scouts=scouts), _adding(state, event.cell, event.dropped)
    if event.seat != state.turn:
        return replace(state, empires=empires, terrain=terrain)
    # A new scout may take the number in this same turn.
    moved, looked = drop(state.moved, event.scout), drop(state.looked, event.scout)
    return replace(state, empires=empires, terrain=terrain, moved=moved, looked=looked)


def _voted(state: State, event: e.Voted) -> State:
    ballot = state.ballot
    assert ballot
    against = ballot.against if event.keep else (*ballot.against, event.seat)
    return replace(state, ballot=Ballot(ballot.cell, drop(ballot.waiting, event.seat), against))


def _vote_closed(state: State, event: e.VoteClosed) -> State:
    terrain = _adding(state, event.cell, GALACTIC_CAPITAL * event.kept)
    return replace(state, ballot=None, terrain=terrain)


def _claimed(state: State, event: e.Claimed) -> State:
    empires = _unclaimed(state.empires, event.cell)
    claimant = replace(empires[event.seat], planets=(*empires[event.seat].planets, event.cell))
    # A claim shows the planet even to those who haven't charted it.
    terrain = _adding(state, event.cell, PLANET * (PLANET not in state.terrain[event.cell]))
    return replace(state, empires=put(empires, event.seat, claimant), terrain=terrain)


def _pirates_joined(state: State, event: e.PiratesJoined) -> State:
    empires = _empire(state, event.seat, scouts=_joined(state, event.seat, Scout(event.scout, event.cell)))
    terrain = _taking(state, event.cell, SPACE_PIRATES)
    return replace(state, empires=empires, terrain=terrain, moved=(*state.moved, event.scout))


def _hooked(state: State, event: e.Hooked) -> State:
    return replace(
        state,
        empires=_empire(state, event.seat, scouts=_towing(state, event.seat, event.scout, event.cargo)),
        terrain=_taking(state, event.cell, event.cargo),
        moved=(*drop(state.moved, event.scout), event.scout),
        actions=state.actions + 1,
    )


def _delivered(state: State, event: e.Delivered) -> Fields:
    scouts = _towing(state, event.seat, event.scout, "")
    delivered = state.empires[event.seat].delivered + event.cargo
    return {"empires": _empire(state, event.seat, scouts=scouts, delivered=delivered)}


def _machine_destroyed(state: State, event: e.MachineDestroyed) -> State:
    empires = _empire(state, event.seat, machines=state.empires[event.seat].machines + 1)
    return replace(state, empires=empires, terrain=_taking(state, event.cell, DOOMSDAY_MACHINE))


def _resigned(state: State, event: e.Resigned) -> State:
    astray = None if event.seat == state.turn else state.astray
    return replace(state, resigned=(*state.resigned, event.seat), astray=astray)


evolve = Changes[State](
    alike={
        e.TurnStarted: _turn_started,
        e.ScoutBought: _scout_bought,
        e.TechnologyBought: _technology_bought,
        e.Looked: _looked,
        e.LookEnded: lambda state, _: {"looking_at": None, "actions": state.actions + 1},
        e.Flew: _flew,
        e.Charted: _charted,
        e.Bounced: _carried,
        e.WentAstray: lambda _, event: {
            "astray": Astray(event.scout, event.cell, event.came_from, event.pusher)
        },
        e.Pushed: _carried,
        e.VoteCalled: lambda state, event: {"ballot": Ballot(event.cell, tuple(seats_in_play(state)))},
        e.Delivered: _delivered,
        e.PlanetsScored: lambda state, event: {
            "empires": _empire(state, event.seat, scored_planets=event.planets)
        },
        e.Ended: lambda _, __: {"over": True, "looking_at": None, "astray": None, "ballot": None},
    },
    # Under private charts, terrain and rolls differ by view.
    apart={
        e.Dealt: lambda state, event: replace(state, first=event.first, second=event.second),
        e.Seen: _seen,
        e.Flipped: _flipped,
        e.BlackHoleRolled: lambda state, event: _rolled(state, event.cell, (event.roll,)),
        e.ScoutLost: _scout_lost,
        e.Voted: _voted,
        e.VoteClosed: _vote_closed,
        e.Claimed: _claimed,
        e.PiratesJoined: _pirates_joined,
        e.Hooked: _hooked,
        e.Fired: lambda state, event: _rolled(state, event.cell, event.dice + event.enemy_dice),
        e.MachineDestroyed: _machine_destroyed,
        e.Resigned: _resigned,
    },
)
