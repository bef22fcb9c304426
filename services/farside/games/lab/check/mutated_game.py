"""Builds the game objects that carry mutants: one that tells what they add, and one that only notes it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from typing import Any

from farside.games.kit import PUBLIC, Changes, Tagged, Told
from farside.games.kit.game import AnyGame
from farside.games.lab.check.mutants import Case, Mutant
from farside.games.lab.world import World

Events = Iterator[Told[Any]]


class Extra(Tagged, frozen=True):
    """What a mutant tells. It changes no state."""

    told: Any


def mutated(game: AnyGame, mutant: Mutant, *, in_knows: bool) -> AnyGame:
    """With `in_knows`, `knows` takes in all that the mutant tells, as if the state recorded it."""

    def tell(own: Any, _: Mutant, told: Told[Any]) -> Events:
        if in_knows:
            known = own.extras_told
            own.extras_told = {
                v: hash((known[v], repr(told.event))) if told.reaches(v) else known[v] for v in known
            }
        yield Told(told.to, Extra(told.event))

    def sentence(own: Any, event: Any) -> str | None:
        return None if isinstance(event, Extra) else game.sentence(event)

    evolve: Any = game.evolve
    members = {
        "evolve": Changes[Any](alike=evolve.alike, apart={**evolve.apart, Extra: lambda state, _: state})
        if isinstance(evolve, Changes)
        else staticmethod(lambda state, event: state if isinstance(event, Extra) else evolve(state, event)),
        "knows": lambda own, truth, viewer: (game.knows(truth, viewer), own.extras_told[viewer]),
        "sentence": sentence,
        "extras_told": dict.fromkeys(range(PUBLIC, game.max_players), 0),
    }
    return _carrying(game, {mutant.on: [mutant]}, tell, members)


def noting(game: AnyGame, by_trigger: Mapping[type, Sequence[Mutant]]) -> AnyGame:
    """Plays as the game does, and appends what each mutant would have told to its `noted`."""

    def note(own: Any, mutant: Mutant, told: Told[Any]) -> Events:
        own.noted.append((mutant.name, told))
        return iter(())

    return _carrying(game, by_trigger, note, {})


def _carrying(
    game: AnyGame,
    by_trigger: Mapping[type, Sequence[Mutant]],
    add: Callable[[Any, Mutant, Told[Any]], Events],
    members: dict[str, Any],
) -> AnyGame:
    def passing(own: Any, world: World, events: Events) -> Events:
        earlier = world.truth
        for told in events:
            case = Case(told, world.truth, earlier, world.seats)
            yield told
            for mutant in by_trigger.get(type(told.event), ()):
                for extra in mutant.tell(case):
                    yield from add(own, mutant, extra)

    def telling(name: str) -> Callable[..., Events]:
        def method(own: Any, table: Any, *rest: Any) -> Events:
            rule = getattr(super(carrier, own), name)
            if not isinstance(table, World):
                yield from rule(table, *rest)
                return
            on_move = by_trigger.get(type(rest[-1]), ()) if name == "decide" else ()
            extras = [(mutant, extra) for mutant in on_move for extra in mutant.tell(table, *rest)]
            yield from passing(own, table, rule(table, *rest))
            for mutant, extra in extras:
                yield from add(own, mutant, extra)

        return method

    methods = {name: telling(name) for name in ("start", "decide", "fire", "resign", "end_early")}
    carrier: Any = type(type(game).__name__, (type(game),), methods | members)
    own = copy(game)
    own.__class__ = carrier
    return own
