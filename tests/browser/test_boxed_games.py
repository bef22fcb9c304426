"""An evening of a boxed game: on the players' phones, at the desk and on the projector."""

import re

from playwright.sync_api import expect

from tests.browser.events import answer, new_event, order, seated
from tests.support.accessibility import assert_accessible


def test_a_pod_reports_disputes_and_objects(visit):
    director = visit("Marta")
    desk = director.page
    desk.goto("/events/new")
    desk.get_by_label("Event's name").fill("Club night")
    desk.get_by_role("combobox", name="Game", exact=True).select_option(label="Any boxed game, in person…")
    desk.get_by_label("Name of the game").fill("Catan <b>")
    desk.get_by_label("Players at a table").select_option("4")
    desk.get_by_label("Rounds", exact=True).fill("2")
    director.screenshots("boxed-form")
    director.button("Create the tournament").click()
    expect(desk.locator(".event > header")).to_contain_text("Catan <b> tournament")
    address = re.search(r"/events/e\w+", desk.url)[0]
    ada, bo = visit("Ada", phone=True), visit("Bo", phone=True)
    for player in (ada, bo):
        player.call("POST", f"/v1{address}/enter", {})
        player.page.goto(address)
    for name in ("Cy", "Di"):
        order(director, address, "entrants", name=name)
    director.button("Start the event").click()

    def report(player, opener, winner, button="Send the report"):
        player.button(opener).click()
        player.page.get_by_role("radiogroup", name=f"{winner}'s place").get_by_label("1st").check()
        player.page.get_by_label(f"{winner}'s score").fill("10")
        if opener == "This result is wrong":
            assert_accessible(player.page)
            player.screenshots("boxed-report")
        answer(player, button)

    def place(name, words):
        return ada.page.get_by_role("radiogroup", name=f"{name}'s place").get_by_label(words)

    ada.button("Report the result").click()
    for name, score in {"Ada": "7", "Bo": "10", "Cy": "5", "Di": "7"}.items():
        ada.page.get_by_label(f"{name}'s score").fill(score)
    for name, words in {"Ada": "2nd", "Bo": "1st", "Cy": "4th", "Di": "2nd"}.items():
        expect(place(name, words)).to_be_checked()
    place("Cy", "1st").check()
    expect(place("Bo", "4th")).to_be_checked()
    place("Bo", "2nd").check()
    answer(ada, "Send the report", refused="isn't placed ahead of")
    ada.screenshots("boxed-scores")
    answer(ada, "Send the report")
    ada.button("Withdraw it").click()
    expect(ada.button("Report the result")).to_be_visible()
    director.button("Enter result: table 1").click()
    for name, score in {"Ada": "7", "Bo": "10", "Cy": "5", "Di": "6"}.items():
        desk.get_by_label(f"{name}'s score").fill(score)
    expect(desk.get_by_label("Di's place")).to_have_value("3")
    director.button("Cancel").click()

    report(ada, "Report the result", "Ada")
    expect(bo.page.locator(".report")).to_contain_text(re.compile(r"1st\s+.?Ada.?\s+\(10\)\s+2nd"))
    bo.screenshots("boxed-agree")
    report(bo, "Report another result", "Bo")
    expect(ada.page.locator(".place h2")).to_contain_text("the desk will settle it")
    expect(desk.locator(".dispute")).to_contain_text(
        re.compile("Ada.? says.*Bo.? says.*No report from", re.S)
    )
    ada.screenshots("boxed-disputed")
    director.screenshots("boxed-desk")
    assert_accessible(desk)
    bo.button("Withdraw it").click()
    expect(desk.locator(".dispute")).to_have_count(0)
    bo.button("Agree").click()

    expect(bo.page.locator(".earlier")).to_contain_text(re.compile("Reported by .?Ada.?, and agreed by .?Bo"))
    report(bo, "This result is wrong", "Cy", "Send to the desk")
    expect(bo.page.locator(".earlier")).to_contain_text("The desk has your objection")
    bo.screenshots("boxed-objection")
    director.button("Keep this").click()
    expect(bo.page.locator(".earlier")).to_have_count(0)

    report(ada, "Report the result", "Ada")
    report(bo, "Report another result", "Bo")
    desk.locator(".dispute .version").last.get_by_role("button", name="Use this").click()
    expect(ada.page.locator(".place")).to_contain_text("Settled by a director")
    expect(ada.page.locator(".place .winner")).to_contain_text("Bo")


def test_a_timer_a_table_finder_and_a_result_in_one_tap(visit):
    director, ada, wall = visit("Marta"), visit("Ada", phone=True), visit()
    settings = {"game": "", "boxed_game": "Hive", "self_report": True, "manual_timer": True}
    address = new_event(director, ada, "Bo", "Zoë Lind", "Di", terms={"time_cap_s": 3000}, **settings)
    order(director, address, "start")
    # This phone's clock is an hour fast.
    ada.page.add_init_script("{ const now = Date.now; Date.now = () => now() + 3_600_000; }")
    for visitor, page in ((director, "/desk"), (ada, ""), (wall, "/plain")):
        visitor.page.goto(address + page)

    def every_screen_shows(pattern):
        for visitor in (director, ada, wall):
            expect(visitor.page.get_by_role("timer").first).to_have_text(re.compile(pattern))

    every_screen_shows("Not started 50:00")
    director.button("Start").click()
    every_screen_shows(r"Time left 49:\d\d")
    expect(wall.page.get_by_role("img", name="Find your table")).to_be_visible()
    for visitor, name in ((director, "desk"), (ada, "phone"), (wall, "wall")):
        visitor.screenshots(f"timer-{name}")
    director.button("Pause").click()
    director.button("+5 min").click()
    every_screen_shows(r"Paused 5[34]:\d\d")
    wall.page.goto(f"{address}/plain?show=timer")
    order(director, address, "timer", seconds=1)
    every_screen_shows(r"Overtime \+0:\d\d")
    wall.screenshots("timer-alone")

    ada.button("I won").click()
    expect(ada.page.locator(".report")).to_contain_text("You say")
    director.button("Use this").click()
    expect(ada.page.locator(".place .winner")).to_contain_text("Ada")

    wall.page.goto(f"{address}/find")
    wall.page.get_by_label("Find your table").fill("zoe")
    [(table, names)] = [each for each in enumerate(seated(director, address), 1) if "Zoë Lind" in each[1]]
    expect(wall.page.locator(".found")).to_contain_text(f"Table {table} seat {names.index('Zoë Lind') + 1}")
    wall.screenshots("finder")
    wall.button("This is me").click()
    expect(wall.page.locator(".found")).to_contain_text("You have asked for the place of")
    director.button("Give them the place").click()
    answer(director, "Give it")
    expect(wall.page.get_by_role("link", name="My place")).to_be_visible()
    director.button("A round's time cap").click()
    expect(director.page.get_by_label("Casters")).to_be_hidden()
