"""What an event's pages ask of the server, and their long lists."""

import json

from playwright.sync_api import expect

from loadtest.runs.event_pages import TABS, following, opening_calls
from tests.browser.events import answer, new_event, order, tab
from tests.support.accessibility import assert_accessible, assert_fits_a_finger


def record_calls(page):
    calls = []

    def note(text):
        sent = json.loads(text)
        if sent["call"] not in ("Ping", "Cancel"):
            calls.append((sent["call"], sent["body"]))

    page.on("websocket", lambda socket: socket.on("framesent", note))
    return calls


def in_any_order(calls):
    return sorted(json.dumps(call, sort_keys=True) for call in calls)


def test_the_load_test_makes_just_the_calls_of_the_real_pages(visit):
    director, ada = visit("Dee"), visit("Ada")
    address = new_event(director, ada, "Bob", "Cy", "Di", in_person=True, release="director")
    event_id, pages = address.rpartition("/")[2], {}
    for name in TABS:
        page = ada.page.context.new_page()
        page.clock.install()
        pages[name] = page, record_calls(page)
        page.goto(address + ("" if name == "overview" else f"/{name}"))
        expect(page.locator(".headline")).to_contain_text("Open for entries")

    events = [director.call("GET", f"/v1{address}"), order(director, address, "start")]
    events.append(order(director, address, "release"))
    events.append(order(director, address, "rounds/1/tables/1/result", ranks=[1, 2]))

    for name, (page, calls) in pages.items():
        expect(page.locator(".headline")).to_contain_text("1 of 2 tables finished")
        # Nothing is polled, though a timer would have fired by now.
        page.clock.fast_forward(9_000)
        page.evaluate("new Promise(requestAnimationFrame)")
        wanted = opening_calls(name, event_id)
        for event in events:
            wanted += [call] if (call := following(name, event_id, event)) not in wanted else []
        assert in_any_order(calls) == in_any_order(wanted)


def test_long_lists_are_paged_and_searched_and_printed_whole(visit):
    director, ada = visit("Dee"), visit("Ada")
    address = new_event(director, in_person=True, stages=[{"format": "knockout"}])
    order(director, address, "roster", players=[{"name": f"Guest {n}"} for n in range(1, 140)])
    ada.call("POST", f"/v1{address}/enter", {})
    order(director, address, "start")
    page, rows = ada.page, ada.page.locator("tbody tr")
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(f"{address}/entrants")

    expect(rows).to_have_count(50)
    ada.button("Next players").click()
    expect(page.locator(".pager")).to_contain_text("51 to 100 of 140")
    assert_accessible(page)
    assert_fits_a_finger(page)
    ada.screenshots("paged-players")
    page.get_by_label("Find a player").fill("GUÉST 139")
    expect(rows).to_have_count(1)

    tab(ada, "Standings")
    expect(page.locator(".standings")).to_be_visible()
    ada.button("Find me").click()
    expect(page.locator("tr.you")).to_be_in_viewport()
    ada.screenshots("paged-standings")
    page.evaluate("window.print = () => { window.printed = document.querySelectorAll('tbody tr').length }; 0")
    ada.button("Print").click()
    expect(rows).to_have_count(140)
    assert page.evaluate("printed") == 140
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".pager")).to_be_visible()

    tab(ada, "Bracket")
    expect(page.locator(".pager")).to_contain_text("Part")
    expect(page.locator(".bracket li.you")).to_be_visible()

    ada.screenshots("paged-bracket")

    director.page.goto(f"{address}/desk")
    director.page.get_by_label("Find a player or a table").fill("Ada")
    expect(director.page.locator(".pairing")).to_have_count(1)
    director.screenshots("paged-desk")
    director.page.get_by_role("button", name="Ada wins").click()
    expect(page.locator(".bracket li.you.through")).to_be_visible()
    page.get_by_label("Find a player").fill("Guest 99")
    expect(page.locator(".pager")).to_contain_text("Part 2 of 2")
    expect(page.locator(".bracket .player", has_text="Guest 99")).to_be_visible()

    page.clock.install()
    page.goto(f"{address}/plain?show=standings")
    expect(rows).to_have_count(72)
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    page.clock.fast_forward(9_000)
    expect(rows).to_have_count(140 - 72)


def test_an_entrant_who_left_asks_to_come_back(visit):
    director, ada = visit("Dee"), visit("Ada")
    address = new_event(director, ada, "Bob", "Cy", "Di", in_person=True)
    order(director, address, "start")
    director.page.goto(f"{address}/desk")
    ada.page.goto(address)
    ada.button("Leave the event").click()
    answer(ada, "Leave")
    expect(ada.button("Ask to come back")).to_be_visible()
    ada.screenshots("left")
    ada.button("Ask to come back").click()
    expect(ada.page.locator(".claim")).to_contain_text("You have asked to come back")

    director.button("Let them back in").click()
    expect(ada.button("Leave the event")).to_be_visible()


def test_the_list_of_events_drops_a_renamed_winners_name_at_once(visit):
    director, ada = visit("Dee"), visit("Unspeakable")
    address = new_event(director, ada, "Bob", in_person=True, stages=[{"format": "knockout"}])
    order(director, address, "start")
    order(director, address, "rounds/1/tables/1/result", ranks=[1, 2])
    director.page.clock.install()
    director.page.goto("/events")
    card = director.page.locator(f'a[href="{address}"]')
    expect(card).to_contain_text("Won by Unspeakable")
    director.page.clock.pause_at(director.page.evaluate("Date.now() / 1000 + 1"))

    ada.call("POST", "/v1/account/delete", {})
    expect(card).not_to_contain_text("Unspeakable")
