"""A director enters past players again, and they have a say in it."""

import csv
import io
from contextlib import aclosing
from functools import partial

from msgspec.structs import replace

from tests.league.people.club import EVENING, club_at, id_of
from tests.support.league import receiver
from tests.support.tables import refusal_of
from tests.support.workbooks import xlsx

GIVEN = ("José", "Zoë", "Ada", "Bo", "Chloé", "Dmitri", "Eun-ji", "Farid", "Grete", "Håkon")
FAMILY = ("Quiñón", "Müller", "Voss", "Lind", "Nguyễn", "Østby")
SIXTY = [*(f"{given} {family}" for given in GIVEN for family in FAMILY)][:58] + ["Li Wei"] * 2


async def test_week_twos_sixty_players_have_week_ones_history(system):
    async with club_at(system) as club:
        director = club.director
        week_one, links = await club.evening(*SIXTY, name="Week one")
        await club.play(week_one)
        ids = list(map(id_of, links))
        export = await director.export_event(week_one, "standings", "csv")
        rows = sorted(
            csv.DictReader(io.StringIO(export.lstrip("\ufeff"))), key=lambda row: int(row["entrant"])
        )
        assert list(rows[0])[-2:] == ["note", "player_id"]

        # Half keep their ids through a spreadsheet. The others sign up again, as "VOSS, Ada".
        cells = {"A1": "Name", "B1": "Player Id"}
        for at, row in enumerate(rows, 2):
            retyped = ", ".join(row["name"].upper().replace("Ü", "U").replace("É", "E").split()[::-1])
            cells |= (
                {f"A{at}": row["name"], f"B{at}": row["player_id"].upper()}
                if at < 32
                else {f"A{at}": retyped}
            )
        week_two, _ = await club.evening(name="Week two")
        preview = await director.preview_roster(week_two, xlsx(Sheet1=cells))
        assert [each.player_id for each in preview.players] == [*ids[:30], *[""] * 30]
        offered = [[each.player.player_id for each in match.candidates] for match in preview.matches]
        assert offered == [*([each] for each in ids[30:58]), ids[58:], ids[58:]]
        assert [match.sure for match in preview.matches] == [True] * 28 + [False] * 2
        assert preview.matches[0].candidates[0].last_event_name == "Week one"

        chosen = [replace(row, player_id=who) for row, who in zip(preview.players, ids, strict=True)]
        again = await director.import_roster(week_two, chosen)
        assert [(id_of(each), each.entrant.player.name) for each in again] == list(
            zip(ids, SIXTY, strict=True)
        )
        assert all(each.entrant.rating not in (None, 1500) for each in again)
        await club.play(week_two)
        for player_id in ids:
            await club.until(partial(club.rated_matches, player_id), lambda count: count == 2)
        # Last week's slip, never used, still works.
        events = await (await club.signed_in(links[0])).list_events(mine=True)
        assert [each.settings["name"] for each in events] == ["Week two", "Week one"]


async def test_an_id_gives_a_stranger_no_player_no_link_and_no_word(system):
    async with club_at(system) as club:
        _, (link,) = await club.evening("Ada Voss")
        ada, nobody = id_of(link), "p" + "0" * 16
        mallory, mallory_id = await club.guest("Mallory")
        # Neither naming her director, nor adding her to an unrated event, makes her a past player.
        unrated = (await mallory.create_event("Casual", "deep-scan")).event_id
        await mallory.set_directors(unrated, [mallory_id, club.director_id])
        assert not (await mallory.add_entrant(unrated, ada))[0].code
        assert (await refusal_of(mallory.reissue_link(unrated, 1))).code == "forbidden"
        assert "can't become rated" in (await refusal_of(mallory.update_event(unrated, rated=True))).message
        rated, _ = await club.evening(director=mallory)

        async def told(player_id):
            preview = await mallory.preview_roster(rated, f"name,player_id\nSomeone,{player_id}")
            refusal = await refusal_of(mallory.enter_past_players(rated, [player_id]))
            return preview, refusal.message.replace(player_id, "ID")

        assert await told(ada) == await told(nobody)
        assert (await told(ada))[0].players[0].player_id == ""
        assert (await mallory.list_past_players(rated)).players == []
        assert "enter by themselves" in (await refusal_of(mallory.add_entrant(rated, ada))).message


