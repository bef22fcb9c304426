"""The ratings at one table, as one reader may know them. Pure."""

from farside.league.ratings.model import ESTABLISHED_MATCHES_MIN, MU, GameRatings, RatedMatch, displayed
from farside.store.lists import people_at
from farside.v1.ratings_pb2 import MatchRatings, SeatRating
from farside.v1.table_pb2 import Match


def _seat_rating(match: Match, seat: int, history: list[RatedMatch]) -> SeatRating:
    at = next((at for at in reversed(range(len(history))) if history[at].match_id == match.match_id), None)
    played = len(history) if at is None else at + 1
    found = SeatRating(
        seat=seat,
        player=match.players[seat],
        rating=displayed(history[played - 1].mu if played else MU),
        provisional=played < ESTABLISHED_MATCHES_MIN,
    )
    if at is not None:
        found.change = found.rating - displayed(history[at - 1].mu if at else MU)
    return found


def ratings_at(match: Match, game: GameRatings, now_ms: int) -> MatchRatings:
    """`match` has the reader's seat. `game` holds no match whose delay isn't out."""
    people = people_at(match)
    seats = [
        _seat_rating(match, seat, game.histories.get(player.player_id, []))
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
