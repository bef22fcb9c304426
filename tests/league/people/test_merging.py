"""Two records of one person become one, by a claim or by an admin."""

import json
from functools import partial

from farside.league.players.model import Merged
from farside.store.league.keys import PREFIX
from tests.league.people.club import EVENING, club_at, id_of
from tests.support.league import PASSWORD, everything_in, league_at, new_admin, settings_of
from tests.support.receipts import verified
from tests.support.tables import eventually, refusal_of, store_of


async def conceded(winner, loser, ids, **settings):
    match_id = (await winner.create_match("deep-scan", ids, **settings)).match_id
    await loser.resign(match_id)
    return match_id


async def test_a_guest_is_claimed_with_their_link_or_their_token(system):
    async with club_at(system) as club:
        week_one, (first, rival) = await club.evening("A. Voss", "Bo Lind")
        phone = await club.signed_in(first)
        await club.play(week_one)
        week_two, (second,) = await club.evening("Voss, Ada")
        ada, ada_id = await club.account("Ada Voss")

        assert (await refusal_of(ada.claim_guest(second.code[:-1] + "x"))).code == "not_found"
        assert "a director made" in (await refusal_of(ada.claim_guest(token=club.director.token))).message
        assert (await ada.claim_guest(second.url, preview=True)).events == 1
        assert (await ada.get_event(week_two)).you is None
        await ada.claim_guest(second.url)
        await ada.claim_guest(token=phone.token)

        assert (await ada.get_event(week_two)).you.entrant.player.name == "Ada Voss"
        assert [each.player.player_id for each in (await ada.get_event(week_one)).winners] == [ada_id]
        assert await club.rated_matches(ada_id) == 1
        assert (await refusal_of(phone.get_account())).code == "unauthenticated"
        assert (await refusal_of(club.director.reissue_link(week_two, 1))).code == "forbidden"
        assert "sat at one table" in (await refusal_of(ada.claim_guest(rival.code))).message
        # Last week's file still finds her.
        week_three, _ = await club.evening()
        preview = await club.director.preview_roster(week_three, f"A. Voss,{id_of(first)}")
        assert [(each.name, each.player_id) for each in preview.players] == [("Ada Voss", ada_id)]


async def test_the_desk_gives_a_place_at_once_and_its_history_when_the_match_is_over(system):
    async with club_at(system) as club:
        director = club.director
        week_one, links = await club.evening("Ada Voss", "Bo Lind")
        await club.play(week_one)
        stages = [{"format": "swiss", "rounds": 1}]
        club.event_id = week_two = (
            await director.create_event("Online", "deep-scan", stages=stages)
        ).event_id
        await director.enter_past_players(week_two, list(map(id_of, links)))
        await director.start_event(week_two)
        playing = await club.until(partial(director.get_round, week_two), lambda each: each.tables[0].matches)
        match_id = playing.tables[0].matches[0].match_id
        ada, ada_id = await club.account("Ada Voss")
        await ada.claim_place(week_two, 1)

        granted = await director.answer_claim(week_two, 1, ada_id, grant=True)
        assert "once the guest's match is over" in granted.claim_note
        assert await club.rated_matches(ada_id) == 0
        await (await club.signed_in(links[1])).resign(match_id)
        await club.until(partial(club.rated_matches, ada_id), bool)
        assert [each.match_id for each in await ada.list_matches(mine=True, status="finished")] == [match_id]


