"""An event's part in its series, in words."""

from collections.abc import Callable
from typing import NamedTuple

from farside.league.tournaments.machine import placings
from farside.league.tournaments.machine.state import Entrant, State
from farside.league.tournaments.views.names import NamedState
from farside.outcomes.wording import ordinal
from farside.text import isolated, listed
from farside.v1.desk_pb2 import PreviewOrderResponse


def finalists(state: State) -> list[Entrant]:
    """The first seed first, and then any whom a director has added."""
    return sorted(
        state.with_status("entered") + state.with_status("unpaired"),
        key=lambda each: (not each.seed, each.seed, each.number),
    )


def how_chosen(state: State) -> str:
    text = (
        "The finalists are the top of the season table, seeded in its order. They follow it until the start."
    )
    if not state.passed_over:
        return text
    places = listed([ordinal(place) for place in state.passed_over])
    who = "The player placed {} was" if len(state.passed_over) == 1 else "The players placed {} were"
    return f"{text} {who.format(places)} passed over, as they withdrew or can't be entered by a director."


class Share(NamedTuple):
    """What an event gives its series."""

    places: tuple[placings.Placed, ...] = ()
    teams: tuple[placings.Placed, ...] = ()
    tables: tuple[placings.PlayedTable, ...] = ()


def share_of(state: State) -> Share:
    if not state.series_id:
        return Share()
    if state.is_final:
        return Share(tables=placings.tables_of(state))
    return Share(placings.places_of(state), placings.team_places_of(state), placings.tables_of(state))


def tell_of_table(
    named: NamedState, was: Share, now: Share, told: PreviewOrderResponse, some: Callable[[list[str]], str]
) -> None:
    """`some` shortens a list."""
    if not (was.places and now.places):
        if now.places:
            told.changes.append("The event then counts in the season table.")
        elif was.places:
            told.changes.append("The event leaves the season table until it is finished again.")
        return
    players = _moves(was.places, now.places, named.person)
    if players:
        told.changes.append(f"The season table follows the new places: {some(players)}.")
    if teams := _moves(was.teams, now.teams, isolated):
        told.changes.append(f"The teams' season table follows the new places: {some(teams)}.")
    if not (players or teams):
        told.stays.append("The season table stays as it is.")


def _moves(
    was: tuple[placings.Placed, ...], now: tuple[placings.Placed, ...], name: Callable[[str], str]
) -> list[str]:
    """The longest first."""
    old, new = ({each.player_id: each for each in places} for places in (was, now))

    def words(placed: placings.Placed | None) -> str:
        return f"{'joint ' * (placed.shared_by > 1)}{ordinal(placed.place)}" if placed else "no place"

    def length(who: str) -> int:
        return abs(old[who].place - new[who].place) if who in old and who in new else len(old) + len(new)

    moved = sorted((who for who in new | old if old.get(who) != new.get(who)), key=length, reverse=True)
    return [f"{name(who)} from {words(old.get(who))} to {words(new.get(who))}" for who in moved]
