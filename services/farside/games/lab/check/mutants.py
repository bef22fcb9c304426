"""Makes mutants of a game: copies that each tell some viewer one thing more.

A mutant plays exactly as the game does, and sends what it adds as an event of its own. So no mutant is
caught merely because it breaks a rule. They are made from played matches, and never from `secrecy`.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from random import Random
from typing import Any, Literal, NamedTuple, NoReturn
from zlib import crc32

from msgspec import Struct, structs

from farside.games.kit import PUBLIC, Seat, Told, is_offered, private, public, replace
from farside.games.kit.data import kind_of
from farside.games.lab.check import paths
from farside.games.lab.check.paths import Path
from farside.games.lab.check.trial import carry_out
from farside.games.lab.world import World, step_of
from farside.games.referee import Rulebook, Setup
from farside.games.referee.entry import AnyEntry

FIELDS_PER_EVENT = 2
CASES_KEPT_MAX = 40
NEIGHBOUR_WITHIN = 16
BLANKS_MIN = 8

Kind = Literal["widened", "secret field", "unsorted", "larger look"]
Played = tuple[Setup, Sequence[AnyEntry]]


class Case(NamedTuple):
    """An event as it is told."""

    told: Told[Any]
    truth: Any
    """Just before it."""
    earlier: Any
    """The truth before the whole command."""
    seats: int


class Mutant(NamedTuple):
    kind: Kind
    name: str
    on: type
    """A kind of event, and `tell` takes its Case. Or of move, and it takes the world, seat and move."""
    tell: Callable[..., Iterable[Told[Any]]]


def mutants_of(rules: Rulebook, matches: Iterable[Played], chance: Random) -> list[Mutant]:
    cases, patterns, moves = _survey(rules, matches, chance)
    mutants: list[Mutant] = []
    for event, met in sorted(cases.items(), key=lambda each: kind_of(each[0])):
        mutants += _widened(event, met)
        if patterns and any(case.told.to == "public" for case in met):
            mutants += _with_fields(event, patterns, chance)
        if shown := [case for case in met if case.told.to != "sealed"]:
            mutants += _unsorted(event, shown, patterns, chance)
            mutants += _with_next_piece(event, shown, patterns)
    for move, field in sorted(moves, key=lambda each: (kind_of(each[0]), each[1])):
        name = f"{kind_of(move)} also shows what the next `{field}` would have"
        mutants.append(Mutant("larger look", name, move, partial(_tell_neighbour, field)))
    return mutants


def _survey(
    rules: Rulebook, matches: Iterable[Played], chance: Random
) -> tuple[Mapping[type, list[Case]], list[Path], set[tuple[type, str]]]:
    """Some cases of each event, the patterns of all that is hidden, and the moves' numbered fields."""
    cases: dict[type, list[Case]] = defaultdict(list)
    met: Counter[type] = Counter()
    patterns, moves = set(), set()
    for setup, entries in matches:
        world = World.of(rules, setup)
        for index, entry in enumerate(entries):
            truth = earlier = world.truth
            carry_out(world, step_of(entry))
            for told in entry.events:
                kept, case = cases[type(told.event)], Case(told, truth, earlier, setup.seats)
                met[type(told.event)] += 1
                if len(kept) < CASES_KEPT_MAX:
                    kept.append(case)
                elif (at := chance.randrange(met[type(told.event)])) < CASES_KEPT_MAX:
                    kept[at] = case
                truth = world.game.evolve(truth, told.event)
            if entry.move is not None:
                moves |= {(type(entry.move), name) for name in _numbers(entry.move)}
            if index % 4 == 0:
                patterns |= {each for each, _, _ in paths.hidden(truth, world.position.views[PUBLIC])}
    outermost = [each for each in patterns if not any(each[:end] in patterns for end in range(len(each)))]
    return cases, sorted(outermost), moves


# Widen each private event.


def _widened(event: type, cases: Sequence[Case]) -> Iterator[Mutant]:
    if any(case.told.to != "public" for case in cases):
        yield Mutant("widened", f"{kind_of(event)} goes to everyone", event, _tell_everyone)
        yield Mutant("widened", f"{kind_of(event)} goes to one more seat", event, _tell_another_seat)


def _tell_everyone(case: Case) -> Iterator[Told[Any]]:
    if case.told.to != "public":
        yield public(case.told.event)


def _tell_another_seat(case: Case) -> Iterator[Told[Any]]:
    first = 0 if isinstance(case.told.to, str) else max(case.told.to, default=0)
    others = [seat % case.seats for seat in range(first, first + case.seats)]
    yield from [private(seat, case.told.event) for seat in others if not case.told.reaches(seat)][:1]


# Add secret fields to public events.


def _with_fields(event: type, patterns: Sequence[Path], chance: Random) -> Iterator[Mutant]:
    choices = [(pattern, share) for pattern in patterns for share in ("all", "one piece", "one bit")]
    choices = [(p, share) for p, share in choices if share != "one piece" or paths.EVERY in p]
    for pattern, share in chance.sample(choices, min(len(choices), FIELDS_PER_EVENT)):
        name = f"{kind_of(event)} carries {share} of `{paths.written(pattern)}`"
        yield Mutant("secret field", name, event, partial(_tell_field, pattern, share))


