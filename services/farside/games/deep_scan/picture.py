"""A view for a terminal. Names have no fixed width, so the grid shows seats by number, from 1."""

from collections.abc import Iterable, Iterator

from farside.games.deep_scan.pieces import CANISTERS, GRID_WIDTH, PLANETS, Canister, Planet, canisters_at
from farside.games.deep_scan.state import State, is_collected, opening_hand
from farside.games.deep_scan.wording import canister_name, listed, planet_name
from farside.games.kit import Seat, Viewer, counted, who

_CANISTERS_PER_LINE = 6
_CELL_WIDTH = 23
_RULE = ("+" + "-" * (_CELL_WIDTH + 2)) * GRID_WIDTH + "+"


def picture(view: State, viewer: Viewer) -> str:
    lines = [_headline(view), *(_grid(view) if view.planets else ())]
    for seat in range(len(view.ships)):
        lines += _player(view, seat, viewer)
    lines.append(f"Deck: {counted(view.deck_size, 'card')}. Discards: {sum(view.discards)}.")
    if view.survey:
        lines.append("Survey: scans draw cards, deep scans open both canisters, and picks get no look.")
    if view.staggered_hands:
        dealt = tuple(opening_hand(view, seat) for seat in range(len(view.ships)))
        lines.append(f"Opening hands, by seat: {listed(dealt)} cards.")
    return "\n".join(lines)


def _headline(view: State) -> str:
    if view.phase == "over":
        return "The game is over."
    if view.phase == "placing":
        return f"{who(view.turn)} picks a planet to start at."
    doing = f"{who(view.turn)} has {counted(view.actions_left, 'action')} left"
    if view.choice:
        doing = f"{who(view.choice.seat)} picks a canister at planet {planet_name(view.choice.planet)}"
    return f"Round {view.round} of {view.round_limit}: {doing}."


def _grid(view: State) -> Iterator[str]:
    yield _RULE
    for first in PLANETS[::GRID_WIDTH]:
        cells = [_cell(view, planet) for planet in range(first, first + GRID_WIDTH)]
        for row in zip(*cells, strict=True):
            yield "| " + " | ".join(text.ljust(_CELL_WIDTH) for text in row) + " |"
        yield _RULE
    yield "3:#1 means #1 has a chip on the 3. Cubes: w white, g green, b black, ? unseen."


def _cell(view: State, planet: Planet) -> list[str]:
    ships = _marks(seat for seat, place in enumerate(view.ships) if place == planet)
    ships = ships and f"ships {ships}"
    if is_collected(view, planet):
        return [f"{planet_name(planet)}  collected", "", ships]
    chips = view.chips[planet]
    numbers = [
        f"{number}:{_marks([chips[stage]])}" if stage < len(chips) else str(number)
        for stage, number in enumerate(view.planets[planet])
    ]
    pair = "  ".join(_canister(view, canister) for canister in canisters_at(planet))
    return [f"{planet_name(planet)}  {' / '.join(numbers)}", pair, ships]


def _canister(view: State, canister: Canister) -> str:
    inside = view.cubes[canister] or "?" * (view.counts[canister] or 0) or "closed"
    return f"{canister_name(canister)} {inside}"


def _marks(seats: Iterable[Seat]) -> str:
    return " ".join(f"#{seat + 1}" for seat in seats)


def _player(view: State, seat: Seat, viewer: Viewer) -> Iterator[str]:
    hand = "left the match" if seat in view.resigned else counted(view.hand_sizes[seat], "card")
    if view.hands[seat]:
        hand += f": {listed(tuple(sorted(view.hands[seat], reverse=True)))}"
    yield f"{_marks([seat])} {who(seat)}{' (you)' if seat == viewer else ''}, {hand}"
    owned = [_canister(view, canister) for canister in CANISTERS if view.owners[canister] == seat]
    for first in range(0, len(owned), _CANISTERS_PER_LINE):
        yield f"   owns {', '.join(owned[first : first + _CANISTERS_PER_LINE])}"
