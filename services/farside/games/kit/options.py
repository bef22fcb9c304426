"""What a game says about its options, so that a form can offer them."""

from collections.abc import Mapping
from typing import Any

from msgspec import Meta, field

from farside.games.kit.data import Data


class Preset(Data, frozen=True):
    """A set of options that is chosen in one step. Those that it doesn't name keep their defaults."""

    title: str
    summary: str
    options: Mapping[str, Any] = field(default_factory=dict)
    variant: bool = False
    """Rated matches with just these options have ratings of their own, which are stored under its name."""


STANDARD_PRESET = Preset("Standard", "The usual rules.")
RANKED_PRESET = Preset("Ranked", "Rated play uses the usual rules.")


def control(
    *,
    chief: bool = False,
    choices: Mapping[Any, str | tuple[str, str]] | None = None,
    empty: str = "",
    unit: str = "",
    per_unit: int = 1,
    editor: str = "",
) -> Meta:
    """How a form shows an option, for its `Annotated[...]`. It never changes which values are allowed.

    chief: the option is always in view, and not folded away with the others.
    choices: for each value, its title, or its title and a line of help.
    empty: what None means, such as "By depth".
    unit, per_unit: the number is shown in this unit. For milliseconds shown as seconds, "s" and 1000.
    editor: a module in the game's web folder that edits the option. See docs/boards.md.
    """
    worded = {value: (said, "") if isinstance(said, str) else said for value, said in (choices or {}).items()}
    marks = {
        "chief": chief,
        "choices": [
            {"value": value, "title": title, "help": line} for value, (title, line) in worded.items()
        ],
        "empty": empty,
        "unit": unit,
        "per_unit": per_unit if unit else 0,
        "editor": editor,
    }
    return Meta(extra_json_schema={"x-control": {name: mark for name, mark in marks.items() if mark}})
