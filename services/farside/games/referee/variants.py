"""When two sets of options are the same, which variant they are, and a few words for them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import msgspec

from farside.games.kit import BadOptions
from farside.games.referee.rulebook import Rulebook
from farside.games.referee.setup import fault_in, read_options

VARIANT_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,31}")
OPTIONS_IN_TITLE_MAX = 3

_encode = msgspec.json.Encoder(order="deterministic").encode


def changes_in(rules: Rulebook, seats: int, options: Any) -> dict[str, Any]:
    """Of options that can be played: those that differ from the defaults, the same for every spelling."""
    chosen, usual = (_normal(rules, seats, each) for each in (options, None))
    return {name: value for name, value in chosen.items() if name not in usual or usual[name] != value}


def _normal(rules: Rulebook, seats: int, options: Any) -> dict[str, Any]:
    normal = rules.game.normal_options(read_options(rules, seats, options), seats)
    plain: dict[str, Any] = msgspec.json.decode(_encode(normal))
    return plain


def _as_rated(rules: Rulebook, name: str) -> dict[str, Any]:
    return {**rules.presets["ranked"].options, **rules.presets[name].options}


@lru_cache(maxsize=256)
def _presets_at(rules: Rulebook, seats: int) -> list[tuple[str, dict[str, Any]]]:
    """Each that this table can play, as it is and as it is rated. "standard" comes first."""
    return [
        (name, changes_in(rules, seats, options))
        for name, preset in rules.presets.items()
        for options in (preset.options, _as_rated(rules, name))
        if name != "ranked" and fault_in(rules, seats, options) is None
    ]


def variant_of(rules: Rulebook, seats: int, options: Any) -> str:
    """Empty for the standard game, and for options that aren't just those of a variant."""
    if not any(preset.variant for preset in rules.presets.values()):
        return ""
    changes = changes_in(rules, seats, options)
    for name, declared in _presets_at(rules, seats):
        if declared == changes and (name == "standard" or rules.presets[name].variant):
            return "" if name == "standard" else name
    return ""


def rated_sizes(rules: Rulebook, name: str) -> list[int]:
    """The tables at which the ranked preset, or a variant, is rated as itself."""
    game, options = rules.game, _as_rated(rules, name)
    return [
        seats
        for seats in range(game.min_players, game.max_players + 1)
        if fault_in(rules, seats, options) is None
        and (name == "ranked" or variant_of(rules, seats, options) == name)
        and game.why_unrated(read_options(rules, seats, options), seats) is None
    ]


def check_variants(rules: Rulebook) -> None:
    """Raises BadOptions for a variant that could never have ratings."""
    if rules.presets["ranked"].variant:
        raise BadOptions("The preset 'ranked' has the game's own ratings, so it can't be a variant.")
    for name in (name for name, preset in rules.presets.items() if preset.variant):
        if not VARIANT_NAME.fullmatch(name):
            raise BadOptions(f"A variant's name is 1 to 32 small letters, digits, '-' or '_', not {name!r}.")
        if not rated_sizes(rules, name):
            raise BadOptions(
                f"No match could be rated as the variant {name!r}. Either its options can't be rated, "
                "or they are those of the standard game or of an earlier variant."
            )


def title_of(rules: Rulebook, seats: int, changes: Mapping[str, Any]) -> str:
    """Strangers are shown it, so it holds only the game's own words, and numbers."""
    contained = [
        (name, declared)
        for name, declared in _presets_at(rules, seats)
        if declared.items() <= changes.items() and declared.keys() <= rules.presets[name].options.keys()
    ]
    name, declared = max(contained, key=lambda each: len(each[1]), default=("", {}))
    schema = rules.options_schema
    shapes = schema["$defs"][schema["$ref"].rpartition("/")[2]]["properties"]
    rest = [
        _in_words(key, shapes.get(key, {}), value) for key, value in changes.items() if key not in declared
    ]
    if (more := len(rest) - OPTIONS_IN_TITLE_MAX) > 0:
        rest[OPTIONS_IN_TITLE_MAX:] = [f"and {more} more"]
    return ", ".join([rules.presets[name].title, *rest] if declared else rest)


def _in_words(key: str, shape: Mapping[str, Any], value: Any) -> str:
    control = shape.get("x-control", {})
    if titles := [each["title"] for each in control.get("choices", ()) if each["value"] == value]:
        words = titles[0]
    elif isinstance(value, bool):
        words = "Yes" if value else "No"
    elif isinstance(value, int | float):
        words = f"{value / control['per_unit']:g} {control['unit']}" if "unit" in control else str(value)
    elif value is None:
        words = control.get("empty", "Automatic")
    else:
        words = value if value in shape.get("enum", ()) else "custom"
    return f"{shape.get('title') or key.replace('_', ' ').capitalize()}: {words}"
