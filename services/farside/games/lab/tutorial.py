"""Plays a game's tutorial through the referee, and records all that the learner's browser needs."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from msgspec import Struct, to_builtins

from farside.games.kit import (
    BadOptions,
    Offer,
    Plays,
    Seat,
    Step,
    Text,
    Tutorial,
    Wait,
    is_offered,
    whole_moves,
    with_names,
)
from farside.games.kit.game import AnyGame
from farside.games.lab.world import World
from farside.games.referee import Frame, Rulebook, frame_of, set_up
from farside.games.referee.entry import AnyEntry, bit
from farside.games.referee.rulebook import to_json

SAY_CHARACTERS_MAX = 140
HINT_CHARACTERS_MAX = 80
RECORDING_BYTES_MAX = 2**20
# Each step holds the game's reason against each of the moves that the learner is offered at any step.
EXPLAINED_MOVES_MAX = 200
EXPLAINED_OF_AN_OFFER_MAX = 10

LEARNER = "Cadet"
RIVALS = ("Vega", "Rigel", "Lyra", "Mira", "Deneb", "Altair", "Sirius")


class BadTutorial(Exception):
    """The message says what is wrong, for the game's author."""


class RecordedStep(Struct):
    say: str
    move: dict[str, Any] | None
    """Without its free text, as any words will do."""
    taps: list[str]
    hint: str
    point: list[str]
    first: int
    last: int
    """Indexes of frames: the one that the coach speaks at, and the last that is watched afterwards."""
    refusals: dict[str, list[int]] = {}
    """The game's reasons, each with the indexes of the recording's `moves` that it is given for."""


class Recording(Struct):
    names: list[str]
    options: dict[str, Any]
    rules_version: int
    frames: list[Frame]
    steps: list[RecordedStep]
    moves: list[dict[str, Any]]


def tutorial_of(game: AnyGame) -> Tutorial | None:
    """It is written for one game's newest rules, so a variant with another id doesn't inherit it."""
    owner = next(each for each in type(game).__mro__ if "tutorial" in vars(each))
    is_own = getattr(owner, "id", game.id) == game.id and game.version == game.versions[-1]
    return game.tutorial if is_own and isinstance(game.tutorial, Tutorial) else None


def record(rules: Rulebook, tutorial: Tutorial) -> Recording:
    """Raises BadTutorial, or whatever the game raises."""
    if not tutorial.steps or not 0 <= tutorial.seat < tutorial.seats:
        raise BadTutorial("It needs at least one step, and the learner's seat must be one of its seats.")
    try:
        setup = set_up(
            rules, tutorial.seats, hashlib.sha256(tutorial.seed.encode()).digest(), tutorial.options
        )
    except BadOptions as error:
        raise BadTutorial(str(error)) from None
    bends = {purpose: dict(enumerate(draws)) for purpose, draws in tutorial.dice.items()}
    recorder = _Recorder(World.of(rules, setup, bends), tutorial)
    for number, step in enumerate(tutorial.steps, 1):
        try:
            recorder.take(step)
        except BadTutorial as error:
            raise BadTutorial(f'Step {number}, "{step.say[:30]}…": {error}') from None
    frames, steps = recorder.frames, recorder.steps
    recording = Recording(recorder.names, setup.options, setup.rules_version, frames, steps, [])
    _explain(rules.game, tutorial.seat, recording)
    if (size := len(to_json(recording))) > RECORDING_BYTES_MAX:
        raise BadTutorial(
            f"Its frames take {size:,} bytes, and may take {RECORDING_BYTES_MAX:,}. "
            "Move some of what is watched from `then` to `before`."
        )
    return recording


class _Recorder:
    def __init__(self, world: World, tutorial: Tutorial) -> None:
        self.world, self.seat, self.now = world, tutorial.seat, 0
        self.names = [RIVALS[each % len(RIVALS)] for each in range(tutorial.seats - 1)]
        self.names.insert(self.seat, LEARNER)
        self.frames: list[Frame] = []
        self.steps: list[RecordedStep] = []

    def take(self, step: Step) -> None:
        self._check_words(step)
        unseen = [*([] if self.frames else [self.world.start()]), *self._run(step.before)]
        self._show(unseen)
        first = len(self.frames) - 1
        own = [Plays(self.seat, step.move)] if step.move else []
        move = _without_text(step.move, self.world.offers(self.seat)) if step.move else None
        for entry in self._run([*own, *step.then]):
            self._show([entry])
        last = len(self.frames) - 1
        self.steps.append(
            RecordedStep(step.say, move, list(step.taps), step.hint, list(step.point), first, last)
        )

    def _check_words(self, step: Step) -> None:
        if isinstance(step.taps, str) or isinstance(step.point, str):
            raise BadTutorial("`taps` and `point` are lists of strings.")
        if not 0 < (length := len(with_names(step.say, self.names))) <= SAY_CHARACTERS_MAX:
            raise BadTutorial(f"A phone has room for 1 to {SAY_CHARACTERS_MAX} characters, not {length}.")
        if (length := len(with_names(step.hint, self.names))) > HINT_CHARACTERS_MAX:
            raise BadTutorial(f"A hint has room for {HINT_CHARACTERS_MAX} characters, not {length}.")

    def _run(self, script: Iterable[Plays | Wait]) -> Iterator[AnyEntry]:
        world = self.world
        for each in script:
            if isinstance(each, Wait):
                self.now += each.ms
            elif why := world.why_not(each.seat, each.move):
                raise BadTutorial(f"Seat {each.seat} can't play {each.move}. {why}")
            else:
                yield world.play(each.seat, world.position.numbers[each.seat], each.move, self.now)
            yield from world.expire(self.now)

    def _show(self, entries: list[AnyEntry]) -> None:
        if news := [entry for entry in entries if entry.told & bit(self.seat)]:
            self.frames.append(frame_of(self.world, self.seat, news))


def _without_text(move: Any, offers: Iterable[Any]) -> dict[str, Any]:
    admitting = (offer for offer in offers if isinstance(offer, Offer) and offer.admits(move))
    free = {name for offer in admitting for name, field in offer.fields.items() if isinstance(field, Text)}
    return {name: value for name, value in to_builtins(move).items() if name not in free}


def _explain(game: AnyGame, seat: Seat, recording: Recording) -> None:
    found: dict[bytes, tuple[dict[str, Any], Any]] = {}
    for offer in (offer for step in recording.steps for offer in recording.frames[step.first].offers):
        for move in islice(whole_moves([offer]), EXPLAINED_OF_AN_OFFER_MAX):
            fields = _without_text(move, [offer])
            found.setdefault(to_json(fields), (fields, move))
    explained = list(found.values())[:EXPLAINED_MOVES_MAX]
    recording.moves = [fields for fields, _ in explained]
    for step in recording.steps:
        frame = recording.frames[step.first]
        for index, (_, move) in enumerate(() if frame.result else explained):
            if not is_offered(move, frame.offers) and (why := game.why_not(frame.view, seat, move)):
                step.refusals.setdefault(why, []).append(index)
