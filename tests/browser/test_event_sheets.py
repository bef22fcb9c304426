"""Brackets and sheets, on a phone and on paper, and results in one click."""

import os
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.browser.events import LONG_NAME, answer, new_event, order, play_round, seated

FIRST = ["Ada", "Zoë", "Émile", "Bartholomew", "Cy", "Oluwaseun", "María José", "Li"]
LAST = ["Voss", "Nash", "Quiñón", "Papadopoulos", "Wei", "Adeyemi", "van der Meer", "Okafor"]
# Inside the margins, in CSS pixels. A4 is the narrower and Letter the shorter.
PAPER = {"width": 703, "height": 965}
FAULTS = """(root) => {
  const faults = [];
  const boxes = [...root.querySelectorAll(".tie")]
    .map((tie) => [tie.dataset.code, tie.getBoundingClientRect()]);
  for (const [code, a] of boxes) {
    const meets = (b) =>
      a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    if (boxes.some(([, b]) => meets(b))) faults.push(`${code} overlaps`);
  }
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const name = text.parentElement.closest("bdi");
    if (!name) continue;
    for (const { 0: word, index } of text.data.matchAll(/[\\p{L}]+/gu)) {
      const range = new Range();
      range.setStart(text, index);
      range.setEnd(text, index + word.length);
      if (range.getClientRects().length > 1) faults.push(`${word} is broken`);
      if (range.getBoundingClientRect().right > name.closest("li, th, td, p").getBoundingClientRect().right)
        faults.push(`${word} spills`);
    }
  }
  return faults;
}"""


def field(count):
    return [LONG_NAME, *(f"{FIRST[each % 8]} {LAST[(each + each // 8) % 8]}" for each in range(count - 1))]


def started(director, count, **settings):
    address = new_event(director, in_person=True, **settings)
    order(director, address, "roster", players=[{"name": name} for name in field(count)])
    order(director, address, "start")
    return address


def pages_on_paper(page, name):
    """How many pages a real PDF has, on A4 and on Letter. With SCREENSHOTS=FOLDER, they are saved."""
    folder = os.environ.get("SCREENSHOTS")
    files = [
        page.pdf(format=size, path=folder and Path(folder) / f"{name}-{size}.pdf")
        for size in ("A4", "Letter")
    ]
    return [len(re.findall(rb"/Type /Page\b", each)) for each in files]


@pytest.mark.parametrize(
    ("kind", "count", "size", "tables", "pages_max"),
    [
        ("knockout", 11, 2, 10, 1),
        ("double_elimination", 11, 2, 21, 2),
        ("knockout", 64, 2, 63, 5),
        ("knockout", 64, 4, 31, 3),
    ],
)
def test_a_bracket_is_whole_pans_on_a_phone_and_fits_the_paper(visit, kind, count, size, tables, pages_max):
    director, name = visit("Marta", size="phone"), f"{kind}-{count}-{size}"
    address, page = started(director, count, table_size=size, stages=[{"format": kind}]), director.page
    play_round(director, address)
    page.goto(f"{address}/bracket")
    expect(page.locator(".bracket .tie")).to_have_count(tables)
    pane = page.locator(".bracket").first
    assert pane.evaluate(FAULTS) == []
    director.screenshots(name)

    pane.get_by_role("button").last.press("Enter")
    expect(pane.locator(".tie").last).to_be_in_viewport(ratio=0.9)

    assert max(pages_on_paper(page, name)) <= pages_max
    page.emulate_media(media="print")
    page.set_viewport_size(PAPER)
    expect(page.locator(".tie:visible")).to_have_count(tables)
    assert page.locator(".bracket-sheets").evaluate(FAULTS) == []
    assert page.evaluate("document.documentElement.scrollWidth") <= PAPER["width"]
    assert all(part.bounding_box()["height"] < PAPER["height"] for part in page.locator(".part").all())


