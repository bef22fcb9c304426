"""How each event changes a state: the truth, or any view."""

from collections.abc import Callable
from typing import Any

from farside.games.kit import Seat, put, replace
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


def _empire(state: State, seat: Seat, **changes: Any) -> Empires:
    return put(state.empires, seat, replace(state.empires[seat], **changes))


def _scouts(state: State, seat: Seat, number: int, **changes: Any) -> tuple[Scout, ...]:
    return tuple([replace(s, **changes) if s.number == number else s for s in state.empires[seat].scouts])


def _joined(state: State, seat: Seat, scout: Scout) -> tuple[Scout, ...]:
    return tuple(sorted((*state.empires[seat].scouts, scout), key=lambda each: each.number))


def _unclaimed(empires: Empires, cell: Cell) -> Empires:
    return tuple(replace(each, planets=_less(each.planets, cell)) for each in empires)


def _less(items: tuple[int, ...], item: int) -> tuple[int, ...]:
    return tuple(each for each in items if each != item) if item in items else items


def _written(layer: str, cell: Cell, mark: str) -> str:
    return layer[:cell] + mark + layer[cell + 1 :]


def _adding(state: State, cell: Cell, marker: Marker) -> tuple[str, ...]:
    return put(state.terrain, cell, state.terrain[cell] + marker) if marker else state.terrain


def _taking(state: State, cell: Cell, marker: Marker) -> tuple[str, ...]:
    """Under private charts a view may never have had the marker."""
    return put(state.terrain, cell, state.terrain[cell].replace(marker, "", 1))


def _turn_started(state: State, event: e.TurnStarted) -> State:
    empires = _empire(state, event.seat, credits=state.empires[event.seat].credits + event.income)
    return replace(
        state, empires=empires, round=event.round, turn=event.seat, actions=0, moved=(), looked=(), rolls=()
    )


def _scout_bought(state: State, event: e.ScoutBought) -> State:
    scouts = _joined(state, event.seat, Scout(event.scout, state.home_worlds[event.seat]))
    empires = _empire(
        state, event.seat, scouts=scouts, credits=state.empires[event.seat].credits - SCOUT_COST
    )
    return replace(state, empires=empires, actions=state.actions + 1)


def _technology_bought(state: State, event: e.TechnologyBought) -> State:
    left = state.empires[event.seat].credits - TECHNOLOGY_COST
    empires = _empire(state, event.seat, technology=True, credits=left)
    return replace(state, empires=empires, actions=state.actions + 1)


def _looked(state: State, event: e.Looked) -> State:
    return replace(
        state, looked=(*state.looked, event.scout), looking_at=event.cell, actions=state.actions + 1
    )


def _seen(state: State, event: e.Seen) -> State:
    notes = _written(state.seen[event.seat], event.cell, event.marker)
    return replace(state, seen=put(state.seen, event.seat, notes))


def _flew(state: State, event: e.Flew) -> State:
    empires = _empire(state, event.seat, scouts=_scouts(state, event.seat, event.scout, cell=event.cell))
    return replace(state, empires=empires, moved=(*state.moved, event.scout), actions=state.actions + 1)


def _carried(state: State, event: e.Bounced | e.Pushed) -> State:
    empires = _empire(state, event.seat, scouts=_scouts(state, event.seat, event.scout, cell=event.cell))
    return replace(state, empires=empires, astray=None, actions=state.actions + 1)


def _flipped(state: State, event: e.Flipped) -> State:
    cell = event.cell
    planet_gone = PLANET in state.terrain[cell] and PLANET not in event.terrain
    return replace(
        state,
        empires=_unclaimed(state.empires, cell) if planet_gone else state.empires,
        terrain=put(state.terrain, cell, event.terrain),
        found=_written(state.found, cell, event.marker),
        # What was seen is this marker, which under private charts still lies face down for the others.
        seen=tuple(
            notes if is_private(state) and seat != event.seat else _written(notes, cell, NOTHING)
            for seat, notes in enumerate(state.seen)
        ),
    )


