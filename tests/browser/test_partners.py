"""The game of docs/partnerships.md, hosted: an event, a queue, an invitation and the chat."""

import asyncio
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from farside.client import random_move
from farside.testing import play_to_end
from tests.browser.events import answer, order
from tests.support import convoy
from tests.support.accessibility import assert_accessible
from tests.support.events import event_of
from tests.support.league import new_admin
from tests.support.system import System
from tests.support.tables import HostedMatch, eventually, refusal_of


@pytest.fixture(scope="module")
def system(tmp_path_factory):
    _, env = convoy.load(tmp_path_factory.mktemp("convoy"))
    with System(tmp_path_factory.mktemp("system"), ("--games", "convoy"), env) as hosted:
        yield hosted


def run(work):
    """The browser's event loop may be running in this thread."""
    with ThreadPoolExecutor(1) as thread:
        thread.submit(asyncio.run, work).result()


def sides_of(match):
    return {frozenset(each.player_id for each in match.players[side::2]) for side in (0, 1)}


async def play_an_event(system):
    settings = {"game": "convoy", "options": {}, "rated": True, "table_size": 4}
    async with event_of(system, 4, stages=[{"format": "round_robin"}], **settings) as venue:
        ids, clients = venue.ids, venue.clients
        await venue.entrant(1).choose_partner(ids[2])
        assert [each.name for each in (await venue.entrant(3).get_event()).partner_requests] == ["Player 1"]
        await venue.entrant(3).choose_partner(ids[0])
        await venue.desk.start_event()
        match = await venue.public.get_match(match_id := await venue.match_at(1, 1))
        assert sides_of(match) == {frozenset(ids[0::2]), frozenset(ids[1::2])}

        await asyncio.gather(*(each.play_out(match_id, random_move) for each in clients))
        event = await venue.until_event(lambda event: event.status == "finished")
        result = (await venue.public.get_match(match_id)).result
        assert {each.player.player_id for each in event.winners[0].pair} == {
            match.players[seat].player_id for seat in result.winners
        }

        async def gainers(seats):
            found = await venue.public.get_match_ratings(match_id)
            return [each.seat for each in found.seats if (each.change or 0) > 0] == list(seats)

        await eventually(lambda: gainers(result.winners))
        table = await venue.decided(1, 1)
        await venue.desk.set_result(1, 1, [3 - seat.rank for seat in table.seats])
        await eventually(lambda: gainers(sorted({0, 1, 2, 3} - {*result.winners})))


def test_a_rated_event_is_played_to_its_end_and_corrected(system):
    run(play_an_event(system))


