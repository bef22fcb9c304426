"""What an order would do, in words."""

from collections.abc import Callable, Iterator, Sequence

from farside.league.tournaments.machine import brackets, drafting, scheduler
from farside.league.tournaments.machine import events as ev
from farside.league.tournaments.machine.round_state import Stage
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import season
from farside.league.tournaments.views.names import NamedState
from farside.league.tournaments.views.preview_state import (
    PreviewState,
    TableKey,
    apply,
    preview_state,
    settle,
)
from farside.text import listed
from farside.v1.desk_pb2 import PreviewOrderResponse

NAMED_MAX = 6
_FATES = {"advances": "goes through", "promoted": "is promoted", "relegated": "is relegated"}


def consequences(
    named: NamedState, decide: Callable[[State], Sequence[ev.Event]], now: int
) -> PreviewOrderResponse:
    """It changes `named.state`, which must be the caller's own copy."""
    state = named.state
    # A preview must not tell a director of a result that still waits out its delay.
    live = [match for match in state.matches.values() if match.is_live]
    for match in live:
        match.heard = None
    hidden = any(match.terms.delay_s or match.deal for match in live)
    before, effects_before = preview_state(named), state.effects_added
    reported = [table for played in state.rounds[-1:] for table in played.open_tables if table.reports]
    share_before = season.share_of(state)
    events = decide(state)
    apply(state, events, now, desk=True)
    settle(state, now)
    after = preview_state(named)

    ruled = next((event for event in events if isinstance(event, ev.TableRuled | ev.TableReplayed)), None)
    is_ending = any(isinstance(event, ev.Ended) for event in events)
    told = PreviewOrderResponse()
    told.changes.extend(_tables(named, before, after, events, is_ending=is_ending))
    if reported and (is_ending or any(isinstance(event, ev.RoundTakenBack) for event in events)):
        where = _some([f"table {table.number}" for table in reported])
        told.changes.append(f"What players have reported at {where} hasn't been agreed, and won't count.")
    if ruled and not is_ending:
        _ruling(named, before, after, (ruled.round, ruled.table), told)
    for dropped in (event for event in events if isinstance(event, ev.StageDropped) and not hidden):
        word = "Season" if state.settings.league else "Stage"
        told.changes.append(f"{word} {dropped.stage} is dropped, as no game has been played in it.")
    if is_ending and hidden:
        told.stays.append("A match that is over, but whose result isn't public yet, still counts.")
    else:
        told.changes.extend(_fates(named, before, after))
        _titles(named, before, after, told)
    if after.status != before.status and not (is_ending and hidden):
        told.changes.append(
            f"The event {'goes on again' if after.status == 'running' else 'is ' + after.status}."
        )
    _draft(named, before, after, told)
    withdrawals = [event for event in events if isinstance(event, ev.Withdrawn)]
    if withdrawals and state.rounds:
        told.stays.append("The results that they already have stay.")
    told.changes.extend(_comings_and_goings(named, events))
    share = season.share_of(state)
    if not (is_ending and hidden):
        season.tell_of_table(named, share_before, share, told, _some)
    if not (state.series_id and state.settings.boxed_game):
        _ratings(state, effects_before, told, is_ending=is_ending)
    elif share.tables == share_before.tables:
        told.stays.append("The series' ratings stay as they are.")
    else:
        told.changes.append("The series' ratings are worked out again.")
    return told


def _some(words: list[str]) -> str:
    more = len(words) - NAMED_MAX
    return listed([*words[:NAMED_MAX], f"{more} more"] if more > 1 else words)


def _names(named: NamedState, entrants: Sequence[int], stage: int = 0) -> str:
    if 0 < stage <= len(named.state.stages):
        return _some([named.name_in(named.state.stage(stage), each) for each in entrants]) or "nobody"
    return _some([named.name(each) for each in entrants]) or "nobody"


def _meeting(named: NamedState, entrants: Sequence[int]) -> str:
    names = [named.name(each) for each in entrants]
    return " v ".join(names) if len(names) > 1 else f"a bye for {names[0]}"


