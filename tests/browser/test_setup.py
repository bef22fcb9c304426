"""Options have fitting controls, and a fault is said beside its cause until it is mended."""

import re
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta
from playwright.sync_api import expect

from farside.games.kit import Data, Tagged
from tests.support.accessibility import assert_accessible
from tests.support.games import OUR_GAMES

SMALL_TARGETS = """form => [...form.querySelectorAll("button, select, input, summary")]
    .map(each => each.closest("label") ?? each)
    .filter(each => each.checkVisibility() && Math.min(each.offsetWidth, each.offsetHeight) < 40)
    .map(each => each.outerHTML)"""
SHOW_CONTROLS = """async (options_schema) => {
  const from = (path) => import(new URL(path, document.querySelector("script[type=module]").src));
  const paths = ["setup/controls", "setup/faults", "setup/options", "setup/schema", "vendor/lit-html"];
  const { control, plainFaults, unusualOptions, optionsOf, render } =
    Object.assign({}, ...await Promise.all(paths.map((path) => from(`${path}.js`))));
  const [options, form] = [optionsOf({ options_schema }), document.createElement("form")];
  const draw = (values) => {
    Object.assign(window, { values, words: unusualOptions({ options_schema }, values) });
    render(options.map((shape) => control({
      shape, path: shape.key, label: shape.title, value: values[shape.key],
      faults: plainFaults(options, values),
      set: (value) => draw({ ...values, [shape.key]: value }),
    })), form);
  };
  form.className = "options card";
  document.querySelector("main").replaceChildren(form);
  draw({});
}"""


def open_form(visitor, address):
    visitor.page.goto(f"/games/{address}")
    visitor.page.get_by_text("Game options").click()
    return visitor.page


def options_of_the_match(visitor):
    visitor.page.wait_for_url(re.compile("/matches/"))
    return visitor.call("GET", f"/v1/matches/{visitor.page.url.rpartition('/')[2]}/info")["options"]


def test_every_games_form_fits_a_phone_and_a_thumb(visit):
    ada = visit("Ada", phone=True)
    for game in OUR_GAMES:
        page = open_form(ada, game)
        for name in page.get_by_role("button", name="Edit").evaluate_all("all => all.map(e => e.ariaLabel)"):
            ada.button(name).click()
        expect(page.get_by_text("Loading…")).to_have_count(0)
        for zoom in ada.button("Larger cells").all():
            zoom.click()
        assert page.locator(".new-match").evaluate(SMALL_TARGETS) == []
        ada.screenshots(f"form-{game}")
        if game == "hubble":
            assert_accessible(page)


def test_a_fault_is_beside_its_option_until_it_is_mended(visit):
    ada = visit("Ada")
    page = open_form(ada, "escape-pod")
    turn, jitter = page.get_by_label("Seconds in a turn"), page.get_by_label("Launch jitter (s)")

    turn.fill("soon")
    expect(turn).to_have_accessible_description(re.compile("Type a whole number from 1 to 300.$"))
    turn.fill("2")
    expect(jitter).to_have_accessible_description(re.compile("less than the turn, which takes 2 s.$"))
    page.get_by_text("Game options").click()
    ada.button("Start the match").click()
    expect(jitter).to_be_focused()

    jitter.fill("0.5")
    expect(page.get_by_role("alert")).to_have_count(0)
    ada.button("Start the match").click()
    assert options_of_the_match(ada).items() >= {"seconds": 2, "jitter_ms": 500}.items()


