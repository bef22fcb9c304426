"""What the API says of a series, and its files."""

import hashlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import msgspec

from farside.league.ratings.model import displayed
from farside.league.series import schedule
from farside.league.series.ratings import Ratings, is_provisional
from farside.league.series.repository import Season
from farside.league.series.results import Summary
from farside.league.series.rule_words import day_and_month, in_words
from farside.league.series.state import Series
from farside.league.series.table import Row
from farside.league.sheets import write_csv
from farside.runtime import proto_json
from farside.v1 import series_pb2 as pb
from farside.v1.event_types_pb2 import EventSettings, Paging
from farside.v1.table_pb2 import Player

NEXT_STARTS, NEXT_DATES = 8, 12
WINNERS_NAMED_MAX = 4
TEAMS_SHOWN_MAX = 200
TO_COME = ("planned", "registration")

Names = Mapping[str, Player]


class ComingDate(NamedTuple):
    starts_ms: int
    date: str
    status: str
    event_id: str = ""


def coming_dates(series: Series, events: schedule.Summaries, now: int) -> list[ComingDate]:
    """A date that has its event shows that event's own start, which its desk may have moved."""
    taken, found = series.by_date(), list[ComingDate]()
    for date, member in taken.items():
        event = events.get(member.event_id)
        starts_ms = (event and event.starts_ms) or member.starts_ms
        if starts_ms > now:
            shown = (event.status, event.event_id) if event else ("planned", "")
            found.append(ComingDate(starts_ms, date, *shown))
    for name, starts_ms in schedule.coming(series, now) if series.status == "running" else ():
        if name not in taken:
            found.append(ComingDate(starts_ms, name, "skipped" if name in series.skipped else "planned"))
    return sorted(found)


def stamp_of(series: Series) -> str:
    return hashlib.blake2s(msgspec.json.encode(series.plan), digest_size=5).hexdigest()


def people_in(series: Series, events: Iterable[Summary]) -> set[str]:
    return {*series.directors, *(each for event in events for each in event.winners[:WINNERS_NAMED_MAX])}


def brief_of(series: Series, events: schedule.Summaries, names: Names, now: int) -> pb.Series:
    """What a list shows. `events` needs only the upcoming ones."""
    plan, calendar, dates = series.plan, series.plan.calendar, coming_dates(series, events, now)
    shown = pb.Series(
        series_id=series.series_id,
        name=plan.name,
        status="ended" if series.status == "running" and calendar.rule and not dates else series.status,
        settings=proto_json.from_plain(EventSettings, msgspec.to_builtins(plan.settings)),
        first=calendar.first,
        zone=calendar.zone,
        rule=calendar.rule,
        ahead=plan.ahead,
        duration_s=plan.duration_s,
        points=plan.points,
        best=plan.best,
        rule_text=in_words(calendar),
        next_starts_ms=[d.starts_ms for d in dates if d.status in TO_COME][:NEXT_STARTS],
        directors=[names.get(each) or Player(player_id=each) for each in plan.directors],
        created_ms=series.created_ms,
        note=series.note,
        game_title=plan.game.title,
    )
    shown.settings.code = ""
    return shown


def whole(series: Series, events: schedule.Summaries, names: Names, now: int, *, directs: bool) -> pb.Series:
    shown = brief_of(series, events, names, now)
    shown.dates.extend(
        pb.SeriesDate(**each._asdict()) for each in coming_dates(series, events, now)[:NEXT_DATES]
    )
    shown.events.extend(
        event_of(series, each, names) for each in events.values() if each.event_id in series.events
    )
    shown.has_ratings = any(each.tables for each in events.values())
    if directs:
        shown.you_direct, shown.stamp, shown.settings.code = True, stamp_of(series), series.plan.settings.code
        shown.webhook_url, shown.webhook_secret, shown.webhook_service = series.plan.webhook
    return shown


def event_of(series: Series, event: Summary, names: Names, label: str = "") -> pb.SeriesEvent:
    member = series.events.get(event.event_id)
    return pb.SeriesEvent(
        event_id=event.event_id,
        name=event.name,
        status=event.status,
        starts_ms=event.starts_ms,
        game_title=event.game_title,
        final=bool(member and member.final),
        winners=[names[each] for each in event.winners[:WINNERS_NAMED_MAX] if each in names],
        label=label,
    )


