"""What an import would do with a roster: who each row is, and what must be put right first."""

import asyncio
import base64
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count, pairwise

from farside.league import sheets
from farside.league.people import past
from farside.league.people.matching import KnownNames, resembles
from farside.league.people.past import Known, PastPlayers
from farside.league.tournaments.machine import persons, teams
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.settings import TournamentSettings
from farside.league.tournaments.service.desk import DirectorCall
from farside.league.tournaments.views.names import NamedState
from farside.runtime.inputs import clean_name, page_limit
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.archive import Unusable
from farside.text import is_found, isolated, name_key
from farside.v1 import desk_pb2 as pb

CANDIDATES_MAX = 5
WARNINGS_MAX = 200
LISTED_DEFAULT = 200
STRANGE_ID = "isn't the id of anyone whom you or this series has had before"
"""The same whether or not there is such a player."""


async def list_past_players(
    people: PastPlayers, call: DirectorCall, request: pb.ListPastPlayersRequest
) -> pb.ListPastPlayersResponse:
    limit = page_limit(request.limit, LISTED_DEFAULT, ENTRANTS_MAX)
    known = [each for each in (await people.known(call.state, call.me)).values() if each.events]
    events = {event.event_id: event for each in known for event in each.events}
    wanted = request.from_event_id
    require(not wanted or wanted in events, "That event had none of your past players.", "not_found")
    found = [each.shown() for each in known if not wanted or any(e.event_id == wanted for e in each.events)]
    found = [each for each in found if is_found(request.search, f"{each.player.name} {each.username}")]
    answer = pb.ListPastPlayersResponse(players=found[:limit], total=len(found))
    for event in sorted(events.values(), key=past.began_ms, reverse=True):
        answer.events.add(event_id=event.event_id, name=event.settings.name, at_ms=past.began_ms(event))
    return answer


async def preview(
    people: PastPlayers, call: DirectorCall, request: pb.PreviewRosterRequest
) -> pb.PreviewRosterResponse:
    roster = await _read(request, settings=call.state.settings)
    players = [
        pb.RosterPlayer(
            name=each.name,
            rating=each.rating,
            row=each.row,
            team=each.team,
            player_id=each.player_id,
            pair=each.pair,
        )
        for each in roster.players
    ]
    # Names that share a line are told apart by their order. A pair's first keeps its row, as in warnings.
    if call.state.settings.pairs:
        spare = count(max(player.row for player in players) + 1)
        for (one, other), player in zip(pairwise(roster.players), players[1:], strict=True):
            player.row = next(spare) if one.row == other.row else player.row
    elif len({player.row for player in players}) < len(players):
        for number, player in enumerate(players, 1):
            player.row = number
    answer = pb.PreviewRosterResponse(warnings=roster.warnings, layout=roster.layout)
    try:
        known = await known_for(people, call, players)
    except Unusable:
        # Without their ids, these would all become new people.
        if any(player.player_id for player in players):
            raise
        known = {}
        answer.warnings.append("The archive is down, so no row can be matched to a past player just now.")
    warnings: list[str] = []
    answer.players.extend(players := _recognised(players, known, warnings))
    answer.matches.extend(await asyncio.to_thread(_matches, players, known, warnings))
    more = [f"There are {len(warnings) - WARNINGS_MAX} more warnings."] * (len(warnings) > WARNINGS_MAX)
    answer.warnings.extend(warnings[:WARNINGS_MAX] + more)
    answer.faults.extend(faults(await call.tournaments.named(call.state), players, known))
    return answer


async def _read(request: pb.PreviewRosterRequest, *, settings: TournamentSettings) -> sheets.Roster:
    require(bool(request.text) != bool(request.file_base64), "Give either text or file_base64.")
    try:
        data = request.text or base64.b64decode("".join(request.file_base64.split()), validate=True)
    except ValueError:
        raise Refusal("bad_request", "file_base64 isn't base 64.") from None
    try:
        return await asyncio.to_thread(
            sheets.read_roster,
            data,
            name_columns=list(request.name_columns),
            rating_column=request.rating_column or None,
            teams=bool(settings.teams),
            pairs=settings.pairs,
            team_column=request.team_column or None,
            sheet=request.sheet or None,
            encoding=request.encoding or None,
        )
    except sheets.RosterError as error:
        raise Refusal("bad_request", str(error)) from None


async def known_for(
    people: PastPlayers, call: DirectorCall, players: Sequence[pb.RosterPlayer]
) -> dict[str, Known]:
    """Whom the caller may name in a roster. Each row is given the id that its player has now."""
    survivors = await people.survivors([each.player_id for each in players if each.player_id])
    for player in players:
        player.player_id = survivors.get(player.player_id, "")
    known = await people.known(call.state, call.me)
    others = set(survivors.values()) - known.keys()
    return known | await people.described(
        call.state, call.me, others if call.is_admin else others & {call.me}
    )


