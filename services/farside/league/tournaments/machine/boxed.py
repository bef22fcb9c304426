"""A boxed game is one that isn't hosted here. All that is known of it is what its director types."""

from msgspec.structs import replace

from farside.league.pairing import TABLE_SIZE_MAX
from farside.league.tournaments.machine.checks import NAME_CHARACTERS_MAX, require
from farside.league.tournaments.machine.settings import GameInfo, TournamentSettings
from farside.runtime.inputs import clean_line


def described(asked: TournamentSettings) -> tuple[TournamentSettings, GameInfo]:
    """Such an event is always in person. It is never rated here, as ratings belong to hosted games."""
    title = clean_line(asked.boxed_game, "A boxed game's name", NAME_CHARACTERS_MAX)
    require(not asked.game, "Give either game or boxed_game, and not both.")
    require(not asked.options, f"{title} isn't hosted here, so it takes no options.")
    require(not asked.has_clock, f"{title} isn't hosted here, so it has no clock. Give it a time cap.")
    usual = asked.table_size or max(2, asked.min_table_size, asked.max_table_size)
    sizes = [usual, *(plan.table_size for plan in asked.stages if plan.table_size)]
    fewest, most = asked.min_table_size or max(2, min(sizes) - 1), asked.max_table_size or max(sizes)
    for size in (*sizes, fewest, most):
        require(2 <= size <= TABLE_SIZE_MAX, f"A table seats 2 to {TABLE_SIZE_MAX} players, not {size}.")
    require(fewest <= min(sizes), f"The smallest table can't be {fewest} with full tables of {min(sizes)}.")
    require(most >= max(sizes), f"The largest table can't be {most} with full tables of {max(sizes)}.")
    settings = replace(asked, boxed_game=title, in_person=True, rated=False, table_size=usual, options=None)
    return settings, GameInfo(title, fewest, most)
