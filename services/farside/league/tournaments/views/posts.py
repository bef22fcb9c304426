"""What a tournament's channel is told. It is worded from the public's view alone, and so holds no secret."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from farside.league.core.channels import Post
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine import posting
from farside.league.tournaments.machine.ranking import ranking
from farside.league.tournaments.machine.round_state import Round, RoundTable
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import season, summary
from farside.league.tournaments.views.log import log_page
from farside.league.tournaments.views.names import NamedState, duration
from farside.league.tournaments.views.paging import Page
from farside.league.tournaments.views.podium import podium_of
from farside.league.tournaments.views.standings import group_name, standing_of
from farside.league.tournaments.views.teams import team_standings
from farside.text import counted, isolated, listed

STANDINGS_ROWS_MAX = 10
ENTRIES_NAMED_MAX = 20

_MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
_ENTRY = {"open": "Anyone may enter.", "code": "To enter, ask a director for the code."}


def posts_since(named: NamedState, logged: int) -> list[Post]:
    """For the log's entries after that many. What a later one has overtaken is left out."""
    state = named.state
    news = {number: each.record.event for number, each in enumerate(state.log[logged:], logged + 1)}
    if state.status == "registration":
        return list(_of_registration(named, list(news.values())))
    if state.status == "cancelled" and posting.waits_for_its_week(state):
        return []
    return list(_of_play(named, news))


def moves_its_season(state: State, logged: int) -> bool:
    news = (each.record.event for each in state.log[logged:])
    counts = state.status == "finished" and state.series_id and not state.is_final
    return bool(counts) and any(isinstance(event, ev.Ended | ev.TableRuled) for event in news)


def trial_post(name: str, path: str) -> Post:
    return Post(
        f"{name}: a test", ["Its registration, pairings, results and podium will be posted here."], path
    )


def place_line(rank: int, name: str, points: float) -> str:
    return f"{rank}. {name}: {_points(points)}"


def _points(points: float) -> str:
    return f"{round(points, 2):g} point{'s' * (points != 1)}"


def _post(named: NamedState, what: str, lines: list[str], page: str = "") -> Post:
    return Post(f"{named.state.settings.name}: {what}", lines, f"/events/{named.state.event_id}{page}")


def _of_registration(named: NamedState, news: list[ev.Event]) -> Iterator[Post]:
    state, event = named.state, summary.brief_of(named)
    settings, kinds = state.settings, set(map(type, news))
    field = f"{counted(event.entrants, 'player')} so far" + (f", of {settings.cap}." if settings.cap else ".")
    lines = [field] * bool(event.entrants)
    if ev.WebhookSet in kinds:
        what = "coming up" if settings.registration == "closed" else "registration is open"
        about = f"{state.game.title}{', in person' * settings.in_person}. {event.format_text}."
        entry = [_ENTRY.get(settings.registration, ""), "Check-in is open." * state.check_in_open]
        lines = [
            *filter(
                None,
                (
                    about,
                    settings.venue and f"Venue: {settings.venue}",
                    settings.description[:300] + "…" * (len(settings.description) > 300),
                ),
            )
        ]
        lines += filter(None, [" ".join([*entry, *[field] * bool(event.entrants)]).strip()])
    elif ev.CheckInOpened in kinds and state.check_in_open:
        what = "check-in is open"
        lines.append("Whoever hasn't checked in by the start is left out.")
    elif any(map(posting.moves_the_start, news)):
        what = "the start has moved" if settings.starts_ms else "it now starts when a director says"
    elif ev.Seeded in kinds:
        what, lines = "the finalists", []
    elif names := _newcomers(named, news):
        what, more = "new entries", len(names) - ENTRIES_NAMED_MAX
        lines.insert(0, f"{listed(names[:ENTRIES_NAMED_MAX] + [f'{more} more'] * (more > 0))}.")
    else:
        return
    if state.is_final and state.seeded and kinds & {ev.WebhookSet, ev.Seeded}:
        seeds = enumerate(season.finalists(state), 1)
        lines += [season.how_chosen(state), *(f"{seed}. {named.name(each.number)}" for seed, each in seeds)]
    yield _post(named, what, lines)._replace(moment=("Starts", settings.starts_ms))


def _newcomers(named: NamedState, news: list[ev.Event]) -> list[str]:
    entrants = (named.state.by_player.get(each.player_id) for each in news if isinstance(each, ev.Entered))
    places = {named.state.place(each).number: named.state.place(each) for each in entrants if each}
    return [named.name(number) for number, each in places.items() if each.status in ("entered", "unpaired")]


