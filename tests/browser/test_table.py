"""The table that every board stands on, with Deep Scan on it."""

import re
from pathlib import Path

from playwright.sync_api import expect

from farside.testing import game_table
from tests.support.accessibility import assert_accessible

LONGEST_NAME = "Wolfeschlegelsteinhausenbergerdorff" * 2 + " the First"
NOTE_SIGNALS = """
  window.signals = [];
  navigator.vibrate = () => signals.push("buzz");
  const resume = AudioContext.prototype.resume;
  AudioContext.prototype.resume = function () { return (window.resumed = resume.call(this)); };
  const start = OscillatorNode.prototype.start;
  OscillatorNode.prototype.start = function (at) { signals.push("note"); start.call(this, at); };
"""
NOTE_MOTION = """
  window.moved = [];
  const animate = Element.prototype.animate;
  Element.prototype.animate = function (frames, timing) {
    // In an SVG, a glide and a turn are both animations of `transform`.
    const start = new DOMMatrix(frames.transform?.[0]);
    const end = new DOMMatrix(frames.transform?.[1]);
    const kind = frames.transform ? (start.a < end.a / 2 ? "turns" : "glides") : Object.keys(frames)[0];
    moved.push(`${this.dataset.piece ?? this.className} ${kind}`);
    return animate.call(this, frames, timing);
  };
"""
PACED = """async () => {
  const { Pace } = await import(new URL("table/pace.js", document.querySelector("[type=module]").src));
  const [root, drawn] = [document.createElement("div"), []];
  const pace = new Pace(root, (items) => drawn.push(items.join("")), new AbortController().signal);
  const until = async (count) => {
    while (drawn.length < count) await new Promise(requestAnimationFrame);
  };
  for (const item of "abc") pace.add(item, false);
  await until(2);
  root.dispatchEvent(new Event("pointerdown"));
  pace.add("d", true);
  root.dispatchEvent(new Event("click"));
  drawn.push("answer");
  await until(4);
  // A finger that stays down holds nothing back for long.
  root.dispatchEvent(new Event("pointerdown"));
  pace.add("e", false);
  await until(5);
  return drawn;
}"""
HOLD_PAINTS = """() => {
  const [request, held] = [requestAnimationFrame, []];
  window.requestAnimationFrame = (action) => held.push(action);
  window.paintOn = () => held.forEach((window.requestAnimationFrame = request).bind(window));
}"""
FOUR_MOMENTS = """async () => {
  const { Moments } = await import(new URL("table/moments.js", document.querySelector("[type=module]").src));
  window.titles = [];
  const note = () => titles.push(moments.markup.values[1].values[1]);
  const moments = new Moments(document.createElement("div"), null, note);
  for (const title of ["first", "yours", "other", "last"]) {
    moments.add([{ title, tone: title === "yours" ? "bad" : "" }], true);
  }
}"""


def region(visitor, name):
    return visitor.page.locator(f'[data-region="{name}"]')


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def move(visitor, match_id, **fields):
    number = visitor.call("GET", f"/v1/matches/{match_id}")["move_number"]
    visitor.call("POST", f"/v1/matches/{match_id}/moves", {"move_number": number, "move": fields})


def first_turn(ada, bo, **request):
    """Both ships are at planet E, and Ada has two actions."""
    match_id = ada.start_match("deep-scan", bo, **request)
    for each in (ada, bo):
        move(each, match_id, kind="place_ship", planet=4)
    expect(region(ada, "prompt")).to_contain_text("2 actions left")
    return match_id


def test_a_full_table_with_the_longest_name_fits_every_screen_and_is_accessible(visit):
    ada = visit(LONGEST_NAME, size="phone")
    ada.start_match("deep-scan", *["bot:random"] * 5, clock={"per_move_s": 600})
    ada.target("Start at planet E").press("Enter")
    expect(region(ada, "prompt")).to_contain_text("2 actions left")

    assert len(set(ada.page.locator(".seats .who").all_inner_texts())) == 6
    for size in game_table.SIZES.values():
        ada.page.set_viewport_size(size)
        game_table.assert_fits(ada)
    ada.page.set_viewport_size(game_table.SIZES["phone"])
    ada.button("Rules").tap()
    expect(ada.page.get_by_role("heading", name="Your turn")).to_be_visible()
    assert_accessible(ada.page)
    assert "the news is covered" in game_table.inspect(ada)["faults"]
    ada.page.keyboard.press("Escape")
    expect(ada.button("Rules")).to_be_focused()
    game_table.assert_fits(ada)

    # Five rivals have done more than the strip holds.
    expect(ada.button("Log")).to_have_attribute("data-more", re.compile("more$"))
    address = ada.page.url
    ada.button("Chat").tap()
    ada.page.get_by_label("Chat line").fill("how do I scan?")
    ada.page.go_back()
    expect(ada.page.locator(".table-drawer")).to_have_count(0)
    assert ada.page.url == address
    ada.page.reload()
    ada.button("Chat").tap()
    expect(ada.page.get_by_label("Chat line")).to_have_value("how do I scan?")
    ada.button("Close").tap()
    ada.page.go_back()
    expect(ada.page).not_to_have_url(address)


