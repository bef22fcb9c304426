import asyncio
from contextlib import aclosing

import pytest

from farside.league.chat.access import Reader, at_table
from farside.league.core.lookups import TournamentPeople
from farside.runtime.refusals import Refusal
from farside.v1 import table_pb2
from tests.support.league import new_admin
from tests.support.tables import WAIT_S_MAX, refusal_of, seated

COMPANY = TournamentPeople({"director"}, {"player"}, {"caster", "other caster"}, lambda _: False)
RUNNING, DELAYED = {"status": "running"}, {"status": "finished", "delay_s": 60}
OVER = {**DELAYED, "over": True}


def allowed_to(who, created_ms=0, over=False, **fields):
    match = table_pb2.Match(
        players=[{"player_id": "player"}], casters=[{"player_id": "caster"}], created_ms=5, **fields
    )
    return at_table(match, COMPANY, Reader(who, created_ms, "director" * (who == "director")), over=over)


def access(who, created_ms=0, **fields):
    allowed = allowed_to(who, created_ms, **fields)
    assert bool(allowed.audience) == bool(allowed.writes) != bool(allowed.silenced)
    return " ".join(allowed.reads), allowed.writes


@pytest.mark.parametrize(
    ("who", "match", "reads", "writes"),
    [
        ("player", RUNNING, "table", "table"),
        ("player", OVER, "table spectators", "table"),
        ("player", {**DELAYED, "closed": True}, "table", "table"),
        ("", RUNNING, "table", ""),
        ("", DELAYED, "", ""),
        ("", OVER, "table spectators", ""),
        ("spectator", RUNNING, "table spectators", "spectators"),
        ("spectator", DELAYED, "spectators", "spectators"),
        ("caster", RUNNING, "table spectators casters", "casters"),
        ("caster", {**DELAYED, "private": True}, "spectators casters", "casters"),
        ("other caster", RUNNING, "table spectators", ""),
        ("director", DELAYED, "spectators", "table"),
    ],
)
def test_who_reads_and_writes_what(who, match, reads, writes):
    assert access(who, **match) == (reads, writes)


@pytest.mark.parametrize(
    ("who", "shut"), [("spectator", "private"), ("director", "private"), ("caster", "closed"), ("", "closed")]
)
def test_private_and_closed_tables_keep_outsiders_from_their_chat(who, shut):
    with pytest.raises(Refusal):
        access(who, **RUNNING, **{shut: True})


def test_a_guest_made_during_a_rated_match_cannot_read_its_spectators():
    assert access("newcomer", 6, **RUNNING, rated=True) == ("table", "")
    assert access("newcomer", 6, **OVER, rated=True) == ("table spectators", "spectators")


def test_a_stranger_is_offered_a_box_only_where_a_new_guest_could_write():
    for match in (
        RUNNING,
        OVER,
        {**RUNNING, "rated": True},
        {**OVER, "rated": True},
        {**DELAYED, "event_id": "e"},
    ):
        assert allowed_to("", **match).open_to_guests == bool(allowed_to("newcomer", 6, **match).writes)


async def test_players_hear_only_each_other_until_the_match_is_over(system):
    async with seated(system, game=None) as table, asyncio.timeout(WAIT_S_MAX):
        (fan, _), (caster, caster_id), nobody = (
            await table.guest("Fan"),
            await table.guest(),
            await table.visitor(),
        )
        await table.start("deep-scan", casters=[caster_id])
        (ada, bo), room = table.clients, {"match_id": table.match_id}

        async def read_by(client):
            return [line.text for line in (await client.get_chat(**room)).lines]

        await bo.send_chat("Good luck", **room)
        heard = ada.watch_chat(**room)
        assert (await anext(heard)).player.name == "Seat 1"
        await caster.send_chat("The red cube is left", **room)
        await fan.send_chat("Go left", **room)
        for _ in range(2):
            await bo.call("SendChat", text=" <b>Hm</b>\n", request_id="once", **room)
        assert (await anext(heard)).text == "<b>Hm</b>"
        await heard.aclose()

        assert await read_by(ada) == await read_by(nobody) == ["Good luck", "<b>Hm</b>"]
        assert set(await read_by(fan)) == {"Good luck", "Go left", "<b>Hm</b>"}
        assert len(await read_by(caster)) == 4
        assert (await refusal_of(nobody.send_chat("Hi", **room))).code == "unauthenticated"
        for text in ("", "\x1b[2J", "x" * 501):
            assert (await refusal_of(bo.send_chat(text, **room))).code == "bad_request"

        await bo.resign(table.match_id)
        assert "Go left" in await read_by(ada)
        assert "Good luck" not in "".join(await ada.export(table.match_id))


async def test_gg_reaches_spectators_only_with_the_ending(system):
    async with seated(system, game=None) as table, asyncio.timeout(WAIT_S_MAX):
        await table.start("deep-scan", delay_s=1)
        fan, room = await table.visitor(), {"match_id": table.match_id}
        await table.clients[0].send_chat("gg", **room)
        assert (await fan.get_chat(**room)).lines == []
        await table.clients[0].resign(table.match_id)
        async with aclosing(fan.watch_chat(**room)) as heard:
            assert (await anext(heard)).text == "gg"
        assert (await fan.get_frame(table.match_id)).result


async def test_an_admin_mutes_a_flooder_who_hears_of_it_at_once(system):
    async with seated(system) as table, asyncio.timeout(WAIT_S_MAX):
        admin, (ada, bo), room = await new_admin(system, table), table.clients, {"match_id": table.match_id}
        sent = await asyncio.gather(
            *(bo.send_chat("Spam", **room) for _ in range(12)), return_exceptions=True
        )
        assert [each.code for each in sent if isinstance(each, Refusal)] == ["too_many"] * 2
        assert (await refusal_of(ada.moderate_chat("off", **room))).code == "forbidden"

        updates = bo.stream("WatchChat", **room)
        assert (await anext(updates))["channel"] == "table"
        await admin.moderate_chat("mute", player_id=table.ids[1], **room)
        assert "muted" in (await anext(updates))["silenced"]
        await updates.aclose()
        assert (await ada.get_chat(**room)).lines == []
        assert [each.name for each in (await admin.get_chat(**room)).muted] == ["Seat 1"]
