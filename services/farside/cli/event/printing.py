"""Events, rounds and standings as text."""

from collections.abc import Sequence
from datetime import datetime

from farside.cli.connection import Connection
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import in_words, say, warn
from farside.client import Event, JoinLink, Place, Round, Standings, Table
from farside.runtime.sanitize import one_line
from farside.text import isolated


def when(ms: int) -> str:
    """In the reader's zone."""
    return datetime.fromtimestamp(ms / 1000).astimezone().strftime("%Y-%m-%d %H:%M:%S %Z")


def game_of(event: Event) -> str:
    return one_line(event.settings["game"] or event.settings.get("boxed_game", ""))


def reports_of(table: Table) -> list[str]:
    """Those that still wait for a second seat or for the desk."""
    names = {seat.entrant.entrant: seat.entrant.player.name for seat in table.seats}
    waiting = table.reports if table.status != "finished" or table.contested else []
    return [one_line(f"{names[each.entrant]} says: {each.text}.") for each in waiting]


def timer_of(event: Event) -> str:
    timer = event.round and event.round.timer
    if not timer or timer.ends_ms:
        return ""
    minutes, seconds = divmod(abs(timer.left_ms) // 1000, 60)
    return (
        f"The timer is {timer.status}, with {minutes}:{seconds:02} {'over' if timer.left_ms < 0 else 'left'}."
    )


def say_event(connection: Connection, event: Event) -> None:
    settings = event.settings
    say(one_line(settings["name"]), bold=True)
    waiting = f", {event.waiting} waiting" if event.waiting else ""
    stages = ", then ".join(stage["name"] for stage in settings["stages"]) or "League"
    directors = ", ".join(one_line(each.name) for each in event.directors)
    waiting += f", {event.unpaired} without a partner" if event.unpaired else ""
    is_arena = event.stages and event.stages[-1].format == "arena"
    size = f"{settings['table_size']}{' pairs' * settings.get('pairs', False)}"
    lines = [
        f"{event.event_id}: {game_of(event)} at tables of {size}. {stages}.",
        f"Directed by {directors}. {event.entrants} entered{waiting}.",
        settings["rated"] and "The event is rated.",
        event.series_id and f"It is in the series {one_line(event.series_name)} ({event.series_id}).",
        event.finalists and event.finalists.how,
        settings["venue"] and f"The venue is {settings['venue']}.",
        *settings["description"].splitlines(),
        settings["code"] and f"The entry code is {settings['code']}.",
        *(
            f"{stage.name}: won by {', '.join(one_line(each.player.name) for each in stage.winners)}."
            for stage in event.stages
            if event.kind == "league" and stage.winners
        ),
        event.headline,
        *(
            f"Teams, place {each.rank}: {isolated(each.name)}, with {round(each.points, 2):g} points."
            for each in (event.podium.teams if event.podium else ())
        ),
        *(
            f"#{each.entrant} {one_line(each.player.name)} would have no partner if you started now."
            for each in event.left_over
        ),
        event.webhook_trouble and f"The webhook is failing. {event.webhook_trouble}",
        *(f"From the desk: {each.text} {each.reason}".strip() for each in event.your_news),
        *(
            f"{isolated(each.name)} ({each.player_id}) asks to be your partner."
            for each in event.partner_requests
        ),
        *(
            f"{one_line(each.player.name)} ({each.player.player_id}) "
            f"{'was refused' if each.refused else 'asks for'} "
            + (
                "their place back."
                if each.player.player_id == each.entrant.player.player_id
                else f"the place of #{each.entrant.entrant} {one_line(each.entrant.player.name)}."
            )
            for each in event.claims
        ),
        event.round
        and event.round.status == "running"
        and event.round.ends_ms
        and f"The {'bell rings' if is_arena else 'time cap falls'} at {when(event.round.ends_ms)}.",
        timer_of(event),
        *(
            f"Disputed: table {each.table} of --round {each.round}. {' '.join(reports_of(each))}"
            for each in event.disputes
        ),
        event.next_ms and f"Next start: {when(event.next_ms)}.",
    ]
    for line in filter(None, lines):
        say(one_line(str(line)))
    if event.you:
        say_place(connection, event.event_id, event.you)


def say_place(connection: Connection, event_id: str, place: Place) -> None:
    standing = f" You are in place {place.rank}, with {place.points:g} points." if place.rank else ""
    queue = f" You are number {place.waiting_position} on it." if place.waiting_position else ""
    holidays = f" Holiday days left: {place.holiday_days_left:.1f}." if place.holiday_days_left else ""
    say(one_line(place.advice + queue + standing + holidays))
    if place.entered_by and place.action != "done":
        refuse = connection.own_command("account", "refuse", "--event", event_id)
        say(one_line(f"{place.entered_by.name} entered you. To refuse that for good: {refuse}"))
    if team := place.team:
        its = f", in place {team.rank} with {round(team.points, 2):g} points" if team.rank else ""
        say(one_line(f"Your team is {isolated(team.name)}{its}."))
    if place.deadline_ms:
        say(f"{'Time is nearly up. ' if place.warned else ''}You have until {when(place.deadline_ms)}.")
    for line in reports_of(place.table) if place.table else ():
        say(line)
    commands = {"check_in": ("event", "check-in", event_id), "take_seat": ("event", "seat", event_id)}
    if place.entrant and place.entrant.paused:
        commands["wait"] = ("event", "play-on", event_id)
    if words := ("play", place.match_id) if place.match_id else commands.get(place.action):
        say(f"  {connection.own_command(*words)}")


def table_line(table: Table) -> str:
    def seat_text(index: int) -> str:
        seat = table.seats[index]
        place = "no win" if seat.rank == 1 and not seat.won else f"place {seat.rank}"
        said = ", ".join(filter(None, (f"{place}, +{seat.points:.4g}" if seat.rank else "", seat.remark)))
        result = f" ({said})" if said else ""
        return f"#{seat.entrant.entrant} {one_line(seat.entrant.player.name)}{result}"

    return ", ".join(map(seat_text, range(len(table.seats))))


def say_round(shown: Round) -> None:
    stamp = f", stamp {shown.stamp}" if shown.stamp else ""
    dated = (
        f", due {when(shown.starts_ms)}" if shown.starts_ms and shown.status in ("draft", "scheduled") else ""
    )
    say(one_line(f"{shown.name} ({shown.status}{dated}), --round {shown.round}{stamp}"), bold=True)
    rows = [
        (
            str(table.table),
            "paused" if table.paused else table.status,
            table.matches[-1].match_id if table.matches else "",
            table.stamp,
            " ".join(
                filter(
                    None,
                    (table_line(table), table.label and f"[{table.label}]", table.note, *reports_of(table)),
                )
            ),
        )
        for table in shown.tables
    ]
    say_columns([("Table", "Status", "Match", "Stamp", "Seats"), *rows], left={1, 2, 3, 4})


def say_standings(standings: Standings) -> None:
    if standings.stage is None:
        say("There are no standings before the first round.")
        return
    has_runs = standings.stage.format == "arena"
    for group in standings.groups:
        say(one_line(", ".join(dict.fromkeys((standings.stage.name, group.name)))), bold=True)
        rows = [
            (
                *(
                    str(row.rank) if row.placed else "-",
                    str(row.entrant.entrant),
                    row.entrant.player.name,
                    str(row.played),
                ),
                *(f"{round(figure, 2):g}" for figure in (row.points, *row.tiebreaks)),
                *([row.run] if has_runs else []),
                row.fate
                or ("paused" * row.entrant.paused)
                or ("" if row.entrant.status == "entered" else in_words(row.entrant.status)),
            )
            for row in group.rows
        ]
        heading = ("Place", "#", "Name", "Played", "Points", *standings.tiebreaks, *["Run"] * has_runs, "")
        say_columns([heading, *rows], left={2, len(heading) - 1 - has_runs, len(heading) - 1})
    for note in standings.notes or filter(None, [standings.stage.note]):
        say(one_line(note))


def link_address(connection: Connection, link: JoinLink) -> str:
    return connection.client.url + link.url if link.url.startswith("/") else link.url


def say_links(connection: Connection, links: Sequence[JoinLink]) -> None:
    rows = [
        (
            str(link.entrant.entrant),
            link.entrant.player.name,
            in_words(link.entrant.status),
            link_address(connection, link),
        )
        for link in links
    ]
    say_columns(
        [("#", "Name", "Status", "Personal link" if any(link.url for link in links) else ""), *rows],
        left={1, 2, 3},
    )
    if returning := sum(link.returning for link in links):
        warn(f"Links for past players who have never signed in: {returning}. Their earlier links work too.")
    for link in links:
        if link.warning:
            warn(one_line(f"Warning: {link.warning}"))


def say_done(event: Event) -> None:
    say(one_line(f"Done. {event.headline} {event.claim_note}".strip()))