def test_a_piece_says_what_it_does_or_why_it_cannot_be_played(visit):
    ada = visit("Ada")
    match_id = first_turn(ada, visit("Bo"))
    told = region(ada, "help")
    expect(told).to_contain_text("Goal Land on planets")

    ada.page.locator('[data-piece="ship-0"]').hover()
    expect(told).to_contain_text("Your ship.")
    ada.page.mouse.click(*centre(ada.page.locator('[data-piece="planet-0"]')))
    expect(told).to_contain_text("From E, that is B, D, F or H.")
    assert ada.call("GET", f"/v1/matches/{match_id}")["move_number"] == 1

    ada.target("Research: draw a card").press("Enter")
    expect(region(ada, "prompt")).to_contain_text("1 action left")
    region(ada, "controls").get_by_label("Scan E1").press("Enter")
    expect(ada.page.get_by_label("Surface scan E1")).to_be_focused()
    ada.page.get_by_role("button", name="Deep scan").press("Enter")
    expect(told).to_contain_text("A deep scan takes both of a turn's actions")
    ada.page.keyboard.press("?")
    expect(ada.page.get_by_text("Tab and the arrows reach")).to_be_visible()


def test_a_double_click_is_one_move_though_another_target_comes_under_it(visit):
    ada = visit("Ada")
    first_turn(ada, visit("Bo"))
    devtools = ada.context.new_cdp_session(ada.page)
    now = ada.page.evaluate("Date.now() / 1000")

    scan, research = (
        centre(ada.page.locator(".table-dock").get_by_label(each)) for each in ("Scan E1", "Research")
    )

    def click(spot, after_s):
        """The time is given, so that a slow machine can't draw two clicks apart."""
        for kind in ("mousePressed", "mouseReleased"):
            press = {"type": kind, "x": spot[0], "y": spot[1], "button": "left", "clickCount": 1}
            devtools.send("Input.dispatchMouseEvent", press | {"timestamp": now + after_s})

    click(scan, 0)
    click(scan, 0.15)
    expect(ada.page.get_by_label("Surface scan E1")).to_be_visible()
    ada.page.keyboard.press("Escape")

    click(research, 1)
    expect(region(ada, "prompt")).to_contain_text("1 action left")
    click(research, 1.15)
    expect(ada.page.locator(".game-table")).to_have_attribute("aria-busy", "false")
    expect(region(ada, "prompt")).to_contain_text("1 action left")
    click(research, 2)
    expect(region(ada, "prompt")).to_contain_text("Waiting for Bo")


def test_the_map_zooms_and_pans_by_every_means_and_a_drag_plays_nothing(visit):
    ada = visit("Ada", size="phone")
    ada.start_match("deep-scan", "bot:random")
    page, planet = ada.page, ada.page.locator('[data-piece="planet-4"]')
    whole, (x, y) = planet.bounding_box()["width"], centre(planet)
    devtools = ada.context.new_cdp_session(page)

    def fingers(*steps):
        for kind, spots in (("touchStart", steps[0]), *(("touchMove", each) for each in steps[1:])):
            points = [{"x": x + dx, "y": y, "id": finger} for finger, dx in enumerate(spots)]
            devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        devtools.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    page.mouse.move(x, y)
    for zoom in (
        lambda: page.mouse.wheel(0, -300),
        lambda: page.keyboard.press("+"),
        ada.button("Zoom in").tap,
        lambda: fingers((-20, 20), (-40, 40), (-70, 70)),
    ):
        page.keyboard.press("0")
        expect(ada.button("Zoom out")).to_be_disabled()
        zoom()
        expect(ada.button("Zoom out")).to_be_enabled()
        assert planet.bounding_box()["width"] > 1.3 * whole

    before = centre(planet)[0]
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 60, y, steps=3)
    page.mouse.up()
    assert round(before - centre(planet)[0]) == 60
    expect(ada.target("Start at planet E")).to_be_attached()
    expect(ada.button("Confirm")).to_have_count(0)


