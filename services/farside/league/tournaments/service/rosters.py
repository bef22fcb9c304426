"""The desk's calls that bring people in: rosters, single entrants, substitutes and personal links."""

import asyncio
import base64
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from farside.league import sheets
from farside.league.core.lookups import FindRating
from farside.league.tournaments.machine import claims, entry, teams
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.entry import Newcomer
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service.desk import DeskCall, DirectorCall
from farside.league.tournaments.views.names import NamedState
from farside.runtime.inputs import clean_name
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.text import isolated, name_key
from farside.v1 import desk_pb2 as pb
from farside.v1.event_types_pb2 import Event
from farside.v1.players_pb2 import SignInLink

FAULTS_NAMED_MAX = 10
INVITED_AT_ONCE_MAX = 200

Admit = Callable[[State, list[Newcomer]], Sequence[ev.Event]]


async def _preview(call: DirectorCall, request: pb.PreviewRosterRequest) -> pb.PreviewRosterResponse:
    require(bool(request.text) != bool(request.file_base64), "Give either text or file_base64.")
    try:
        data = request.text or base64.b64decode("".join(request.file_base64.split()), validate=True)
    except ValueError:
        raise Refusal("bad_request", "file_base64 isn't base 64.") from None
    try:
        roster = await asyncio.to_thread(
            sheets.read_roster,
            data,
            name_columns=list(request.name_columns),
            rating_column=request.rating_column or None,
            teams=bool(call.state.settings.teams),
            team_column=request.team_column or None,
            sheet=request.sheet or None,
            encoding=request.encoding or None,
        )
    except sheets.RosterError as error:
        raise Refusal("bad_request", str(error)) from None
    players = [
        pb.RosterPlayer(name=each.name, rating=each.rating, row=each.row, team=each.team)
        for each in roster.players
    ]
    # Names that share a line are told apart by their order.
    if len({player.row for player in players}) < len(players):
        for number, player in enumerate(players, 1):
            player.row = number
    faults = _faults(await call.tournaments.named(call.state), players)
    return pb.PreviewRosterResponse(
        players=players, warnings=roster.warnings, layout=roster.layout, faults=faults
    )


def _faults(named: NamedState, players: Sequence[pb.RosterPlayer]) -> list[str]:
    entrants = [each for each in named.state.entrants if each.status not in ("withdrawn", "absent")]
    # Two rows may share a name. But a row whose name has entered is most likely a roster imported twice.
    taken = {named.player(each.player_id).name.casefold() for each in entrants}
    faults = []
    for index, player in enumerate(players, 1):
        row = player.row or index
        try:
            name = clean_name(player.name)
            teams.spelled(named.state, player.team, by_desk=True)
        except Refusal as refusal:
            faults.append(f"Row {row}: {refusal.message}")
            continue
        if name.casefold() in taken:
            faults.append(
                f"Row {row}: {isolated(name)} has already entered. "
                "Remove the row. If this is someone else, add them singly."
            )
    return faults


async def _import(call: DirectorCall, request: pb.ImportRosterRequest) -> pb.JoinLinks:
    require(1 <= len(request.players) <= ENTRANTS_MAX, f"A roster lists 1 to {ENTRANTS_MAX} players.")
    if not call.is_repeat and (faults := _faults(await call.tournaments.named(call.state), request.players)):
        more = f" And {len(faults) - FAULTS_NAMED_MAX} more." if len(faults) > FAULTS_NAMED_MAX else ""
        raise Refusal("bad_request", f"Nothing was imported. {' '.join(faults[:FAULTS_NAMED_MAX])}{more}")
    guests = [(player.name, _rating(player)) for player in request.players]
    chosen = [player.team for player in request.players]
    return await _invite(call, guests, partial(_add_to_teams, chosen, capped=True))


def _add_to_teams(
    names: Sequence[str], state: State, players: list[Newcomer], *, capped: bool = False
) -> list[ev.Event]:
    joining = [player._replace(team=name) for player, name in zip(players, names, strict=True)]
    return entry.add(state, joining, capped=capped)


async def _add(rating_of: FindRating, call: DirectorCall, request: pb.AddEntrantRequest) -> pb.JoinLinks:
    many = request.player_id.startswith(BOT_PREFIX)
    require(
        0 <= request.count <= (ENTRANTS_MAX if many else 1),
        f"count is for hosted bots, up to {ENTRANTS_MAX}.",
    )
    count = request.count or 1
    admit = partial(_add_to_teams, [request.team] * count)
    return await _bring(rating_of, call, request, _rating(request), count, admit)


async def _substitute(
    rating_of: FindRating, call: DirectorCall, request: pb.SubstituteEntrantRequest
) -> pb.JoinLinks:
    def admit(state: State, players: list[Newcomer]) -> list[ev.Event]:
        return entry.substitute(state, state.entrant(request.entrant), players[0])

    return await _bring(rating_of, call, request, None, 1, admit)


