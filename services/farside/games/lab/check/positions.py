"""What must hold at any position of any game. Each function raises Broken, or gives its count of cases."""

from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from farside.games.kit import (
    EVERYTHING,
    Changes,
    Dice,
    Offer,
    Result,
    Seat,
    is_offered,
    random_move,
    ranks_by,
    replace,
    whole_moves,
)
from farside.games.lab.check.report import Broken, raised
from farside.games.lab.difference import byte_difference
from farside.games.lab.world import TimedMove, World, with_own_game
from farside.games.referee import Match, Refused, Rulebook, Setup, frame_of
from farside.games.referee.entry import AnyEntry
from farside.games.referee.errors import StaleSnapshot
from farside.games.referee.rulebook import to_json
from farside.outcomes.sides import seats_by_side

MOVES_PER_SEAT_MAX = 24


class Sample(Struct):
    """A position, and how the match came to it."""

    rules: Rulebook
    """With a game object that has played nothing."""
    setup: Setup
    world: World
    entries: Sequence[AnyEntry]
    strays: Sequence[Any]
    """Moves from all over the match."""

    def dice(self) -> Dice:
        return Dice(b"spot", str(self.world.position.now))

    def after(self, world: World, seat: Seat, move: Any) -> list[AnyEntry]:
        return world.take(TimedMove(world.position.now, seat, move))


def offers_apply(sample: Sample) -> int:
    world, dice, count = sample.world, sample.dice(), 0
    for seat in range(world.seats):
        offers = world.offers(seat)
        if seat in world.position.prompts:
            if not offers:
                raise Broken("The match waits for a seat that has nothing on offer.", seat, "offers")
            default = world.game.default(world.position.views[seat], seat, dice)
            if not is_offered(default, offers):
                raise Broken(f"The default, {default!r}, isn't on offer.", seat, "offers")
        for offer in offers:
            if isinstance(offer, Offer) and next(whole_moves([offer]), None) is None:
                raise Broken(f"{offer!r:.200} has a field with nothing to choose.", seat, "offers")
        for move in _some_moves(offers, dice):
            try:
                applied = sample.after(world.fork(), seat, world.rules.moves.decode(to_json(move)))
            except Exception as error:
                raise Broken(f"The offered move {move!r} raised {raised(error)}.", seat, "offers") from error
            if not applied:
                raise Broken(f"The offered move {move!r} is refused once sent as JSON.", seat, "offers")
            count += 1
    return count


def _some_moves(offers: Sequence[Any], dice: Dice) -> list[Any]:
    moves = list(islice(whole_moves(offers), MOVES_PER_SEAT_MAX + 1))
    if len(moves) <= MOVES_PER_SEAT_MAX:
        return moves
    return [moves[0], *(random_move(offers, dice) for _ in range(MOVES_PER_SEAT_MAX - 1))]


def nothing_else_applies(sample: Sample) -> int:
    world, dice, count = sample.world.fork(), sample.dice(), 0
    before = world.snapshot()
    for seat in range(world.seats):
        # What a client is shown is the judge, not the objects that the referee itself consults.
        shown = [world.rules.read_offer(offer) for offer in msgspec.json.decode(to_json(world.offers(seat)))]
        for move in _near_misses(sample, shown, dice):
            if is_offered(move, shown):
                continue
            try:
                sent = world.rules.moves.decode(to_json(move))
                world.play(seat, world.position.numbers[seat], sent, world.position.now)
            except (Refused, msgspec.ValidationError):
                count += 1
                continue
            except Exception as error:
                raise Broken(
                    f"{move!r} isn't offered, yet raised {raised(error)}.", seat, "offers"
                ) from error
            raise Broken(f"{move!r} isn't offered, yet it was accepted.", seat, "offers")
    if world.snapshot() != before:
        raise Broken("A refused move changed the match.")
    return count


def _near_misses(sample: Sample, offers: Sequence[Any], dice: Dice) -> Iterator[Any]:
    for _ in range(6 if sample.strays else 0):
        yield dice.pick(sample.strays)
    for _ in range(4 if offers else 0):
        move = random_move(offers, dice)
        for name in move.__struct_fields__:
            value = getattr(move, name)
            if type(value) is int:
                yield from (replace(move, **{name: other}) for other in (value + 1, -1, 10**6))
            elif isinstance(value, str | tuple):
                yield from (replace(move, **{name: other}) for other in (value[:-1], value * 2))


def rebuild_equals_live(sample: Sample) -> int:
    rebuilt = Match.blank(with_own_game(sample.rules), sample.setup)
    try:
        stored = [sample.rules.entries.decode(to_json(entry)) for entry in sample.entries]
    except msgspec.ValidationError as error:
        raise Broken(f"A stored entry can't be read back: {error}. Is its type in `Game[...]`?") from error
    rebuilt.fold(stored)
    _same_position(sample.world, rebuilt, "rebuilt from its events")
    if isinstance(rebuilt.game.evolve, Changes):
        _alike_changes_are_alike(sample, rebuilt)
    return 1


