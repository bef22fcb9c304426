"""The season table, as it is posted to a channel after each event."""

from farside.league.core.channels import Post
from farside.league.series.repository import Seasons, SeriesStore
from farside.league.tournaments.views.posts import STANDINGS_ROWS_MAX, place_line
from farside.text import counted, isolated


async def season_posts(series_store: SeriesStore, seasons: Seasons, series_id: str) -> list[Post]:
    """Nothing while the archive can't give every event, since the table would be wrong."""
    if (series := await series_store.find(series_id)) is None:
        return []
    events = await seasons.summaries(series.events)
    season = await seasons.season(series, events)
    if not season.rows or any(each.status == "unavailable" for each in events.values()):
        return []
    top, rest = season.rows[:STANDINGS_ROWS_MAX], season.rows[STANDINGS_ROWS_MAX:]
    lines = [place_line(row.rank, isolated(season.players[row.player_id].name), row.points) for row in top]
    title = f"{series.plan.name}: the season after {counted(len(season.events), 'event')}"
    return [Post(title, lines + [f"…and {len(rest)} more."] * bool(rest), f"/series/{series_id}")]
