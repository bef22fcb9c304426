"""The ratings at one table, as one reader may know them. Pure."""

from collections.abc import Mapping

from farside.league.ratings.model import ESTABLISHED_MATCHES_MIN, GameRatings, SeatChange, displayed
from farside.store.lists import people_at
from farside.v1.ratings_pb2 import MatchRatings, SeatRating
from farside.v1.table_pb2 import Match


def _seat_rating(
    match: Match, seat: int, game: GameRatings, archived: Mapping[str, SeatChange]
) -> SeatRating:
    player = match.players[seat].player_id
    change = archived.get(player) or game.change_in(match.match_id, player)
    standing = change.after if change else game.standing(player)
    found = SeatRating(
        seat=seat,
        player=match.players[seat],
        rating=displayed(standing.mu),
        provisional=standing.matches < ESTABLISHED_MATCHES_MIN,
    )
    if change:
        found.change = found.rating - displayed(change.mu_before)
    return found


def ratings_at(
    match: Match, game: GameRatings, archived: Mapping[str, SeatChange], now_ms: int
) -> MatchRatings:
    """`match` has the reader's seat. `game` holds no match whose delay isn't out."""
    people = people_at(match)
    seats = [
        _seat_rating(match, seat, game, archived)
        for seat, player in enumerate(match.players)
        if player.player_id in people
    ]
    if any(each.HasField("change") for each in seats):
        return MatchRatings(status="counted", seats=seats)
    is_public = not match.closed and now_ms >= match.finished_ms + match.delay_s * 1000
    knows_result = match.HasField("result") and (is_public or match.HasField("seat"))
    cannot_count = knows_result and (not match.result.rated or match.result.HasField("won"))
    if not match.rated or len(people) < 2 or cannot_count:
        return MatchRatings(status="unrated")
    return MatchRatings(status="pending", seats=seats)
