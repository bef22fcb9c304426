"""One game at one rules version, with the codecs for its types."""

import hashlib
import typing
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import msgspec

from farside.games.analysis.bots import searching_bots
from farside.games.kit import Bot, Cells, Game, Offer, OneOf, Preset, RandomBot, Text
from farside.games.kit.data import Tagged, kind_of
from farside.games.kit.game import AnyGame
from farside.games.kit.options import RANKED_PRESET, STANDARD_PRESET
from farside.games.referee.entry import Entry
from farside.games.referee.position import Position


def _offer_as_dict(value: object) -> dict[str, Any]:
    if isinstance(value, Offer):
        return value.as_dict()
    raise NotImplementedError(f"{type(value).__name__} can't be written as JSON")


to_json = msgspec.json.Encoder(enc_hook=_offer_as_dict).encode


def _declared_types(game: type[AnyGame]) -> tuple[Any, ...]:
    for ancestor in game.__mro__:
        for base in vars(ancestor).get("__orig_bases__", ()):
            if typing.get_origin(base) is Game:
                return typing.get_args(base)
    raise TypeError(f"{game.__name__} must subclass Game[Options, State, Move, Event], with its four types.")


class Rulebook:
    def __init__(self, game: AnyGame) -> None:
        self.game = game
        self.options_type, self.state_type, self.move_type, self.event_type = _declared_types(type(game))
        self.moves: msgspec.json.Decoder[Any] = msgspec.json.Decoder(self.move_type)
        self.entries: msgspec.json.Decoder[Entry[Any, Any]] = msgspec.json.Decoder(
            _of(Entry, self.move_type, self.event_type)
        )
        self.positions: msgspec.msgpack.Decoder[Position[Any]] = msgspec.msgpack.Decoder(
            _of(Position, self.state_type)
        )
        self.bots: Mapping[str, type[Bot[Any, Any]]] = {
            "random": RandomBot,
            **game.bots,
            **searching_bots(game),
        }
        self.presets: Mapping[str, Preset] = {
            "standard": STANDARD_PRESET,
            "ranked": RANKED_PRESET,
            **game.presets,
        }

    @cached_property
    def options_schema(self) -> dict[str, Any]:
        """A JSON Schema of the options, with the defaults that come from factories too."""
        schema = msgspec.json.schema(self.options_type)
        properties = schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]
        for field in msgspec.structs.fields(self.options_type):
            if field.default_factory is not msgspec.NODEFAULT:
                properties[field.encode_name]["default"] = msgspec.to_builtins(field.default_factory())
        return schema

    @cached_property
    def move_kinds(self) -> Mapping[str, type[Tagged]]:
        return {kind_of(move): move for move in typing.get_args(self.move_type) or (self.move_type,)}

    @cached_property
    def fingerprint(self) -> bytes:
        """Names the shape of a snapshot, so that one from other code is rebuilt rather than misread."""
        shape = msgspec.json.schema(_of(Position, self.state_type))
        return hashlib.blake2b(to_json([self.game.id, self.game.version, shape]), digest_size=8).digest()

    def read_view(self, view: Any) -> Any:
        """A frame's `view`, from plain JSON values back to the game's own state."""
        return msgspec.convert(view, self.state_type)

    def read_offer(self, offer: Mapping[str, Any]) -> Any:
        """One of a frame's `offers`, from plain JSON values back to a whole move or an Offer."""
        if not any(_is_choice(value) for value in offer.values()):
            return msgspec.convert(offer, self.move_type)
        move = self.move_kinds[offer["kind"]]
        fields = msgspec.structs.fields(move)
        return Offer(move, **{field.name: _read_field(offer[field.name], field.type) for field in fields})


def _of(generic: Any, *types: Any) -> Any:
    return generic[types]


def _is_choice(value: Any) -> bool:
    return isinstance(value, dict) and "choose" in value


def _read_field(value: Any, field_type: Any) -> Any:
    if not _is_choice(value):
        return msgspec.convert(value, field_type)
    choice = msgspec.convert(value, OneOf | Cells | Text)
    if isinstance(choice, OneOf):
        return OneOf(tuple(msgspec.convert(each, field_type) for each in choice.of))
    return choice
