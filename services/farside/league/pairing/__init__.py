"""Who plays whom. Every function is pure: the same arguments give the same tables.

Players are ids, listed best first. A round is a tuple of `Table`s, in which a bye is a table of one.
`history` and `results` are past rounds as plain lists of ids. What can't work raises `PairingError`.

    Format                           Function
    round robin                      round_robin(players, cycles=1) -> every round
    Swiss, any table size            swiss(ranked, points, history, sizes, ...) -> the next round
    fewest repeats, planned ahead    table_schedule(players, sizes, rounds, seed=) -> every round
    fewest repeats, round by round   mixed_tables(players, history, sizes, ...) -> the next round
    single and double elimination    elimination(seeds, results, double=, ...) -> Bracket
    the top K of a table advance     knockout_tables(seeds, results, sizes, advance, ...) -> Bracket
    a knockout's seeds after groups  keep_apart(tiers, group_of, sizes, advance) -> seeds

`swiss`, `table_schedule` and `mixed_tables` take `teams`, and keep team-mates apart where no stronger rule
forbids it. `separate_seeds` does the same for a draw, and `separate_rows` for groups or a knockout's tables.

A large field takes up to seconds of CPU, so a service calls these off its event loop.
"""

from farside.league.pairing.elimination import bracket_order, elimination
from farside.league.pairing.feasibility import Format, why_not
from farside.league.pairing.knockout import finishing_order, knockout_label, knockout_tables
from farside.league.pairing.mixing import mixed_tables, repeat_meetings, table_schedule
from farside.league.pairing.model import (
    PLAYERS_MAX,
    ROUNDS_MAX,
    TABLE_SIZE_MAX,
    TWO,
    Bracket,
    History,
    PairingError,
    Round,
    Sizes,
    Slot,
    Table,
    Teams,
    Tie,
)
from farside.league.pairing.round_robin import round_robin
from farside.league.pairing.seats import seat_rotations
from farside.league.pairing.separating import keep_apart, separate_rows, separate_seeds
from farside.league.pairing.splitting import Split, split_groups, split_tables
from farside.league.pairing.swiss import swiss

__all__ = [
    "PLAYERS_MAX",
    "ROUNDS_MAX",
    "TABLE_SIZE_MAX",
    "TWO",
    "Bracket",
    "Format",
    "History",
    "PairingError",
    "Round",
    "Sizes",
    "Slot",
    "Split",
    "Table",
    "Teams",
    "Tie",
    "bracket_order",
    "elimination",
    "finishing_order",
    "keep_apart",
    "knockout_label",
    "knockout_tables",
    "mixed_tables",
    "repeat_meetings",
    "round_robin",
    "seat_rotations",
    "separate_rows",
    "separate_seeds",
    "split_groups",
    "split_tables",
    "swiss",
    "table_schedule",
    "why_not",
]
