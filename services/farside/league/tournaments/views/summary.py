"""The Event message, and settings in and out of the API."""

from typing import Any

import msgspec
from google.protobuf.message import Message

from farside.league.tournaments.formats import FORMATS
from farside.league.tournaments.formats.base import StagePlan
from farside.league.tournaments.machine import arena, claims, pairs, ranking, reporting, scheduler, stamps
from farside.league.tournaments.machine.settings import RoundTerms, TournamentSettings
from farside.league.tournaments.machine.state import State
from farside.league.tournaments.views import season, tiebreak_notes
from farside.league.tournaments.views.arena import headline as arena_headline
from farside.league.tournaments.views.names import NamedState, duration
from farside.league.tournaments.views.news import news_for
from farside.league.tournaments.views.places import place_of
from farside.league.tournaments.views.podium import podium_of
from farside.league.tournaments.views.rounds import round_of, table_of
from farside.league.tournaments.views.standings import stage_of, why_nobody_won
from farside.runtime import proto_json
from farside.runtime.refusals import Refusal
from farside.text import counted, listed
from farside.v1 import event_types_pb2 as pb
from farside.v1.events_pb2 import Format, ListFormatsResponse

WINNERS_NAMED_MAX = 4
DISPUTES_SHOWN_MAX = REQUESTS_SHOWN_MAX = LEFT_OVER_SHOWN_MAX = 20


def read_settings(message: pb.EventSettings) -> TournamentSettings:
    if message.options:
        proto_json.parse_json(message.options, "options")
    return msgspec.convert(_finite(message), TournamentSettings)


def read_terms(message: pb.RoundTerms) -> RoundTerms:
    return msgspec.convert(_finite(message), RoundTerms)


def _finite(message: Message) -> dict[str, Any]:
    """Over gRPC a number can be infinite, which JSON can't store."""
    plain = proto_json.to_plain(message)
    if msgspec.json.decode(msgspec.json.encode(plain)) != plain:
        raise Refusal("bad_request", "Every number must be finite.")
    return plain


def list_formats() -> ListFormatsResponse:
    fields = Format.DESCRIPTOR.fields_by_name
    return ListFormatsResponse(
        formats=[Format(**{name: getattr(each, name) for name in fields}) for each in FORMATS.values()]
    )


def _format_text(settings: TournamentSettings) -> str:
    def in_words(plan: StagePlan) -> str:
        kind = FORMATS[plan.format]
        text = f"the top {plan.cut} in {kind.phrase}" if plan.cut else kind.title
        text += f" of {counted(plan.rounds, 'round')}" if plan.rounds else ""
        text += f" of {duration(plan.duration_s * 1000)}" if plan.duration_s else ""
        text += " with a match for third place" * plan.third_place
        return f"{text} in {plan.groups} groups" if plan.groups > 1 else text

    if settings.league:
        return f"League, in divisions of up to {settings.league.division_size}"
    return ", then ".join(map(in_words, settings.stages))


def brief_of(named: NamedState) -> pb.Event:
    """What a list shows."""
    state = named.state
    starts_ms = scheduler.start_ms(state) if state.status == "registration" else 0
    between_rounds = state.status == "running" and scheduler.releases_itself(state) and not state.stalled
    tournament = pb.Event(
        event_id=state.event_id,
        kind="league" if state.settings.league else "tournament",
        status=state.status,
        settings=proto_json.from_plain(pb.EventSettings, msgspec.to_builtins(state.settings)),
        directors=map(named.player, state.directors),
        created_ms=state.created_ms,
        series_id=state.series_id,
        series_name=state.series.name if state.series else "",
        revision=state.revision,
        entrants=len(state.with_status("entered")),
        waiting=len(state.with_status("waiting")),
        unpaired=len(state.with_status(pairs.UNPAIRED)) if state.settings.pairs else 0,
        open_arena=state.status == "running" and arena.is_open_to_all(state),
        check_in_open=state.check_in_open,
        paused=bool(state.paused_ms),
        round=round_of(named, state.rounds[-1], tables=False) if state.rounds else None,
        headline=_headline(named),
        format_text=_format_text(state.settings),
        next_ms=max(state.next_ms, arena.holds_draft_until(state)) if between_rounds else starts_ms,
    )
    tournament.settings.code = ""
    return tournament


def public_event(named: NamedState) -> pb.Event:
    tournament = brief_of(named)
    tournament.stages.extend(stage_of(named, stage) for stage in named.state.stages)
    if named.state.status == "finished" and tournament.stages:
        tournament.winners.extend(tournament.stages[ranking.deciding_stage(named.state).number - 1].winners)
    if named.state.is_final and named.state.status == "registration":
        tournament.finalists.how = season.how_chosen(named.state)
        tournament.finalists.entrants.extend(
            named.entrant(each.number) for each in season.finalists(named.state)
        )
    if podium := podium_of(named):
        tournament.podium.CopyFrom(podium)
    return tournament


