"""Events, from the director's form to the public's pages."""

import csv
import re

from playwright.sync_api import expect

from tests.browser.events import answer, enter_result, new_event, order, seated, tab
from tests.support.browser import MARKUP
from tests.support.qr import assert_says
from tests.support.system import wait_until

ROSTER = "Club night\r\n\r\nName;Elo\r\nAda;1900\r\nZoë;1800\r\nCy;1700\r\n=Di;1600\r\nAda;1200\r\n"
DROP = """bytes => {
    const dropped = new DataTransfer();
    dropped.items.add(new File([new Uint8Array(bytes)], "members.csv"));
    return dropped;
}"""
NOTE_WHERE_THE_WAY_BACK_IS = """() => {
    window.heights = new Set();
    new MutationObserver(() => {
        const back = document.querySelector(".result a.primary");
        if (back) window.heights.add(back.getBoundingClientRect().y);
        window.called ||= document.body.textContent.includes("Go there now");
    }).observe(document.body, { subtree: true, childList: true, characterData: true });
}"""


def standings(visitor):
    return visitor.page.locator(".standings tbody tr")


def rows(*lines):
    return [re.compile(r"^\s*" + r"\s+".join(map(re.escape, line.split())) + r"\s") for line in lines]


def test_a_director_runs_an_event_from_a_roster_to_final_standings_with_one_correction(visit):
    director, ada, public = visit(), visit(phone=True), visit()
    page = director.page
    page.goto("/events")
    page.get_by_role("link", name="New tournament").click()
    page.get_by_label("Your name").fill("Marta")
    page.get_by_label("Event's name").fill(MARKUP)
    page.get_by_label("Rounds", exact=True).fill("2")
    page.get_by_text("Rounds and time").click()
    page.get_by_label("Each round starts").select_option(label="When I release it")
    page.get_by_label("Time cap, in minutes").fill("30")
    page.get_by_label("Warning, in minutes").fill("45")
    director.button("Create the tournament").click()
    expect(page.get_by_role("alert")).to_have_text("The warning must be less than the time cap.")
    page.get_by_label("Warning, in minutes").fill("5")
    director.screenshots("event-form")
    director.button("Create the tournament").click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    address = re.search(r"/events/\w+", page.url)[0]

    page.get_by_label("Or paste a list").fill("Ann Lee, Bo Ray, Cy Fox")
    director.button("Preview the list").click()
    expect(page.locator(".preview .number")).to_have_text(["1", "2", "3"])
    director.button("Discard").click()
    expect(page.get_by_label("Or paste a list")).to_have_value("Ann Lee, Bo Ray, Cy Fox")
    dropped = page.evaluate_handle(DROP, list(ROSTER.encode("cp1252")))
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator(".preview .notice")).to_contain_text('Row 8: "Ada" looks like a duplicate of row 4.')
    director.screenshots("roster")
    director.button("Leave out row 8").click()
    page.get_by_label("Name in row 6").fill("Cyd")
    tab(director, "Players")
    tab(director, "Desk")
    expect(page.get_by_label("Name in row 6")).to_have_value("Cyd")
    director.button("Enter 4 players").click()
    expect(page.locator(".entrants .entrant")).to_have_text(["Ada", "Zoë", "Cyd", "=Di"])
    link = page.get_by_role("textbox", name="Ada's link").input_value()
    page.reload()
    assert_says(page.get_by_role("img", name="Ada's link"), link)
    director.screenshots("slips")
    with page.expect_download() as saved:
        director.button("Save as CSV").click()
    slips = dict(csv.reader(saved.value.path().read_text("utf-8-sig").splitlines()))
    assert (slips["Ada"], "'=Di" in slips) == (link, True)
    director.button("Done with them").click()

    ada.page.goto(link)
    ada.button("Sign in").tap()
    expect(ada.page.locator(".place")).to_contain_text("You are in.")
    public.page.goto(f"{address}/standings")

    director.button("Start the event").click()
    director.button("Cyd").click()
    director.button("Zoë").click()
    expect(page.locator(".pairing").first).to_contain_text(re.compile("Ada.*Zoë|Zoë.*Ada", re.S))
    director.screenshots("draft")
    director.button("Release Swiss, round 1").click()

    expect(ada.page.get_by_role("link", name="Table 1 · Swiss, round 1")).to_be_visible()
    expect(ada.page.get_by_text("The match is ranked as it stands at")).to_be_visible()
    ada.screenshots("event-match")
    ada.resign()
    ada.page.get_by_role("link", name="Back to the event").tap()
    expect(ada.page.locator(".place")).to_contain_text("Wait for the other tables to finish.")
    expect(standings(public).first).to_contain_text("Zoë")

    enter_result(
        director, 1, ["Ada", "Zoë"], verb="Correct", reason="Ada resigned by mistake", told="Ada from"
    )
    expect(standings(public).first).to_contain_text("Ada")
    expect(ada.page.locator(".place")).to_contain_text("You are 1st, with 1 point.")
    expect(ada.page.get_by_role("heading", name="Swiss: round 1 of 2 in play")).to_be_visible()
    enter_result(director, 2, ["Cyd", "=Di"])
    expect(ada.page.locator(".place")).to_contain_text("You are joint 1st, with 1 point.")
    director.button("Release Swiss, round 2").click()
    expect(ada.page.get_by_role("link", name="Table 1 · Swiss, round 2")).to_be_visible()
    enter_result(director, 1, ["Ada", "Cyd"])
    enter_result(director, 2, ["Zoë", "=Di"])

    expect(public.page.get_by_role("heading", name="Swiss: final standings")).to_be_visible()
    expect(standings(public)).to_have_text(rows("1 Ada 2", "=2 Zoë 1", "=2 Cyd 1", "4 =Di 0"))
    expect(public.page.locator(".legend")).to_contain_text("Buchholz. The sum of your opponents' points.")
    public.page.get_by_role("link", name="Ada", exact=True).click()
    expect(public.page.locator(".why")).to_contain_text("Buchholz")
    tab(public, "Log")
    expect(public.page.locator(".journal li", has_text="by mistake")).to_contain_text("By Marta")
    expect(public.page.locator("main img")).to_have_count(0)
    public.screenshots("event-log")


