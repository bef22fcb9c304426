"""The table in docs/access.md, as a test."""

import re
from contextlib import aclosing
from pathlib import Path

import pytest

from farside.client import Refusal
from farside.runtime.public_api import public_methods
from tests.support.league import PASSWORD, new_admin, new_username
from tests.support.tables import TRANSPORTS, HostedMatch

PAGE = Path(__file__).parents[2] / "docs" / "access.md"
ROLES = ("Nobody", "Player", "Seat", "Caster", "Director", "Admin", "Banned")
METHODS = public_methods()
# To anyone else, there is no such ticket or entry.
ONES_OWN = {"GetTicket", "WatchTicket", "CancelTicket", "WatchPlace", "LeaveEvent", "CheckIn", "TakeSeat"}
ONES_OWN |= {"PausePlace", "ResumePlace", "ChooseTeam", "ChoosePartner"}

# Enough for each call to reach its check of the caller. What would do harm is refused after that.
BODIES = {
    "CreateGuest": {"name": "New"},
    "CreateMatch": {"game": "deep-scan", "players": ["bot:random"]},
    "CheckOptions": {"game": "deep-scan", "seats": 2},
    "CloseReport": {"report_id": "none"},
    "JoinMatch": {"invitation": "none"},
    "Play": {"move_number": 99, "move": {"kind": "end_turn"}},
    "CreateAccount": {"username": "?", "password": PASSWORD},
    "ChangePassword": {"old_password": PASSWORD, "new_password": "short"},
    "Register": {"username": "?", "password": "short"},
    "RevokeToken": {"token_id": "0" * 16},
    "CreateBot": {"name": "Tin"},
    "RenamePlayer": {"name": "Renamed"},
    "SetAdmin": {"admin": False},
    "CreateTicket": {"game": "no-such-game"},
    "SendChat": {"text": "Hello"},
    "ModerateChat": {"order": "on"},
    "CreateEvent": {"settings": {"name": "New", "game": "deep-scan"}},
    "CreateSeries": {"name": "New", "settings": {"game": "deep-scan"}},
    "ExportEvent": {"what": "standings", "format": "csv"},
    "EnterEvent": {"code": "orbit"},
    "GetReplayPart": {"viewer": "public", "part": 0},
    "RenameTeam": {"team": "North"},
    "ReissueLink": {"entrant": 99},
}


def rows():
    """(call, subject, the roles that may), for each call of each row."""
    found = []
    for line in PAGE.read_text(encoding="utf-8").splitlines():
        if line.startswith("| `"):
            calls, subject, *marks = (cell.strip() for cell in line.split("|")[1:-1])
            allowed = {role for role, mark in zip(ROLES, marks, strict=True) if mark}
            found += [(call, subject, allowed) for call in re.findall(r"`(\w+)`", calls)]
    return found


def test_every_call_is_in_the_table():
    assert {call for call, _, _ in rows()} == METHODS.keys()


def test_the_table_agrees_with_the_access_that_each_proto_declares():
    may = {call: set() for call in METHODS}
    for call, _, allowed in rows():
        may[call] |= allowed
    may["DeletePlayer"].add("Player")  # Deleting oneself is in the notes below the table.

    def least(roles):
        narrow = {frozenset({"Admin"}): "admin", frozenset({"Director", "Admin"}): "director"}
        return "anyone" if "Nobody" in roles else narrow.get(frozenset(roles), "player")

    assert {call: least(roles) for call, roles in may.items()} == {
        call: method.access for call, method in METHODS.items()
    }