def _tables(
    named: NamedState,
    before: PreviewState,
    after: PreviewState,
    events: Sequence[ev.Event],
    *,
    is_ending: bool,
) -> Iterator[str]:
    state = named.state
    if is_ending:
        if len(before.open_tables) > NAMED_MAX:
            yield "Every table that is still in play is void."
        elif before.open_tables:
            meetings = [_meeting(named, before.seats[where]) for where in sorted(before.open_tables)]
            yield f"What is still in play is void: {listed(meetings)}."
        return
    if after.draft_number < before.draft_number:
        again = " It is paired again as a draft." * (not state.is_over)
        yield f"{before.latest_name} is taken back, and its tables are called off.{again}"
    for where, seats in after.seats.items():
        if before.seats.get(where) != seats:
            meeting = _meeting(named, seats)
            yield f"{state.round_name(where[0])}, table {where[1]} starts afresh, as {meeting}."
    for leaver in (event.entrant for event in events if isinstance(event, ev.Withdrawn)):
        for where in before.open_tables:
            if leaver in before.seats[where]:
                table = state.round(where[0]).table(where[1])
                if table.reports:
                    yield f"The reports of table {where[1]} stand, and it still needs its result."
                    continue
                loss = "loses the match in play" if table.live_match else "forfeits"
                yield f"{named.name(leaver)} {loss} at table {where[1]} ({_meeting(named, table.entrants)})."


def _ruling(
    named: NamedState, before: PreviewState, after: PreviewState, where: TableKey, told: PreviewOrderResponse
) -> None:
    state, played = named.state, named.state.round(where[0])
    table, stage = played.table(where[1]), state.stage(played.stage)
    if where in after.open_tables:
        told.changes.append(f"{_meeting(named, table.entrants)} is played again.")
    elif gone := [e for e in brackets.through(stage, table) if brackets.has_dropped_out(stage, played, e)]:
        told.changes.append(
            f"{_names(named, sorted(gone))} would go through, but for being out of the event."
        )
    elif where in after.through:
        was, now = before.through[where], after.through[where]
        ranks = dict(zip(table.entrants, table.outcome.ranks if table.outcome else (), strict=False))
        worst = max((ranks.get(each) or len(ranks) + 1 for each in now), default=0)
        passed_over = [each for each, rank in ranks.items() if each not in now and 0 < rank < worst]
        going = "Taking third place" if table.is_for_third else "Going through"
        if set(was) != set(now):
            gained = [each for each in now if each not in was]
            lost = [each for each in was if each not in now]
            instead = f", instead of {_names(named, lost)}" if lost else ""
            told.changes.append(f"{going}: {_names(named, gained or now)}{instead}.")
        elif passed_over:
            told.changes.append(
                f"Only the record changes. The bracket has gone on with {_names(named, now)}, "
                f"so {_names(named, passed_over)} can't be put back in it."
            )
        elif now:
            told.stays.append(f"Still {going.lower()}: {_names(named, now)}.")
    else:
        old, new = before.ranks[stage.number], after.ranks[stage.number]
        moves = [
            f"{named.name(each)} from {old[each]} to {new[each]}"
            for each in new
            if 0 < old[each] != new[each] > 0
        ]
        if moves:
            told.changes.append(f"Places change in {stage.plan.name}: {_some(moves)}.")
        else:
            told.stays.append(f"Nobody's place changes in {stage.plan.name}.")
    reseated = {at[0] for at, seats in after.seats.items() if before.seats.get(at) != seats}
    if later := [each.name for each in state.rounds[where[0] :] if each.number not in reseated]:
        rounds = (
            f"{later[0]} keeps its" if len(later) == 1 else f"{later[0]} and the rounds after it keep their"
        )
        told.stays.append(f"{rounds} pairings and results.")
    if stage.number < len(state.stages):
        _cut(named, before, after, stage, told)


def _cut(
    named: NamedState, before: PreviewState, after: PreviewState, stage: Stage, told: PreviewOrderResponse
) -> None:
    following = named.state.stage(stage.number + 1)
    was, now = (each.qualified.get(stage.number, set()) for each in (before, after))
    seated = {entrant for group in following.groups for entrant in group}
    keeps = f"{following.plan.name} has begun, so it keeps its players"
    if not (gained := sorted(now - was - seated)):
        told.stays.append(f"{keeps}.")
        return
    instead = f" instead of {_names(named, lost)}" if (lost := sorted(was - now & seated)) else ""
    first = following.rounds[0]
    is_early = first is named.state.running_round and not following.has_play
    mend = f", unless you then take back {first.name}" * is_early
    told.changes.append(f"{_names(named, gained)} would now qualify{instead}. But {keeps}{mend}.")


