"""How each event changes a state. The only secret is the deadline, which nothing here reads."""

from farside.games.escape_pod import events as e
from farside.games.escape_pod import moves as m
from farside.games.escape_pod.state import Death, State, blank
from farside.games.kit import Changes, Fields, Seat, put, replace

_TURN_ENDED: Fields = {"phase": "between", "obstacles": (), "deadline_ms": None}


def _acted(state: State, acted: e.Acted) -> Fields:
    seat, action, tanks = acted.seat, acted.action, list(state.tanks)
    tanks[seat] -= 1
    fields: Fields = {"rearming": (*state.rearming, seat) if state.options.rearm_ms else (), "last": acted}
    match action:
        case m.ThrowObstacle():
            fields["obstacles"] = (*state.obstacles, acted)
        case m.DestroyTank():
            tanks[action.target] -= 1
        case m.Overcome():
            fields["obstacles"] = state.obstacles[1:]
        case m.MoveToPod():
            fields["place"] = "at_pod"
        case m.GetIn():
            fields["place"] = "inside"
    fields["tanks"] = tuple(tanks)
    return fields


def _rearmed(state: State, event: e.Rearmed) -> Fields:
    return {"rearming": tuple([seat for seat in state.rearming if seat != event.seat])}


def _launched(state: State, event: e.Launched) -> Fields:
    tokens = state.tokens - (event.escaped or state.options.pods_leave_empty)
    if event.escaped:
        return _TURN_ENDED | {
            "fates": put(state.fates, event.seat, "escaped"),
            "escapes": put(state.escapes, event.seat, state.escapes[event.seat] + 1),
            "tokens": tokens,
        }
    death: Death = "blocked" if state.place == "inside" else state.place
    return _TURN_ENDED | _died(state, (event.seat,), death) | {"tokens": tokens}


def _withdrew(state: State, event: e.Withdrew) -> Fields:
    to_start = tuple(seat for seat in state.to_start if seat != event.seat)
    return _died(state, (event.seat,), "resigned") | {
        "tanks": put(state.tanks, event.seat, 0),
        "resigned": (*state.resigned, event.seat),
        "to_start": to_start,
        "phase": "over" if state.phase == "wrecked" and not to_start else state.phase,
    }


def _ship_destroyed(state: State, event: e.ShipDestroyed) -> Fields:
    phase = "wrecked" if state.to_start else "over"
    return _TURN_ENDED | _died(state, event.left_aboard, "no_pod") | {"phase": phase}


def _ship_boarded(state: State, event: e.ShipBoarded) -> Fields:
    fresh = blank(state.options, len(state.fates))
    return _died(fresh, state.resigned, "resigned") | {
        "ship": event.ship,
        "to_start": state.to_start[1:],
        "pod": 0,
        "tokens": fresh.tokens - len(state.resigned),
        "tanks": tuple(0 if seat in state.resigned else tanks for seat, tanks in enumerate(fresh.tanks)),
    }


def _died(state: State, seats: tuple[Seat, ...], death: Death) -> Fields:
    fates, deaths = state.fates, state.deaths
    for seat in seats:
        if fates[seat] == "aboard":
            fates, deaths = put(fates, seat, "dead"), put(deaths, seat, death)
    return {"fates": fates, "deaths": deaths}


evolve = Changes[State](
    alike={
        e.TurnAnnounced: lambda _, event: (
            _TURN_ENDED | {"current": event.seat, "place": "corridor", "last": None}
        ),
        e.TurnStarted: lambda _, event: {"phase": "turn", "pod": event.pod},
        e.Acted: _acted,
        e.Rearmed: _rearmed,
        e.Launched: _launched,
        e.PickOpened: lambda _, __: {"phase": "picking"},
        e.Withdrew: _withdrew,
        e.ShipDestroyed: _ship_destroyed,
        e.StartsPlanned: lambda _, event: {"to_start": event.seats},
        e.ShipBoarded: _ship_boarded,
    },
    apart={e.DeadlineSet: lambda state, event: replace(state, deadline_ms=event.ms)},
)