class Cast(HostedMatch):
    async def assemble(self, system):
        self.roles, ids = {"Nobody": await self.visitor()}, {}
        for role in ROLES[1:]:
            if role == "Admin":
                self.roles[role] = await self.visitor((await new_admin(system, self)).token)
            else:
                self.roles[role], ids[role] = await self.guest(role)
                await self.roles[role].create_account(new_username(), PASSWORD)
        self.rival, rival_id = await self.guest("Rival")
        self.username, seat = new_username(), self.roles["Seat"]
        await self.rival.create_account(self.username, PASSWORD)
        await self.roles["Admin"].ban_player(ids["Banned"])

        self.subjects = {}
        for name in ("running match", "finished match", "private match", "finished private match"):
            table = {"casters": [ids["Caster"]], "private": "private" in name}
            match_id = (await seat.create_match("deep-scan", [ids["Seat"], rival_id], **table)).match_id
            if "finished" in name:
                await self.rival.resign(match_id)
            self.subjects[f"a {name}"] = {"match_id": match_id}
        practice = await seat.create_match("deep-scan", [ids["Seat"], "bot:random"], casters=[ids["Caster"]])
        self.subjects["a match against bots"] = {"match_id": practice.match_id}
        ticket = await seat.create_ticket("deep-scan", table_size=6, clock={"per_move_s": 4_321})
        await seat.cancel_ticket(ticket.ticket_id)
        self.subjects["Seat's ticket"] = {"ticket_id": ticket.ticket_id}
        self.seat_id, self.rival_id = ids["Seat"], rival_id

    async def about(self, call, subject):
        """Whatever a call may change is made anew for it."""
        fields = METHODS[call].request_type.DESCRIPTOR.fields_by_name
        if subject == "an event":
            event = await self.roles["Director"].create_event(
                "Open", "deep-scan", code="orbit", check_in=True, teams={}
            )
            # There are more of these events than one player may enter in a minute.
            await self.roles["Director"].add_entrant(event.event_id, self.seat_id)
            body = {"event_id": event.event_id} | {n: 1 for n in ("entrant", "round", "table") if n in fields}
            if call == "RenamePlayer":
                await self.rival.enter_event(event.event_id, "orbit")
                body["player_id"] = self.rival_id
            return body
        if subject == "a series":
            director = self.roles["Director"]
            body = {"series_id": (await director.create_series("Season", {"game": "deep-scan"})).series_id}
            if "event_id" in fields:
                body["event_id"] = (await director.create_event("Open", "deep-scan")).event_id
            return body
        if subject == "another player":
            return {"player_id": (await self.guest())[1]} | (
                {"game": "deep-scan"} if "game" in fields else {}
            )
        if call == "SignIn":
            return {"username": self.username, "password": PASSWORD}
        return {"game": "deep-scan"} if subject == "a game" else self.subjects.get(subject, {})

    async def may(self, role, call, body):
        client = self.roles[role]
        if call == "RedeemSignInLink":
            body = {"code": (await self.rival.call("CreateSignInLink"))["code"]}

        async def make():
            if METHODS[call].streams:
                async with aclosing(client.stream(call, **body)) as items:
                    await anext(items)
            else:
                await client.call(call, **body)

        try:
            await make()
        except Refusal as refusal:
            if refusal.code in ("internal", "unavailable", "wrong_method"):
                raise
            hidden = refusal.code == "not_found" and call in ONES_OWN
            return not hidden and refusal.code not in ("unauthenticated", "forbidden")
        method = METHODS[call]
        if method.repeatable and method.verb != "GET" and not method.takes_request_id:
            await make()  # Its proto says that a repeat does no harm, so it isn't refused.
        return True


# All three transports pass a call to the same check.
@pytest.mark.parametrize(
    "transport", [TRANSPORTS[0], *(pytest.param(each, marks=pytest.mark.slow) for each in TRANSPORTS[1:])]
)
async def test_each_role_may_do_just_what_the_table_says(system, transport):
    async with Cast(system.url, transport) as cast:
        await cast.assemble(system)
        found = []
        for call, subject, _ in rows():
            body = await cast.about(call, subject) | BODIES.get(call, {})
            found.append((call, subject, {role for role in ROLES if await cast.may(role, call, body)}))

    wrong = [
        f"{call}, about {what!r}: {sorted(who)}"
        for call, what, who in found
        if (call, what, who) not in rows()
    ]
    assert not wrong, "\n".join(wrong)
