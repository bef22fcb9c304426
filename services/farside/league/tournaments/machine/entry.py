"""Who is in: what entrants decide for themselves, and what directors decide about them."""

import hmac
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import NamedTuple

from farside.league.tournaments.formats import FORMATS, format_of
from farside.league.tournaments.machine import arena, pairs, scheduler, teams
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import ENTRANTS_MAX, one_of, require
from farside.league.tournaments.machine.settings import RoundTerms
from farside.league.tournaments.machine.state import Entrant, State
from farside.runtime.refusals import Refusal
from farside.runtime.viewers import BOT_PREFIX


class Newcomer(NamedTuple):
    player_id: str
    rating: float | None = None
    vouched: bool = False
    team: str = ""
    returning: bool = False
    listed: bool = False
    pair: int = 0
    """Two that a director enters together with the same number are partners."""


def require_going(state: State) -> None:
    require(not state.is_over, f"The event is {state.status}.", "conflict")
    require(not state.ended_early, "The event was ended, and waits only for its last results.", "conflict")


def own_entry(state: State, player_id: str) -> Entrant:
    if entrant := state.by_player.get(player_id):
        return entrant
    raise Refusal("not_found", "You haven't entered this event.")


def own_place(state: State, player_id: str) -> Entrant:
    """Either player of a pair acts for it."""
    return state.place(own_entry(state, player_id))


# What entrants do.


def enter(state: State, player: Newcomer, code: str, partner: str = "") -> list[ev.Event]:
    settings, own = state.settings, state.by_player.get(player.player_id)
    known = own and state.place(own)
    if partner:
        pairs.require_pairs(state)
    chosen = teams.choose(state, known, player.team) if known and player.team.strip() else []
    if known and known.status not in ("withdrawn", "absent"):
        chosen += choose_partner(state, own, partner) if own and partner else []
        return chosen + (arena.resume(state, known) if known.is_in and arena.is_on(state) else [])
    require_going(state)
    require(
        settings.registration != "closed", "Only a director can enter players in this event.", "forbidden"
    )
    given, wanted = (text.strip().casefold().encode() for text in (code, settings.code))
    require(not wanted or hmac.compare_digest(given, wanted), "This event needs its entry code.", "forbidden")
    require(
        not (known and known.barred), "A director withdrew you, so only one can let you back.", "forbidden"
    )
    require(
        scheduler.takes_entries(state), "The event has started. Ask a director for a late entry.", "conflict"
    )
    _check_newcomers(state, [player])
    status = _status_of_own_entry(state)
    if own and known and known.partner:
        return [*_come_back(state, own, partner, status), *chosen]
    asking = []
    if settings.pairs:
        number, status = len(state.entrants) + 1, pairs.UNPAIRED
        asker = known or Entrant(number, player.player_id, status, None, True, False, 0)
        asking = pairs.ask(state, asker, partner, _status_of_own_entry(state))
    if known:
        return [ev.Admitted(known.number, status), *chosen, *asking]
    # Someone who enters in the last minutes is plainly here.
    here = bool(settings.check_in_s) and state.check_in_open
    team = teams.spelled(state, player.team, by_desk=False)
    return [
        ev.Entered(player.player_id, status, player.rating, vouched=True, checked_in=here, team=team),
        *asking,
    ]


def _status_of_own_entry(state: State) -> str:
    """Empty once it is too late."""
    if not scheduler.takes_entries(state):
        return ""
    return (
        "waiting" if scheduler.room(state) == 0 or state.waiting_list() else scheduler.status_on_entry(state)
    )


def _come_back(state: State, own: Entrant, partner: str, status: str) -> list[ev.Event]:
    """A pair that is out comes back once nobody of it has left."""
    (other,) = (each for each in state.members(own) if each is not own)
    require(partner in ("", other.player_id), "A pair stays together once it has been seated.", "conflict")
    if other.absence != "left":
        return [ev.Admitted(state.place(own).number, status)]
    stuck = "Your partner has left. They can enter again, or a director can give you a substitute."
    require(own.absence == "left", stuck, "conflict")
    return [ev.PartnerAbsent(own.number, "")]


