"""The director's desk. Each `reason` goes in the event's log. A `number` of 0 is the round at hand.

`seen` is the `stamp` of the table, round, entrant or event that an order is about. With it, the order is
refused if that has changed since it was read.
"""

import base64
from collections.abc import Sequence
from typing import Any

from farside.client.events.entrants import EventCalls
from farside.client.results import typed
from farside.client.types import (
    Event,
    JoinLink,
    OrderPreview,
    PastPlayers,
    RosterPlayer,
    RosterPreview,
    WebhookTrial,
)


class DeskCalls(EventCalls):
    async def update_event(
        self, /, event_id: str, *, reason: str = "", seen: str = "", **changes: Any
    ) -> Event:
        """Change some of the settings, and keep the rest."""
        settings = (await self.get_event(event_id)).settings | changes
        return await self._desk("UpdateEvent", event_id, reason, seen, settings=settings)

    async def set_directors(
        self, event_id: str, player_ids: Sequence[str], *, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("SetDirectors", event_id, reason, seen, player_ids=player_ids)

    async def start_event(self, event_id: str, *, reason: str = "", seen: str = "") -> Event:
        return await self._desk("StartEvent", event_id, reason, seen)

    async def end_event(self, event_id: str, *, reason: str = "", seen: str = "") -> Event:
        return await self._desk("EndEvent", event_id, reason, seen)

    async def set_event_webhook(
        self, event_id: str, url: str, *, service: str = "", reason: str = "", seen: str = ""
    ) -> str:
        """Gives the secret that signs JSON. `service` is "discord", "slack" or "json", or as the URL says."""
        answer = await self._order(
            "SetEventWebhook", event_id, reason, seen, url=url, service=service or None
        )
        return str(answer["secret"])

    async def try_event_webhook(self, event_id: str) -> WebhookTrial:
        """Sends a test, and says whether it arrived."""
        return typed(await self.call("TryEventWebhook", event_id=event_id), WebhookTrial)

    async def preview_order(self, /, event_id: str, order: str, **fields: Any) -> OrderPreview:
        """What an order, such as "set_result", would and wouldn't change. `fields` are its request's."""
        return typed(await self.call("PreviewOrder", event_id=event_id, **{order: fields}), OrderPreview)

    # Entrants.

    async def preview_roster(self, /, event_id: str, roster: str | bytes, **columns: Any) -> RosterPreview:
        """A pasted list, or a file's bytes. `name_columns`, `rating_column`, `team_column`, `sheet` and
        `encoding` overrule guesses.
        """
        sent = (
            {"text": roster}
            if isinstance(roster, str)
            else {"file_base64": base64.b64encode(roster).decode()}
        )
        return typed(await self.call("PreviewRoster", event_id=event_id, **sent, **columns), RosterPreview)

    async def import_roster(
        self, event_id: str, players: Sequence[RosterPlayer], *, reason: str = "", seen: str = ""
    ) -> list[JoinLink]:
        return await self._links("ImportRoster", event_id, reason, seen, players=players)

    async def list_past_players(
        self, event_id: str, *, search: str = "", from_event_id: str = "", limit: int = 200
    ) -> PastPlayers:
        """Those whom the caller, or the event's series, has had before."""
        asked = {"search": search, "from_event_id": from_event_id, "limit": limit}
        return typed(await self.call("ListPastPlayers", event_id=event_id, **asked), PastPlayers)

    async def enter_past_players(
        self, event_id: str, player_ids: Sequence[str], *, reason: str = "", seen: str = ""
    ) -> list[JoinLink]:
        """All of them or none. Each is told, and can refuse."""
        players = [{"player_id": each} for each in player_ids]
        return await self._links("ImportRoster", event_id, reason, seen, players=players)

    async def add_entrant(
        self,
        event_id: str,
        player_id: str = "",
        *,
        name: str = "",
        rating: float | None = None,
        count: int = 1,
        team: str = "",
        reason: str = "",
        seen: str = "",
    ) -> list[JoinLink]:
        """A player, `count` of a hosted bot ("bot:NAME"), or a new guest called `name`."""
        return await self._links(
            "AddEntrant",
            event_id,
            reason,
            seen,
            player_id=player_id,
            name=name,
            rating=rating,
            count=count,
            team=team or None,
        )

    async def substitute_entrant(
        self,
        event_id: str,
        entrant: int,
        player_id: str = "",
        *,
        name: str = "",
        reason: str = "",
        seen: str = "",
    ) -> JoinLink:
        return (
            await self._links(
                "SubstituteEntrant", event_id, reason, seen, entrant=entrant, player_id=player_id, name=name
            )
        )[0]

    async def reissue_link(
        self, event_id: str, entrant: int, *, reason: str = "", seen: str = ""
    ) -> JoinLink:
        return (await self._links("ReissueLink", event_id, reason, seen, entrant=entrant))[0]

    async def answer_claim(
        self,
        event_id: str,
        entrant: int,
        player_id: str,
        *,
        grant: bool,
        place_only: bool = False,
        reason: str = "",
        seen: str = "",
    ) -> Event:
        """Grant or refuse one of the event's `claims`. With `place_only`, no history moves."""
        return await self._desk(
            "AnswerClaim",
            event_id,
            reason,
            seen,
            entrant=entrant,
            player_id=player_id,
            grant=grant,
            place_only=place_only,
        )

    async def mark_present(self, event_id: str, entrant: int, *, reason: str = "", seen: str = "") -> Event:
        return await self._desk("MarkPresent", event_id, reason, seen, entrant=entrant)

    async def withdraw_entrant(
        self, event_id: str, entrant: int, *, disqualify: bool = False, reason: str = "", seen: str = ""
    ) -> Event:
        """With `disqualify`, they also lose their place in the standings, even after the event is over."""
        return await self._desk(
            "WithdrawEntrant", event_id, reason, seen, entrant=entrant, disqualify=disqualify
        )

    async def grant_bye(
        self,
        event_id: str,
        entrant: int,
        number: int = 0,
        *,
        worth: str = "half",
        reason: str = "",
        seen: str = "",
    ) -> Event:
        return await self._desk(
            "GrantBye", event_id, reason, seen, entrant=entrant, round=number, worth=worth
        )

    async def set_team(
        self, event_id: str, entrant: int, team: str, *, reason: str = "", seen: str = ""
    ) -> Event:
        """Put an entrant in a team, or with "" in none."""
        return await self._desk("SetTeam", event_id, reason, seen, entrant=entrant, team=team)

    async def set_partner(
        self, event_id: str, entrant: int, partner: int, *, reason: str = "", seen: str = ""
    ) -> Event:
        """Make a pair of two entrants, or with 0 part one."""
        return await self._desk("SetPartner", event_id, reason, seen, entrant=entrant, partner=partner)

    async def rename_team(
        self,
        event_id: str,
        team: str,
        name: str = "",
        *,
        remove: bool = False,
        reason: str = "",
        seen: str = "",
    ) -> Event:
        """Another team's `name` merges the two."""
        return await self._desk("RenameTeam", event_id, reason, seen, team=team, name=name, remove=remove)

    # Rounds.

    async def edit_pairings(
        self,
        event_id: str,
        number: int = 0,
        *,
        tables: Sequence[Sequence[int]] = (),
        swap: Sequence[int] = (),
        reason: str = "",
        seen: str = "",
    ) -> Event:
        seatings = [{"entrants": table} for table in tables]
        return await self._desk(
            "EditPairings", event_id, reason, seen, round=number, tables=seatings, swap=swap
        )

    async def release_round(
        self, event_id: str, number: int = 0, *, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("ReleaseRound", event_id, reason, seen, round=number)

    async def take_back_round(
        self, event_id: str, number: int = 0, *, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("TakeBackRound", event_id, reason, seen, round=number)

    async def set_round_terms(
        self, /, event_id: str, number: int = 0, *, reason: str = "", seen: str = "", **terms: Any
    ) -> Event:
        """`terms` are `time_cap_s`, `warning_s`, `delay_s` and `casters`."""
        return await self._desk("SetRoundTerms", event_id, reason, seen, round=number, terms=terms)

    async def pause_event(
        self, event_id: str, table: int = 0, *, entrant: int = 0, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("PauseEvent", event_id, reason, seen, table=table, entrant=entrant or None)

    async def resume_event(
        self, event_id: str, table: int = 0, *, entrant: int = 0, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("ResumeEvent", event_id, reason, seen, table=table, entrant=entrant or None)

    async def add_time(
        self,
        event_id: str,
        seconds: float,
        *,
        table: int = 0,
        entrant: int = 0,
        reason: str = "",
        seen: str = "",
    ) -> Event:
        return await self._desk(
            "AddTime", event_id, reason, seen, seconds=seconds, table=table, entrant=entrant
        )

    async def set_timer(
        self, event_id: str, action: str = "start", seconds: float = 0, *, reason: str = "", seen: str = ""
    ) -> Event:
        """Start, pause or reset the timer of a round in person. `seconds` is a new length."""
        return await self._desk("SetTimer", event_id, reason, seen, action=action, seconds=seconds)

    # Results.

    async def set_result(
        self,
        event_id: str,
        number: int,
        table: int,
        ranks: Sequence[int],
        scores: Sequence[int] = (),
        *,
        reason: str = "",
        seen: str = "",
    ) -> Event:
        """`ranks` are in the table's seat order. 0 is a forfeit. With no `scores`, the old ones stay."""
        return await self._desk(
            "SetResult", event_id, reason, seen, round=number, table=table, ranks=ranks, scores=scores
        )

    async def void_result(
        self, event_id: str, number: int, table: int, *, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("VoidResult", event_id, reason, seen, round=number, table=table)

    async def replay_table(
        self, event_id: str, number: int, table: int, *, reason: str = "", seen: str = ""
    ) -> Event:
        return await self._desk("ReplayTable", event_id, reason, seen, round=number, table=table)

    async def _order(self, method: str, event_id: str, reason: str, seen: str, /, **fields: Any) -> Any:
        return await self.call(method, event_id=event_id, reason=reason, seen=seen or None, **fields)

    async def _desk(self, *order: str, **fields: Any) -> Event:
        return typed(await self._order(*order, **fields), Event)

    async def _links(self, *order: str, **fields: Any) -> list[JoinLink]:
        return typed((await self._order(*order, **fields))["links"], list[JoinLink])