def test_the_way_back_from_a_result_stays_put_while_the_events_news_comes_in(visit):
    director, ada = visit("Marta"), visit("Ada", phone=True)
    address = new_event(director, ada, "Bo", "Cy", "Di", terms={"time_cap_s": 1800})
    ada.page.goto(address)
    order(director, address, "start")
    expect(ada.page.get_by_text("The match is ranked as it stands at")).to_be_visible()
    ada.page.evaluate(NOTE_WHERE_THE_WAY_BACK_IS)

    ada.resign()
    other = next(number for number, names in enumerate(seated(director, address), 1) if "Ada" not in names)
    order(director, address, f"rounds/1/tables/{other}/result", ranks=[1, 2])

    wait_until(lambda: ada.page.evaluate("window.called"))
    assert len(ada.page.evaluate("[...window.heights]")) == 1


def test_a_player_scans_in_checks_in_moves_to_another_device_and_takes_their_seat(visit):
    director, phone, tablet = visit("Marta"), visit(phone=True, zone="Asia/Tokyo"), visit()
    noon_utc_in_2100 = 4_102_488_000_000
    terms = {"code": "a&b", "check_in": True, "no_show_s": 600, "starts_ms": noon_utc_in_2100}
    address = new_event(director, "Bo", **terms)
    director.page.goto(f"{address}/desk")
    director.button("QR code to join").click()
    link = director.page.get_by_role("textbox", name="Link to the event").input_value()
    assert_says(director.page.get_by_role("img", name="Link to the event"), link)
    director.page.keyboard.press("Escape")

    phone.page.goto(link)
    expect(phone.page.locator(".headline")).to_contain_text(re.compile(r"Jan 1, 2100, 9:00\sPM"))
    phone.page.get_by_label("Your name").fill("Ada")
    phone.button("Enter the event").tap()
    phone.button("Check in").tap()
    expect(phone.page.locator(".place")).to_contain_text("You are in.")
    phone.page.get_by_label("Chat line").fill(MARKUP)
    phone.button("Send").tap()
    phone.button("Move to another device").tap()
    phone.button("Show a QR code").tap()
    link = phone.page.get_by_role("textbox", name="Sign-in link").input_value()
    assert_says(phone.page.get_by_role("img", name="Sign-in link"), link)
    phone.screenshots("other-device")
    phone.page.close()

    tablet.page.goto(link)
    tablet.button("Sign in").click()
    expect(tablet.page.get_by_role("log")).to_contain_text(f"Ada {MARKUP}")
    director.button("Start the event").click()
    director.button("Bo is here").click()
    expect(tablet.page).to_have_title(re.compile("^●"))
    tablet.screenshots("take-seat")
    tablet.button("Take my seat").click()
    expect(tablet.page.locator(".seats")).to_contain_text("Bo")