def choose_partner(state: State, entrant: Entrant, player_id: str) -> list[ev.Event]:
    pairs.require_pairs(state)
    require_going(state)
    if entrant.partner and state.entrant(entrant.partner).player_id == player_id:
        return []
    parting = pairs.walk_away(state, entrant)
    require(pairs.may_choose(state, entrant), "You have withdrawn. Enter again first.", "conflict")
    if not parting:
        return pairs.ask(state, entrant, player_id, _status_of_own_entry(state))
    # A pair that is in makes room for the one that follows it.
    place = state.place(entrant)
    status = place.status if scheduler.takes_entries(state) else ""
    return parting + pairs.ask(
        state, replace(entrant, asked=state.entrant(entrant.partner).player_id), player_id, status
    )


def acts_at_once_max(state: State) -> int:
    """How many players' own acts can be decided from one state. Only a last free place sets them at odds."""
    if state.settings.pairs:
        return 1
    if not scheduler.takes_entries(state):
        return ENTRANTS_MAX
    return max(1, min(scheduler.room(state) or ENTRANTS_MAX, ENTRANTS_MAX - len(state.entrants)))


def leave(state: State, entrant: Entrant, *, after_season: bool = False) -> list[ev.Event]:
    """One player. Their partner is left to find another, or goes out too if the pair has been seated."""
    place = state.place(entrant)
    is_out = place.status in ("withdrawn", "absent")
    if is_out and (not entrant.partner or entrant.absence == "left" or state.is_over or state.ended_early):
        return []
    require_going(state)
    _require_own_place(entrant)
    require(not after_season or state.settings.league, "Only a league has seasons.")
    if after_season and place.is_in and state.running_stage:
        told: list[ev.Event] = [] if place.leaving else [ev.LeavingAfterSeason(place.number)]
        return told + [ev.PartnerAbsent(entrant.number, "leaving")] * bool(
            entrant.partner and not entrant.absence
        )
    if entrant.partner and (is_out or pairs.is_fixed(state, entrant)):
        return [ev.PartnerAbsent(entrant.number, "left"), *withdraw(state, place)]
    return [*pairs.part(state, entrant), ev.Withdrawn(entrant.number)]


def withdraw(state: State, place: Entrant) -> list[ev.Event]:
    """A whole place, which may be a pair's."""
    if place.status in ("withdrawn", "absent"):
        return []
    require_going(state)
    _require_own_place(place)
    return [ev.Withdrawn(place.number)]


def check_in(state: State, entrant: Entrant) -> list[ev.Event]:
    if entrant.checked_in:
        return []
    require(state.settings.check_in, "This event has no check-in.", "conflict")
    require(state.status == "registration", "Check-in closed at the start.", "conflict")
    require(state.check_in_open, "Check-in isn't open yet.", "conflict")
    require(entrant.status != "withdrawn", "You have withdrawn. Enter again first.", "conflict")
    return [ev.CheckedIn(entrant.number)]


def take_seat(state: State, entrant: Entrant) -> list[ev.Event]:
    table = state.running_round.table_of.get(entrant.number) if state.running_round else None
    if table is None:
        raise Refusal("conflict", "There is no table to sit at now.")
    require(entrant.number not in table.forfeited, "The table waited as long as it could.", "conflict")
    return [ev.SeatTaken(entrant.number)] if entrant.number in scheduler.awaited(state, table) else []


# What directors do.