def test_the_desk_prints_pairings_by_name_and_a_slip_for_each_table(visit):
    director = visit("Marta")
    address, page = started(director, 11), director.page
    page.goto(f"{address}/desk")
    page.get_by_role("link", name="Pairings by name").click()
    rows = page.locator(".by-name tbody tr")
    expect(rows).to_have_count(11)
    expect(rows.locator("th")).to_contain_text(["Ada Nash", "Ada Voss", "Cy", "Émile", "Hubert", "Zoë"])
    for table, names in enumerate(seated(director, address), 1):
        for seat, name in enumerate(names):
            cells = rows.filter(has=page.locator("th", has_text=name)).locator("td")
            due = [str(table), str(seat + 1), names[1 - seat]] if len(names) == 2 else ["Bye"]
            expect(cells).to_contain_text(due)
    assert pages_on_paper(page, "names") == [1, 1]
    director.screenshots("names")

    director.button("Result slips").click()
    expect(page.locator(".result-slips h3")).to_have_text([f"Table {each}" for each in range(1, 6)])
    assert pages_on_paper(page, "result-slips") == [1, 1]
    director.screenshots("result-slips")
    page.emulate_media(media="print")
    page.set_viewport_size(PAPER)
    assert page.locator(".result-slips").evaluate(FAULTS) == []


def test_a_two_player_result_takes_one_click_and_can_be_changed(visit):
    director = visit("Marta", size="phone")
    stages = [{"format": "swiss", "rounds": 1}, {"format": "knockout"}]
    address, page = new_event(director, "Ada", "Bo", "Cy", "Di", in_person=True, stages=stages), director.page
    sent = []
    page.on("websocket", lambda socket: socket.on("framesent", lambda frame: sent.append(frame)))
    order(director, address, "start")
    page.goto(f"{address}/desk")

    def table(number, round_=1):
        return director.call("GET", f"/v1{address}/rounds/{round_}")["tables"][number - 1]

    def wins(number, seat):
        return page.locator(".pairing").nth(number - 1).get_by_role("button", name="wins").nth(seat)

    expect(wins(1, 1)).to_be_visible()
    seen = table(1)["stamp"]
    wins(1, 1).click()
    expect(wins(1, 1)).to_have_attribute("aria-pressed", "true")
    assert [seat["rank"] for seat in table(1)["seats"]] == [2, 1]
    assert [seen in frame for frame in sent if "SetResult" in frame] == [True]
    director.screenshots("one-click")

    wins(1, 0).click()
    answer(director, "Save the result", told="from")
    assert [seat["rank"] for seat in table(1)["seats"]] == [1, 2]

    director.button("Draw: table 2").dblclick()
    expect(page.get_by_role("heading", name="Semi-final").first).to_be_visible()
    assert [seat["rank"] for seat in table(2)["seats"]] == [1, 1]
    assert [table(each, 2)["status"] for each in (1, 2)] == ["playing", "playing"]
    expect(page.get_by_role("button", name="Draw")).to_have_count(0)
    director.button("Change it").click()
    expect(page.get_by_role("dialog")).to_contain_text("Swiss, table 2")
    page.get_by_label("Di's place").select_option(label="2nd")
    expect(page.locator(".outcome")).to_have_text("Bo wins")
    page.get_by_label("Di's place").select_option(label="1st")
    expect(page.get_by_label("Bo's place")).to_have_value("2")
    director.screenshots("correction")
    answer(director, "Save the result", told="from")
    expect(page.locator(".last-result")).to_contain_text("Swiss, table 2: Di wins.")
    wins(1, 0).click()
    expect(page.locator(".last-result")).to_have_count(0)

    director.button("Take the round back").click()
    expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("has begun")
    page.goto(f"{address}/plain")
    expect(page.locator(".bracket .tie")).to_have_count(3)
    director.screenshots("projected-bracket")


def test_a_click_does_not_stop_a_match_in_play_without_asking(visit):
    director = visit("Marta")
    address = new_event(director, "Ada", "Bo")
    order(director, address, "start")
    director.page.goto(f"{address}/desk")
    expect(director.page.locator(".pairing").get_by_role("link", name="Watch")).to_be_visible()
    director.page.get_by_role("button", name=re.compile("Bo.? wins")).click()
    expect(director.page.get_by_role("dialog")).to_contain_text("This stops the match in play.")
    answer(director, "Save the result")
    expect(director.page.locator(".headline")).to_contain_text("Won by Bo")