def test_a_league_is_made_in_a_form_and_has_divisions_fixtures_and_an_archive(visit):
    director = visit("Marta")
    page = director.page
    page.goto("/events/new?kind=league")
    page.get_by_label("Event's name").fill("Star league")
    page.get_by_label("Players in a division").fill("2")
    page.get_by_label("Played in person").check()
    page.get_by_label("Rated").check()
    page.get_by_label("Start a fixture as soon as").check()
    director.button("Create the league").click()
    page.get_by_label("Or paste a list").fill("1. Ada (1900)\n2. Bo (1800)\n3. Cy (1700)\n4. Di (1600)")
    director.button("Preview the list").click()
    director.button("Enter 4 players").click()
    director.button("Start the event").click()
    enter_result(director, 1, ["Bo", "Ada"])
    enter_result(director, 2, ["Di", "Cy"])

    tab(director, "Archive")
    expect(page.locator(".season", has_text="Season 1")).to_contain_text("Won by Bo")
    director.screenshots("archive")
    page.locator(".season", has_text="Season 1").get_by_role("link", name="2 divisions").click()
    expect(standings(director)).to_have_text(rows("1 Bo", "2 Ada ▼ down", "1 Di ▲ up", "2 Cy"))
    director.screenshots("divisions")
    page.emulate_media(media="print")
    for on_screen_only in (page.get_by_role("navigation"), page.get_by_role("button")):
        expect(on_screen_only).to_have_count(0)
    expect(standings(director).last).to_be_visible()
    page.emulate_media(media="screen")
    tab(director, "Fixtures")
    expect(page.locator(".pairing").first).to_contain_text(re.compile("Bo.*Di|Di.*Bo", re.S))


def test_a_bracket_and_the_projector_follow_a_knockout(visit):
    director, room = visit("Marta"), visit()
    address = new_event(director, "Ada", "Bo", "Cy", "Di", in_person=True, stages=[{"format": "knockout"}])
    room.page.goto(f"{address}/plain?show=standings")
    assert_says(room.page.get_by_role("img", name="Link to the event"), room.origin + address)
    director.page.goto(f"{address}/bracket")

    order(director, address, "start")
    final = director.page.locator('.bracket [data-code="B1"]')
    expect(final.get_by_role("listitem")).to_have_text(["Winner of A1", "Winner of A2"])
    finalists = [table[0] for table in seated(director, address)]
    for table in (1, 2):
        order(director, address, f"rounds/1/tables/{table}/result", ranks=[1, 2])

    expect(final.locator("bdi")).to_contain_text(finalists)
    director.screenshots("bracket")
    expect(standings(room).filter(has=room.page.get_by_text("out", exact=True))).to_have_count(2)
    expect(room.page.get_by_role("button")).to_have_count(0)
    room.screenshots("projector")

    expect(director.page.locator(".headline")).to_contain_text("Final: 0 of 1")
    order(director, address, "rounds/2/tables/1/result", ranks=[1, 2])
    steps, (first, second) = room.page.locator(".podium > li"), seated(director, address)[0]
    expect(steps.locator("strong")).to_have_text(["1st", "2nd", "3rd"])
    expect(steps).to_contain_text([first, second, "shared"])
    order(director, address, "rounds/2/tables/1/result", ranks=[0, 0])
    expect(room.page.get_by_text("Nobody won")).to_be_visible()
    expect(steps).to_have_count(0)