async def queue_and_chat(system):
    async with HostedMatch(system.url, "websocket") as table:
        (bo, bo_id), (cy, cy_id), (di, di_id) = [await table.guest(name) for name in ("Bo", "Cy", "Di")]
        ada = await new_admin(system, table)
        ada_id = (await ada.get_me()).player_id
        asked = await ada.create_ticket("convoy", with_partner=True)
        await cy.cancel_ticket(asked.ticket_id)
        assert "declined" in (await ada.get_ticket(asked.ticket_id)).reason
        asked = await ada.create_ticket("convoy", with_partner=True)
        own = await bo.accept_partner(asked.ticket_id)
        assert (await refusal_of(cy.accept_partner(asked.ticket_id))).code == "not_found"
        await bo.cancel_ticket(own.ticket_id)
        assert (await ada.wait_for_ticket(asked.ticket_id)).reason == "Your partner has left the queue."

        aside = (await ada.create_match("convoy", [ada_id, bo_id, "bot:random", "bot:random"])).match_id
        asked = await ada.create_ticket("convoy", with_partner=True)
        for alone in (cy, di):
            await alone.create_ticket("convoy")
        await bo.accept_partner(asked.ticket_id)
        match = await ada.get_match(match_id := (await ada.wait_for_ticket(asked.ticket_id)).match_id)
        assert sides_of(match) == {frozenset((ada_id, bo_id)), frozenset((cy_id, di_id))}

        line = await ada.call("SendChat", match_id=match_id, text="Lead a moon")
        secret = {"match_id": match_id, "text": "I have the six"}
        assert (
            "partner is here"
            in (await refusal_of(ada.call("SendChat", **secret | {"match_id": aside}))).message
        )
        taken_down = ada.call("ModerateChat", match_id=match_id, order="remove", line_id=line["line_id"])
        assert (await refusal_of(taken_down)).code == "forbidden"
        await ada.block_player(cy_id)
        assert "An opponent wouldn't get" in (await refusal_of(ada.call("SendChat", **secret))).message
        assert [each["text"] for each in (await cy.call("GetChat", match_id=match_id))["lines"]] == [
            "Lead a moon"
        ]
        await di.mute_player(bo_id)
        assert "An opponent wouldn't get" in (await refusal_of(bo.call("SendChat", **secret))).message

        await di.resign(match_id)
        challenge = await bo.create_challenge(cy_id, "convoy")
        invited = [each.player_id for each in challenge.invited]
        assert challenge.sides[invited.index(bo_id)] != challenge.sides[invited.index(cy_id)]
        await bo.call("SendChat", match_id=match_id, text="Well played")
        await ada.block_player(cy_id, lift=True)
        rematch = await bo.rematch(match_id)
        assert {
            frozenset(each.player_id for each in rematch.invited[side::2]) for side in (0, 1)
        } == sides_of(match)


def test_a_pair_queues_together_and_has_no_private_line(system):
    run(queue_and_chat(system))


async def lose_a_partner(system):
    async with event_of(
        system, 4, start=True, game="convoy", options={}, stages=[{"format": "knockout"}]
    ) as venue:
        match_id = await venue.match_at(1, 1)
        await (await new_admin(system, venue)).call("BanPlayer", player_id=venue.ids[1], reason="Cheating")
        event = await venue.until_event(lambda event: event.status == "finished")
        assert event.winners[0].player.name == "Player 3 & Player 4"
        match = await venue.clients[0].get_match(match_id)
        assert match.result.outcomes[match.seat] == "partner_left"


def test_a_ban_puts_the_pair_out(system):
    run(lose_a_partner(system))


def test_the_generic_board_keeps_the_score_the_trick_and_the_cards_on_a_phones_screen(visit):
    ada = visit("Ada", phone=True)
    ada.start_match("convoy", *["bot:random"] * 3)

    def all_is_in_view(trick):
        if trick < 5:
            for part in (".moves button", "dd", "li"):
                for end in (found := ada.page.locator(f".generic {part}")).first, found.last:
                    expect(end).to_be_in_viewport(ratio=0.99)
            expect(ada.page.locator(".generic button").first).to_have_text(re.compile(r"^\w+ \d$"))

    assert re.fullmatch(r"Play: \w+ \d", play_to_end(ada, each_step=all_is_in_view)[0])
    assert_accessible(ada.page)