def test_what_is_typed_survives_and_reaches_the_invitation(visit):
    ada, bo = visit("Ada", phone=True), visit(phone=True)
    page = ada.page
    page.goto("/games/hubble")
    expect(ada.button("With bots")).to_be_visible()
    expect(page.locator(".seating")).to_contain_text("Any bots are your teammates.")
    page.get_by_role("radio", name="Rivals").check()
    expect(page.locator(".seating")).to_contain_text("In matches against Medium")
    page.get_by_role("radio", name="Grand tour").check()
    page.get_by_label("Clock", exact=False).select_option(index=1)
    ada.button("With friends").click()
    page.get_by_label("Of them, bots").select_option("3")
    page.get_by_text("Game options").click()
    ada.button("Edit Layout").click()
    for place in (5, 7):
        ada.button(f"Tile at row 4, place {place}").click()
    expect(page.get_by_role("group", name="Layout", exact=True)).to_contain_text("are in 2 pieces")
    ada.button("Tile at row 4, place 6").click()
    ada.screenshots("form-layout")

    page.get_by_role("link", name="Leaderboard", exact=True).click()
    page.go_back()
    expect(page.get_by_role("radio", name="Rivals")).to_be_checked()
    page.goto("/games/hubble")
    ada.button("Make an invitation").click()
    expect(page.get_by_role("alert")).to_contain_text("You, a friend and 3 bots make 5 players, not 2.")
    page.get_by_role("combobox", name="Players").select_option("5")
    ada.button("Make an invitation").click()

    bo.page.goto(page.get_by_role("textbox", name="Invitation link").input_value())
    for words in ("Team or rivalsRivals", "A drawn shape of 3 tiles", "Round limit100", "15 s a move"):
        expect(bo.page.locator(".invitation")).to_contain_text(words)
    expect(bo.page.locator(".seats li", has_text="bot")).to_have_count(3)
    expect(bo.button("Take a seat")).to_be_in_viewport(ratio=1)
    expect(bo.page.locator("h1")).to_have_text("Ada invites you to play Hubble")
    assert (
        bo.page.get_by_label("Your name").bounding_box()["y"]
        < bo.page.locator(".facts").first.bounding_box()["y"]
    )
    bo.screenshots("invitation-options")


def test_a_wide_grid_fits_a_phone_until_its_cells_are_enlarged(visit):
    ada = visit("Ada", phone=True)
    page = open_form(ada, "celestial-bodies?way=friends")
    ada.button("Edit Holes").click()
    assert page.locator(".cells").evaluate("grid => grid.scrollWidth <= grid.clientWidth")

    ada.button("Larger cells").tap()
    ada.button("Hole at J1").tap()

    assert ada.button("Hole at J1").bounding_box()["width"] >= 40
    expect(page.get_by_text("Slide sideways")).to_be_visible()