async def _reissue(call: DirectorCall, request: pb.ReissueLinkRequest) -> pb.JoinLinks:
    entrant = call.state.entrant(request.entrant)
    events, player_id = entry.reissue_link(call.state, entrant), entrant.player_id
    link = await call.players.reissue_link(player_id, by=call.me)
    # The link is shown only once the log says so.
    await call.record(lambda _: events)
    return await _links(call, [link])


def _rating(message: Any) -> float | None:
    return float(message.rating) if message.HasField("rating") else None


async def _answer_claim(call: DirectorCall, request: pb.AnswerClaimRequest) -> Event:
    if request.grant:
        await call.players.require_all([request.player_id])
    return await call.do(
        lambda state: claims.answer(state, request.player_id, request.entrant, grant=request.grant)
    )


async def namesake_warning(
    call: DirectorCall, request: pb.AddEntrantRequest | pb.SubstituteEntrantRequest
) -> str:
    """Says so if the newcomer has the name of someone who has entered, who may well be the same person."""
    state = call.state
    if request.player_id.startswith(BOT_PREFIX) or request.player_id in state.by_player:
        return ""
    key = name_key(request.name or await call.tournaments.name_of(request.player_id))
    named, replaced = await call.tournaments.named(state), getattr(request, "entrant", 0)
    for entrant in state.by_player.values():
        if entrant.number != replaced and name_key(named.player(entrant.player_id).name) == key:
            mend = "make them a new link" if entrant.is_in else "let them in"
            return (
                f"{named.person(entrant.player_id)} is on the list already, as no. {entrant.number}, "
                f"so this makes two. If it is the same person, {mend} instead."
            )
    return ""


async def _bring(
    rating_of: FindRating, call: DirectorCall, request: Any, rating: float | None, count: int, admit: Admit
) -> pb.JoinLinks:
    warning = "" if call.is_repeat else await namesake_warning(call, request)
    player_id, state = request.player_id, call.state
    require(bool(player_id) != bool(request.name), "Give either a player_id or a new guest's name.")
    if request.name:
        return await _invite(call, [(request.name, rating)], admit, warning)
    if not player_id.startswith(BOT_PREFIX):
        await call.players.require_all([player_id])
        # A director's rulings change ratings, so nobody is put at that risk unasked.
        willing = call.is_admin or player_id == call.me or player_id in state.by_player
        require(
            willing or not state.settings.rated, "In a rated event, players enter by themselves.", "forbidden"
        )
        if not willing and await call.players.has_blocked(player_id, call.me):
            raise Refusal("forbidden", "That player has chosen to enter your events only by themselves.")
        rating = await rating_of(player_id, state.settings.game) if rating is None else rating
    await call.record(lambda state: admit(state, [Newcomer(player_id, rating)] * count))
    return await _links(call, [SignInLink()] * count, warning)


async def _invite(
    call: DirectorCall, guests: list[tuple[str, float | None]], admit: Admit, warning: str = ""
) -> pb.JoinLinks:
    """The guests are made, and then entered in one append. If that never comes, nothing refers to them."""
    if not call.is_repeat:
        admit(call.state, [Newcomer(f"guest-{index}", rating) for index, (_, rating) in enumerate(guests)])
    links: list[SignInLink] = []
    key = f"{call.state.event_id} {call.request}"
    for start in range(0, len(guests), INVITED_AT_ONCE_MAX):
        batch = enumerate(guests[start : start + INVITED_AT_ONCE_MAX], start)
        links += await asyncio.gather(
            *(call.players.invite(name, by=call.me, request_key=f"{key} {at}") for at, (name, _) in batch)
        )
    players = [
        Newcomer(link.player_id, rating, True) for link, (_, rating) in zip(links, guests, strict=True)
    ]
    await call.record(lambda state: admit(state, players))
    return await _links(call, links, warning)


async def _links(call: DirectorCall, links: list[SignInLink], warning: str = "") -> pb.JoinLinks:
    state = call.state
    named, opens = await call.tournaments.named(state), f"?event={state.event_id}#"
    answer = pb.JoinLinks()
    for number, link in zip(state.requests[call.request], links, strict=False):
        url = link.url.replace("#", opens)
        answer.links.add(entrant=named.entrant(number), url=url, code=link.code, warning=warning)
    return answer


def calls(rating_of: FindRating) -> dict[str, DeskCall]:
    return {
        "PreviewRoster": _preview,
        "ImportRoster": _import,
        "AddEntrant": partial(_add, rating_of),
        "SubstituteEntrant": partial(_substitute, rating_of),
        "ReissueLink": _reissue,
        "AnswerClaim": _answer_claim,
    }
