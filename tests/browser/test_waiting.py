"""Whoever waits is told what became of the offer, and "rated" is said only where it counts."""

import re

from playwright.sync_api import expect


def test_an_invitation_is_declined_and_another_withdrawn_while_the_other_side_looks(visit):
    ada, bo = visit("Ada"), visit("Bo", phone=True)
    for ender, button, told, news in (
        (bo, "Decline", ada, "Bo declined the invitation."),
        (ada, "Withdraw the invitation", bo, "Ada withdrew the invitation."),
    ):
        made = ada.call("POST", "/v1/matches", {"game": "deep-scan", "players": [ada.player_id, "open"]})
        ada.page.goto(f"/matches/{made['match_id']}")
        bo.page.goto(f"/join/{made['invitation']}")
        expect(bo.button("Take a seat")).to_be_visible()
        ender.button(button).click()
        expect(told.page.get_by_role("main")).to_contain_text(news)
        expect(ender.page.get_by_role("main")).to_contain_text(re.sub(r"^\w+", "You", news))
    ada.screenshots("withdrawn")


def test_a_rated_match_is_found_again_shows_its_change_and_has_a_rematch_declined(visit):
    ada, bo = visit("Ada"), visit("Bo", phone=True)
    bo.page.goto("/games/escape-pod?way=queue")
    bo.page.get_by_text("Choose another table").click()
    bo.page.get_by_role("combobox", name="Players").select_option("2")
    expect(bo.page.get_by_text("A table of 2 isn't rated in this game.")).to_be_visible()
    bo.page.goto("/events/new?game=escape-pod")
    expect(bo.page.get_by_text("A table of 2 isn't rated in this game.")).to_be_visible()
    expect(bo.page.get_by_role("checkbox", name="Rated")).to_have_count(0)
    bo.page.get_by_role("combobox", name="Game").select_option(label="Hubble")
    rivals, rated = (
        bo.page.get_by_role("radio", name=re.compile("^Rivals")),
        bo.page.get_by_role("checkbox", name="Rated"),
    )
    rated.check()
    expect(rivals).to_be_checked()
    expect(bo.page.get_by_role("radio", name="Ranked")).to_be_checked()
    bo.screenshots("rated-event")
    bo.page.get_by_role("radio", name="One team").check()
    expect(bo.page.get_by_role("checkbox", name="the event will be unrated")).to_be_visible()
    bo.page.get_by_role("radio", name="Grand tour").check()
    expect(rivals).to_be_checked()
    rated.uncheck()
    expect(rivals).not_to_be_checked()

    def queue(visitor):
        visitor.page.goto("/games/hubble?way=queue")
        visitor.page.get_by_text("Choose another table").click()
        visitor.page.get_by_role("checkbox", name=re.compile("^Rated.*Rivals", re.I)).check()
        expect(visitor.page.get_by_role("radio", name="Ranked")).to_be_checked()
        expect(visitor.page.get_by_label("Let bots fill")).not_to_be_checked()
        visitor.button("Join the queue").click()
        visitor.page.wait_for_url(re.compile("/queue/|/matches/"))
        return visitor.page.url

    ticket = queue(ada)
    assert queue(ada) == ticket
    ada.page.goto("/matches")
    ada.page.get_by_role("link", name="Back to the queue for Hubble").click()
    expect(ada.page).to_have_url(ticket)
    ada.call("POST", f"/v1/tickets/{ticket.rpartition('/')[2]}/cancel")
    ada.button("Queue again").click()
    expect(ada.page.get_by_text("Looking for players")).to_be_visible()
    expect(ada.page.get_by_role("main")).to_contain_text(
        "same options, table size and clock, and a rated match"
    )
    ada.page.get_by_role("link", name="My matches").click()
    ada.page.get_by_role("link", name="You have left the queue").click()
    ada.button("Queue again").click()
    expect(ada.page.get_by_text("leaving it takes you out of the queue")).to_be_visible()
    expect(ada.page.locator("#reminders a")).to_have_count(0)
    queue(bo)
    expect(ada.page.locator(".seats .seat-rating")).to_have_text(["1500?", "1500?"])
    bo.button("Menu").tap()
    bo.button("Resign").tap()
    expect(bo.page.get_by_text("that counts toward your rating")).to_be_visible()
    bo.button("Yes, resign").tap()
    expect(ada.page.locator(".result .seat-rating")).to_have_text(["1658? +158", "1342? −158"])  # noqa: RUF001
    expect(ada.page.locator(".result")).to_contain_text("A rematch is unrated")
    expect(ada.page.locator(".result")).to_contain_text("A rating with a ? is still provisional.")

    ada.button("Rematch").click()
    expect(ada.page.get_by_role("main")).to_contain_text("Waiting for Bo.")
    ada.screenshots("rematch-offered")
    expect(bo.button("Decline")).to_be_visible()
    expect(bo.page.get_by_role("button", name="Rematch", exact=True)).to_have_count(0)
    bo.screenshots("rated-result")
    bo.button("Decline").tap()
    expect(ada.page.get_by_role("main")).to_contain_text("Bo declined the rematch.")
    ada.button("Offer a rematch again").click()
    bo.page.goto("/matches")
    expect(bo.page.get_by_role("link", name="Rematch offered").locator(".who")).to_have_count(2)
    expect(bo.page.get_by_role("main")).not_to_contain_text("Open seat")
    bo.page.get_by_text("Rematch offered").tap()
    bo.button("Accept the rematch").tap()
    expect(ada.page.locator(".board")).to_be_visible()


