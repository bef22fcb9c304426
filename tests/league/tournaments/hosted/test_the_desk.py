"""What directors do, and what nobody else can, through the real services."""

import csv
import io

from farside.v1 import desk_pb2
from tests.support.events import event_of
from tests.support.league import PASSWORD, new_admin, new_username
from tests.support.tables import refusal_of

THREE_ROUNDS = [{"format": "swiss", "rounds": 3}]


async def test_only_a_director_or_an_admin_can_change_anything(system):
    async with event_of(system, 4, release="director", start=True) as venue, event_of(system) as other:
        before = (await venue.desk.get_event(), await venue.desk.get_round(), await venue.log())
        callers = {
            venue.clients[0]: "forbidden",
            other.director: "forbidden",
            venue.public: "unauthenticated",
        }
        for method in desk_pb2.DESCRIPTOR.services_by_name["DeskService"].methods:
            fields = method.input_type.fields_by_name
            request = {name: 1 for name in ("entrant", "round", "table") if name in fields}
            for caller, code in callers.items():
                refusal = await refusal_of(caller.call(method.name, event_id=venue.event_id, **request))
                assert (method.name, refusal.code) == (method.name, code)
        assert (await refusal_of(venue.entrant(1).get_round())).code == "not_found"
        assert (await venue.desk.get_event(), await venue.desk.get_round(), await venue.log()) == before

        admin = await new_admin(system, venue)
        await admin.set_directors(venue.event_id, [other.director_id])
        assert (await refusal_of(venue.desk.end_event())).code == "forbidden"
        assert (await other.director.end_event(venue.event_id)).status == "cancelled"


async def test_pairings_are_previewed_edited_released_and_taken_back(system):
    async with event_of(system, 4, release="director", stages=THREE_ROUNDS, start=True) as venue:
        desk = venue.desk

        async def draft():
            shown = await desk.get_round()
            assert shown.status == "draft"
            return [[seat.entrant.entrant for seat in table.seats] for table in shown.tables]

        (late,) = await desk.add_entrant(name="Latecomer", reason="The train was late.")
        await desk.grant_bye(5, reason="Still on the way.")
        await desk.edit_pairings(tables=[[1, 2], [3, 4], [5]], reason="Clubmates.")
        await desk.edit_pairings(swap=[2, 4])
        assert await draft() == [[1, 4], [3, 2], [5]]
        await desk.release_round()
        mistaken = await venue.match_at(1, 1)

        await desk.take_back_round(reason="Released too soon.")
        await venue.until(lambda: venue.public.get_match(mistaken), lambda match: match.result)
        await draft()
        await desk.release_round()
        match_id, mover = await venue.match_at(1, 1), venue.clients[(await venue.seats(1, 1))[0] - 1]
        await mover.play(match_id, 0, (await mover.get_frame(match_id)).offers[0])
        assert "has begun" in (await refusal_of(desk.take_back_round())).message

        for table in (1, 2):
            await desk.set_result(1, table, [1, 2])
        points = {row.entrant.entrant: row.points for row in (await desk.get_standings()).groups[0].rows}
        assert points[late.entrant.entrant] == 0.5
        log = await venue.entrant(1).get_event_log(desk=True)
        assert {entry.by.name for entry in log} == {"Director"}
        assert [(entry.kind, entry.reason) for entry in reversed(log) if entry.reason] == [
            ("entered", "The train was late."),
            ("bye_granted", "Still on the way."),
            ("pairings_edited", "Clubmates."),
            ("round_taken_back", "Released too soon."),
        ]
        await desk.end_event()


async def test_pausing_and_adding_time_reach_the_matches(system):
    settings = {"clock": {"bank_s": 500}, "terms": {"time_cap_s": 3_600}}
    async with event_of(system, 4, start=True, **settings) as venue:
        desk, matches = venue.desk, [await venue.match_at(1, table) for table in (1, 2)]
        first, second = await venue.seats(1, 1)

        async def frame_at(table, wanted):
            return await venue.until(lambda: venue.public.get_frame(matches[table - 1]), wanted)

        await desk.pause_event(1)
        await desk.pause_event()
        for table in (1, 2):
            await frame_at(table, lambda frame: frame.paused)
        await desk.resume_event()
        await frame_at(2, lambda frame: not frame.paused)
        mover = venue.clients[first - 1]
        assert (await refusal_of(mover.play(matches[0], 0, {"kind": "research"}))).code == "paused"
        await desk.resume_event(1)
        await frame_at(1, lambda frame: not frame.paused)

        for _ in range(2):
            await venue.director.call(
                "AddTime", event_id=venue.event_id, seconds=60, entrant=second, request_id="twice"
            )
        await desk.add_time(1, table=1)
        await frame_at(1, lambda frame: frame.clocks[1].left_ms == 561_000)
        ends_ms = (await desk.get_round()).ends_ms
        assert (await desk.add_time(300)).round.ends_ms == ends_ms + 300_000

        await desk.end_event()
        await frame_at(2, lambda frame: frame.result)


