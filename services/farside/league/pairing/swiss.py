"""Swiss: players meet others who stand near them."""

from collections.abc import Mapping, Sequence
from random import Random

from farside.league.pairing.matching import best_pairs
from farside.league.pairing.model import TWO, History, Round, Sizes, Table, Teams, check_players
from farside.league.pairing.past_rounds import PastRounds
from farside.league.pairing.seats import balanced_order
from farside.league.pairing.splitting import snake
from farside.league.pairing.tables import bye_table, fill_tables, remarks
from farside.league.pairing.tabu_search import reduce_repeats
from farside.league.pairing.team_mates import part_mates, remark


def swiss(
    ranked: Sequence[str],
    points: Mapping[str, float],
    history: History,
    sizes: Sizes = TWO,
    *,
    rounds_left: int = 0,
    seed: str = "",
    teams: Teams | None = None,
) -> Round:
    """The next round for the players in `ranked`, who are in order of standing (at first, of seed).

    Leave out of `ranked` whoever has withdrawn or asked for a bye. `history` has past tables in seat order.
    A table of one in it is a bye that the pairing gave, so leave requested byes out. `rounds_left` counts
    the rounds after this one: a small field then avoids pairs that would force a rematch later.
    """
    check_players(ranked)
    past, teams = PastRounds(history, sizes.preferred), teams or {}
    if sizes.preferred > 2:
        tables, byes = _by_standing(ranked, past, sizes, teams, Random(f"{seed}/{len(history)}"))
    else:
        scores = {player: points.get(player, 0) for player in ranked}
        pairs, byes = best_pairs(ranked, scores, past, rounds_left, teams)
        tables = [
            # Where nothing else decides, the better player starts at every other table.
            Table(
                balanced_order(pair[:: -1 if board % 2 else 1], past),
                _why_paired(pair, scores, past, teams) + remark(pair, teams),
            )
            for board, pair in enumerate(pairs)
        ]
    chosen = "as low in the standings as it can, to those"
    return (*tables, *(bye_table(player, past, chosen) for player in byes))


def _why_paired(pair: Sequence[str], scores: Mapping[str, float], past: PastRounds, teams: Teams) -> str:
    high, low = (scores[player] for player in pair)
    if high == low:
        text = f"Both have a score of {high:g}. The upper half of a score group plays its lower half."
    else:
        text = (
            f"The scores are {high:g} and {low:g}. Not everyone could have a new opponent "
            f"{'of another team ' * bool(teams)}on the same score, and this pairing keeps the gaps small."
        )
    if past.repeats(pair):
        return f"{text} They have met before, but no pairing of this round has fewer rematches."
    return f"{text} They have not met before."


def _by_standing(
    ranked: Sequence[str], past: PastRounds, sizes: Sizes, teams: Teams, dice: Random
) -> tuple[list[Table], list[str]]:
    tables, byes = fill_tables(ranked, past, sizes)
    place = {player: number for number, player in enumerate(ranked, 1)}
    opening = not past.seats
    if opening:
        tables = snake([player for player in ranked if player not in byes], [len(table) for table in tables])
    home = {player: index for index, table in enumerate(tables) for player in table}
    seated = []
    tables = part_mates(reduce_repeats(tables, past, dice, home), past, teams, dice, by_standing=True)
    for index, table in enumerate(tables):
        table = sorted(table, key=place.__getitem__)
        places = ", ".join(str(place[player]) for player in table)
        if opening:
            why = f"The first round spreads the seeds evenly: these are seeds {places}."
        else:
            why = f"Tables follow the standings: among this round's players, these stand at {places}."
        if any(home[player] != index for player in table):
            why += f" Some changed tables to avoid {'team-mates and ' * bool(teams)}repeat meetings."
        order = balanced_order(table[index % len(table) :] + table[: index % len(table)], past)
        seated.append(Table(order, f"{why} {remarks(order, past, sizes)}{remark(order, teams)}"))
    return seated, byes