def test_holes_are_cut_and_a_body_is_drawn_and_priced(visit):
    ada = visit("Ada", phone=True)
    page = open_form(ada, "celestial-bodies?way=friends")
    page.get_by_role("radio", name="Quick").check()
    ada.button("Edit Holes").click()
    expect(page.get_by_text("Slide sideways")).to_be_hidden()
    ada.button("Hole at A1").focus()
    for key in ("ArrowRight", "Space", "ArrowDown", "ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("group", name="Holes")).to_contain_text("cut the board into separate pieces")
    ada.button("Hole at A2").evaluate(
        "cell => scrollBy(0, cell.getBoundingClientRect().top - innerHeight + 200)"
    )
    fault = page.locator(".fault").bounding_box()
    assert fault["y"] + fault["height"] <= page.locator(".new-match > footer").bounding_box()["y"]
    ada.button("Hole at A1").tap()
    ada.button("Show a sample galaxy").tap()
    expect(page.get_by_text(re.compile(r"For \d+ of 10 coins: \w"))).to_be_visible()

    ada.button("Edit Catalogue").click()
    ada.button("Draw a body").click()
    page.get_by_label("Name", exact=True).fill("Ada's comet")
    ada.button("Column 4, row 4").tap()
    price = page.get_by_label("Price")
    expect(price).to_have_value("2")
    price.fill("11")
    expect(price).to_have_accessible_description(re.compile("it costs 11, of 10 coins.$"))
    ada.button("Keep this body").tap()
    expect(price).to_be_focused()
    ada.screenshots("form-body")
    price.fill("3")
    page.get_by_label("Special").select_option(label="Prize: a row scan")
    page.get_by_role("checkbox", name="Half scan").uncheck()
    page.get_by_role("checkbox", name="Space junk").uncheck()
    expect(price).to_have_value("3")
    page.get_by_role("radio", name="Standard").check()
    page.get_by_role("radio", name="My own").check()
    ada.button("Make an invitation").click()

    options = options_of_the_match(ada)
    assert (options["width"], options["holes"]) == (6, ["A1", "B1", "A2"])
    comet = {"name": "Ada's comet", "price": 3, "shape": [[2, 2], [3, 3]], "special": "row_scan"}
    assert options["catalogue"]["bodies"][-2:] == ["planet", comet]
    assert options["catalogue"]["powers"] == ["false_report", "row_scan", "column_scan"]
    expect(page.locator(".facts")).to_contain_text("3 coins; 2 cells; no near misses; prize: a row scan")
    ada.screenshots("waiting-room-catalogue")


def test_an_events_settings_take_a_preset_and_survive_a_reload(visit):
    ada = visit("Ada", phone=True)
    page = ada.page
    page.goto("/events/new")
    page.get_by_role("combobox", name="Game").select_option(label="Star Charts")
    page.get_by_role("radio", name="Quick").check()
    page.get_by_role("radio", name="Shared").check()
    page.get_by_label("Event's name").fill("Chart night")
    page.reload()
    expect(page.get_by_label("Event's name")).to_have_value("Chart night")
    ada.screenshots("event-options")
    ada.button("Create the tournament").click()

    page.wait_for_url(re.compile("/desk"))
    page.goto(page.url.removesuffix("/desk"))
    options = "Charts in a gameSharedRounds in a game6Doomsday Machines in a gameNo"
    expect(page.locator(".facts")).to_contain_text(options)


class Storm(Tagged, frozen=True):
    force: Annotated[float, Meta(gt=0, le=12)] = 1


class Calm(Tagged, frozen=True):
    pass


class Deck(Data, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    cards: tuple[int, ...] = ()


class Outside(Data, frozen=True):
    decks: tuple[Deck, ...] = ()
    weather: Calm | Storm = Calm()
    corner: tuple[int, bool] | None = None
    suits: frozenset[Literal["cups", "swords"]] = frozenset()
    prices: dict[str, int] = msgspec.field(default_factory=dict)
    extra: Any = None


def test_an_outside_games_nested_options_need_no_json(visit):
    ada = visit("Ada", phone=True)
    page = ada.page
    page.goto("/")
    expect(page.locator(".game").first).to_be_visible()
    page.evaluate(SHOW_CONTROLS, msgspec.json.schema(Outside))

    for _ in range(2):
        ada.button("Add to Decks").click()
    expect(page.get_by_role("alert")).to_have_text(["Fill this in."] * 2)
    page.keyboard.type("Red")
    ada.button("Remove 1 from Decks").click()
    ada.button("Add to Cards").click()
    page.get_by_label("Cards 1").fill("-4")
    page.get_by_role("combobox", name="Weather").select_option(label="Storm")
    page.get_by_label("Force").fill("13")
    expect(page.get_by_role("alert")).to_have_text("Type a number above 0 and of at most 12.")
    page.get_by_label("Force").fill("2.5")
    page.get_by_role("combobox", name="Corner").select_option(label="My own")
    page.get_by_label("Part 2").check()
    page.get_by_label("Swords").check()
    ada.button("Add to Prices").click()
    page.get_by_label("Prices 1: name").fill("ore")
    page.get_by_label("Prices 1: value").click()
    page.get_by_label("Prices 1: value").fill("7")
    page.get_by_role("combobox", name="Extra").select_option(label="Text")
    page.get_by_label("Extra: text").fill("hello")
    ada.screenshots("form-outside")

    assert msgspec.convert(page.evaluate("values"), Outside) == Outside(
        (Deck("Red", (-4,)),), Storm(2.5), (0, True), frozenset({"swords"}), {"ore": 7}, "hello"
    )
    assert dict(page.evaluate("words")) == {
        "Decks": "(Name: Red, Cards: -4)",
        "Weather": "Storm, Force: 2.5",
        "Corner": "0, Yes",
        "Suits": "Swords",
        "Prices": "ore: 7",
        "Extra": "hello",
    }