def test_a_pair_enters_an_event_on_their_phones(visit):
    director, ada, bo = visit("Dee"), visit("Ada", phone=True), visit("Bo", phone=True)
    desk = director.page
    desk.goto("/events/new?game=convoy")
    desk.get_by_label("Event's name").fill("Pairs night")
    expect(desk.get_by_label("Pairs at a table")).to_have_value(re.compile("."))
    director.screenshots("pairs-form")
    director.button("Create the tournament").click()
    desk.get_by_label("Or paste a list").fill("Cy & Di\nEd\nFay")
    address = "/events/" + desk.url.split("/")[-2]
    director.button("Start the event").click()
    expect(desk.get_by_text("Nobody has entered.")).to_be_visible()
    director.button("Preview the list").click()
    expect(director.button("Enter 4 players")).to_be_visible()
    director.screenshots("pairs-roster")
    director.button("Enter 4 players").click()
    director.button("Manage Ed").click()
    expect(desk.get_by_text("Nobody has entered.")).to_have_count(0)
    director.button("Give them a partner").click()
    answer(director, "Make the pair", {})
    director.button("Manage Ed & Fay").click()
    director.screenshots("pairs-desk")

    ada.page.goto(address)
    ada.page.get_by_label("Partner").select_option(label="A friend who has yet to enter")
    bo.page.goto(address)
    expect(bo.page.get_by_label("Partner")).to_be_visible()
    ada.button("Enter the event").click()
    expect(bo.page.get_by_label("Partner")).to_contain_text("Ada")
    bo.page.goto(
        re.sub(
            "^https?://[^/]+", "", ada.page.get_by_role("textbox", name="Link for your partner").input_value()
        )
    )
    expect(bo.page.get_by_label("Partner").locator(":checked")).to_contain_text("Ada")
    bo.screenshots("pairs-enter")
    bo.button("Enter the event").click()
    expect(ada.page.get_by_text("asks to be your partner")).to_be_visible()
    expect(ada.page.locator(".place h2")).to_contain_text("You have been asked to be a partner.")
    ada.screenshots("pairs-asked")
    assert_accessible(ada.page)
    ada.button("Accept").click()
    expect(bo.page.locator(".place")).to_contain_text("You are Ada & Bo")
    order(director, address, "start")
    desk.goto(address)
    expect(desk.locator("main")).to_contain_text("Cy & Di")
    director.screenshots("pairs-event")


def test_a_friend_accepts_a_place_in_the_queue_and_chooses_a_side(visit):
    ada, bo = visit("Ada", phone=True), visit(phone=True)
    ada.page.goto("/games/convoy?way=queue")
    ada.page.get_by_label("Bring my own partner").check()
    ada.page.get_by_text("Choose another table").click()
    ada.screenshots("pairs-find")
    ada.button("Join the queue").click()
    expect(ada.page.get_by_text("Waiting for your partner")).to_be_visible()
    ada.screenshots("pairs-queue")
    bo.page.goto(ada.page.url)
    bo.page.get_by_label("Your name").fill("Bo")
    bo.button("See who is asking").click()
    expect(bo.button("Decline")).to_be_visible()
    bo.screenshots("pairs-link")
    bo.button("Accept").click()
    expect(ada.page.get_by_text("Your partner is Bo")).to_be_visible()
    bo.button("Leave the queue").click()
    expect(ada.page.get_by_text("Your partner has left the queue.")).to_be_visible()

    players = [ada.call("GET", "/v1/me")["player_id"], "open", "bot:sensible", "open"]
    match = ada.call("POST", "/v1/matches", {"game": "convoy", "players": players, "clock": {"bank_s": 300}})
    bo.page.goto(f"/join/{match['invitation']}")
    bo.button("Take a seat").click()
    bo.button("Change sides, or leave").click()
    bo.page.get_by_role("radio", name="Side 1, with Ada").check()
    bo.screenshots("pairs-join")
    bo.button("Take a seat").click()
    expect(bo.page.get_by_text("Waiting for 1 more player")).to_be_visible()
    cy = visit("Cy")
    cy.call("POST", f"/v1/invitations/{match['invitation']}", {})
    partner = bo.page.locator(".seats li", has_text="Ada").get_by_text("partner")
    expect(partner).to_be_visible()
    assert partner.bounding_box()["width"] > 30
    assert partner.evaluate("({parentNode: seat}) => seat.scrollHeight <= seat.clientHeight")
    bo.screenshots("pairs-match")
    bo.button("Menu").click()
    bo.button("Resign").click()
    expect(bo.page.get_by_text("you and your partner are out for good")).to_be_visible()
    bo.button("Play on").click()
    bo.page.keyboard.press("Escape")
    cy.call("POST", f"/v1/matches/{match['match_id']}/resign", {})
    expect(bo.page.locator("main")).to_contain_text("You and Ada win")
    bo.screenshots("pairs-result")