def labels_of(series: Series, events: Sequence[Summary]) -> list[str]:
    """A date's event goes by that date, as its name does, whenever it was played."""
    calendar, labels = series.plan.calendar, list[str]()
    for event in events:
        if (member := series.events.get(event.event_id)) and member.date:
            local = calendar.local(member.starts_ms)
            labels.append(day_and_month(local) + f" {local:%H:%M}" * calendar.has_several_a_day)
        else:
            labels.append(event.name)
    alike, seen = Counter(labels), Counter[str]()
    for index, label in enumerate(labels):
        seen[label] += 1
        labels[index] += f" ({seen[label]})" * (alike[label] > 1)
    return labels


def final_marks(rows: Sequence[Row], events: Iterable[Summary]) -> dict[str, str]:
    """By player, for the latest final."""
    final = max((each for each in events if each.finalists), key=lambda each: each.created_ms, default=None)
    if final is None:
        return {}
    marks = dict.fromkeys(final.finalists, "finalist")
    last = max((row.rank for row in rows if row.player_id in marks), default=0) if final.is_open else 0
    return {row.player_id: "passed over" for row in rows if row.rank < last} | marks


def row_of(row: Row, season: Season, marks: Mapping[str, str]) -> pb.SeasonRow:
    return pb.SeasonRow(
        rank=row.rank,
        player=season.players[row.player_id],
        points=row.points,
        results=_results(row),
        team=season.team_of.get(row.player_id, ""),
        final=marks.get(row.player_id, ""),
    )


def teams_of(season: Season) -> list[pb.SeasonTeam]:
    return [
        pb.SeasonTeam(rank=row.rank, name=row.player_id, points=row.points, results=_results(row))
        for row in season.teams[:TEAMS_SHOWN_MAX]
    ]


def _results(row: Row) -> list[pb.SeasonResult]:
    return [pb.SeasonResult(**each._asdict()) for each in row.results]


def ratings_of(ratings: Ratings, names: Names, page: slice) -> pb.SeriesRatings:
    shown = pb.SeriesRatings()
    for game, standings in ratings.items():
        rows = [
            pb.BoxedRating(
                player=names[player_id],
                rating=displayed(each.mu),
                played=each.matches,
                provisional=is_provisional(each),
            )
            for player_id, each in list(standings.items())[page]
        ]
        shown.games.add(boxed_game=game, rows=rows, paging=Paging(offset=page.start, total=len(standings)))
    return shown


def table_file(season: Season, kind: str) -> bytes:
    """Its first columns can be imported as a roster."""

    def who(player_id: str) -> tuple[str, ...]:
        return player_id, season.players[player_id].name, season.team_of.get(player_id, "")

    heads = ("player_id", "name", "team")[: 3 if season.team_of else 2]
    return _file(season.events, season.rows, heads, lambda each: who(each)[: len(heads)], kind)


def teams_file(season: Season, kind: str) -> bytes:
    return _file(season.events, season.teams, ("team",), lambda name: (name,), kind)


def _file(
    events: Sequence[Summary],
    rows: Sequence[Row],
    who_heads: Sequence[str],
    who: Callable[[str], Sequence[str]],
    kind: str,
) -> bytes:
    """A spreadsheet gets a column of points for each event."""
    heads = ("rank", *who_heads, "points", "played")
    cells = [(row.rank, *who(row.player_id), row.points, len(row.results)) for row in rows]
    if kind == "json":
        return msgspec.json.encode(
            [
                dict(zip(heads, own, strict=True)) | {"results": [each._asdict() for each in row.results]}
                for own, row in zip(cells, rows, strict=True)
            ]
        )
    lines: list[Sequence[Any]] = [(*heads, *(event.name for event in events))]
    for own, row in zip(cells, rows, strict=True):
        points = {each.event_id: each.points for each in row.results}
        lines.append((*own, *(points.get(event.event_id) for event in events)))
    return write_csv(lines)


def ratings_file(ratings: Ratings, names: Names, kind: str) -> bytes:
    heads = ("boxed_game", "player_id", "name", "rating", "played", "provisional")
    rows = [
        (game, player_id, names[player_id].name, displayed(each.mu), each.matches, is_provisional(each))
        for game, standings in ratings.items()
        for player_id, each in standings.items()
    ]
    if kind == "json":
        return msgspec.json.encode([dict(zip(heads, row, strict=True)) for row in rows])
    return write_csv([heads, *rows])