def test_pieces_move_unless_motion_is_reduced_and_a_find_gets_its_moment(visit):
    ada, bo = visit("Ada", motion=True), visit("Bo")
    for each in (ada, bo):
        each.page.add_init_script(NOTE_MOTION)
    match_id = first_turn(ada, bo)
    bo.open_match(match_id)

    move(ada, match_id, kind="deep_scan", canister=8)
    expect(region(ada, "moment")).to_contain_text("Inside E1")
    move(bo, match_id, kind="move_ship", planet=1)
    for each in (ada, bo):
        expect(region(each, "news")).to_contain_text("Bo moves to planet B.")

    assert {"ship-1 glides", "canister-8 turns"} <= set(ada.page.evaluate("moved"))
    assert bo.page.evaluate("moved") == []
    expect(region(bo, "moment")).to_be_empty()

    # Four frames come at once, and the cards catch up within two glimpses.
    bo.page.clock.install()
    bo.page.clock.pause_at(bo.page.evaluate("Date.now() / 1000") + 60)
    bo.page.evaluate(FOUR_MOMENTS)
    bo.page.clock.run_for(1_850)
    assert bo.page.evaluate("titles") == ["first", "yours", "last"]


def test_a_burst_of_frames_is_drawn_once_and_a_tap_is_answered_first(visit):
    page = visit("Ada").page
    page.goto("/")

    assert page.evaluate(PACED) == ["a", "bc", "answer", "d", "e"]


def test_a_tap_is_answered_on_screen_before_the_board_is_redrawn(visit):
    ada = visit("Ada", size="phone")
    match_id = first_turn(ada, visit("Bo"))
    page, table = ada.page, ada.page.locator(".game-table")
    scan = page.locator(".table-dock").get_by_label("Scan E1")

    def tap_and_stop_at_the_answer(target):
        game_table.inspect(ada)
        page.evaluate(HOLD_PAINTS)
        target.tap()
        expect(table).to_have_attribute("aria-busy", "true")

    expect(scan).to_have_css("outline-style", "none")
    tap_and_stop_at_the_answer(scan)
    expect(scan).to_have_css("outline-style", "solid")
    expect(page.get_by_label("Surface scan E1")).to_have_count(0)
    page.evaluate("paintOn()")
    expect(page.get_by_label("Surface scan E1")).to_be_visible()
    expect(page.locator("[data-chosen]")).to_have_count(0)

    ada.button("Back").tap()
    tap_and_stop_at_the_answer(ada.target("Move to planet B"))
    expect(region(ada, "prompt")).to_contain_text("Move to planet B?")
    expect(page.locator("[data-chosen]")).to_have_attribute("aria-label", "Move to planet B")
    expect(page.locator(".ghost")).to_have_count(0)
    # The next tap needn't wait for the board.
    ada.button("Confirm").tap()
    expect(region(ada, "prompt")).to_contain_text("Move to planet B: sending…")
    page.evaluate("paintOn()")
    expect(region(ada, "prompt")).to_contain_text("1 action left")
    expect(table).to_have_attribute("aria-busy", "false")
    assert ada.call("GET", f"/v1/matches/{match_id}")["move_number"] == 2


def test_a_held_finger_is_told_about_a_target_and_a_zoomed_map_glides_after_your_ship(visit):
    ada = visit("Ada", size="phone", motion=True)
    ada.page.add_init_script(NOTE_MOTION)
    match_id = first_turn(ada, visit("Bo"))
    page, devtools = ada.page, ada.context.new_cdp_session(ada.page)
    game_table.inspect(ada)

    x, y = centre(ada.target("Move to planet B"))
    devtools.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [{"x": x, "y": y}]})
    expect(region(ada, "help")).to_contain_text("Move to planet B")
    devtools.send("Input.dispatchTouchEvent", {"type": "touchCancel", "touchPoints": []})
    expect(ada.button("Confirm")).to_have_count(0)

    for _ in range(3):
        ada.button("Zoom in").tap()
    move(ada, match_id, kind="move_ship", planet=1)
    page.wait_for_function("() => moved.includes('map-content translate')")
    game_table.inspect(ada)
    expect(page.locator('.map-pieces [data-piece="ship-0"]')).to_be_in_viewport(ratio=0.99)


def test_the_chat_and_the_result_are_fetched_only_when_a_lone_player_needs_them(visit):
    ada = visit("Ada")
    match_id = ada.start_match("deep-scan", "bot:random")
    fetched = "performance.getEntriesByType('resource').map(({ name }) => name.split('/').at(-1))"
    assert not {"extras.js", "chat.js", "rematch.js", "pointer.js"} & set(ada.page.evaluate(fetched))

    ada.button("About").click()
    expect(ada.page.locator(".table-drawer")).to_contain_text("The deal's fingerprint")
    ada.page.reload()
    expect(ada.target("Start at planet E")).to_be_visible()
    ada.call("POST", f"/v1/matches/{match_id}/resign", {})
    expect(ada.button("Rematch")).to_be_visible()