def _recognised(
    players: Sequence[pb.RosterPlayer], known: Mapping[str, Known], warnings: list[str]
) -> list[pb.RosterPlayer]:
    """The rows that can be entered, with only the ids that are known."""
    kept, rows, strange = list[pb.RosterPlayer](), dict[str, int](), list[int]()
    for player in players:
        row, name, found = f"Row {player.row}:", isolated(player.name), known.get(player.player_id)
        has_name = not sheets.read_id(player.name)
        if player.player_id.startswith(BOT_PREFIX):
            warnings.append(f"{row} {name} is a hosted bot, and was left out. Add bots separately.")
        elif player.player_id and not found and (not has_name or player.name == "Deleted player"):
            warnings.append(f"{row} {player.player_id} {STRANGE_ID}, and was left out.")
        elif not found:
            strange += [player.row] * bool(player.player_id)
            player.player_id = ""
            kept.append(player)
        elif found.obstacle:
            warnings.append(f"{row} {isolated(found.profile.name)} {found.obstacle}, and was left out.")
        elif (earlier := rows.setdefault(player.player_id, player.row)) != player.row:
            warnings.append(f"{row} {name} is the same person as row {earlier}, and was left out.")
        else:
            if has_name and not resembles(player.name, found.profile.name):
                warnings.append(
                    f"{row} the file says {name}, but the id is that of {isolated(found.profile.name)}. "
                    "Check that they are one person."
                )
            player.name = found.profile.name
            kept.append(player)
    if strange:
        others = f" The same goes for {len(strange) - 1} more." * (len(strange) > 1)
        warnings.append(f"Row {strange[0]}: its id {STRANGE_ID}, so only the name counts.{others}")
    return kept


def _matches(
    players: Sequence[pb.RosterPlayer], known: Mapping[str, Known], warnings: list[str]
) -> list[pb.RosterMatch]:
    taken = {player.player_id for player in players}
    names = KnownNames({who: each.profile.name for who, each in known.items() if who not in taken})
    unnamed = [player for player in players if not player.player_id]
    uses = Counter(name_key(player.name) for player in unnamed)
    spoken_for = {who for player in unnamed for who in names.same(player.name)}
    matches = []
    for player in unnamed:
        same = names.same(player.name)
        ids = same or [each for each in names.similar(player.name, len(unnamed)) if each not in spoken_for]
        candidates = [known[each] for each in ids[:CANDIDATES_MAX]]
        if not candidates:
            continue
        is_sure = len(same) == 1 and uses[name_key(player.name)] == 1
        obstacle = candidates[0].obstacle
        is_a_fault = (
            obstacle == past.HAS_ENTERED and player.name.casefold() == candidates[0].profile.name.casefold()
        )
        barred = [known[each] for each in same if known[each].is_barred]
        if barred or (is_sure and obstacle and not is_a_fault):
            named = (barred or candidates)[0]
            warnings.append(
                f"Row {player.row}: your past player {isolated(named.profile.name)} {named.obstacle}. "
                "Leave the row out, unless this is someone else."
            )
        shown = [each.shown() for each in candidates]
        sure = is_sure and not obstacle
        matches.append(pb.RosterMatch(row=player.row, candidates=shown, sure=sure, leave_out=bool(barred)))
    return matches


def faults(named: NamedState, players: Sequence[pb.RosterPlayer], known: Mapping[str, Known]) -> list[str]:
    entrants = filter(persons.is_taking_part, named.state.entrants)
    # Two rows may share a name. But a row whose name has entered is most likely a roster imported twice.
    taken = {named.player(each.player_id).name.casefold() for each in entrants}
    found, rows = [], dict[str, tuple[int, int]]()
    for index, player in enumerate(players, 1):
        row = player.row or index
        if not player.player_id:
            fault = _fault_of_name(player.name, taken)
        elif not (person := known.get(player.player_id)):
            fault = f"{player.player_id[:40]!r} {STRANGE_ID}."
        elif (first := rows.setdefault(player.player_id, (index, row)))[0] != index:
            fault = f"{isolated(person.profile.name)} is in row {first[1]} too."
        else:
            fault = person.obstacle and f"{isolated(person.profile.name)} {person.obstacle}. Remove the row."
        try:
            teams.spelled(named.state, player.team, by_desk=True)
        except Refusal as refusal:
            fault = fault or refusal.message
        found += [f"Row {row}: {fault}"] * bool(fault)
    return found


def _fault_of_name(name: str, taken: set[str]) -> str:
    try:
        name = clean_name(name)
    except Refusal as refusal:
        return refusal.message
    if name.casefold() not in taken:
        return ""
    return f"{isolated(name)} has already entered. Remove the row. If this is someone else, add them singly."