def test_someone_alone_switches_to_a_variant_where_another_waits_or_plays_a_bot(visit):
    ada, bo = visit("Ada"), visit("Bo", phone=True)
    for each in (ada, bo):
        each.page.goto("/games/celestial-bodies?way=queue")
    bo.page.get_by_role("button", name="Standard · unrated").tap()
    expect(bo.page.get_by_text("Nobody else is in this queue yet.")).to_be_visible()
    expect(ada.page.locator(".queues button").first).to_contain_text("1 waiting")
    ada.screenshots("find-players")
    ada.page.get_by_text("Choose another table").click()
    ada.page.get_by_role("radio", name="Ring").check()
    ada.page.get_by_role("checkbox", name=re.compile("^Rated")).check()
    ada.screenshots("another-table")
    ada.button("Join the queue").click()
    switch = bo.page.get_by_role("button", name="Ring · rated")
    expect(switch).to_contain_text("1 waiting")
    bo.screenshots("nearby-queues")
    switch.tap()
    expect(bo.page.locator(".seats")).to_contain_text("Ada")
    expect(bo.page.get_by_text("left the queue")).to_have_count(0)
    bo.call("POST", f"/v1/matches/{bo.page.url.rpartition('/')[2]}/resign")
    expect(ada.page.locator(".result")).to_contain_text("Ring has ratings of its own.")

    ada.page.goto(f"/players/{ada.player_id}")
    expect(ada.page.locator(".rating h2")).to_have_text(["Celestial Bodies, Ring"])
    expect(ada.page.locator(".matches")).to_contain_text("Ring · rated")
    ada.screenshots("variant-profile")
    ada.page.get_by_role("link", name="on the leaderboard").click()
    expect(ada.page.locator("tr.you")).to_contain_text("1658")
    ada.screenshots("variant-leaderboard")
    ada.page.get_by_label("Variant").select_option(label="Ranked")
    expect(ada.page).to_have_title(re.compile("Leaderboard · Celestial Bodies(?!,)"))
    expect(ada.page.locator("tr.you")).to_have_count(0)

    ada.page.goto("/games/celestial-bodies?way=queue")
    expect(ada.page.get_by_role("button", name="Ranked · rated")).to_be_visible()
    ada.page.get_by_role("button", name="Quick · rated").click()
    ada.button("Play a bot now, unrated").click()
    expect(ada.page.locator(".seats")).to_contain_text("Sensible bot")


def test_sharing_a_private_replay_warns(visit):
    ada = visit("Ada")
    asked = {"game": "deep-scan", "players": [ada.player_id, "bot:random"], "private": True}
    match_id = ada.call("POST", "/v1/matches", asked)["match_id"]
    ada.call("POST", f"/v1/matches/{match_id}/resign")
    ada.page.goto(f"/matches/{match_id}/replay")
    ada.button("Share").click()
    expect(ada.page.get_by_text("the link opens only for its players and casters")).to_be_visible()