def for_reader(
    named: NamedState, public: pb.Event, player_id: str, *, directs: bool, name: str = ""
) -> pb.Event:
    """`name` is the reader's."""
    tournament = own_part(named, player_id, directs=directs, name=name)
    tournament.MergeFrom(for_directors(named, public) if directs else public)
    return tournament


def for_directors(named: NamedState, public: pb.Event) -> pb.Event:
    state, tournament = named.state, pb.Event()
    tournament.CopyFrom(public)
    tournament.stamp, tournament.you_direct = stamps.of_event(state), True
    tournament.settings.code, tournament.webhook_url = state.settings.code, state.webhook[0]
    tournament.webhook_service = state.channel.service
    tournament.disputes.extend(
        table_of(named, *each) for each in reporting.disputed(state)[:DISPUTES_SHOWN_MAX]
    )
    if state.draft:
        tournament.round.CopyFrom(round_of(named, state.draft, tables=False))
    if state.settings.pairs and state.status == "registration":
        left = named.once("left over", lambda: pairs.left_over(state, scheduler.start(state)[0]))
        tournament.left_over.extend(named.entrant(each.number) for each in left[:LEFT_OVER_SHOWN_MAX])
    return tournament


def own_part(named: NamedState, player_id: str, *, directs: bool, name: str = "") -> pb.Event:
    """The fields that differ from reader to reader. Nothing that is shared may set one of them."""
    state, tournament = named.state, pb.Event()
    if player_id in state.by_player or not directs:
        tournament.your_news.extend(news_for(named, player_id))
    if entrant := state.by_player.get(player_id):
        tournament.you.CopyFrom(place_of(named, entrant))
        if entrant.asked and entrant.status == pairs.UNPAIRED:
            tournament.you.asked_partner.CopyFrom(named.player(entrant.asked))
    elif player_id:
        tournament.namesakes.extend(map(named.person_entered, named.perhaps_listed_as(name)))
    if state.settings.pairs and player_id and scheduler.takes_entries(state):
        asking = named.once("askers", lambda: pairs.askers(state)).get(player_id, [])
        if not (entrant and pairs.is_fixed(state, entrant)):
            tournament.partner_requests.extend(map(named.player, asking[:REQUESTS_SHOWN_MAX]))
        if asking and entrant and entrant.status == pairs.UNPAIRED and tournament.you.action == "wait":
            tournament.you.advice = "You have been asked to be a partner. Accept or decline."
    if directs:
        tournament.claims.extend(
            pb.Claim(entrant=named.entrant(each.entrant), player=named.player(each.player_id))
            for each in claims.waiting(state)
        )
    elif player_id in state.claims or player_id in state.refused_claims:
        tournament.claims.extend(_own_claim(named, player_id))
    return tournament


def _own_claim(named: NamedState, player_id: str) -> list[pb.Claim]:
    state = named.state
    claim = state.claims.get(player_id)
    number = claim.entrant if claim else state.refused_claims[player_id]
    if not claims.is_open_to(state, player_id, state.entrant(number)):
        return []
    return [pb.Claim(entrant=named.entrant(number), player=named.player(player_id), refused=not claim)]


def _headline(named: NamedState) -> str:
    state = named.state
    if state.status == "finished" and state.stages:
        return _who_won(named)
    if state.is_over:
        return f"{state.status.capitalize()}."
    if state.ended_early:
        return "Ended by a director. The last results are waiting out their delay."
    if state.paused_ms:
        return "Paused by a director."
    return state.stalled or _progress(state)


def _who_won(named: NamedState) -> str:
    state, stage = named.state, ranking.deciding_stage(named.state)
    winners = ranking.winners(state, stage)
    if not winners:
        return f"Finished. {why_nobody_won(state, stage)}"
    if len(winners) > WINNERS_NAMED_MAX:
        who = "pairs" if state.settings.pairs else "players"
        return f"Finished, with {len(winners)} {who} sharing first place."
    names = listed([named.name_in(stage, entrant) for entrant in winners])
    how = listed(list(dict.fromkeys(each.how for each in tiebreak_notes.of_the_title(state, stage))))
    return f"Won by {names}, {how}." if how else f"Won by {names}."


def _progress(state: State) -> str:
    if state.status == "registration":
        if state.check_in_open:
            return "Check-in is open."
        return "Waiting for the start." if state.settings.registration == "closed" else "Open for entries."
    if running := state.running_round:
        if running.arena:
            return arena_headline(running, running.arena)
        tables = [table for table in running.tables if not table.pairing.bye]
        done = sum(not table.is_open for table in tables)
        return f"{running.name}: {done} of {counted(len(tables), 'table')} finished."
    if state.draft is None:
        return "Pairing the next round."
    if scheduler.releases_itself(state) and arena.holds_draft_until(state):
        return f"{state.draft.name} is next, once its players have finished their matches."
    return f"{state.draft.name} {'is next' if scheduler.releases_itself(state) else 'waits for a director'}."
