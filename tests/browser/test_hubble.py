import re

from playwright.sync_api import expect

RING = "###/#@#/.##"


def explorer(targets, dice):
    good = [each for each in targets if re.search("face-down|yellow|Hold", each["label"])]
    return dice.choice(good) if good else None


def test_a_team_plays_hubble_to_its_end_by_clicking(visit):
    ada = visit("Ada")
    ada.start_match("hubble", "bot:sensible", options={"round_limit": 4})
    page = ada.page
    ada.screenshots("hubble-vote")
    ada.target(re.compile("Vote to start")).click()
    ada.target(re.compile("Step .*face-down tile")).click()
    expect(page.locator(".printed.target")).to_contain_text("1 of 8 turned")
    expect(page.get_by_role("log")).to_contain_text(page.locator(".printed.target strong").inner_text())

    ada.target(re.compile("Play ")).click()
    page.get_by_role("button", name="Confirm").click()
    expect(page.get_by_role("log")).to_contain_text("Ada plays")
    ada.play_to_end(explorer)

    expect(page.locator(".result")).to_contain_text(re.compile(r"\d+ science, \d of 8 tiles turned"))


def test_a_rivals_character_stays_off_the_page_and_the_sliders_show_the_score_cards(visit):
    ada, ben, onlooker = visit("Ada"), visit("Ben", dark=True), visit()
    match_id = ada.start_match("hubble", ben, options={"mode": "competitive"})
    for other in (ben, onlooker):
        other.open_match(match_id)
    views = [player.call("GET", f"/v1/matches/{match_id}")["view"] for player in (ada, ben)]
    titles = [view["characters"][seat]["title"] for seat, view in enumerate(views)]

    for visitor, seen in ((ada, [True, False]), (ben, [False, True]), (onlooker, [False, False])):
        assert [title in visitor.page.content() for title in titles] == seen
        expect(visitor.page.get_by_role("meter")).to_have_text(
            [re.compile(n) for n in ("75", "50", "25")] * 2
        )
    expect(onlooker.page.locator('[data-target="play"]')).to_have_count(0)


def test_on_a_phone_a_step_is_previewed_and_the_keyboard_plays_too(visit):
    ada = visit("Ada", phone=True)
    ada.start_match("hubble", options={"layout": RING})
    page = ada.page
    ada.target("Vote to start east, onto face-down tile E").press("Enter")

    ada.target("Step east, onto face-down tile E").tap()
    expect(page.locator(".telescope.ghost")).to_be_visible()
    expect(page.locator(".face")).to_have_count(0)
    page.get_by_role("button", name="Confirm").tap()
    expect(page.locator(".face")).to_have_count(1)

    page.get_by_role("button", name="Whole sky").tap()
    expect(page.get_by_role("button", name="Close-up")).to_be_visible()
    ada.screenshots("hubble-phone")
