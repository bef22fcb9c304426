"""An organiser sets up a series and runs its season, on the site."""

from playwright.sync_api import expect

from tests.browser.events import answer, new_event, order, play_round


def test_a_series_is_set_up_with_plain_controls_and_run_from_its_page(visit):
    organiser, player = visit("Olive"), visit("Pat", size="phone")
    page = organiser.page
    page.goto("/series/new")
    page.get_by_label("Series' name").fill("Club <b>night</b>")
    page.get_by_label("First day").fill("2077-10-18")
    page.get_by_label("Time zone").select_option("Europe/Paris")
    days = page.get_by_role("group", name="Days of the week")
    days.locator("[aria-pressed=true]").click()
    expect(page.locator(".next-dates")).to_have_text("Choose at least one day of the week.")
    days.get_by_role("button", name="Wed").click()
    expect(page.locator(".next-dates")).to_contain_text("Every Wednesday at 19:30, Europe/Paris time.")
    expect(page.locator(".next-dates time").nth(2)).to_have_attribute("datetime", "2077-11-03T18:30:00.000Z")
    organiser.button("Create the series").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Club <b>night</b>")

    player.page.goto(page.url)
    first_date = player.page.locator(".series-rows li").first
    organiser.button("Skip").first.click()
    answer(organiser, "Skip it")
    expect(first_date).to_contain_text("skipped")
    organiser.button("Put back").click()
    expect(first_date).to_contain_text("open")

    page.get_by_role("link", name="Settings").click()
    page.get_by_label("Repeats").select_option(label="Monthly")
    page.get_by_label("In the month").select_option(label="The last")
    page.get_by_label("Day of the week").select_option(label="Friday")
    organiser.button("Save the series").click()
    expect(player.page.locator(".headline")).to_contain_text("The last Friday of every month at 19:30")
    expect(first_date.locator("time")).to_have_attribute("datetime", "2077-10-29T17:30:00.000Z")

    stages = [{"format": "swiss", "rounds": 1}]
    extra = new_event(organiser, player, "Bo", name="Extra", in_person=True, stages=stages, teams={})
    order(organiser, extra, "entrants/1/team", team="Sheep")
    organiser.button("Add an event").click()
    answer(organiser, "Add it")
    order(organiser, extra, "start")
    play_round(organiser, extra)
    expect(player.page.locator(".season-table .you")).to_contain_text("Pat")
    expect(player.page.locator(".season-table .points")).to_have_text(["25", "18", "25"])
    expect(page.get_by_role("region", name="Teams' season table")).to_contain_text("Sheep")
    expect(page.locator(".season-table th a").first).to_have_text("Extra")

    organiser.button("Hold a final").click()
    answer(organiser, "Create the final")
    expect(page.get_by_role("heading", level=1)).to_have_text("Club <b>night</b>, final")
    expect(page.locator(".finalists li")).to_have_count(2)
    expect(page.locator(".event > header")).to_contain_text("Part of Club <b>night</b>")
    expect(player.page.locator(".season-table .you")).to_contain_text("finalist")
    organiser.screenshots("series-final")
    player.screenshots("series-season")

    page.goto(extra)
    page.get_by_role("link", name="Copy this event").click()
    expect(page.get_by_label("Event's name")).to_have_value("Extra")
    expect(page.get_by_label("Played in person")).to_be_checked()
    organiser.button("Create the tournament").click()
    expect(page.get_by_role("button", name="Add to a series")).to_be_visible()
