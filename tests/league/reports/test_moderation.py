import asyncio
from contextlib import aclosing

import pytest

from farside.runtime.refusals import Refusal
from farside.store.league import reports as queue
from tests.support.league import PASSWORD, league_at, new_admin, new_username, settings_of
from tests.support.tables import WAIT_S_MAX, eventually, refusal_of, seated


async def texts(client, room):
    return [line.text for line in (await client.get_chat(**room)).lines]


async def report_seen_by(admin, report_id, closed=False):
    return next(
        each for each in await admin.list_reports(closed=closed, limit=200) if each.report_id == report_id
    )


async def test_each_order_reaches_an_open_chat_at_once(system):
    async with seated(system) as table, asyncio.timeout(WAIT_S_MAX):
        admin, (ada, rita), room = await new_admin(system, table), table.clients, {"match_id": table.match_id}
        rita_id, line = table.ids[1], await rita.send_chat("Rude", **room)
        async with aclosing(ada.stream("WatchChat", **room)) as updates:

            async def after(order):
                await order
                news = await anext(updates)
                return [each["line_id"] for each in news["lines"]], news["removed"]

            shown, gone = ([line.line_id], []), ([], [line.line_id])
            assert (await anext(updates))["audience"] == "The players and spectators read this."
            assert await after(ada.mute_player(rita_id)) == gone
            assert await after(ada.mute_player(rita_id, lift=True)) == shown
            assert await after(admin.moderate_chat("mute", player_id=rita_id, everywhere=True)) == gone
            assert "every chat" in (await refusal_of(rita.send_chat("More", **room))).message
            assert not (await ada.get_profile(rita_id)).muted
            assert await after(admin.moderate_chat("unmute", player_id=rita_id, everywhere=True)) == shown

            await admin.rename_player("Seat 0", player_id=rita_id)
            (changed,) = (await anext(updates))["changed"]
            assert (changed["player"]["name"], changed["handle"]) == ("Seat 0", f"#{rita_id[-4:]}")
            for search in (rita_id, changed["handle"]):
                assert rita_id in [each.player_id for each in await admin.list_players(search=search)]

            assert await after(admin.ban_player(rita_id)) == gone
            assert await after(admin.ban_player(rita_id, lift=True)) == shown
            assert await after(admin.delete_player(player_id=rita_id)) == gone


async def test_a_block_hides_both_ways_but_never_a_moderator(system):
    async with seated(system) as table:
        admin, (ada, rita), room = await new_admin(system, table), table.clients, {"match_id": table.match_id}
        for client, text in ((ada, "Hello"), (rita, "Rude"), (admin, "Behave")):
            await client.send_chat(text, **room)
        await ada.block_player((await admin.get_me()).player_id)
        assert [each.player_id for each in (await ada.block_player(table.ids[1])).blocked][1:] == table.ids[
            1:
        ]
        assert await texts(ada, room) == ["Hello", "Behave"]
        assert await texts(rita, room) == ["Rude", "Behave"]
        assert await texts(admin, room) == ["Hello", "Rude", "Behave"]
        assert (await refusal_of(ada.block_player(table.ids[0]))).code == "bad_request"
        await ada.block_player(table.ids[1], lift=True)
        assert await texts(ada, room) == ["Hello", "Rude", "Behave"]


async def test_a_block_keeps_two_players_from_one_table(system):
    async with seated(system) as table, asyncio.timeout(WAIT_S_MAX):
        (ada, rita), (cleo, _) = table.clients, await table.guest()
        await rita.resign(table.match_id)
        rematch = await rita.call("Rematch", match_id=table.match_id)
        await ada.block_player(table.ids[1])
        assert (await rita.get_match(rematch["match_id"])).cancellation.cause == "declined"
        for me, mine, other, told in (
            (ada, 0, rita, "You have blocked Seat 1"),
            (rita, 1, ada, "has chosen not to"),
        ):
            offer = await other.create_match("deep-scan", [table.ids[1 - mine], "open"])
            for attempt in (
                me.create_match("deep-scan", table.ids),
                me.call("JoinMatch", invitation=offer.invitation),
                me.call("Rematch", match_id=table.match_id),
            ):
                assert told in (await refusal_of(attempt)).message

        first, second, third = [
            await each.create_ticket("deep-scan", clock={"bank_s": 7_531}) for each in (ada, rita, cleo)
        ]
        matched = await cleo.wait_for_ticket(third.ticket_id)
        assert (await ada.get_ticket(first.ticket_id)).match_id == matched.match_id
        assert (await rita.cancel_ticket(second.ticket_id)).status == "cancelled"
        await ada.block_player(table.ids[1], lift=True)
        assert (await rita.call("JoinMatch", invitation=offer.invitation))["status"] == "running"