def _of_play(named: NamedState, news: Mapping[int, ev.Event]) -> Iterator[Post]:
    state, results = named.state, list[int]()
    seated = {e.round: n for n, e in news.items() if isinstance(e, ev.RoundReleased | ev.TablesReseated)}
    finished = max((n for n, event in news.items() if isinstance(event, ev.RoundFinished)), default=0)
    arena, is_corrected = None, False
    for number, event in news.items():
        if isinstance(event, ev.TableDecided | ev.TableRuled | ev.TableReplayed):
            is_corrected |= state.status == "finished" and not finished and isinstance(event, ev.TableRuled)
            if posting.is_in_arena(state, event.round):
                arena = state.round(event.round)
            else:
                results.append(number)
            continue
        if isinstance(event, ev.RoundReleased | ev.TablesReseated | ev.RoundTakenBack | ev.RoundFinished):
            yield from _results(named, results)
            results = []
        match event:
            case ev.RoundReleased() | ev.TablesReseated() if seated[event.round] == number:
                if event.round <= len(state.rounds):
                    yield _pairings(named, state.round(event.round), again=type(event) is ev.TablesReseated)
            case ev.RoundTakenBack():
                yield _post(named, "a round was taken back", [_logged(named, number)])
            case ev.RoundFinished() if number == finished and event.round <= len(state.rounds):
                yield from _standings(named, state.round(event.round))
            case ev.StageFinished() if state.settings.league and not state.is_over:
                yield from _podium(named, f"the podium of season {event.stage}")
    yield from _results(named, results)
    if arena and not arena.finished:
        yield from _standings(named, arena)
    if state.is_over and any(isinstance(event, ev.Ended) for event in news.values()):
        yield from _podium(named, "the podium")
    elif is_corrected:
        yield from _podium(named, "the podium after a correction")


def _logged(named: NamedState, number: int) -> str:
    return log_page(named, number + 1, 1, desk=False).entries[0].text


def _results(named: NamedState, numbers: list[int]) -> Iterator[Post]:
    log = named.state.log

    def line(number: int, round_name: str) -> str:
        text = _logged(named, number).replace(f"{round_name}, table", "Table", 1)
        if not getattr(log[number - 1].record.event, "corrects", False):
            return text
        return f"Corrected. {text.replace(' Corrected by a director.', '')}"

    for name, run in groupby(numbers, lambda number: log[number - 1].round_name):
        in_order = sorted(run, key=lambda number: getattr(log[number - 1].record.event, "table", 0))
        yield _post(named, f"results of {name}", [line(number, name) for number in in_order], "/pairings")


def _pairings(named: NamedState, played: Round, *, again: bool) -> Post:
    state, stage = named.state, named.state.stage(played.stage)

    def line(table: RoundTable) -> str:
        names = [named.name_at(table, each) for each in table.entrants]
        if table.pairing.bye:
            return f"{'Sits out' if table.pairing.bye == 'rest' else 'Bye'}: {names[0]}"
        part = group_name(state, stage, table.pairing.group) if len(stage.groups) > 1 else table.pairing.label
        where = f"Table {table.number}" + (f" ({part})" if part and part not in played.name else "")
        return f"{where}: {(' v ' if len(names) == 2 else ', ').join(names)}"

    if posting.is_in_arena(state, played.number):
        length = duration(1000 * stage.plan.duration_s)
        post = _post(
            named, "the arena has begun", [f"It runs for {length}, and players may join at any time."]
        )
    else:
        what = f"{'new pairings' if again else 'pairings'} for {played.name}"
        post = _post(named, what, [line(table) for table in played.tables], "/pairings")
    return post._replace(moment=("Time is called", 0 if played.finished else played.ends_ms))


def _standings(named: NamedState, played: Round) -> Iterator[Post]:
    state, stage = named.state, named.state.stage(played.stage)
    lines: list[str] = []
    for group, rows in enumerate(() if stage.is_knockout else ranking(state, stage).groups, 1):
        top = [standing_of(named, stage, row) for row in rows[:STANDINGS_ROWS_MAX] if row.placed]
        lines += [group_name(state, stage, group)] * (len(stage.groups) > 1 and bool(top))
        lines += [place_line(r.rank, named.name_in(stage, r.entrant.entrant), r.points) for r in top]
        lines += [f"…and {len(rows) - len(top)} more."] * (0 < len(top) < len(rows))
    if lines:
        when = f"after {played.name}" if played.finished else "so far"
        what = f"final standings of {stage.plan.name}" if stage.finished_ms else f"standings {when}"
        yield _post(named, what, lines + ([] if state.is_over else _teams(named)), "/standings")


def _teams(named: NamedState) -> list[str]:
    rows = team_standings(named, page=Page(STANDINGS_ROWS_MAX, 0)).rows if named.state.settings.teams else []
    lines = [place_line(row.rank, isolated(row.name), row.points) for row in rows if row.rank]
    return ["", "Teams", *lines] if lines else []


def _podium(named: NamedState, what: str) -> Iterator[Post]:
    state, podium = named.state, podium_of(named)
    lines = [summary.brief_of(named).headline] * state.is_over
    if podium:
        stage = state.stage(podium.stage)
        for group in podium.groups:
            lines += [group.name] * (len(podium.groups) > 1)
            for row in group.rows:
                points = "" if stage.is_knockout else f", {_points(row.points)}"
                lines.append(
                    f"{_MEDALS.get(row.rank, '')} {named.name_in(stage, row.entrant.entrant)}{points}"
                )
        yield _post(named, what, lines + _teams(named), "/standings")
    elif state.status == "cancelled":
        yield _post(named, "cancelled", [])
    elif state.is_over:
        yield _post(named, "it is over", lines)
