"""Says why a format can't work, before anybody has signed up for it."""

from typing import Literal, get_args

from farside.league.pairing.model import PLAYERS_MAX, ROUNDS_MAX, TWO, PairingError, Sizes
from farside.text import counted

Format = Literal["round-robin", "swiss", "single-elimination", "double-elimination", "tables", "knockout"]
"""`tables` keeps repeat meetings few. In `knockout` the top K of each table advance."""

_FOR_TWO = ("round-robin", "single-elimination", "double-elimination")


def why_not(
    kind: str,
    players: int | None,
    *,
    table_size: int = 2,
    game_min: int = 2,
    game_max: int | None = None,
    rounds: int | None = None,
    advance: int = 1,
    cycles: int = 1,
    groups: int = 1,
) -> str | None:
    """The reason as a sentence, or None if the format works. `players` is None while it is unknown."""
    if kind not in get_args(Format):
        return f"There is no format {kind[:40]!r}. The formats are: {', '.join(get_args(Format))}."
    try:
        sizes = Sizes(table_size, game_min, table_size if game_max is None else game_max)
    except PairingError as error:
        return str(error)
    if kind in _FOR_TWO and table_size != 2:
        instead = "tables" if kind == "round-robin" else "knockout"
        return f"The {kind} format is for tables of two. For tables of {table_size}, use {instead}."
    if kind in ("swiss", "tables") and rounds is not None and not 1 <= rounds <= ROUNDS_MAX:
        return f"A stage has 1 to {ROUNDS_MAX} rounds, not {rounds}."
    if kind == "knockout" and not 1 <= advance < table_size:
        return f"From a table of {table_size}, 1 to {table_size - 1} players can advance, not {advance}."
    if kind == "round-robin" and not 1 <= cycles <= ROUNDS_MAX:
        return f"A round robin has 1 to {ROUNDS_MAX} cycles, not {cycles}."
    if groups < 1:
        return f"A stage has at least one group, not {groups}."
    return None if players is None else _why_not_for(kind, players, sizes, rounds, cycles, groups)


def _why_not_for(
    kind: str, players: int, sizes: Sizes, rounds: int | None, cycles: int, groups: int
) -> str | None:
    if players > PLAYERS_MAX:
        return f"At most {PLAYERS_MAX} players can be paired, not {players}."
    if players < sizes.fewest * groups:
        what = "A table needs" if groups == 1 else f"{groups} groups need"
        return f"{what} at least {sizes.fewest * groups} players, not {players}."
    fewest, most = players // groups, -(-players // groups)
    if kind == "swiss" and rounds is not None and rounds > fewest - 1:
        return (
            f"{rounds} Swiss rounds are too many for {fewest} players: "
            f"each has only {counted(fewest - 1, 'opponent')}."
        )
    if kind == "round-robin" and (needed := (most - 1 + most % 2) * cycles) > ROUNDS_MAX:
        return (
            f"A round robin of {most} players takes {needed} rounds, and the limit is {ROUNDS_MAX}. "
            "Use groups or Swiss."
        )
    return None


def require(kind: Format, players: int, sizes: Sizes = TWO, **plan: int) -> None:
    """Raises what `why_not` says. `plan` is its `rounds`, `advance` or `cycles`."""
    game = {"game_min": sizes.smallest, "game_max": sizes.largest}
    if reason := why_not(kind, players, table_size=sizes.preferred, **game, **plan):
        raise PairingError(reason)
