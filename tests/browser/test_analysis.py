"""The graph under a replay, the summary on the result, and a caster's live graph."""

import re

from playwright.sync_api import expect

from farside.outcomes.names import with_names
from tests.support.accessibility import assert_accessible, assert_fits_a_finger
from tests.support.analysed import Scripted

NAMES = ["<b>Ada</b>", "Ben {0}"]


def test_a_result_and_its_replay_explain_the_match_on_a_phone(visit, system):
    ada, ben = visit(NAMES[0], size="phone"), visit(NAMES[1])
    match, page = Scripted(system, [ada, ben], ["sensible", "random"], deal=1), ada.page
    match.play(24)
    ben.call("POST", f"/v1/matches/{match.id}/resign")

    ada.open_match(match.id)
    summary = page.get_by_role("region", name="Luck and choice")
    summary.wait_for()
    ada.button("Was it luck?").tap()
    expect(summary).to_contain_text("a bot's estimates")
    expect(summary.get_by_role("link", name="See the largest swing")).to_be_in_viewport(ratio=1)
    analysis = ada.call("GET", f"/v1/matches/{match.id}/analysis")
    moments, poor = analysis["key_moments"], analysis["poor_moves"]
    count = sum(each["seat"] == 1 for each in poor)
    expect(summary.get_by_role("row").last).to_contain_text(
        re.compile(rf"Ben .*[+\u2212]\d+\s+{count} of \d+", re.S)
    )
    assert_accessible(page)
    ada.screenshots("result")
    ada.button("Was it luck?").tap()
    expect(summary.get_by_text(with_names(analysis["seats"][0]["sentence"], NAMES))).to_be_in_viewport(
        ratio=1
    )
    ada.screenshots("luck-and-choice")

    summary.get_by_role("link", name="See the largest swing").tap()
    position, note = page.locator(".position"), page.locator(".pane .step-note")
    expect(position).to_have_text(f"Step {max(moments, key=lambda each: abs(each['swing']))['step']} of 26")
    expect(page.locator(".chances :is(.truth, .judged)")).to_have_count(4)
    expect(page.locator(".explainer")).to_be_in_viewport(ratio=1)
    assert_fits_a_finger(page)

    for moment, button in zip(moments, page.locator(".key-moment").all(), strict=True):
        button.tap()
        expect(position).to_have_text(f"Step {moment['step']} of 26")
    plain = next(each for each in moments if each["step"] not in {move["step"] for move in poor})
    page.get_by_role("button", name=f"Key moment, step {plain['step']}:").press("Enter")
    expect(note).to_contain_text(with_names(plain["sentence"], NAMES))
    assert_accessible(page)

    page.get_by_role("button", name=re.compile("^Analysis")).tap()
    assert_accessible(page)
    expect(page.get_by_role("dialog").get_by_role("button", name="Close")).to_be_in_viewport(ratio=1)
    page.get_by_role("dialog").get_by_role("button", name=f"Step {poor[0]['step']}.").last.press("Enter")
    expect(position).to_have_text(f"Step {poor[0]['step']} of 26")
    expect(note).to_contain_text(f"Poor move. “{poor[0]['better']}” was better")
    expect(note).to_contain_text(f"plays “{poor[0]['played']}”")

    page.get_by_role("button", name="First step").tap()
    chances = [f"{int(100 * seat['truth'][0] + 0.5)}%" for seat in analysis["seats"]]
    expect(page.locator(".chances-line")).to_be_in_viewport(ratio=1)
    expect(page.locator(".chances-line b")).to_contain_text(chances)
    page.get_by_role("button", name=re.compile("^Analysis")).tap()
    expect(page).to_have_url(re.compile("step=1&"))
    page.go_back()
    expect(page.get_by_role("dialog")).to_be_hidden()
    expect(page).to_have_url(re.compile("step=1&"))

    ben.open_match(match.id)
    ben.page.get_by_role("link", name="See your worst move").click()
    worst = max((each for each in poor if each["seat"] == 1), key=lambda each: each["cost"])
    expect(ben.page).to_have_url(re.compile(f"step={worst['step']}&viewer=1"))


def test_a_casters_graph_grows_and_owns_to_its_doubt_and_a_player_waits_out_the_delay(visit, system):
    ada, ben, caster = visit("Ada"), visit("Ben"), visit("Cleo")
    terms = {"options": {"round_limit": 7}, "casters": [caster.player_id], "delay_s": 0.2}
    match, page = Scripted(system, [ada, ben], ["sensible"] * 2, **terms), caster.page
    page.goto(f"/matches/{match.id}/cast")

    for steps in (3, 5):
        match.play(2)
        points = re.compile(rf"^\S+( \S+){{{steps - 1}}}$")
        expect(page.locator(".chances .truth").first).to_have_attribute("points", points)
    expect(page.locator(".explainer")).to_contain_text("The bot never trained on these options")
    expect(page.locator(".chances .doubt")).to_have_count(2)
    assert_accessible(page)

    ada.start_match("deep-scan", ben, delay_s=3600)
    ada.resign()
    expect(ada.page.locator(".analysis-summary")).to_contain_text("opens once the match's delay is over")