def add(state: State, players: Sequence[Newcomer], *, capped: bool = False) -> list[ev.Event]:
    """All of them or none. With `capped`, those past the cap go on the waiting list."""
    # A disqualification can be undone whenever it can be made.
    if not all((known := state.by_player.get(each.player_id)) and known.disqualified for each in players):
        require_going(state)
    _check_newcomers(state, players)
    stage, events = state.running_stage, list[ev.Event]()
    sizes = [len(group) for group in stage.groups] if stage else []
    room = scheduler.room(state) if capped and state.status == "registration" else None
    listed: defaultdict[int, list[Entrant]] = defaultdict(list)
    numbers, places = count(len(state.entrants) + 1), count()

    def way_in(known: Entrant | None) -> tuple[str, int]:
        status, group = _way_in(state, known, sizes)
        return "waiting" if room is not None and next(places) >= room else status, group

    for player in players:
        own = state.by_player.get(player.player_id)
        known = own and state.place(own)
        is_here = known and known.status in ("entered", pairs.UNPAIRED)
        require(not is_here, "That player has already entered.", "already_done")
        require(
            not own or all(each is own or each.absence != "left" for each in state.members(own)),
            "Their partner has left. Add the partner, or first give them a substitute.",
            "conflict",
        )
        if state.settings.pairs and not (known and known.partner):
            status, group = pairs.UNPAIRED, 0
            listed[player.pair].append(
                known or Entrant(next(numbers), player.player_id, status, None, False, False, 0)
            )
        else:
            status, group = way_in(known)
        if known:
            events.append(ev.Admitted(known.number, status, group, _rejoins(state, known)))
            events += teams.assign(state, known, player.team) if player.team.strip() else []
        else:
            team = teams.spelled(state, player.team, by_desk=True)
            # A roster says who is expected, and not who has come.
            events.append(
                ev.Entered(
                    *(player.player_id, status, player.rating, player.vouched, not capped, group),
                    team=team,
                    returning=player.returning,
                    listed=player.listed,
                )
            )
    for number, members in listed.items():
        require(not number or len(members) <= 2, f"Pair {number} lists {len(members)} players.")
        if number and len(members) == 2:
            events.append(pairs.paired(members[0], members[1], *way_in(None)))
    return events


def set_partner(state: State, entrant: Entrant, other: Entrant | None) -> list[ev.Event]:
    """Any partners that they had are left unpaired."""
    pairs.require_pairs(state)
    require_going(state)
    require(other is not entrant, "Nobody can be their own partner.")
    if other and entrant.partner == other.number:
        return []
    both = [entrant, other] if other else [entrant]
    events = [event for each in both for event in pairs.part(state, each)]
    for each in both:
        _require_own_place(each)
        require(pairs.may_choose(state, each), f"No. {each.number} is out. Add them again first.", "conflict")
    if other is None:
        return events
    sizes = [len(group) for group in state.running_stage.groups] if state.running_stage else []
    return [*events, pairs.paired(entrant, other, *_way_in(state, None, sizes))]


def can_be_let_in(state: State, entrant: Entrant) -> bool:
    try:
        return bool(add(state, [Newcomer(entrant.player_id)]))
    except Refusal:
        return False


def disqualify(entrant: Entrant) -> list[ev.Event]:
    """Also after they have left, or the tournament is over."""
    _require_own_place(entrant)
    return [] if entrant.disqualified else [ev.Withdrawn(entrant.number, "disqualified")]


def mark_present(state: State, entrant: Entrant) -> list[ev.Event]:
    if state.status != "registration":
        return take_seat(state, entrant)
    require(entrant.status != "withdrawn", "They have withdrawn. Add them again first.", "conflict")
    return [] if entrant.checked_in else [ev.CheckedIn(entrant.number)]


def substitute(state: State, entrant: Entrant, player: Newcomer) -> list[ev.Event]:
    require_going(state)
    _require_own_place(entrant)
    is_out = entrant.status in ("withdrawn", "absent") and not entrant.partner
    require(not is_out, "They are out. Add them again first.", "conflict")
    require(player.player_id not in state.by_player, "The substitute has already entered.", "conflict")
    _check_players(state, [player])
    newcomer = player.player_id, player.vouched, player.returning, player.listed
    return [ev.Substituted(entrant.number, entrant.player_id, *newcomer)]