def test_the_desk_puts_things_right_and_logs_each_order(visit):
    director, stranger = visit("Marta"), visit("Sam")
    terms = {"clock": {"bank_s": 900}, "terms": {"time_cap_s": 3600}, "release": "director"}
    address = new_event(director, "Ada", "Bo", "Cy", "Di", stages=[{"format": "swiss", "rounds": 2}], **terms)
    page = director.page
    stranger.page.goto(f"{address}/desk")
    expect(stranger.page.get_by_role("alert")).to_contain_text("Only this event's directors")
    page.goto(f"{address}/desk")

    def do(*clicks, button=None, **fields):
        for name in clicks:
            page.locator("dialog[open], main").last.get_by_role("button", name=name, exact=True).click()
        answer(director, button or clicks[-1], fields)

    def event():
        return director.call("GET", f"/v1{address}")

    def tables():
        return director.call("GET", f"/v1{address}/rounds/0")["tables"]

    do("Directors", button="Save", Add=stranger.player_id)
    do("Add bots", button="Add")
    do("Manage Sensible bot 5", "Withdraw")
    do("Manage Di", "Substitute", Name="Eve")
    do("Manage Cy", "Rename", Name="Cyd")
    do("Manage Bo", "Make a new link")
    expect(page.locator(".slips h3")).to_have_text(["Bo", "Eve"])
    do("Done with them", button="Discard them")
    director.button("Start the event").click()
    seats = {"Ada's table": "1", "Bo's table": "1", "Cyd's table": "2", "Eve's table": "2"}
    do("Seat by hand", button="Save the pairings", **seats)
    assert [set(table) for table in seated(director, address)] == [{"Ada", "Bo"}, {"Cyd", "Eve"}]
    director.button("Release Swiss, round 1").click()
    do("Take the round back", button="Take it back")
    do("A round's cap, delay and casters", button="Save", **{"Time cap": "20"})
    director.button("Release Swiss, round 1").click()
    do("Add time", Minutes="10")
    assert event()["round"]["ends_ms"] - event()["round"]["starts_ms"] == 30 * 60_000

    expect(page.get_by_role("link", name="Watch", exact=True)).to_have_count(3)
    do("More: table 1", "Pause")
    assert [table["paused"] for table in tables()] == [True, False]
    do("More: table 1", "Resume")
    do("More: table 1", "Add time", Minutes="2")
    do("More: table 2", "Play again")
    assert tables()[1]["matches"][0]["set_aside"]
    do("More: table 2", "Void", Reason="Both went home")
    assert tables()[1]["status"] == "void"
    do("Add a player", button="Add", Name="Late Lu")
    do("Done with them", button="Discard them")
    do("Manage Ada", "Give a bye")
    do("Pause everything", button="Pause")
    director.screenshots("desk")
    director.button("Resume the event").click()

    director.button("Enter result: table 1").click()
    answer(director, "Save the result", refused="has no place yet.")
    director.screenshots("result-dialog")
    director.button("Cancel").click()
    director.button("Webhook").click()
    answer(director, "Save", {"Address": "ftp://club.test/"}, refused=re.compile("http"))
    director.button("Cancel").click()

    before = event()["settings"]
    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Event's name").fill("Late night")
    director.button("Save the settings").click()
    do("End the event", button="End it now")
    assert event()["settings"] == before | {"name": "Late night"}

    tab(stranger, "Log")
    for words in ("Both went home", "Late Lu", "Eve", "bye", "Sam"):
        expect(stranger.page.locator(".journal")).to_contain_text(words)
