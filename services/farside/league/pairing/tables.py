"""The steps that every round of larger tables shares."""

from collections.abc import Sequence
from itertools import islice
from random import Random
from typing import TypeVar

from farside.league.pairing.model import Sizes, Table
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.splitting import split_tables
from farside.text import counted

_Item = TypeVar("_Item")


def shuffled(players: Sequence[_Item], dice: Random) -> list[_Item]:
    # Of Random's methods, only random() is promised to give the same values in every Python.
    return sorted(players, key=lambda _: dice.random())


def fill_tables(players: Sequence[str], past: PastRounds, sizes: Sizes) -> tuple[list[list[str]], list[str]]:
    """Tables in order, and byes. Byes and odd-sized tables go to the last of those who have had fewest."""
    split = split_tables(len(players), sizes)
    upwards = players[::-1]
    byes = past.next_byes(upwards, split.byes)
    playing = [player for player in players if player not in byes]
    odd_sizes = [size for size in split.tables if size != sizes.preferred]
    odd = set(
        sorted((p for p in upwards if p not in byes), key=past.odd_tables.__getitem__)[: sum(odd_sizes)]
    )
    full, rest = (player for player in playing if player not in odd), (p for p in playing if p in odd)
    tables = [list(islice(full if size == sizes.preferred else rest, size)) for size in split.tables]
    position = {player: index for index, player in enumerate(players)}
    return sorted(tables, key=lambda table: sum(map(position.__getitem__, table)) / len(table)), byes


def remarks(table: Sequence[str], past: PastRounds, sizes: Sizes) -> str:
    repeats = past.repeats(table)
    text = (
        f"{counted(repeats, 'pair')} here met before, as no seating with fewer repeats was found."
        if repeats
        else "Nobody here has met before."
    )
    if len(table) != sizes.preferred:
        text += f" The field doesn't divide by {sizes.preferred}, "
        text += f"so players take turns at a table of {len(table)}."
    return text


def bye_table(player: str, past: PastRounds, chosen: str) -> Table:
    had = f"only {counted(past.byes[player], 'bye')}" if past.byes[player] else "no bye"
    return Table((player,), f"The field doesn't divide into tables. A bye goes {chosen} who have had {had}.")