async def test_an_admin_merges_matches_blocks_and_a_ban(system):
    async with club_at(system) as club:
        admin = await new_admin(system, club)
        (old, old_id), (new, new_id) = await club.guest("Zyx Oldname"), await club.account("Ada")
        (bo, bo_id), (cy, cy_id) = await club.guest("Bo"), await club.guest("Cy")
        private = await conceded(old, bo, [old_id, bo_id], private=True)
        own = await conceded(new, bo, [new_id, bo_id])
        await old.block_player(bo_id)
        await cy.block_player(old_id)

        async def obstacles(going, staying):
            (found,) = (await admin.preview_merge(going, staying)).obstacles
            assert (await refusal_of(admin.merge_players(going, staying))).message == found
            return found

        assert private in await obstacles(old_id, bo_id)
        assert "other way round" in await obstacles(new_id, old_id)
        assert "named twice" in await obstacles(old_id, old_id)
        event_id, _ = await club.evening()
        for client in (old, new):
            await client.enter_event(event_id)
        assert "withdraw one" in await obstacles(old_id, new_id)
        await new.leave_event(event_id)
        running = (await old.create_match("deep-scan", [old_id, club.director_id])).match_id
        assert "isn't over" in await obstacles(old_id, new_id)
        await old.get_frame(running)
        await old.resign(running)

        merged = await admin.merge_players(old_id, new_id)
        assert (merged.matches, merged.events) == (2, 1)
        listed = await new.list_matches(mine=True, status="finished")
        assert [(each.match_id, each.seat) for each in listed] == [(running, 0), (own, 0), (private, 0)]
        assert await new.export(private)
        # The file and the set-up's hash keep the id that the match was played under.
        assert verified(await new.export(running), await old.receipt(running)).seats[0].in_play
        assert (await new.get_match(running)).setup_hash == json.loads(await old.receipt(running))[
            "setup_hash"
        ]
        assert (await new.call("GetFrame", match_id=private))["seat"] == 0
        assert (await new.get_event(event_id)).you.entrant.status == "entered"
        assert (await club.public.get_profile(old_id)).player_id == new_id
        for other_id in (bo_id, cy_id):
            assert (await refusal_of(new.create_match("deep-scan", [new_id, other_id]))).code == "forbidden"
            assert (
                await refusal_of(new.call("CreateChallenge", player_id=other_id, game="deep-scan"))
            ).code == "forbidden"
        assert (await cy.block_player(new_id, lift=True)).blocked == []
        assert "merged already" in (await refusal_of(admin.merge_players(old_id, cy_id))).message
        with store_of(system) as store:
            assert "Zyx Oldname" not in str(everything_in(store, f"{PREFIX}stream:player:{old_id}*"))

        await admin.ban_player(cy_id)
        assert any("is banned" in each for each in (await admin.preview_merge(cy_id, new_id)).changes)
        assert (await admin.merge_players(cy_id, new_id)).into.banned
        assert {each.status for each in await admin.list_entrants(event_id)} == {"withdrawn"}


async def test_a_variants_rating_follows_a_claim(system):
    async with club_at(system) as club:
        director, (ada, ada_id) = club.director, await club.account("Ada")
        options = {"round_limit": 100, "privatise": True, "mode": "competitive", "hexes": 14}
        event_id = (await director.create_event("Tour", "hubble", options=options, **EVENING)).event_id
        link, _ = await director.import_roster(event_id, [{"name": "A. Voss"}, {"name": "Bo"}])
        await director.start_event(event_id)
        await club.until(partial(director.get_event, event_id), lambda event: event.round)
        await director.set_result(event_id, 1, 1, [1, 2])
        ratings_of = partial(club.public.list_ratings, variants=True)
        (before,) = await club.until(partial(ratings_of, id_of(link)), bool)
        await ada.claim_guest(link.code)
        assert [(each.variant, each.rating) for each in await ratings_of(ada_id)] == [("long", before.rating)]


async def test_chat_follows_a_claim_and_goes_with_the_account(system):
    async with club_at(system) as club:
        event_id, (link,) = await club.evening("Ada Voss")
        guest, (ada, _) = await club.signed_in(link), await club.account("Ada")
        await guest.send_chat("Qwv hello", event_id=event_id)
        await club.director.moderate_chat("mute", event_id=event_id, player_id=id_of(link))
        await ada.claim_guest(token=guest.token)
        assert "muted" in (await refusal_of(ada.send_chat("Again", event_id=event_id))).message
        await club.director.moderate_chat("unmute", event_id=event_id, player_id=id_of(link))
        await ada.send_chat("Thanks", event_id=event_id)
        (line, _) = (await club.director.get_chat(event_id=event_id)).lines
        assert (line.player.name, line.text) == ("Ada", "Qwv hello")
        await ada.delete_player(password=PASSWORD)
        with store_of(system) as store:

            async def is_erased():
                return "Qwv hello" not in str(everything_in(store, f"*{event_id}*"))

            await eventually(is_erased)


async def test_a_merge_that_a_crash_cut_short_still_reaches_its_events(system):
    async with club_at(system) as club, league_at(settings_of(system)) as league:
        event_id, (link,) = await club.evening("A. Voss")
        ada, ada_id = await club.guest("Ada")
        await league.players.streams.change(id_of(link), lambda _: [Merged(ada_id, "admin", 1)], erase=True)
        event = await club.until(partial(ada.get_event, event_id), lambda each: each.you)
        assert (event.you.entrant.entrant, event.you.entrant.status) == (1, "entered")