async def test_a_director_gets_links_only_for_guests_who_are_still_their_own(system):
    async with club_at(system) as club:
        director = club.director
        week_one, links = await club.evening("Never came", "Regular", "Roamer", "Member")
        regular, roamer, member = [await club.signed_in(link) for link in links[1:]]
        await roamer.create_match("deep-scan", [id_of(links[2]), "bot:random"])
        await member.create_account("u" + id_of(links[3])[1:], "correct horse")
        walk_in, walk_in_id = await club.guest("Walk-in")
        await walk_in.enter_event(week_one)

        week_two, _ = await club.evening()
        again = await director.enter_past_players(week_two, [*map(id_of, links), walk_in_id])
        assert [bool(each.code) for each in again] == [True, False, False, False, False]
        assert [each.returning for each in (links[0], *again[:2])] == [False, True, False]
        assert (await regular.get_event(week_two)).you.entered_by.name == "Marta"
        for entrant in (3, 4, 5):
            assert (await refusal_of(director.reissue_link(week_two, entrant))).code == "forbidden"
        new_phone = await club.signed_in(await director.reissue_link(week_two, 2))
        assert (await new_phone.get_event(week_two)).you.entrant.entrant == 2
        await club.signed_in(again[0])
        assert (await refusal_of(club.signed_in(links[0]))).code == "not_found"


async def test_a_series_shares_its_players_with_a_new_director_but_not_their_links(system):
    async with club_at(system) as club:
        settings = {"name": "Tuesdays", "game": "deep-scan", **EVENING}
        plan = {"first": "2037-10-20T19:30", "zone": "Europe/Berlin", "rule": "FREQ=WEEKLY"}
        series = await club.director.call("CreateSeries", name="Tuesdays", settings=settings, **plan)
        (week_one, (link,)), (week_two, _) = await club.evening("Ada Voss"), await club.evening()
        for event_id in (week_one, week_two):
            await club.director.call("AddToSeries", series_id=series["series_id"], event_id=event_id)
        deputy, deputy_id = await club.guest("Deputy")
        await club.director.set_directors(week_two, [deputy_id])

        (entered,) = await deputy.enter_past_players(week_two, [id_of(link)])
        assert (id_of(entered), entered.code) == (id_of(link), "")
        assert (await refusal_of(deputy.reissue_link(week_two, 1))).code == "forbidden"
        ada = await club.signed_in(link)
        await ada.refuse_entries(series["series_id"])
        assert "not to be entered" in (await refusal_of(deputy.add_entrant(week_two, id_of(link)))).message

        await club.director.import_roster(week_one, [{"name": name} for name in ("Bo", "Cy", "Di")])
        await club.play(week_one)
        final = await club.director.call("CreateFinal", series_id=series["series_id"], players=4)
        entrants = await club.until(partial(club.public.list_entrants, final["event_id"]), bool)
        assert sorted(each.player.name for each in entrants) == ["Bo", "Cy", "Di"]


async def test_a_player_is_told_and_can_refuse_for_good(system):
    async with club_at(system) as club, receiver() as posts:
        director, (ada, ada_id) = club.director, await club.account("Ada")
        await ada.call("SetNotices", service="ntfy", url=posts.url + "/ada")
        await ada.enter_event((await club.evening())[0])
        week_two, week_three, week_four = [(await club.evening())[0] for _ in range(3)]
        async with aclosing(ada.stream("WatchHints")) as hints:
            assert not (await anext(hints))["entered_ms"]
            await director.add_entrant(week_two, ada_id)
            assert (await anext(hints))["entered_ms"]
        assert week_two.encode() in (await posts.next()).body
        await director.enter_past_players(week_three, [ada_id])
        told = (await ada.list_entries()).entries
        assert [(each.event_id, each.director.name) for each in told] == [
            (week_three, "Marta"),
            (week_two, "Marta"),
        ]

        left = await ada.refuse_entries(event_id=week_two)
        assert (left.entries, [each.name for each in left.refused]) == ([], ["Marta"])
        assert (await ada.get_event(week_three)).you.entrant.status == "withdrawn"
        unrated = (await director.create_event("Casual", "deep-scan")).event_id
        for attempt in (
            director.add_entrant(week_two, ada_id),
            director.add_entrant(unrated, ada_id),
            director.enter_past_players(week_four, [ada_id]),
        ):
            assert "not to be entered" in (await refusal_of(attempt)).message
        preview = await director.preview_roster(week_four, f"Ada,{ada_id}\nBo,")
        assert [each.name for each in preview.players] == ["Bo"]
        preview = await director.preview_roster(week_four, "ADA\nBo")
        assert [(each.row, each.sure, each.leave_out) for each in preview.matches] == [(1, False, True)]
        (warning,) = (await director.preview_order(week_four, "add_entrant", name="ada")).changes
        assert "not to be entered" in warning
        assert (await ada.enter_event(week_two)).entered_by is None
        await ada.refuse_entries(club.director_id, lift=True)
        await director.add_entrant(week_four, ada_id)