def _alike_changes_are_alike(sample: Sample, rebuilt: Match) -> None:
    blank = Match.blank(rebuilt.rules, sample.setup).truth
    for viewer in range(EVERYTHING, rebuilt.seats):
        heard = (told.event for entry in sample.entries for told in entry.events if told.reaches(viewer))
        alone = reduce(rebuilt.game.evolve, heard, blank)
        if found := byte_difference(to_json(rebuilt.position.views[viewer]), to_json(alone)):
            problem = f"The view has {found.one}, but {found.other} once its events are folded alone."
            raise Broken(f"{problem} A change in `alike` reads a secret.", viewer, found.field)


def snapshot_round_trips(sample: Sample) -> int:
    try:
        restored = World.restore(with_own_game(sample.rules), sample.world.snapshot())
    except StaleSnapshot as error:
        raise Broken(f"The state doesn't fit its declared types: {error.__cause__}.") from error
    _same_position(sample.world, restored, "restored from a snapshot")
    for seat in range(restored.seats):
        if offers := restored.offers(seat):
            move = random_move(offers, sample.dice())
            live, again = (to_json(sample.after(w.fork(), seat, move)) for w in (sample.world, restored))
            if found := byte_difference(live, again):
                problem = f"{move!r} gives {found.one} live, but {found.other} after a snapshot."
                raise Broken(f"{problem} Keep everything in the state.", seat, found.field)
    return 1


def _same_position(live: Match, other: Match, how: str) -> None:
    for viewer in range(EVERYTHING, live.seats):
        if found := byte_difference(*(to_json(frame_of(match, viewer, ())) for match in (live, other))):
            raise Broken(
                f"The live match has {found.one}, but {found.other} once {how}.", viewer, found.field
            )
    for name in live.position.__struct_fields__:
        if getattr(live.position, name) != getattr(other.position, name):
            raise Broken(f"The match isn't the same once {how}. Is a list used as a tuple?", None, name)


def result_is_well_formed(sample: Sample) -> int:
    world = sample.world
    result = world.result or world.fork().call_off(world.position.now).result
    assert result
    if flaw := _flaw(result, world.seats, world.position.cooperative):
        raise Broken(f"{flaw}: {result!r}.", None, "result")
    for side in seats_by_side(world.position.sides):
        # The game's own standing, as a resignation would put the ranks right.
        own = world.game.standing(world.truth)
        losers = world.game.finale(world.truth, own).losers if world.game.is_over(world.truth) else ()
        if len({(own.ranks[seat], own.scores[seat], seat in losers) for seat in side}) > 1:
            flaw = f"Seats {side} are partners, so they need one rank and one score, and win or lose together"
            raise Broken(f"{flaw}: {own!r}.", None, "result")
    return 1


def _flaw(result: Result, seats: int, cooperative: bool) -> str | None:
    try:
        msgspec.json.decode(to_json(result), type=Result)
    except msgspec.ValidationError as error:
        return f"The result doesn't fit its types ({error})"
    if not len(result.ranks) == len(result.scores) == seats or len(result.notes) not in (0, seats):
        return "A result needs a rank and a score for each seat, and a note for each or for none"
    if tuple(result.ranks) != ranks_by([-rank for rank in result.ranks]):
        return "Ranks start at 1, and skip a place for each tie, as in 1, 1, 3"
    if not cooperative and result.won is not None:
        return "Only a cooperative match is `won` or lost"
    if cooperative and result.won is None and result.ending == "played_out":
        return "A cooperative match must say whether the team `won`"
    return None


def has_words(sample: Sample) -> int:
    world, dice = sample.world, sample.dice()
    game, views = world.game, world.position.views
    texts = [game.picture(views[viewer], viewer) for viewer in range(EVERYTHING, world.seats)]
    for seat in range(world.seats):
        texts += [game.label(views[seat], move) for move in _some_moves(world.offers(seat), dice)]
    events = [told.event for entry in sample.entries[-40:] for told in entry.events]
    texts += [sentence for sentence in map(game.sentence, events) if sentence is not None]
    for text in texts:
        if not isinstance(text, str):
            raise Broken(f"A picture, label or sentence is {text!r:.100}, which isn't text.")
    return len(texts)


POSITION_CHECKS: dict[str, Callable[[Sample], int]] = {
    "offers": offers_apply,
    "refusals": nothing_else_applies,
    "rebuilds": rebuild_equals_live,
    "snapshots": snapshot_round_trips,
    "results": result_is_well_formed,
    "wording": has_words,
}