def test_on_coming_back_you_step_through_what_you_missed(visit):
    ada, bo = visit("Ada", size="phone"), visit("Bo")
    match_id = first_turn(ada, bo)
    ada.page.goto("/watch")
    move(ada, match_id, kind="deep_scan", canister=8)
    for planet in (1, 0):
        move(bo, match_id, kind="move_ship", planet=planet)
    ada.open_match(match_id)

    ada.button("See the 3 steps that you missed").tap()
    expect(region(ada, "moment")).to_contain_text("Inside E1")
    ada.button("Next").tap()
    expect(region(ada, "news")).to_contain_text("Bo moves to planet B.")
    expect(region(ada, "news")).not_to_contain_text("planet A")
    expect(ada.page.locator("[data-target]")).to_have_count(0)
    game_table.assert_fits(ada)
    ada.button("Next").tap()
    ada.button("Done").tap()

    expect(ada.target("Research: draw a card")).to_be_visible()
    expect(ada.page.locator(".missed")).to_have_count(0)


def test_your_turn_low_time_and_the_end_are_signalled_unless_switched_off(visit):
    ada, bo = visit("Ada"), visit("Bo")
    page = ada.page
    page.add_init_script(NOTE_SIGNALS)
    page.clock.install()
    match_id = ada.start_match("deep-scan", bo, clock={"per_move_s": 600})
    ada.target("Start at planet E").click()
    expect(page).to_have_title("Deep Scan · Farside")
    page.clock.run_for(1_000)
    page.evaluate("window.resumed")
    page.evaluate("signals.length = 0")

    move(bo, match_id, kind="place_ship", planet=4)
    expect(page).to_have_title(re.compile("^● Your move"))
    assert set(page.evaluate("signals.splice(0)")) == {"buzz", "note"}
    page.clock.fast_forward(595_000)
    expect(page).to_have_title(re.compile("^▲ Low time"))
    assert set(page.evaluate("signals.splice(0)")) == {"buzz", "note"}

    ada.button("Menu").click()
    page.get_by_role("switch", name="Sound and vibration").uncheck()
    bo.call("POST", f"/v1/matches/{match_id}/resign", {})
    expect(page).to_have_title(re.compile("^■ Match over"))
    assert page.evaluate("signals") == []


def test_a_coach_points_at_a_move_and_a_forced_move_is_one_tap(visit):
    ada = visit("Ada", size="phone")
    match_id = ada.start_match("deep-scan", "bot:random")
    ada.page.evaluate(
        """async ([match, frame]) => {
          const from = (path) => import(new URL(path, document.querySelector("script[type=module]").src));
          const [{ Table }, { openMatch }, { pointer }] = await Promise.all(
            ["table/table.js", "match/open.js", "table/pointer.js"].map(from),
          );
          const { game, board } = await openMatch(match.match_id);
          const table = new Table(game, board, { play: async (move) => table.dress({ coach: move.kind }) });
          document.querySelector(".game-table").replaceWith(table.element);
          table.show(match, frame);
          window.force = () => table.show(match, { ...frame, offers: [frame.offers[4]] });
          table.dress({ coach: "Start in the middle.", point: pointer({ kind: "place_ship", planet: 4 }) });
        }""",
        [ada.call("GET", f"/v1/matches/{match_id}{path}") for path in ("/info", "")],
    )

    expect(region(ada, "coach")).to_have_text("Start in the middle.")
    game_table.assert_fits(ada)
    expect(ada.page.locator("[data-pointed]")).to_have_attribute("aria-label", "Start at planet E")
    ada.page.evaluate("force()")
    ada.target("Start at planet E").tap()
    expect(region(ada, "coach")).to_have_text("place_ship")


def test_a_board_written_for_the_first_release_is_played_to_its_end(visit):
    ada = visit("Ada", size="phone")
    board = Path(__file__).parent / "released_board.js"
    ada.page.route("**/boards/deep-scan/*/board.js", lambda route: route.fulfill(path=board))
    ada.start_match("deep-scan", "bot:random", options={"round_limit": 1})
    expect(ada.page.locator(".old")).to_have_text("Ada holds 0 cards.")

    ada.target("Planet 5").tap()
    ada.button("Confirm").tap()
    ada.target("Think").tap()
    ada.target("Research").tap()
    game_table.play_to_end(ada)
