"""Turns finishing places into points."""

from collections.abc import Collection, Sequence

from farside.league.standings.model import ByeKind, MatchResult, Outcome, Scoring, ScoringError, tidy


def score_table(
    scoring: Scoring, seats: Sequence[str], matches: Sequence[MatchResult], absent: Collection[str] = ()
) -> Outcome:
    """Scores one pairing from its matches. Tied players share the points of the places that they cover.

    Whoever is `absent` forfeits: they come last and get nothing. With no matches, the others win by forfeit
    and share the top places. With no matches and nobody absent, the table is void and gives nothing.
    """
    here = [player for player in seats if player not in absent]
    places = scoring.by_place(len(seats))
    totals, scores = dict.fromkeys(seats, 0.0), dict.fromkeys(seats, 0.0)
    for match in matches:
        if len(match.ranks) != len(match.seats) or len(match.scores) not in (0, len(match.seats)):
            raise ScoringError("A result needs one rank for each seat, and one score for each or none.")
        if len(set(match.seats)) != len(match.seats) or not set(match.seats) <= set(seats):
            raise ScoringError("A result must name players of its table, each of them once.")
        ranks = dict(zip(match.seats, match.ranks, strict=True))
        merits = {player: -ranks.get(player, max(match.ranks, default=0) + 1) for player in here}
        for player, points in _share(places, dict(merits)).items():
            totals[player] += points
        for player, score in zip(match.seats, match.scores, strict=False):
            scores[player] += score if player in here else 0
    void = not matches and len(here) == len(seats)
    earned = {} if void else _share(places, {player: tidy(totals[player]) for player in here})
    if scoring.sum_matches:
        earned = (
            totals if matches else {player: points * scoring.matches for player, points in earned.items()}
        )
    if len(matches) == 1:
        # Two places can be worth the same points, and still one is ahead of the other.
        totals = dict(merits)
    return Outcome(
        tuple(seats),
        tuple(earned.get(player, 0.0) for player in seats),
        "played" if matches and len(here) > 1 else "forfeit",
        tuple(1 + sum(p not in here or tidy(totals[o]) > tidy(totals[p]) for o in here) for p in seats),
        tuple(scores.values()),
        tuple(player for player in seats if void or player in absent),
    )


def score_bye(scoring: Scoring, player: str, kind: ByeKind = "pairing-bye") -> Outcome:
    points = {
        "pairing-bye": scoring.win if scoring.bye is None else scoring.bye,
        "half-bye": scoring.draw if scoring.requested_bye is None else scoring.requested_bye,
        "zero-bye": 0.0,
    }
    return Outcome((player,), (points[kind],), kind)


def _share(places: Sequence[float], merits: dict[str, float]) -> dict[str, float]:
    order = sorted(merits.values(), reverse=True)
    return {
        player: sum(places[order.index(merit) :][: order.count(merit)]) / order.count(merit)
        for player, merit in merits.items()
    }
