"""What an entrant's open pages say when a final is tied, and when its winner is disqualified."""

from playwright.sync_api import expect

from tests.browser.events import answer, new_event, order, tab


def test_a_tied_final_and_a_disqualification_reach_the_entrants(visit):
    director, ada, bo = visit("Marta"), visit("Ada", phone=True), visit("Bo", phone=True)
    address = new_event(director, ada, bo, stages=[{"format": "knockout"}], in_person=True)
    order(director, address, "start")
    for entrant in (ada, bo):
        entrant.page.goto(address)
    expect(bo.page.locator(".place")).to_contain_text("Play at table 1 (Final).")
    expect(bo.page.locator(".bracket .tie")).to_contain_text("Ada")
    tab(ada, "Standings")
    expect(ada.page.locator(".standings tbody")).not_to_contain_text("=1")
    tab(ada, "My place")

    order(director, address, "rounds/1/tables/1/result", ranks=[1, 1], scores=[9, 9])
    expect(bo.page.locator(".headline")).to_contain_text("Won by Ada, as the better seed.")
    expect(bo.page.locator(".pairing .winner")).to_contain_text(["Ada"])
    bo.screenshots("tied-final")

    director.page.goto(f"{address}/desk")
    director.button("Manage Ada").click()
    director.button("Disqualify").click()
    expect(director.page.get_by_role("dialog")).to_contain_text("The title goes to Bo, instead of Ada.")
    answer(director, "Disqualify")
    expect(ada.page.locator(".place")).to_contain_text("A director disqualified you.")
    tab(ada, "Standings")
    expect(ada.page.locator(".standings tbody tr").last).to_contain_text("disqualified")
    expect(ada.page.locator(".headline")).to_contain_text("Won by Bo.")
    ada.screenshots("disqualified")
