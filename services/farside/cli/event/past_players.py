"""The director's commands about those whom they have had before."""

from collections.abc import Sequence
from typing import Any

import click
from msgspec.structs import replace

from farside.cli.connection import Connection
from farside.cli.event import printing
from farside.cli.event.shared import desk_command, event_command, event_id_in
from farside.cli.options import json_flag
from farside.cli.terminal.columns import say_columns
from farside.cli.terminal.text import Failure, say, say_json, warn
from farside.client import PastPlayer, RosterPlayer, RosterPreview
from farside.runtime.sanitize import one_line
from farside.text import counted, is_found, name_key

LISTED_MAX = 4_096
NEW = "new"

_from = click.option("--from", "source", default="", metavar="EVENT", help="Those who were in this event.")


def _described(past: PastPlayer) -> str:
    last = past.last_event_name and f"last in {past.last_event_name} as entrant {past.last_entrant}"
    facts = filter(None, (past.username or past.player.player_id, past.last_team, past.obstacle or last))
    return f"{past.player.name} ({', '.join(facts)})"


def who_each_is(preview: RosterPreview, players: Sequence[RosterPlayer]) -> list[str]:
    """A remark on each row, for a table."""
    offered = {match.row: match.candidates for match in preview.matches}

    def remark(player: RosterPlayer) -> str:
        candidates = offered.get(player.row, [])
        if player.player_id:
            chosen = (_described(each) for each in candidates if each.player.player_id == player.player_id)
            return next(chosen, "known by id")
        return f"new, but may be {' or '.join(map(_described, candidates))}" if candidates else "new"

    return list(map(remark, players))


def matched(preview: RosterPreview, choices: Sequence[str], *, sure: bool, asks: bool) -> list[RosterPlayer]:
    """The rows to enter, each with the past player that the director chose. A choice is ROW=ID or ROW=new."""
    chosen, rows = dict[int, str](), {str(each.row) for each in preview.players}
    for choice in choices:
        row, _, who = choice.partition("=")
        if row not in rows or not who:
            raise Failure(
                f"--as takes ROW=ID or ROW={NEW}, for a row of the roster, and not {choice[:60]!r}."
            )
        chosen[int(row)] = "" if who == NEW else who
    names = {each.row: each.name for each in preview.players}
    matches = [each for each in preview.matches if each.row not in chosen]
    certain = {each.row: each.candidates[0].player.player_id for each in matches if each.sure}
    question = f"Take {counted(len(certain), 'row')} for the one past player who has that name?"
    if certain and (sure or (asks and click.confirm(question, default=True))):
        chosen |= certain
    left_out = {each.row for each in matches if each.leave_out}
    for match in matches if asks else ():
        if match.row in chosen:
            continue
        free = [e for e in match.candidates if not e.obstacle and e.player.player_id not in chosen.values()]
        barred = [_described(each) for each in match.candidates if each.obstacle]
        if free or barred:
            say(one_line(f"Who is {names[match.row]}, in row {match.row}?"))
            answers = ["Someone new", *map(_described, free), *(f"Leave out: {each}" for each in barred)]
            for number, words in enumerate(answers):
                say(one_line(f"  {number}. {words}"))
            number = click.prompt("Choose", type=click.IntRange(0, len(answers) - 1))
            if number > len(free):
                left_out.add(match.row)
            else:
                chosen[match.row] = free[number - 1].player.player_id if number else ""
    kept = [each for each in preview.players if each.row in chosen or each.row not in left_out]
    return [replace(each, player_id=chosen.get(each.row, each.player_id)) for each in kept]


@event_command("past", click.argument("search", default=""), _from, json_flag, signed_in=True)
async def past(connection: Connection, event_id: str, search: str, source: str, as_json: bool) -> None:
    """List those whom you or the series have had before."""
    found = await connection.client.list_past_players(
        event_id, search=search, from_event_id=event_id_in(source), limit=LISTED_MAX
    )
    rows = [
        (e.player.player_id, e.player.name, e.username, str(e.events), e.last_event_name, e.obstacle)
        for e in found.players
    ]
    if as_json:
        say_json(found.players)
    elif rows:
        say_columns([("Player", "Name", "Username", "Events", "Last in", ""), *rows], left={0, 1, 2, 4, 5})
    else:
        say("There are no past players to list.")


def _one_called(who: str, known: Sequence[PastPlayer]) -> PastPlayer:
    found = (
        [each for each in known if who.lower() in (each.player.player_id, each.username.lower())]
        or [each for each in known if name_key(who) == name_key(each.player.name)]
        or [each for each in known if is_found(who, each.player.name)]
    )
    if len(found) == 1:
        return found[0]
    if not found:
        raise Failure(f"None of your past players is called {who[:60]!r}.")
    choices = ", ".join(one_line(_described(each)) for each in found[:8])
    raise Failure(f"{who[:60]!r} could be any of these, so give the id or the username: {choices}.")


@desk_command("bring-back", click.argument("names", nargs=-1, metavar="[WHO]..."), _from, json_flag)
async def bring_back(
    connection: Connection, event_id: str, names: tuple[str, ...], source: str, as_json: bool, **order: Any
) -> None:
    """Enter past players again: each WHO, or all --from an event."""
    if not (names or source):
        raise Failure("Name the players, or the event that they come --from.")
    client = connection.client
    known = (
        await client.list_past_players(event_id, from_event_id=event_id_in(source), limit=LISTED_MAX)
    ).players
    wanted = {each.player.player_id: each for each in [_one_called(who, known) for who in names] or known}
    for each in wanted.values():
        if each.obstacle:
            warn(one_line(f"{each.player.name} {each.obstacle}, and is left out."))
    free = [each.player for each in wanted.values() if not each.obstacle]
    if not free:
        raise Failure("There is nobody to enter.")
    links = await client.enter_past_players(event_id, [each.player_id for each in free], **order)
    if as_json:
        say_json(links)
    else:
        printing.say_links(connection, links)
