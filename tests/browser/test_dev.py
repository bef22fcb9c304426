"""`farside dev`, with a game from another package that has no board until its designer gives it one."""

import os
import re
import subprocess

import pytest
from playwright.sync_api import expect

from farside.testing import SIZES
from tests.support import outside_packages
from tests.support.accessibility import assert_accessible, assert_fits_a_finger
from tests.support.browser import MARKUP
from tests.support.questions_game import Questions
from tests.support.system import FARSIDE, wait_until

BOARD = """import { html } from "/v1/board.js";
export default ({ view }) => html`<p>EDITION: ${view.mask}</p>`;
"""
TUTORIAL = """
from farside.games.kit import Step, Tutorial
Questions.tutorial = Tutorial([Step("Welcome."), Step("WORDS")])
"""


@pytest.fixture
def designer(visit, tmp_path):
    environment = os.environ | outside_packages.install(tmp_path, Questions)
    terminal = tmp_path / "terminal.txt"
    command = [*FARSIDE, "dev", "questions", "--port", "0", "--option", "turns=4"]
    with (
        terminal.open("w") as output,
        subprocess.Popen(command, env=environment, stdout=output, stderr=output) as dev,
    ):
        try:
            address = re.compile(r"Play every seat at (\S+)/dev")
            found = wait_until(lambda: address.search(terminal.read_text()) or dev.poll(), timeout_s=200)
            assert dev.poll() is None, terminal.read_text()
            visitor = visit(url=found[1])
            visitor.page.goto(f"{found[1]}/dev")
            yield visitor
            visitor.page.close()
            # A deal that comes while the workers restart is refused, and the page asks again.
            visitor.errors[:] = [error for error in visitor.errors if "status of 503" not in error]
        finally:
            dev.terminate()


def test_a_designer_plays_every_seat_saves_and_sees_tracebacks(designer, tmp_path):
    page, log = designer.page, designer.page.get_by_role("log")
    source = tmp_path / "questions_game.py"
    original = source.read_text()

    designer.button("Dig").click()
    designer.screenshots("dev")
    page.set_viewport_size(SIZES["phone"])
    assert_fits_a_finger(page)
    assert_accessible(page)
    page.set_viewport_size(SIZES["desktop"])
    designer.target("Dig: cell 5").click()
    expect(log).to_contain_text("Seat 0 plays Dig(cell=5).")
    designer.button("Say").click()
    page.get_by_role("textbox", name="Words").fill(MARKUP)
    page.get_by_text("Send", exact=True).click()
    expect(log).to_contain_text(f"Seat 1 plays Say(words='{MARKUP}').")
    designer.button("Undo").click()
    expect(log.get_by_role("listitem")).to_have_count(1)

    source.write_text(original + "\ndef (")
    expect(page.get_by_role("alert")).to_contain_text("SyntaxError")

    (tmp_path / "web").mkdir()
    faulty = original.replace(
        "        move = event.move", "        move = event.move\n        assert move != Claim(0), 'no claims'"
    )
    source.write_text(
        faulty.replace(" plays ", " chooses ").replace("    title =", '    web = "web"\n    title =')
    )
    expect(log).to_contain_text("Seat 0 chooses Dig(cell=5).")
    designer.target(re.compile("^Claim")).click()
    expect(page.locator("pre.refusal")).to_contain_text(re.compile(r"questions_game.py.*no claims", re.S))
    expect(page.locator("[data-region=help]")).to_contain_text("The game's rules failed at this.")
    wait_until(lambda: "AssertionError: no claims" in (tmp_path / "terminal.txt").read_text())
    for amount in (10, 20, 30):
        designer.target("Bid").click()
        designer.target(f"Bid: amount {amount}").click()
        expect(log).to_contain_text(f"Bid(amount={amount})")
    expect(page.locator(".result")).to_be_visible()

    (tmp_path / "web" / "board.js").write_text(BOARD)
    expect(page.locator(".board")).to_have_text("EDITION: 111110111111")

    taught = source.read_text() + TUTORIAL
    source.write_text(taught.replace("WORDS", "Dig here."))
    page.goto(page.get_by_role("link", name="Guided match").get_attribute("href") + "&step=2")
    expect(page.locator("[data-region=coach]")).to_have_text("Dig here.")
    source.write_text(taught.replace("WORDS", ""))
    expect(page.get_by_role("alert")).to_contain_text("can't be played. Step 2")
