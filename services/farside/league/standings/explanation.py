"""Tells a player, in sentences, how their place came about."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import zip_longest

from farside.league.standings.encounter import results_among
from farside.league.standings.model import DEFAULT_TIE_BREAKS, Outcome, Scoring, ScoringError, Standing
from farside.league.standings.ranking import Ranking
from farside.league.standings.scorecards import ScorecardLine, Scorecards

_NAMES_LISTED_MAX = 6
TITLES = {
    "buchholz": "Buchholz",
    "buchholz-cut-1": "Buchholz Cut-1",
    "sonneborn-berger": "Sonneborn-Berger",
    "direct-encounter": "Direct encounter",
    "wins": "Wins",
    "games-won": "Games won",
    "game-score": "Game score",
}
_UNPLAYED = {"pairing-bye": "a bye", "half-bye": "a requested bye", "zero-bye": "not playing"}


def explain(
    player: str,
    players: Sequence[str],
    rounds: Sequence[Sequence[Outcome]],
    scoring: Scoring,
    tie_breaks: Sequence[str] = DEFAULT_TIE_BREAKS,
    *,
    round_robin: bool = False,
    names: Mapping[str, str] | None = None,
) -> list[str]:
    """The player's place, each round's points, each tie-break's sum, and whom each one separated them from.

    Takes the arguments of `standings`. `names` gives the name to show for an id.
    """
    if player not in players:
        raise ScoringError(f"{player[:60]!r} is not among the players.")
    return explain_in(Ranking(Scorecards(players, rounds, scoring, round_robin), tie_breaks), player, names)


def explain_in(
    ranking: Ranking, player: str, names: Mapping[str, str] | None, by_round: Sequence[Mapping[str, str]] = ()
) -> list[str]:
    """The same, from a count that has been made. `by_round` has each round's own names."""
    cards = ranking.cards
    table = {row.player: row for row in ranking.standings}
    row = table[player]

    def listed(ids: Sequence[str], names: Mapping[str, str] | None = names) -> str:
        shown = [(names or {}).get(other, other) for other in ids[:_NAMES_LISTED_MAX]]
        shown += [f"{len(ids) - len(shown)} more"] if len(ids) > len(shown) else []
        return " and ".join(filter(None, (", ".join(shown[:-1]), shown[-1])))

    rounds = [
        f"Round {line.round}: {_points(line.points)} for {_what(line, partial(listed, names=then or names))}."
        for line, then in zip_longest(cards.lines[player], by_round)
    ]
    if player in ranking.disqualified:
        return [f"{listed([player])} was disqualified, and has no place.", *rounds]
    field = len(table) - len(ranking.disqualified)
    text = [f"{listed([player])} is in place {row.rank} of {field}, with {_points(row.points)}.", *rounds]
    for name in ranking.tie_breaks:
        level = ranking.tied[player].get(name, [])
        text.append(f"{TITLES[name]} {_working(name, cards, row, level, listed)}")
        if name == "game-score" and player in ranking.skipped_score:
            text.append("It decides nothing here, as one of those still level had a table with no scores.")
        text += _effect(name, row, [table[other] for other in level], listed)
    if sharing := [other for other in table if other != player and table[other].rank == row.rank]:
        text.append(f"No tie-break separates this player from {listed(sharing)}, so the place is shared.")
    elif not ranking.tied[player]:
        text.append("Nobody else has these points, so no tie-break was needed.")
    return text


def number(value: float) -> str:
    return f"{value + 0.0:.3f}".rstrip("0").rstrip(".")


def _points(value: float) -> str:
    return "1 point" if value == 1 else f"{number(value)} points"


def _sum(values: Sequence[float]) -> str:
    return " + ".join(map(number, values)) or "0"


def _what(line: ScorecardLine, listed: Callable[[Sequence[str]], str]) -> str:
    if not line.opponents:
        return _UNPLAYED.get(line.kind, "a bye")
    if line.kind == "forfeit":
        what = "a win by forfeit" if line.won else "a forfeit"
    elif len(line.opponents) == 1:
        what = {1: "a win", 0.5: "a draw", 0: "a loss"}[line.against[0]]
    else:
        what = f"{'shared ' if 0.5 in line.against else ''}place {1 + line.against.count(0)}"
    return f"{what} against {listed(line.opponents)}"


def _working(
    name: str, cards: Scorecards, row: Standing, level: list[str], listed: Callable[[Sequence[str]], str]
) -> str:
    player, figure = row.player, number(row.tie_breaks[name])
    lines = cards.counted(player)
    match name:
        case "buchholz":
            return f"is {figure}: {_worths(cards, player, lines)}"
        case "buchholz-cut-1" if cut := cards.cut(player):
            which = "among those missed by choice" if cut.voluntary else "of all"
            kept = _worths(cards, player, [line for line in lines if line is not cut])
            return f"is {figure}. It leaves out round {cut.round}, which is worth the least {which}: {kept}"
        case "sonneborn-berger":
            terms = _sum([cards.berger(player, line) for line in lines])
            return f"is {figure}: the opponents' scores, weighted by the results, are {terms}."
        case "direct-encounter" if not level:
            return "was not needed: the place was already settled."
        case "direct-encounter":
            results = results_among(cards, player, set(level))
            if not results:
                return "doesn't apply: this player has met nobody who is still level."
            return (
                f"gives {number(sum(results.values()))} out of {len(results)} "
                f"against {listed(list(results))}, among {len(level)} players still level."
            )
        case "wins" | "games-won":
            won = [
                str(line.round) for line in lines if line.won and (name == "wins" or line.kind == "played")
            ]
            rounds = f"round{'s' * (len(won) > 1)} {', '.join(won)}" if won else "no round"
            byes = "count too" if name == "wins" else "don't count"
            return f"is {figure}: this player won {rounds}. Wins by a bye or a forfeit {byes}."
        case "game-score":
            return f"is {figure}: the games' scores are {_sum([line.score for line in lines])}."
    return f"is {figure}: no round counts yet."


def _worths(cards: Scorecards, player: str, lines: Sequence[ScorecardLine]) -> str:
    text = (
        f"the opponents' scores, round by round, are {_sum([cards.worth(player, line) for line in lines])}."
    )
    if any(len(line.opponents) > 1 for line in lines):
        text += " A round counts as the mean of its opponents."
    if any(not line.opponents or not all(line.met) for line in lines):
        text += (
            " A round with no game uses this player's own points in place of an opponent's, up to a limit."
            " After a forfeit, the limit is the opponent's score. After a bye, it is what drawing every round"
            " would score."
        )
    if any(cards.adjusted[other] != cards.points[other] for line in lines for other in line.opponents):
        text += " Rounds after an opponent left count as draws in that opponent's score."
    return text


def _effect(
    name: str, row: Standing, level: list[Standing], listed: Callable[[Sequence[str]], str]
) -> list[str]:
    differing = [other for other in level if other.tie_breaks[name] != row.tie_breaks[name]]
    sides = {
        "behind": [other.player for other in differing if other.rank < row.rank],
        "ahead of": [other.player for other in differing if other.rank > row.rank],
    }
    said = [f"{side} {listed(others)}" for side, others in sides.items() if others]
    return [f"Among those still level, that puts this player {', and '.join(said)}."] if said else []
