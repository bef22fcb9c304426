"""The desk's calls that bring people in: rosters, single entrants, substitutes and personal links."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import starmap
from typing import Any, NamedTuple

from farside.league.people import past
from farside.league.people.merging import Merging
from farside.league.people.past import Known, PastPlayers
from farside.league.tournaments.machine import claims, entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, require
from farside.league.tournaments.machine.entry import Newcomer
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.service import roster_previews
from farside.league.tournaments.service.desk import DeskCall, DirectorCall
from farside.league.tournaments.service.repository import FindSeedRating
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX
from farside.store.archive import Unusable
from farside.text import name_key
from farside.v1 import desk_pb2 as pb
from farside.v1.event_types_pb2 import Event
from farside.v1.players_pb2 import SignInLink

FAULTS_NAMED_MAX = 10
INVITED_AT_ONCE_MAX = 200

Admit = Callable[[State, list[Newcomer]], Sequence[ev.Event]]


class Lookups(NamedTuple):
    rating_of: FindSeedRating
    people: PastPlayers
    merging: Merging


class _Person(NamedTuple):
    """Someone to bring in. With no `player_id` yet, they are a new guest called `name`."""

    newcomer: Newcomer
    name: str = ""
    is_own: bool = False


async def _import(lookups: Lookups, call: DirectorCall, request: pb.ImportRosterRequest) -> pb.JoinLinks:
    require(1 <= len(request.players) <= ENTRANTS_MAX, f"A roster lists 1 to {ENTRANTS_MAX} players.")
    has_ids = any(player.player_id for player in request.players)
    known = await roster_previews.known_for(lookups.people, call, request.players) if has_ids else {}
    named = await call.tournaments.named(call.state)
    if not call.is_repeat and (faults := roster_previews.faults(named, request.players, known)):
        more = f" And {len(faults) - FAULTS_NAMED_MAX} more." if len(faults) > FAULTS_NAMED_MAX else ""
        raise Refusal("bad_request", f"Nothing was imported. {' '.join(faults[:FAULTS_NAMED_MAX])}{more}")
    rows = [
        (Newcomer(e.player_id, _rating(e), pair=e.pair), e.name, known.get(e.player_id))
        for e in request.players
    ]
    people = await asyncio.gather(*(_person(lookups, call, *row) for row in rows))
    chosen = [player.team for player in request.players]
    return await _enter(call, people, partial(_add_to_teams, chosen, capped=True))


def _add_to_teams(
    names: Sequence[str], state: State, players: list[Newcomer], *, capped: bool = False
) -> list[ev.Event]:
    joining = [player._replace(team=name) for player, name in zip(players, names, strict=True)]
    return entry.add(state, joining, capped=capped)


async def _person(
    lookups: Lookups, call: DirectorCall, newcomer: Newcomer, name: str, known: Known | None
) -> _Person:
    if not newcomer.player_id:
        return _Person(newcomer, name)
    if newcomer.rating is None:
        newcomer = newcomer._replace(rating=await lookups.rating_of(newcomer.player_id, call.state))
    if not (known and known.events):
        return _Person(newcomer)
    listed = (await call.players.streams.get(newcomer.player_id)).is_listed_guest
    return _Person(newcomer._replace(returning=True, listed=listed), is_own=known.is_own)


async def _add(lookups: Lookups, call: DirectorCall, request: pb.AddEntrantRequest) -> pb.JoinLinks:
    many = request.player_id.startswith(BOT_PREFIX)
    require(
        0 <= request.count <= (ENTRANTS_MAX if many else 1),
        f"count is for hosted bots, up to {ENTRANTS_MAX}.",
    )
    count = request.count or 1
    admit = partial(_add_to_teams, [request.team] * count)
    return await _bring(lookups, call, request, _rating(request), count, admit)


async def _substitute(
    lookups: Lookups, call: DirectorCall, request: pb.SubstituteEntrantRequest
) -> pb.JoinLinks:
    def admit(state: State, players: list[Newcomer]) -> list[ev.Event]:
        return entry.substitute(state, state.entrant(request.entrant), players[0])

    return await _bring(lookups, call, request, None, 1, admit)


async def _reissue(lookups: Lookups, call: DirectorCall, request: pb.ReissueLinkRequest) -> pb.JoinLinks:
    entrant = call.state.entrant(request.entrant)
    player_id = entrant.player_id
    is_own = not entrant.vouched and await lookups.people.speaks_for(call.me, player_id)
    events = entry.reissue_link(call.state, entrant, is_own_guest=is_own)
    link = await call.players.reissue_link(player_id, by=call.me)
    # The link is shown only once the log says so.
    await call.record(lambda _: events)
    return await _links(call, [link])


def _rating(message: Any) -> float | None:
    return float(message.rating) if message.HasField("rating") else None


async def _answer_claim(lookups: Lookups, call: DirectorCall, request: pb.AnswerClaimRequest) -> Event:
    if request.grant:
        await call.players.require_all([request.player_id])
    await call.record(
        lambda state: claims.answer(state, request.player_id, request.entrant, grant=request.grant)
    )
    event, note = (
        next(e.record.event for e in reversed(call.state.log) if e.record.request == call.request),
        "",
    )
    if isinstance(event, ev.Substituted) and not request.place_only:
        note = await _give_history(lookups, call, event)
    shown = await call.tournaments.shown(await call.settled(), call.me)
    shown.claim_note = note
    return shown


async def _give_history(lookups: Lookups, call: DirectorCall, granted: ev.Substituted) -> str:
    """The place is theirs whatever happens here."""
    guest_id, later = granted.old_player_id, "An admin can merge the two records."
    if guest_id in call.state.merged:
        return ""
    try:
        if await lookups.people.speaks_for(call.me, guest_id):
            return await lookups.merging.give_guest(guest_id, granted.player_id, by=call.me)
    except Refusal as refusal:
        return f"The listed guest's history stays apart. {refusal.message} {later}"
    return f"The listed guest's history stays apart, since it isn't this desk's to give. {later}"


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
    lookups: Lookups, call: DirectorCall, request: Any, rating: float | None, count: int, admit: Admit
) -> pb.JoinLinks:
    warning = "" if call.is_repeat else await namesake_warning(call, request)
    player_id = request.player_id
    require(bool(player_id) != bool(request.name), "Give either a player_id or a new guest's name.")
    if player_id.startswith(BOT_PREFIX):
        return await _enter(call, [_Person(Newcomer(player_id, rating))] * count, admit)
    known = None
    if player_id:
        player_id = (await lookups.people.survivors([player_id]))[player_id]
        await call.players.require_all([player_id])
        known = await _permitted(lookups.people, call, player_id)
    person = await _person(lookups, call, Newcomer(player_id, rating), request.name, known)
    return await _enter(call, [person], admit, warning)


async def _permitted(people: PastPlayers, call: DirectorCall, player_id: str) -> Known | None:
    """Refuses if the director may not enter them by id. Gives what is known of them from earlier events."""
    state, entrant = call.state, call.state.by_player.get(player_id)
    place = entrant and state.place(entrant)
    # Someone whose partner left didn't choose to go.
    stayed = entrant and entrant.partner and entrant.absence != "left"
    has_left = entrant and (entrant.status == "withdrawn" or entrant.absence == "left") and not stayed
    wants_in = entrant and place and entrant.vouched and (not has_left or place.barred)
    if player_id == call.me or wants_in:
        return None
    obstacle = (await people.described(state, call.me, [player_id]))[player_id].obstacle
    require(obstacle in ("", past.HAS_ENTERED), f"That player {obstacle}.", "forbidden")
    # A director's rulings change ratings, so no stranger is put at that risk unasked.
    must_be_known, known = state.settings.rated and not (call.is_admin or entrant), None
    with suppress(*() if must_be_known else (Unusable,)):
        known = (await people.known(state, call.me, [player_id])).get(player_id)
    require(
        known or not must_be_known,
        "In a rated event, players enter by themselves, unless you or its series has had them before.",
        "forbidden",
    )
    return known


async def _enter(call: DirectorCall, people: list[_Person], admit: Admit, warning: str = "") -> pb.JoinLinks:
    """New guests are made, then all enter in one append. If that never comes, nothing refers to them."""
    key = f"{call.state.event_id} {call.request}"

    def entered(player_ids: Sequence[str]) -> list[Newcomer]:
        return [
            each if each.player_id else each._replace(player_id=player_id, vouched=True)
            for (each, _, _), player_id in zip(people, player_ids, strict=True)
        ]

    async def link_for(at: int, person: _Person) -> SignInLink:
        if not person.newcomer.player_id:
            return await call.players.invite(person.name, by=call.me, request_key=f"{key} {at}")
        return (
            await call.players.invite_again(person.newcomer.player_id, by=call.me)
            if person.is_own
            else SignInLink()
        )

    if not call.is_repeat:
        admit(call.state, entered([f"guest-{index}" for index in range(len(people))]))
    links: list[SignInLink] = []
    for start in range(0, len(people), INVITED_AT_ONCE_MAX):
        links += await asyncio.gather(
            *starmap(link_for, enumerate(people[start:][:INVITED_AT_ONCE_MAX], start))
        )
    await call.record(lambda state: admit(state, entered([link.player_id for link in links])))
    answer = await _links(call, links, warning)
    for link, person in zip(answer.links, people, strict=False):
        link.returning = bool(link.code and person.newcomer.player_id)
    return answer


async def _links(call: DirectorCall, links: list[SignInLink], warning: str = "") -> pb.JoinLinks:
    state = call.state
    named, opens = await call.tournaments.named(state), f"?event={state.event_id}#"
    answer = pb.JoinLinks()
    for number, link in zip(state.requests[call.request], links, strict=False):
        url = link.url.replace("#", opens)
        answer.links.add(entrant=named.person_entered(number), url=url, code=link.code, warning=warning)
    return answer


def calls(lookups: Lookups) -> dict[str, DeskCall]:
    return {
        "PreviewRoster": partial(roster_previews.preview, lookups.people),
        "ListPastPlayers": partial(roster_previews.list_past_players, lookups.people),
        "ImportRoster": partial(_import, lookups),
        "AddEntrant": partial(_add, lookups),
        "SubstituteEntrant": partial(_substitute, lookups),
        "ReissueLink": partial(_reissue, lookups),
        "AnswerClaim": partial(_answer_claim, lookups),
    }
