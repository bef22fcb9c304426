"""Power cards. Each is made of effects, and gives its holder abilities, which are all that the rules read."""

from typing import Annotated, Literal, NamedTuple

from msgspec import Meta

from farside.games.celestial_bodies.grid import Line
from farside.games.kit import Data, control, counted

PRICE_MAX = 1000
CARD_EFFECTS_MAX = 3
EFFECT_AMOUNT_MAX = 5

Power = Literal["half_scan", "false_report", "row_scan", "column_scan", "kind_reports", "double_probe"]
"""The designer's cards. Each is named after its one effect."""
Ability = Literal[Power, "square_scan", "named_hit", "second_probe", "bounty", "salvage"]


class Terms(NamedTuple):
    title: str
    text: str
    """For the card, with {} where the amount goes."""
    worth: float
    """In coins, for each of the amount."""
    amount: Literal["uses", "coins"] | None = "uses"


ABILITIES: dict[Ability, Terms] = {
    "half_scan": Terms("Half scan", "Chart half a row or column, {}.", 2),
    "row_scan": Terms("Row scan", "Chart a row, {}.", 4),
    "column_scan": Terms("Column scan", "Chart a column, {}.", 4),
    "square_scan": Terms("Square scan", "Chart a 3 by 3 square, {}.", 4),
    "false_report": Terms("False report", "Hide a hit, or fake one, {}.", 3),
    "named_hit": Terms("Named hit", "Your hit names the body, {}.", 0.5),
    "kind_reports": Terms("Kind reports", "Your hits name the body.", 6, None),
    "second_probe": Terms("Second probe", "Get a second probe, {}.", 0.5),
    "double_probe": Terms("Double probe", "Probe twice a turn.", 10, None),
    "bounty": Terms("Bounty", "Gain {} for each body you conquer.", 3, "coins"),
    "salvage": Terms("Salvage", "Gain {} for each body you lose.", 3, "coins"),
}
SCAN_FOR: dict[Line, Ability] = {
    "row": "row_scan",
    "column": "column_scan",
    "half_row": "half_scan",
    "half_column": "half_scan",
    "square": "square_scan",
}
LASTING: dict[Ability, Ability] = {"kind_reports": "named_hit", "double_probe": "second_probe"}
"""Never used up, so a second copy would add nothing. Beside each is the ability that does the same once."""
SPOILS: tuple[Power, ...] = ("half_scan", "row_scan", "column_scan", "kind_reports", "double_probe")
"""The specials that go to a body's conqueror."""


class Effect(Data, frozen=True, omit_defaults=True):
    """One thing that a power does."""

    does: Annotated[
        Ability,
        Meta(title="Effect"),
        control(choices={ability: terms.title for ability, terms in ABILITIES.items()}),
    ]
    amount: Annotated[int, Meta(ge=1, le=EFFECT_AMOUNT_MAX, title="Amount")] = 1


class PowerCard(Data, frozen=True, omit_defaults=True):
    """A power that players can buy. In the options, one with no effects is the standard card of that name."""

    power: Annotated[
        str, Meta(title="Name", description="Up to 24 letters, digits, spaces, hyphens and apostrophes.")
    ]
    price: Annotated[int, Meta(ge=1, le=PRICE_MAX, title="Price")]
    effects: Annotated[tuple[Effect, ...], Meta(max_length=CARD_EFFECTS_MAX, title="Effects")] = ()

    @property
    def abilities(self) -> tuple[Ability, ...]:
        """One for each use, or for each coin that it pays."""
        return tuple(effect.does for effect in self.effects for _ in range(effect.amount))

    @property
    def text(self) -> str:
        return " ".join(map(_in_words, self.effects))


def _in_words(effect: Effect) -> str:
    terms, amount = ABILITIES[effect.does], effect.amount
    uses = {1: "once", 2: "twice"}.get(amount, f"{amount} times")
    return terms.text.format(counted(amount, "coin") if terms.amount == "coins" else uses)


STANDARD_POWERS = {
    card.power: card
    for card in (
        PowerCard("half_scan", 2, (Effect("half_scan"),)),
        PowerCard("false_report", 3, (Effect("false_report"),)),
        PowerCard("row_scan", 4, (Effect("row_scan"),)),
        PowerCard("column_scan", 4, (Effect("column_scan"),)),
        PowerCard("kind_reports", 6, (Effect("kind_reports"),)),
        PowerCard("double_probe", 10, (Effect("double_probe"),)),
    )
}