async def test_a_ruling_outranks_the_match_and_a_substitute_takes_over(system):
    async with event_of(system, 4, start=True, stages=THREE_ROUNDS) as venue:
        desk, match_id = venue.desk, await venue.match_at(1, 1)
        _, winner = await venue.seats(1, 1)
        await desk.set_result(1, 1, [2, 1])
        await venue.until(lambda: venue.public.get_match(match_id), lambda match: match.result)
        link = await desk.substitute_entrant(winner, name="Stand-in")
        assert (await venue.entrant(winner).get_event()).you is None

        leaver, _ = await venue.seats(1, 2)
        await venue.match_at(1, 2)
        await desk.withdraw_entrant(leaver)
        assert [seat.rank for seat in (await venue.decided(1, 2)).seats] == [2, 1]
        assert [seat.rank for seat in (await venue.decided(1, 1)).seats] == [2, 1]

        stand_in = await venue.visitor()
        await stand_in.redeem_sign_in_link(link.url)
        event = await venue.until(lambda: stand_in.get_event(venue.event_id), lambda each: each.you.match_id)
        assert (event.you.points, event.you.table.round) == (1, 2)
        assert (await stand_in.get_match(event.you.match_id)).seat is not None
        explained = await stand_in.explain_entrant(venue.event_id)
        assert explained.standing
        assert [bool(each.why) for each in explained.tables] == [True, True]
        await desk.end_event()


async def test_a_roster_is_imported_whole_or_not_at_all_and_its_links_sign_players_in(system):
    roster = "Club night;\r\nName;Elo\r\nZoë Brandt;1500\r\n=SUM(A1);1900\r\nzoë brandt;1400\r\n".encode(
        "cp1252"
    )
    async with event_of(system, registration="closed") as venue:
        desk = venue.desk
        preview = await desk.preview_roster(roster)
        assert (list(preview.faults), preview.warnings[-1][:6]) == ([], "Row 5:")
        links = await desk.import_roster(preview.players[:2])
        again = await refusal_of(desk.import_roster(preview.players))
        assert "Nothing was imported. Row 3: Zoë Brandt has already entered." in again.message
        assert len(await desk.list_entrants()) == 2

        phone, borrowed = await venue.visitor(), await venue.visitor()
        assert (await phone.redeem_sign_in_link(links[0].url)).name == "Zoë Brandt"
        await desk.start_event()
        match_id = await venue.match_at(1, 1)

        await borrowed.redeem_sign_in_link((await desk.reissue_link(1, reason="A flat battery.")).url)
        assert (await refusal_of(phone.get_me())).code == "unauthenticated"
        await borrowed.create_account(new_username(), PASSWORD)
        assert "isn't a guest" in (await refusal_of(desk.reissue_link(1))).message
        await borrowed.resign(match_id)
        await venue.decided(1, 1)
        rows = csv.DictReader(io.StringIO((await desk.export_event()).lstrip("\ufeff")))
        assert [row["name"] for row in rows] == ["'=SUM(A1)", "Zoë Brandt"]


async def test_a_director_moderates_the_tournaments_chat_and_names_and_nobody_elses(system):
    async with event_of(system, 1) as venue:
        (entrant,), director, room = venue.clients, venue.director, {"event_id": venue.event_id}
        (added, added_id), (stranger, stranger_id) = await venue.guest(), await venue.guest()
        await venue.desk.add_entrant(added_id)
        await venue.desk.start_event()
        table = {"match_id": await venue.match_at(1, 1)}

        assert (await added.send_chat("Hello", **room)).channel == "event"
        for refused in (
            stranger.send_chat("Hello", **room),
            entrant.moderate_chat("off", **room),
            entrant.rename_player("Renamed", player_id=venue.director_id, **room),
            director.rename_player("Renamed", player_id=stranger_id, **room),
            # Adding someone by id must not give a director any hold on them.
            director.rename_player("Renamed", player_id=added_id, **room),
            venue.desk.reissue_link(2),
        ):
            assert (await refusal_of(refused)).code == "forbidden"
        for order, undo, why in (("mute", "unmute", "muted"), ("off", "on", "switched off")):
            await director.moderate_chat(order, player_id=venue.ids[0], **room)
            for where in (room, table):
                assert why in (await refusal_of(entrant.send_chat("Hello", **where))).message
            await director.send_chat("Quiet, please", **room)
            await director.moderate_chat(undo, player_id=venue.ids[0], **room)
            await entrant.send_chat("Sorry", **room)

        await director.rename_player("Renamed", player_id=venue.ids[0], **room)
        assert (await venue.seen.list_entrants())[0].player.name == "Renamed"
        await venue.desk.end_event()
        renaming = director.rename_player("Again", player_id=venue.ids[0], **room)
        assert (await refusal_of(renaming)).code == "forbidden"


async def test_a_deleted_or_banned_entrant_is_withdrawn_and_the_tournament_goes_on(system):
    async with event_of(system, 4, start=True, stages=[{"format": "knockout"}]) as venue:
        for table in (1, 2):
            await venue.match_at(1, table)
        await venue.clients[0].delete_player()
        await (await new_admin(system, venue)).ban_player(venue.ids[1])

        assert sorted(await venue.seats(2, 1)) == [3, 4]
        entrants = [(each.player.name, each.status) for each in await venue.seen.list_entrants()]
        assert entrants[:2] == [("Deleted player", "withdrawn"), ("Player 2", "withdrawn")]
        assert "Player 1" not in repr(await venue.log()) + await venue.seen.export_event("pairings")
        await venue.desk.end_event()
