"""Knockout for tables of any size: the top K of each table advance."""

from collections.abc import Collection, Sequence

from farside.league.pairing.feasibility import require
from farside.league.pairing.model import Bracket, History, Round, Sizes, Table, check_players
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.splitting import snake, split_tables


def finishing_order(
    seats: Sequence[str], ranks: Sequence[int], scores: Sequence[float], seeds: Sequence[str]
) -> tuple[tuple[str, ...], str]:
    """A knockout table with no tie left: by rank, then the higher game score, then the better seed.

    Also gives a sentence on how ties were broken, which is empty if there were none.
    """
    scores = scores or [0] * len(seats)
    merits = {p: (rank, -score) for p, rank, score in zip(seats, ranks, scores, strict=True)}
    order = tuple(sorted(seats, key=lambda p: (merits[p], seeds.index(p) if p in seeds else len(seeds))))
    if len(set(ranks)) == len(ranks):
        return order, ""
    if len(set(merits.values())) == len(seats):
        return order, "A tie was broken by the higher game score."
    return order, "A tie that the game score left open went to the better seed."


def knockout_tables(
    seeds: Sequence[str],
    results: History,
    sizes: Sizes,
    advance: int,
    *,
    withdrawn: Collection[str] = (),
    forfeited: Collection[str] = (),
) -> Bracket:
    """The next round, or the final places once a round of a single table has been played.

    `results` has each finished round's tables in finishing order, byes included. Every table puts at least
    one player out. If too few advance for a table, the best of those who went out fill it. Whoever is in
    `forfeited` came last at their last table, and is out. So a knockout can end with no first place.
    """
    check_players(seeds)
    require("knockout", len(seeds), sizes, advance=advance)
    seed = {player: number for number, player in enumerate(seeds)}
    # The last round that each player reached, counted down, and their place in it.
    reached = dict.fromkeys(seeds, (0, 0))
    through = list(seeds)
    beaten: list[str] = []
    for number, tables in enumerate(results, 1):
        through, beaten = [], []
        for table in tables:
            for place, player in enumerate(table):
                seed.setdefault(player, len(seed))
                reached[player] = (-number, len(table) - 1 if player in forfeited else place)
                (through if place < max(1, min(advance, len(table) - 1)) else beaten).append(player)

    def staying(players: list[str]) -> list[str]:
        here = (p for p in players if p not in withdrawn and p not in forfeited)
        return sorted(here, key=lambda p: (reached[p], seed[p]))

    alive = staying(through)
    over = bool(results) and len(results[-1]) == 1
    # Without a final, first place is for those who were left to play one.
    first = {p for p in results[-1][0][:1] if p not in forfeited} if over else set(alive)
    spare = staying(beaten)[: max(0, sizes.fewest - len(alive))] if len(alive) > 1 else []
    over = over or len(alive) + len(spare) < sizes.fewest
    playing = [] if over else alive + spare
    places: dict[str, int] = {}
    first_with: dict[tuple[bool, tuple[int, int]], int] = {}
    merit = {p: (p not in first, reached[p]) for p in reached.keys() - set(playing)}
    for place, player in enumerate(sorted(merit, key=lambda p: (merit[p], seed[p])), len(playing) + 1):
        places[player] = first_with.setdefault(merit[player], place if player in first else max(2, place))
    reasons = {player: _how_far(*reached[player], player in forfeited) for player in places}
    past = PastRounds(results, sizes.preferred)
    return Bracket(_seat(playing, past, sizes, advance, len(results) + 1, len(spare)), places, reasons)


def knockout_label(number: int, *, final: bool) -> str:
    return "Final" if final else f"Knockout round {number}"


def _how_far(round_: int, place: int, forfeited: bool) -> str:
    if not round_:
        return "Played no table of the knockout."
    how = "forfeited" if forfeited else f"took place {place + 1} at the table"
    return f"Reached round {-round_} of the knockout, and {how}."


def _seat(ranked: list[str], past: PastRounds, sizes: Sizes, advance: int, number: int, spare: int) -> Round:
    split = split_tables(len(ranked), sizes)
    byes = past.next_byes(ranked, split.byes)
    final = len(split.tables) == 1 and not byes
    label = knockout_label(number, final=final)
    order = "by seed" if number == 1 else "by place in the last round, then by seed"
    tables = []
    for seats in snake([player for player in ranked if player not in byes], split.tables[::-1]):
        reason = (
            "These are the last players left, and this table decides their places."
            if final
            else f"Players are spread evenly over the tables {order}. "
            f"The top {min(advance, len(seats) - 1)} here will advance."
        )
        if spare:
            reason += " Too few advanced to fill a table, so the best of the rest were called back."
        tables.append(Table(tuple(seats), reason, label))
    why = "The field doesn't divide into tables, so the best placed of those with the fewest byes advance."
    return (*tables, *(Table((player,), why, label) for player in byes))