def _tell_field(pattern: Path, share: str, case: Case) -> Iterator[Told[Any]]:
    if case.told.to != "public":
        return
    values = [value for _, value in paths.matching(case.truth, pattern)]
    if share != "all" and values:
        # Much of a board is blank, and a piece of that would tell nothing.
        blank, count = Counter(map(repr, values)).most_common(1)[0]
        if count > BLANKS_MIN:
            values = [value for value in values if repr(value) != blank] or values
        # The piece that the event's last number points at, such as its seat's or its cell's.
        index = [0, *_numbers(case.told.event).values()][-1]
        values = [values[index % len(values)]]
    yield public(crc32(repr(values).encode()) % 2 if share == "one bit" else values)


# Unsort lists.


def _unsorted(
    event: type, cases: Sequence[Case], patterns: Sequence[Path], chance: Random
) -> Iterator[Mutant]:
    for field in cases[0].told.event.__struct_fields__:
        lists = [(case, getattr(case.told.event, field)) for case in cases]
        lists = [
            (case, items)
            for case, items in lists
            if isinstance(items, tuple) and len(set(map(repr, items))) > 1
        ]
        if not lists or not patterns:
            continue
        name = f"{kind_of(event)} lists `{field}` in"
        for pattern in patterns:
            if 2 * sum(bool(_store_of(items, case.truth, pattern)) for case, items in lists) > len(lists):
                tell = partial(_tell_as_stored, field, pattern)
                yield Mutant("unsorted", f"{name} the order of `{paths.written(pattern)}`", event, tell)
        if all(_is_sorted(items) for _, items in lists):
            pattern = chance.choice(patterns)
            tell = partial(_tell_shuffled, field, pattern)
            yield Mutant("unsorted", f"{name} an order that `{paths.written(pattern)}` decides", event, tell)


def _is_sorted(items: tuple[Any, ...]) -> bool:
    with suppress(TypeError):
        return sorted(items) in (list(items), list(items[::-1]))
    return False


def _store_of(items: Sequence[Any], truth: Any, pattern: Path) -> list[Any]:
    stores = (list(_leaves(value)) for _, value in paths.matching(truth, pattern))
    return next((store for store in stores if all(item in store for item in items)), [])


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, Struct | tuple):
        for item in value if isinstance(value, tuple) else structs.astuple(value):
            yield from _leaves(item)
    elif not isinstance(value, bool):
        yield value


def _tell_as_stored(field: str, pattern: Path, case: Case) -> Iterator[Told[Any]]:
    items = getattr(case.told.event, field) or ()
    store = _store_of(items, case.truth, pattern) if len(items) > 1 else []
    yield Told(case.told.to, sorted(items, key=store.index) if store else list(items))


def _tell_shuffled(field: str, pattern: Path, case: Case) -> Iterator[Told[Any]]:
    items = list(getattr(case.told.event, field) or ())
    if len(items) > 1:
        Random(repr(paths.matching(case.truth, pattern))).shuffle(items)
    yield Told(case.told.to, items)


# Enlarge what a look covers.


def _with_next_piece(event: type, cases: Sequence[Case], patterns: Sequence[Path]) -> Iterator[Mutant]:
    for pattern in patterns:
        if 2 * sum(any(True for _ in _tell_next_piece(pattern, case)) for case in cases) > len(cases):
            name = f"{kind_of(event)} also shows the next of `{paths.written(pattern)}`"
            yield Mutant("larger look", name, event, partial(_tell_next_piece, pattern))


def _tell_next_piece(pattern: Path, case: Case) -> Iterator[Told[Any]]:
    """If the event shows a piece: it names the piece's index and gives its value, or gives a word."""
    fields = structs.astuple(case.told.event)
    found = [(path, value) for path, value in paths.matching(case.earlier, pattern) if value]
    shown = [at for at, (_, value) in enumerate(found) if value in fields]
    indexed = [at for at in shown if found[at][0][-1] in fields and found[at][0][-1] != found[at][1]]
    words = [at for at in shown if isinstance(found[at][1], str) and len(found[at][1]) > 1]
    for at in (indexed or words)[:1]:
        yield Told(case.told.to, found[(at + 1) % len(found)][1])


def _tell_neighbour(field: str, world: World, seat: Seat, move: Any) -> Iterator[Told[Any]]:
    """The events of the nearest other choice on offer, as far as they go without dice."""
    steps = (sign * size for size in range(1, NEIGHBOUR_WITHIN) for sign in (1, -1))
    others = (replace(move, **{field: _numbers(move).get(field, 0) + step}) for step in steps)
    offers = world.game.offer(world.position.views[seat], seat)
    if other := next((each for each in others if is_offered(each, offers)), None):
        table = _WithoutDice(world.truth)
        with suppress(_NoDice):
            for told in world.game.decide(table, seat, other):
                table.truth = world.game.evolve(table.truth, told.event)
                yield told


class _NoDice(Exception):
    pass


class _WithoutDice:
    def __init__(self, truth: Any) -> None:
        self.truth = truth

    def dice(self, purpose: str) -> NoReturn:
        raise _NoDice


def _numbers(tagged: Struct) -> dict[str, int]:
    return {name: value for name, value in structs.asdict(tagged).items() if type(value) is int}
