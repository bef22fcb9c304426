"""A value model as it is stored: plain JSON, in `model.json` beside the game's module."""

import inspect
from functools import cache
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta, Struct

from farside.games.kit.game import AnyGame

FORMAT = 1
FILE_NAME = "model.json"
FILE_BYTES_MAX = 2**20
STAGES = 5
"""A match is described at this many evenly spaced stages, from its start to its end."""

Weight = Annotated[float, Meta(ge=-1e9, le=1e9)]
ByStage = Annotated[list[Weight], Meta(min_length=STAGES, max_length=STAGES)]
Factor = Annotated[float, Meta(gt=0, le=1e9)]
FactorByStage = Annotated[list[Factor], Meta(min_length=STAGES, max_length=STAGES)]


class BadModel(Exception):
    """The message names the file and the cure."""


class Fit(Struct, frozen=True):
    """A seat's merit is its features times the weights of the stage. Chances follow from the merits."""

    features: list[str]
    stage_weights: list[Weight]
    """From the seats' mean features, and then a constant, to the part of the match that has been played."""
    weights: Annotated[list[list[Weight]], Meta(min_length=STAGES, max_length=STAGES)]
    sharpness: Annotated[dict[int, FactorByStage], Meta(min_length=1)]
    """By the number of seats: how much a lead in merit counts."""
    offsets: dict[int, ByStage] = msgspec.field(default_factory=dict)
    """For a team, by the number of seats: the log of its odds at a merit of 0."""

    def __post_init__(self) -> None:
        if {len(self.stage_weights) - 1, *map(len, self.weights)} != {len(self.features)}:
            raise ValueError("The weights don't match the features")


class Strength(Struct, frozen=True):
    """How a bot did against `sensible`, in matches of two with the seats rotated."""

    wins: int
    decided: int


class Model(Struct, frozen=True):
    format: int
    game: str
    rules_version: int
    shape: list[str]
    seen: dict[int, list[dict[str, Any]]]
    """By the number of seats: the options that it was trained on, as changes to the defaults."""
    command: str
    """The command that made it."""
    rivals: Fit | None = None
    team: Fit | None = None
    strengths: dict[str, Strength] = msgspec.field(default_factory=dict)


def model_path(game: AnyGame) -> Path:
    return _path(type(game))


def model_of(game: AnyGame) -> Model:
    """The game's own, which is read once. Raises BadModel."""
    found = _read_once(type(game))
    if isinstance(found, str):
        raise BadModel(found)
    return found


def unusable(game: AnyGame | type[AnyGame], why: str) -> BadModel:
    path = _path(game if isinstance(game, type) else type(game))
    cure = f"Whoever looks after the game can make a new one with `farside train {game.id}`."
    return BadModel(f"{game.title}'s model, {path.parent.name}/{path.name}, {why}. {cure}")


def save(game: AnyGame, model: Model) -> Path:
    path = model_path(game)
    whole = path.with_suffix(".tmp")
    whole.write_bytes(msgspec.json.format(msgspec.json.encode(model), indent=1) + b"\n")
    whole.replace(path)
    _read_once.cache_clear()
    return path


def _path(game: type[AnyGame]) -> Path:
    return Path(inspect.getfile(game)).with_name(FILE_NAME)


@cache
def _read_once(game: type[AnyGame]) -> Model | str:
    try:
        with _path(game).open(encoding="utf-8-sig") as file:
            fields = msgspec.json.decode(file.read(FILE_BYTES_MAX), type=dict[str, Any])
        made_for = fields.get("format"), fields.get("game"), fields.get("rules_version")
        if made_for == (FORMAT, game.id, game.versions[-1]):
            return msgspec.convert(fields, Model, str_keys=True)
        why = "is out of date: it was made for another game or release"
        if made_for[:2] == (FORMAT, game.id):
            why = f"is out of date: it is for rules version {made_for[2]!s:.20}, not {game.versions[-1]}"
    except FileNotFoundError:
        why = "is missing"
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        why = f"is damaged ({error!s:.200})"
    return str(unusable(game, why))
