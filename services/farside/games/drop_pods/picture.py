"""A view for a terminal. Names have no fixed width, so the map shows seats by number, from 1."""

from collections import defaultdict
from collections.abc import Iterator

from farside.games.drop_pods.hexes import Cell, hex_map
from farside.games.drop_pods.offers import awaited
from farside.games.drop_pods.resources import RESOURCES
from farside.games.drop_pods.state import Pod, State
from farside.games.drop_pods.upgrades import DECK
from farside.games.drop_pods.wording import ENDINGS, in_words, kinds, shortages
from farside.games.kit import EVERYTHING, Seat, Viewer, list_lines, who

_CELL_WIDTH = 6
_DOING = {
    "load": "loads a pod",
    "move": "moves",
    "trade": "may offer a trade",
    "answer": "is offered a trade",
    "buy": "may buy upgrades",
}


def picture(view: State, viewer: Viewer) -> str:
    lines = [*_headline(view), *_map(view), *_pods(view)]
    for seat in range(len(view.systems)):
        lines += _player(view, seat, viewer)
    if viewer == awaited(view) and view.step in ("load", "trade", "answer", "buy"):
        lines += _deck(view, viewer)
    return "\n".join(lines)


def _headline(view: State) -> Iterator[str]:
    if view.ending:
        yield ENDINGS[view.ending]
        return
    when = f"Round {view.round}" if view.round else "Set-up"
    yield f"{when}: {who(awaited(view))} {_DOING[view.step]}."
    if view.step == "answer" and (trade := view.trade):
        yield f"{who(trade.seat)} would give {in_words(trade.give)} for {in_words(trade.want)}."
    if view.last_round:
        last = min(view.last_round, view.options.round_limit)
        yield f"Out of {kinds(view.run_out)}. Round {last} is the last."


def _map(view: State) -> Iterator[str]:
    space = hex_map(view.options.radius)
    marks: dict[Cell, list[str]] = defaultdict(list)
    for seat, fleet in enumerate(view.tugs):
        for tug in fleet:
            marks[tug.cell].append(f"<{_mark(seat)}>")
    for each in view.adrift:
        marks[each.cell].append(f"({each.pod.number})")
    for seat, system in enumerate(view.systems):
        marks[system.home].insert(0, f"[{_mark(seat)}]")
    for row in range(space.width):
        cells = (cell for cell in space.cells if cell // space.width == row)
        texts = (
            marks[c][0] + "+" * (len(marks[c]) > 1) if marks[c] else space.name(c).lower() for c in cells
        )
        indent = " " * (abs(row - space.radius) * _CELL_WIDTH // 2)
        yield (indent + "".join(text.center(_CELL_WIDTH) for text in texts)).rstrip()
    yield "[#1] is the home of #1, <#1> a tug of theirs, (7) pod 7, and + more on the cell."


def _pods(view: State) -> Iterator[str]:
    name = hex_map(view.options.radius).name
    yield from list_lines("Adrift:", (f"{_pod(each.pod)} at {name(each.cell)}" for each in view.adrift))
    yield from list_lines("In the bag:", (f"{n} of {_mark(seat)}" for seat, n in enumerate(view.in_bag) if n))
    if view.supply:
        yield from list_lines(
            "Supply:", (f"{kinds(r)} {n}" for r, n in zip(RESOURCES, view.supply, strict=True))
        )


def _player(view: State, seat: Seat, viewer: Viewer) -> Iterator[str]:
    system, name = view.systems[seat], hex_map(view.options.radius).name
    notes = ["you"] * (seat == viewer) + ["start"] * (seat == view.start)
    notes += ["starts next"] * (seat == view.next_start) + ["left the match"] * (seat in view.resigned)
    title = f"{_mark(seat)} {who(seat)}" + (f" ({', '.join(notes)})" if notes else "")
    powers = f"speed {system.speed}, room {system.room}, weapons {system.weapons}"
    yield f"{title}: score {system.points}, {powers}"
    for index, tug in enumerate(view.tugs[seat]):
        left = f", {view.moves_left[index]} to move" if seat == view.turn and view.step == "move" else ""
        where = f"   tug {index + 1} at {'home' if tug.cell == system.home else name(tug.cell)}{left}"
        yield from list_lines(f"{where}, towing", map(_pod, tug.pods)) if tug.pods else (where,)
    owned = {card.title: system.upgrades.count(upgrade) for upgrade, card in DECK.items()}
    yield from list_lines("   has", (title + f" x{n}" * (n > 1) for title, n in owned.items() if n))
    if system.stock_size:
        shown = viewer in (seat, EVERYTHING)
        yield f"   stock: {in_words(view.stocks[seat]) if shown else f'{system.stock_size} unseen'}"
    yield from list_lines(
        "   loaded, not seen since:", (f"[{in_words(cargo)}]" for cargo in view.loads[seat])
    )
    if seat == viewer == view.turn and view.step == "load" and (short := shortages(view.shelves[seat])):
        yield f"   the supply has {short} left"


def _deck(view: State, seat: Seat) -> Iterator[str]:
    yield f"{'Your deck':<20}{'Costs':<30}Gives"
    for upgrade, card in DECK.items():
        if left := card.copies - view.systems[seat].upgrades.count(upgrade):
            yield f"{left} {card.title:<18}{in_words(card.cost):<30}{card.gives}"


def _pod(pod: Pod) -> str:
    return f"({pod.number}) of {_mark(pod.colour)}" + (f" [{in_words(pod.cargo)}]" if pod.cargo else "")


def _mark(seat: Seat) -> str:
    return f"#{seat + 1}"