def grant_bye(state: State, entrant: Entrant, number: int, worth: str) -> list[ev.Event]:
    require_going(state)
    number, stage, plan = number or len(state.rounds) + 1, state.running_stage, state.current_plan
    with_byes = " and ".join(each.title for each in FORMATS.values() if each.open_field)
    require(plan and format_of(plan).open_field, f"Only {with_byes} rounds have byes to ask for.", "conflict")
    require(number > len(state.rounds), f"{state.round_name(number)} has been released.", "conflict")
    if stage:
        last = stage.rounds[0].number + stage.planned_rounds - 1
        require(number <= last, f"{stage.plan.name} ends with round {last}.")
    require(entrant.is_in, "They aren't in the event.", "conflict")
    return [ev.ByeGranted(entrant.number, number, one_of(worth, ("half", "zero", "none"), "worth"))]


def reissue_link(state: State, entrant: Entrant, *, is_own_guest: bool = False) -> list[ev.Event]:
    """`is_own_guest`: the director made them for an earlier event, and they have played only in theirs."""
    require_going(state)
    require(
        state.place(entrant).status != "withdrawn",
        "They have left the event, so it can't speak for them.",
        "forbidden",
    )
    # Otherwise a director could take over any guest, by adding them to a tournament.
    require(
        entrant.vouched or is_own_guest,
        "They were added by id, so this event can't speak for them. An admin can give them a link.",
        "forbidden",
    )
    return [ev.LinkReissued(entrant.number)]


def check_casters(state: State, terms: RoundTerms | None) -> None:
    for caster in terms.casters if terms else ():
        entrant = state.by_player.get(caster)
        out = entrant is None or state.place(entrant).status in ("withdrawn", "absent")
        require(out, "A caster sees every secret, so no entrant can be one.")


def _require_own_place(entrant: Entrant) -> None:
    require(
        entrant.status != "filler", "That bot only fills tables, and has no place in the event.", "conflict"
    )


def _check_newcomers(state: State, players: Sequence[Newcomer]) -> None:
    fresh = sum(player.player_id not in state.by_player for player in players)
    require(
        len(state.entrants) + fresh <= ENTRANTS_MAX,
        f"An event has at most {ENTRANTS_MAX} entrants.",
        "too_many",
    )
    _check_players(state, players)


def _check_players(state: State, players: Sequence[Newcomer]) -> None:
    ahead = [terms for number, terms in state.terms.items() if number > len(state.rounds)]
    every_terms = [state.settings.terms, *ahead, *(latest.terms for latest in state.rounds[-1:])]
    casters = {caster for terms in every_terms if terms for caster in terms.casters}
    bots = [BOT_PREFIX + name for name in state.game.bots]
    for player_id, rating, *_ in players:
        require(player_id not in casters, "A caster sees every secret, so they can't play.", "conflict")
        require(rating is None or abs(rating) <= 1e6, "A rating must be between -1000000 and 1000000.")
        require(
            not player_id.startswith(BOT_PREFIX) or player_id in bots,
            f"{state.game.title} has no {player_id[:40]!r}. It has: {', '.join(bots) or 'no bots'}.",
            "unknown_player",
        )


def _rejoins(state: State, entrant: Entrant) -> bool:
    """Whether they are in the latest stage, and have missed none of its pairings."""
    in_it = bool(state.stages and state.stages[-1].group_of(entrant.number))
    return in_it and entrant.left_at > state.rounds[-1].seated_at


def _way_in(state: State, known: Entrant | None, sizes: list[int]) -> tuple[str, int]:
    """The status that a director's entrant gets, and the group that they join late, whose size is raised."""
    if not state.stages:
        return "entered", 0
    stage = state.stages[-1]
    if known and stage.group_of(known.number):
        forgiven = known.disqualified and stage.finished_ms
        require(
            forgiven or not stage.is_knockout or _rejoins(state, known),
            f"The bracket has gone on without them, to {state.rounds[-1].name}. "
            "They can come back only if every round since they left is taken back.",
            "conflict",
        )
        return "entered", 0
    if state.settings.league:
        return "next_season", 0
    if known and known.disqualified and state.last_stage_of(known.number):
        return "entered", 0
    groups = [group for group, size in enumerate(sizes) if stage.format.has_room(size)]
    require(groups, "It is too late to join this stage. Substitute them for someone instead.", "conflict")
    group = min(groups, key=sizes.__getitem__)
    sizes[group] += 1
    return "entered", group + 1
