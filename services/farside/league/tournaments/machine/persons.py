"""What a tournament knows of the people behind its entrants: who came back, and whose records were merged."""

from msgspec.structs import replace

from farside.league.tournaments.machine import entry
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.state import Entrant, State
from farside.runtime.viewers import BOT_PREFIX


def is_taking_part(entrant: Entrant | None) -> bool:
    return entrant is not None and entrant.status not in ("withdrawn", "absent") and entrant.absence != "left"


def has_had(state: State, entrant: Entrant) -> bool:
    """Whether a director may enter them again because of this tournament.

    Being added by id doesn't count, or a director could make anyone a past player. Nor does leaving early.
    """
    came = entrant.vouched or entrant.player_id in state.returned
    place = state.place(entrant)
    return came and (place.status != "withdrawn" or state.last_stage_of(place.number) is not None)


def has_made(state: State, player_id: str) -> bool:
    return player_id in state.invited and player_id not in state.returned


def entered_by(state: State, player_id: str) -> str:
    """The director who gave them a place unasked, if any did. A series acts for its first director."""
    order = state.desk_entries.get(player_id)
    return (order.by or state.directors[0]) if order else ""


def strangers(state: State) -> set[str]:
    """Those who were given a place that they didn't ask for, and aren't past players."""
    return state.desk_entries.keys() - state.returned


def has_strangers(state: State) -> bool:
    return any(is_taking_part(state.by_player.get(each)) for each in strangers(state))


def has_acted(state: State, player_id: str) -> bool:
    """Whether they have had a part in it, beyond being put on its list."""
    sat = any(player_id in table.players.values() for played in state.rounds for table in played.tables)
    return sat or player_id in state.directors or any(each.record.by == player_id for each in state.log)


def clash(state: State, one: str, other: str) -> str:
    """Why these can't be one person, to follow the tournament's name. Empty if they can."""
    for played in state.rounds:
        seats = [
            {table.players[each]: each for each in table.players if table.players[each] in (one, other)}
            for table in played.tables
            if table.has_play
        ]
        if any(len(at_table) == 2 for at_table in seats):
            return f"they sat at one table ({played.name}), so they are two people"
        numbers = {each for at_table in seats for each in at_table.values()}
        # An arena is one round, whose tables follow each other.
        if not played.arena and {one, other} <= set(map(played.player_who_played, numbers)):
            return f"they played at two tables at once ({played.name}), so they are two people"
    if state.is_over:
        return ""
    entries = [is_taking_part(state.by_player.get(who)) for who in (one, other)]
    if all(entries):
        return "both have a place. A director must withdraw one of them first"
    every_terms = [state.settings.terms, *state.terms.values()]
    if entries[0] and any(terms and other in terms.casters for terms in every_terms):
        return "one plays and the other is a caster, who sees every secret"
    return ""


def merge(state: State, old: str, new: str) -> list[ev.Event]:
    if old not in state.people or (old in state.merged and old not in state.by_player):
        return []
    # The other may have entered since the merge was checked.
    is_twice = not state.is_over and all(is_taking_part(state.by_player.get(who)) for who in (old, new))
    leaving = entry.leave(state, state.by_player[old]) if is_twice and not state.ended_early else []
    return [*leaving, ev.PlayersMerged(old, new)]


def evolve(state: State, record: ev.Record) -> None:
    """It runs before the record changes any entrant."""
    match event := record.event:
        case ev.Entered() | ev.Substituted():
            if event.returning:
                state.returned.add(event.player_id)
            if event.listed:
                state.invited.add(event.player_id)
            _note_entry(state, record, event.player_id, was_asked=event.vouched)
        case ev.Admitted():
            entrant = state.entrant(event.entrant)
            if entrant.status == "withdrawn" and not (entrant.barred or entrant.no_shows):
                _note_entry(state, record, entrant.player_id, was_asked=entrant.player_id in state.claims)
        case ev.PlayersMerged():
            _merge(state, event.old_player_id, event.player_id)


def _note_entry(state: State, record: ev.Record, player_id: str, *, was_asked: bool) -> None:
    state.desk_entries.pop(player_id, None)
    if not (was_asked or record.by == player_id or player_id.startswith(BOT_PREFIX)):
        state.desk_entries[player_id] = record


def _merge(state: State, old: str, new: str) -> None:
    def now(player_id: str) -> str:
        return new if player_id == old else player_id

    state.merged.add(old)
    state.people.add(new)
    state.desk_entries = {
        now(who): replace(order, by=now(order.by)) for who, order in state.desk_entries.items()
    }
    state.directors = tuple(dict.fromkeys(map(now, state.directors)))
    if entrant := state.by_player.pop(old, None):
        if entrant.vouched or old in state.returned:
            state.returned.add(new)
        # Whoever could make a link for the old record must not get one for the new.
        entrant.player_id, entrant.vouched = new, False
        entries = filter(None, (state.by_player.get(new), entrant))
        state.by_player[new] = max(entries, key=lambda each: _weight(state, each))
    if old in state.replaced:
        state.replaced.remove(old)
        state.replaced.add(new)
    state.invited.discard(old)
    state.claims.pop(old, None)
    for stage in state.stages:
        stage.occupants = {
            n: each._replace(player_id=now(each.player_id)) for n, each in stage.occupants.items()
        }
        for card in stage.arena.cards.values() if stage.arena else ():
            card.tally.player_id = now(card.tally.player_id)
    for table in (table for played in state.rounds for table in played.tables):
        table.players = {number: now(player_id) for number, player_id in table.players.items()}
    for match in state.matches.values():
        match.players = tuple(map(now, match.players))


def _weight(state: State, entrant: Entrant) -> tuple[bool, int]:
    """Of a person's two entries, their page shows the one that is in, or else the one that got furthest."""
    stage = state.last_stage_of(state.place(entrant).number)
    return is_taking_part(entrant), stage.number if stage else 0
