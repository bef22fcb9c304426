"""Who is whose partner: what players agree, what directors decide, and who is paired with whom unasked.

Each player is an entrant of their own, so links, substitutes and merges treat them as anyone else.
"""

from collections.abc import Sequence

from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.checks import require
from farside.league.tournaments.machine.state import Entrant, State

UNPAIRED = "unpaired"


def require_pairs(state: State) -> None:
    require(state.settings.pairs, "This event isn't played in pairs.", "conflict")


def is_fixed(state: State, entrant: Entrant) -> bool:
    """A pair that has been seated in a stage stays together."""
    return bool(entrant.partner and state.last_stage_of(state.place(entrant).number))


def may_choose(state: State, entrant: Entrant) -> bool:
    is_in = state.place(entrant).status not in ("withdrawn", "absent")
    return state.settings.pairs and is_in and not (is_fixed(state, entrant) or state.is_over)


def askers(state: State) -> dict[str, list[str]]:
    """For each player, those who wait for their answer."""
    found: dict[str, list[str]] = {}
    for each in state.with_status(UNPAIRED):
        if each.asked not in ("", each.player_id) and (each.player_id, each.asked) not in state.declined:
            found.setdefault(each.asked, []).append(each.player_id)
    return found


def paired(one: Entrant, other: Entrant, status: str, group: int = 0) -> ev.Admitted:
    first, second = sorted((one, other), key=lambda each: (each.is_hosted_bot, each.number))
    return ev.Admitted(first.number, status, group, partner=second.number)


def ask(state: State, entrant: Entrant, player_id: str, status: str) -> list[ev.Event]:
    """For someone unpaired. If they have been asked in turn, the pair is made, and gets `status`.

    Whoever names themselves waits to be asked.
    """
    is_refused = (entrant.player_id, player_id) in state.declined
    other = state.by_player.get(player_id)
    if (
        other
        and other.number != entrant.number
        and other.status == UNPAIRED
        and other.asked == entrant.player_id
    ):
        require(status, "The event has started, so only a director can make a pair now.", "conflict")
        return [paired(entrant, other, status)]
    require(not is_refused, "They have declined, so only they can ask now.", "forbidden")
    return [] if player_id == entrant.asked else [ev.PartnerAsked(entrant.number, player_id)]


def decline(state: State, player_id: str, asker: str) -> list[ev.Event]:
    require_pairs(state)
    if (asker, player_id) in state.declined:
        return []
    is_asking = asker in askers(state).get(player_id, ())
    require(is_asking, "They aren't asking you to be their partner.", "conflict")
    return [ev.PartnerDeclined(asker, player_id)]


def part(state: State, entrant: Entrant) -> list[ev.Event]:
    require(
        not is_fixed(state, entrant),
        "A pair stays together once it has been seated. A director can substitute one of its players.",
        "conflict",
    )
    return [ev.Parted(entrant.number)] if entrant.partner else []


def walk_away(state: State, entrant: Entrant) -> list[ev.Event]:
    """A player's own parting also declines their partner, or the start would pair the two again."""
    if not (events := part(state, entrant)):
        return []
    other = state.entrant(entrant.partner)
    return (
        events if other.is_hosted_bot else [*events, ev.PartnerDeclined(other.player_id, entrant.player_id)]
    )


def left_over(state: State, start: Sequence[ev.Event]) -> list[Entrant]:
    """Those who are here, and to whom the events of a start give no partner."""
    settled = {each.entrant for each in start if isinstance(each, ev.Admitted | ev.Withdrawn)}
    settled |= {each.partner for each in start if isinstance(each, ev.Admitted)}
    return [each for each in state.with_status(UNPAIRED) if each.number not in settled]


def drawn(state: State, unpaired: Sequence[Entrant]) -> list[tuple[Entrant, Entrant]]:
    """Pairs of those who take any partner: first with someone who asked for them, and then in order.

    Bots come last, so one partners a person only if that person is the odd one out.
    """
    order = sorted(unpaired, key=lambda each: (each.is_hosted_bot, not each.seed, each.seed, each.number))
    free = {each.number: each for each in order if not each.asked}
    found, here = [], {each.number for each in order}
    for asker in order:
        other = state.by_player.get(asker.asked)
        if other and other.number in free and (asker.player_id, asker.asked) not in state.declined:
            found.append((asker, free.pop(other.number)))
        elif (
            other and other.asked == asker.player_id and asker.number < other.number and other.number in here
        ):
            found.append((asker, other))
    while len(free) > 1:
        one = free.pop(next(iter(free)))
        willing = (each for each in free.values() if not _has_refused(state, one, each))
        if other := next(willing, None):
            found.append((one, free.pop(other.number)))
    return found


def _has_refused(state: State, one: Entrant, other: Entrant) -> bool:
    both = one.player_id, other.player_id
    return both in state.declined or both[::-1] in state.declined


def evolve(state: State, record: ev.Record) -> tuple[int, ...]:
    """It runs before the record changes any entrant. Gives a pair that it parts."""
    match event := record.event:
        case ev.PartnerAsked():
            state.entrant(event.entrant).asked = event.player_id
            state.people.update(filter(None, [event.player_id]))
        case ev.PartnerDeclined():
            state.declined.add((event.asker, event.player_id))
        case ev.PartnerAbsent():
            state.entrant(event.entrant).absence = event.absence
        case ev.Admitted() if event.partner:
            first, second = state.entrant(event.entrant), state.entrant(event.partner)
            _join(first, second)
            state.declined -= {(first.player_id, second.player_id), (second.player_id, first.player_id)}
        case ev.Admitted() | ev.EntrantResumed():
            for member in state.members(state.entrant(event.entrant)):
                member.absence = ""
        case ev.Withdrawn():
            for member in state.members(state.entrant(event.entrant)):
                member.absence = "left" if member.absence == "leaving" else member.absence
        case ev.Substituted():
            state.entrant(event.entrant).absence = ""
        case ev.PlayersMerged():
            for entrant in state.entrants:
                entrant.asked = event.player_id if entrant.asked == event.old_player_id else entrant.asked
        case ev.Parted():
            first, second = state.members(state.entrant(event.entrant))
            _part(first, second, by_desk=record.desk)
            state.teams.version += 1
            return first.number, second.number
    return ()


def _join(first: Entrant, second: Entrant) -> None:
    first.partner, second.partner, second.status = second.number, first.number, "partner"
    first.checked_in |= second.checked_in
    first.team, second.team = first.team or second.team, 0
    first.seed = min(filter(None, (first.seed, second.seed)), default=0)
    ratings = [each.rating for each in (first, second) if each.rating is not None]
    first.own_rating, first.rating = first.rating, sum(ratings) / len(ratings) if ratings else None


def _part(first: Entrant, second: Entrant, *, by_desk: bool) -> None:
    """Neither has agreed to take just anyone, unless the desk is seeing to it."""
    first.rating, second.checked_in, second.team = first.own_rating, first.checked_in, first.team
    for one, other in ((first, second), (second, first)):
        one.partner, one.status, one.absence, one.former_partner = 0, UNPAIRED, "", other.player_id
        one.asked = "" if by_desk or one.is_hosted_bot or other.is_hosted_bot else other.player_id