def _comings_and_goings(named: NamedState, events: Sequence[ev.Event]) -> Iterator[str]:
    state = named.state
    for event in events:
        if isinstance(event, ev.Withdrawn) and (stage := state.last_stage_of(event.entrant)):
            if event.cause == "disqualified":
                yield f"{named.name(event.entrant)} loses their place in the standings."
            if stage.is_knockout and stage is state.running_stage:
                at_once = state.draft and scheduler.releases_itself(state)
                yield (
                    f"{state.round_name(len(state.rounds) + 1)} then starts by itself, "
                    "and they can't be let back in unless it is taken back."
                    if at_once
                    else "They can be let back in only until the next round starts."
                )
        if isinstance(event, ev.Admitted) and state.rounds:
            latest = state.rounds[-1]
            table = latest.table_of.get(event.entrant)
            own = dict(zip(table.entrants, table.outcomes, strict=False)) if table else {}
            if table and own.get(event.entrant) in ("withdrawn", "disqualified"):
                yield (
                    f"{named.name(event.entrant)} is back, but their loss at {latest.name}, table "
                    f"{table.number} stands unless it is corrected or played again."
                )


def _fates(named: NamedState, before: PreviewState, after: PreviewState) -> Iterator[str]:
    for stage in before.fates.keys() & after.fates.keys():
        for fate, words in _FATES.items():
            was, now = (
                {e for e, each in seen.fates[stage].items() if each == fate} for seen in (before, after)
            )
            if gained := sorted(now - was):
                instead = f", instead of {_names(named, sorted(was - now))}" if was - now else ""
                yield f"{_names(named, gained)} {words if len(gained) == 1 else _plural(words)}{instead}."


def _plural(words: str) -> str:
    return words.replace("goes ", "go ").replace("is ", "are ")


def _titles(named: NamedState, before: PreviewState, after: PreviewState, told: PreviewOrderResponse) -> None:
    state, kept = named.state, []
    for number in sorted(before.titles.keys() | after.titles.keys()):
        was, now = before.titles.get(number, []), after.titles.get(number, [])
        title = f"The title of season {number}" if state.settings.league else "The title"
        if was == now:
            kept += [f"{title} stays with {_names(named, now, number)}."] if now else []
        elif now:
            instead = f", instead of {_names(named, was, number)}" if was else ""
            told.changes.append(f"{title} goes to {_names(named, now, number)}{instead}.")
            stage = state.stage(number)
            if stage.is_knockout and not was and not brackets.is_final(stage.rounds[-1]):
                told.changes.append("There is no final, as nobody else is left to play it.")
        else:
            told.changes.append(f"{title} is taken from {_names(named, was, number)}.")
    told.stays.extend(kept if len(kept) < 3 else ["The other seasons keep their champions."])


def _draft(named: NamedState, before: PreviewState, after: PreviewState, told: PreviewOrderResponse) -> None:
    if before.draft is None:
        return
    draft = f"The draft of {before.draft_name}"
    if before.draft == after.draft:
        told.stays.append(f"{draft} stays as it is{', with your changes to it' * before.edited}.")
        return
    if after.draft is not None:
        fresh = [_meeting(named, seats) for seats in after.draft if seats not in before.draft]
        told.changes.append(f"{draft} is paired afresh{': ' * bool(fresh)}{_some(fresh)}.")
    elif drafting.needs_draft(named.state):
        lost = " Your changes to it stay only if it comes out the same." * before.edited
        told.changes.append(f"{draft} is paired afresh.{lost}")
        return
    else:
        told.changes.append(f"{draft} is dropped.")
    if before.edited:
        told.changes.append("The changes that were made to that draft by hand are lost.")


def _ratings(state: State, effects_before: int, told: PreviewOrderResponse, *, is_ending: bool) -> None:
    if not state.settings.rated:
        told.stays.append("No rating changes, since the event isn't rated.")
        return
    effects = [effect for number, effect in state.effects.items() if number > effects_before]
    unplayed = {match.match_id for match in state.matches.values() if not match.counted}
    rulings = [
        effect.ruling
        for effect in effects
        if effect.ruling and not (effect.ruling.void and (is_ending or effect.match_id in unplayed))
    ]
    if any(effect.kind == "resign" for effect in effects):
        told.changes.append("The match in play is still rated, as a loss.")
    elif any(not ruling.void for ruling in rulings):
        told.changes.append("Ratings are worked out again with this result.")
    elif rulings:
        told.changes.append("The table is left out of the ratings.")
    else:
        told.stays.append("Ratings stay as they are.")