async def test_an_admins_name_and_username_hold(system):
    async with seated(system, game=None) as table, asyncio.timeout(WAIT_S_MAX):
        admin, rita, stranger = await new_admin(system, table), await table.visitor(), await table.visitor()
        rude, polite = new_username(), new_username()
        rita_id = (await rita.register(rude, PASSWORD)).player_id
        async with aclosing(stranger.stream("WatchNames")) as names:
            await anext(names)
            await admin.rename_player("Polite", player_id=rita_id, username=polite)
            assert (await anext(names))["players"][-1]["name"] == "Polite"
        for attempt in (
            rita.rename_player(rude),
            rita.rename_player(unlock=True),
            rita.rename_player(username=rude),
        ):
            assert (await refusal_of(attempt)).code == "forbidden"
        assert (await refusal_of(stranger.get_profile(rude))).code == "not_found"
        assert (await refusal_of(stranger.register(rude, PASSWORD))).code == "conflict"
        assert await admin.list_players(search=rude) == []
        assert (await rita.sign_in(rude, PASSWORD)).player_id == rita_id

        await admin.rename_player(player_id=rita_id, unlock=True)
        assert (await rita.rename_player("Rita")).name == "Rita"
        await admin.ban_player(rita_id)
        assert [(await each.get_profile(rita_id)).username for each in (admin, stranger)] == [polite, ""]
        await admin.delete_player(player_id=rita_id)
        await stranger.register(rude, PASSWORD)


async def test_a_blocked_director_cannot_enter_the_blocker(system):
    async with seated(system, game=None) as table:
        (director, director_id), (ada, ada_id) = await table.guest(), await table.guest()
        event_id = (await director.create_event("Open", "deep-scan")).event_id
        await ada.block_player(director_id)
        assert (
            await refusal_of(director.call("AddEntrant", event_id=event_id, player_id=ada_id))
        ).code == "forbidden"


async def test_a_directors_name_holds_while_the_player_is_in_the_tournament(system):
    async with seated(system, game=None) as table:
        (director, _), (rita, rita_id) = await table.guest(), await table.guest("Rude")
        event_id = (await director.create_event("Open", "deep-scan", code="orbit")).event_id
        await rita.enter_event(event_id, "orbit")
        await director.rename_player("Polite", player_id=rita_id, event_id=event_id)
        assert "director" in (await refusal_of(rita.rename_player("Rude"))).message
        await rita.leave_event(event_id)
        assert (await rita.rename_player("Rita")).name == "Rita"


async def test_an_admin_acts_on_a_report_from_a_delayed_table(system):
    async with seated(system, game=None) as table:
        admin = await new_admin(system, table)
        await table.start("deep-scan", delay_s=3_600)
        (ada, rita), room = table.clients, {"match_id": table.match_id}
        await ada.send_chat("I have the red cube", **room)
        line = await rita.send_chat("Rude", **room)
        report_id = await ada.create_report(line_id=line.line_id, **room)
        assert await ada.create_report(line_id=line.line_id, **room) == report_id
        fan, _ = await table.guest()
        assert (await refusal_of(fan.create_report(line_id=line.line_id, **room))).code == "not_found"

        report = await report_seen_by(admin, report_id)
        assert [each.text for each in report.evidence] == ["Rude"]
        assert report.withheld
        assert (await admin.send_chat("Behave", **room)).role == "admin"
        assert (await texts(admin, room), await texts(fan, room)) == (["Behave"], [])

        await admin.close_report(report_id, "remove_line", note="First time")
        assert await texts(ada, room) == ["I have the red cube", "Behave"]
        assert (await report_seen_by(admin, report_id, closed=True)).evidence == report.evidence
        assert (await refusal_of(admin.close_report(report_id, "ban"))).code == "not_found"


async def test_evidence_outlasts_a_deletion_until_its_report_is_closed(system):
    async with seated(system, game=None) as table:
        admin = await new_admin(system, table)
        await table.start("deep-scan", private=True)
        (ada, rita), room = table.clients, {"match_id": table.match_id}
        await rita.send_chat("Rude", **room)
        first, second = [await ada.create_report(table.ids[1], reason=why, **room) for why in ("One", "Two")]
        await admin.close_report(first, "mute_in_room")
        assert "muted" in (await rita.get_chat(**room)).silenced

        await rita.delete_player()
        report = await report_seen_by(admin, second)
        assert (report.player.name, report.reported_name) == ("Deleted player", "Seat 1")
        assert [each.text for each in report.evidence] == ["Rude"]
        closed = await admin.close_report(second, "dismiss")
        assert (closed.evidence, closed.reported_name) == ([], "")

        async def erased():
            return not (await report_seen_by(admin, first, closed=True)).evidence

        await eventually(erased)


async def test_the_queue_is_bounded(system, monkeypatch):
    for name in ("OPEN", "CLOSED"):
        monkeypatch.setattr(queue, name, f"{getattr(queue, name)}:{new_username()}")
        monkeypatch.setattr(queue, f"{name}_MAX", 2)
    async with league_at(settings_of(system)) as league:
        reports = queue.ReportQueue(league.store)
        made = [
            queue.AbuseReport(f"r{at}", "a", "b", "", "", at, closed_ms=queue.now_ms() + at)
            for at in range(3)
        ]
        for report in (made[0], made[1], made[1]):
            await reports.add(report)
        with pytest.raises(Refusal, match="can take no more"):
            await reports.add(made[2])
        for report in made:
            await reports.close(report)
        assert [each.report_id for each in await reports.listed(closed=True)] == ["r2", "r1"]
        assert await reports.listed(closed=False) == []
        await league.store.call("DEL", queue.CLOSED)