def _charted(state: State, event: e.Charted) -> State:
    newly = everyone(len(state.empires)) if event.how == "for_all" else 1 << event.seat
    digit = f"{int(state.charted[event.cell], 16) | newly:x}"
    return replace(state, charted=_written(state.charted, event.cell, digit))


def _rolled(state: State, cell: Cell, dice: tuple[int, ...]) -> State:
    return replace(state, rolls=(*state.rolls, Roll(cell, dice)))


def _scout_lost(state: State, event: e.ScoutLost) -> State:
    scouts = tuple(scout for scout in state.empires[event.seat].scouts if scout.number != event.scout)
    empires, terrain = _empire(state, event.seat, scouts=scouts), _adding(state, event.cell, event.dropped)
    if event.seat != state.turn:
        return replace(state, empires=empires, terrain=terrain)
    # A new scout may take the number in this same turn.
    moved, looked = _less(state.moved, event.scout), _less(state.looked, event.scout)
    return replace(state, empires=empires, terrain=terrain, moved=moved, looked=looked)


def _voted(state: State, event: e.Voted) -> State:
    ballot = state.ballot
    assert ballot
    against = ballot.against if event.keep else (*ballot.against, event.seat)
    return replace(state, ballot=Ballot(ballot.cell, _less(ballot.waiting, event.seat), against))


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
        empires=_empire(state, event.seat, scouts=_scouts(state, event.seat, event.scout, cargo=event.cargo)),
        terrain=_taking(state, event.cell, event.cargo),
        moved=(*_less(state.moved, event.scout), event.scout),
        actions=state.actions + 1,
    )


def _delivered(state: State, event: e.Delivered) -> State:
    scouts = _scouts(state, event.seat, event.scout, cargo="")
    delivered = state.empires[event.seat].delivered + event.cargo
    return replace(state, empires=_empire(state, event.seat, scouts=scouts, delivered=delivered))


def _machine_destroyed(state: State, event: e.MachineDestroyed) -> State:
    empires = _empire(state, event.seat, machines=state.empires[event.seat].machines + 1)
    return replace(state, empires=empires, terrain=_taking(state, event.cell, DOOMSDAY_MACHINE))


def _resigned(state: State, event: e.Resigned) -> State:
    astray = None if event.seat == state.turn else state.astray
    return replace(state, resigned=(*state.resigned, event.seat), astray=astray)


CHANGES: dict[type, Callable[[State, Any], State]] = {
    e.Dealt: lambda state, event: replace(state, first=event.first, second=event.second),
    e.TurnStarted: _turn_started,
    e.ScoutBought: _scout_bought,
    e.TechnologyBought: _technology_bought,
    e.Looked: _looked,
    e.Seen: _seen,
    e.LookEnded: lambda state, _: replace(state, looking_at=None, actions=state.actions + 1),
    e.Flew: _flew,
    e.Flipped: _flipped,
    e.Charted: _charted,
    e.Bounced: _carried,
    e.BlackHoleRolled: lambda state, event: _rolled(state, event.cell, (event.roll,)),
    e.ScoutLost: _scout_lost,
    e.WentAstray: lambda state, event: replace(
        state, astray=Astray(event.scout, event.cell, event.came_from, event.pusher)
    ),
    e.Pushed: _carried,
    e.VoteCalled: lambda state, event: replace(state, ballot=Ballot(event.cell, tuple(seats_in_play(state)))),
    e.Voted: _voted,
    e.VoteClosed: _vote_closed,
    e.Claimed: _claimed,
    e.PiratesJoined: _pirates_joined,
    e.Hooked: _hooked,
    e.Delivered: _delivered,
    e.Fired: lambda state, event: _rolled(state, event.cell, event.dice + event.enemy_dice),
    e.MachineDestroyed: _machine_destroyed,
    e.Resigned: _resigned,
    e.Ended: lambda state, _: replace(state, over=True, looking_at=None, astray=None, ballot=None),
}
