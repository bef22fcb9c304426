import json
import re

import pytest
from msgspec.structs import replace
from playwright.sync_api import expect

from farside.games.kit import EVERYTHING, PUBLIC
from farside.games.referee.rulebook import to_json
from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import SensibleBot
from farside.testing import SIZES, assert_fits, play_at_every_size, play_by_keyboard
from tests.games.star_charts.tables import AT, BLUE, GAME, RED, Position, rolls
from tests.support.accessibility import assert_accessible
from tests.support.playthroughs import begin

WISHES = ("Reveal it", "Buy technology", "Hook", "Look at", "Push it", "Keep it", "Fly", "End turn")


def briskly(targets, dice):
    for wish in WISHES:
        if found := [target for target in targets if target["label"].startswith(wish)]:
            return dice.choice(found)
    return None


def test_star_charts_is_played_to_its_end_at_every_size(visit):
    for ada in play_at_every_size(
        visit, "star-charts", "bot:sensible", choose=briskly, options={"rounds": 2}
    ):
        expect(ada.page.locator(".result .scores tbody tr")).to_have_count(2)
    assert_accessible(ada.page)


def test_star_charts_is_played_by_keyboard(visit):
    ada = play_by_keyboard(visit, "star-charts", "bot:sensible", choose=briskly, options={"rounds": 2})

    expect(ada.page.locator(".result .scores tbody tr")).to_have_count(2)


@pytest.fixture
def show(visit):
    """The board on a phone, in a position that a hosted match reaches only by luck."""
    visitor = visit(size="phone")
    visitor.page.goto("/")

    return lambda view, viewer, events=(), game=GAME: visitor.show(
        game, len(view.empires), view, viewer, events
    )


def test_rare_moves_are_made_by_pointing(show):
    lost, vote = Position({"F3": "l"}), Position(second={"F3": "c"}).chart("F3", by=BLUE)
    lost.fly(RED, "F3")
    vote.fly(RED, "F3")
    cargo = Position().chart(F3="mw").put(RED, "F3", 2, 3)
    looking = Position().technology(RED)
    looking.play(RED, m.Look(1, AT["F3"]))
    for table, seat, labels, move in [
        (Position().turn(RED, income=2), RED, ["Buy technology for 4 credits"], m.BuyTechnology()),
        (Position().technology(RED), RED, ["Look first", "Look at F3"], m.Look(1, AT["F3"])),
        (looking, RED, ["Reveal it"], m.Reveal()),
        (lost, BLUE, ["Push it to G3"], m.Push(AT["G3"])),
        (vote, BLUE, ["Keep it"], m.Vote(True)),
        (cargo, RED, ["Hook the Minerals with scout 2"], m.Hook(2, "m")),
        (cargo, RED, ["Steer scout 3", "Hook the Space Wreck with scout 3"], m.Hook(3, "w")),
        (Position().put(RED, "F6", 2), RED, ["Pick scout 2 at F6", "Fly scout 2 to F7"], m.Fly(2, AT["F7"])),
        (Position().turn(RED, income=1), RED, ["Buy a scout for 3 credits"], m.BuyScout()),
    ]:
        player = show(table.view(seat), seat)
        for label in labels:
            assert_fits(player)
            player.target(label).press("Enter")
        assert player.page.evaluate("window.sent") == json.loads(to_json(move))


def test_end_turn_warns_of_a_fight_only_where_one_follows(show):
    for marker, rival, note in [
        ("n", "F3", "a fight follows"),
        ("d", "F6", "a fight follows"),
        ("n", "F6", "no fight"),
        ("c", "F3", "no fight"),
    ]:
        table = Position().chart(F3=marker, F6="n").put(RED, "F3").put(BLUE, rival)
        view = table.view(RED)
        flown = replace(view, moved=tuple(scout.number for scout in view.empires[RED].scouts))
        expect(show(flown, RED).target("End turn")).to_contain_text(note)


def test_a_touch_explains_a_hex_as_the_viewer_has_charted_it(show):
    table = Position({"F3": "p"}, {"F3": "s"})
    table.fly(RED, "F3")
    secret = Position({"F3": "n"}, charts="private")
    secret.fly(RED, "F3")
    planet = (
        "Planet: 3 points to {0}, until a rival ends a move here. Charted for {0} alone: {1} a second marker."
    )
    for position, viewer, words in [
        (table, RED, planet.format("you", "the next explorer flips") + " Your scout 1."),
        (table, BLUE, planet.format("Ada", "explore it to flip") + " Ada's scout 1."),
        (
            table,
            EVERYTHING,
            planet.format("Ada", "the next explorer flips") + " Face down: Supernova. Ada's scout 1.",
        ),
        (secret, RED, "Nebula: First step only, and you stop. Charted by you. Your scout 1."),
        (
            secret,
            PUBLIC,
            "Uncharted: a scout next to it may enter, and flips its marker. Charted by Ada. Ada's scout 1.",
        ),
    ]:
        page = show(position.view(viewer), viewer).page
        page.locator('[data-hex="F3"]').tap()
        expect(page.locator('[data-region="help"]')).to_have_text(re.compile(f"^(F3 )?{re.escape(words)}$"))


def test_a_lost_scout_stays_on_the_board_with_the_reason(show):
    exploring, ending = m.Fly(1, AT["F3"]), m.EndTurn()
    for table, move, viewer, words in [
        (Position({"F3": "!"}), exploring, BLUE, "Danger! at F3 It destroys whoever explores the hex."),
        (
            Position(second={"F3": "s"}).chart("F3", by=BLUE),
            exploring,
            RED,
            "Second marker: Supernova",
        ),
        (
            Position({"F3": "b"}, dice={"black hole/0": rolls(8)}),
            exploring,
            RED,
            "7 to 10, and the roll is 8.",
        ),
        (
            Position({"F3": "!"}, charts="private"),
            exploring,
            BLUE,
            "Only those who have charted the hex see why.",
        ),
        (
            Position(dice={f"fight/{AT['F3']}": rolls(9, 2)}).chart("F3").put(RED, "F3").put(BLUE, "F3"),
            ending,
            RED,
            "A fight at F3 Each die hits on 1 to 4.",
        ),
    ]:
        events = [told.event for told in table.play(RED, move) if told.reaches(viewer)]
        page = show(table.view(viewer), viewer, events).page
        moment = page.locator(".table-moment").text_content()
        assert words in moment
        assert "Ada loses 1 scout." in moment
        expect(page.locator(".scout.lost")).to_have_count(1)


@pytest.mark.parametrize(
    ("version", "words", "warnings"),
    [(1, "to whoever last ended a move here", 0), (2, "if you hold it after your last turn", 1)],
)
def test_the_board_says_when_planets_score_under_the_rules_of_its_match(show, version, words, warnings):
    table = Position(rounds=1, version=version).chart(F6="p")
    events = [told.event for told in table.play(RED, m.EndTurn())]
    bo = show(table.view(BLUE), BLUE, events, table.game)

    expect(bo.page.locator(".table-moment", has_text="Your last turn")).to_have_count(warnings)
    bo.page.locator('[data-hex="F6"]').tap()
    expect(bo.page.locator('[data-region="help"]')).to_contain_text(words)
    bo.button("Details").tap()
    expect(bo.page.locator(".table-drawer .key")).to_contain_text(words)


def test_picking_a_scout_zooms_in_to_it_and_the_key_tells_of_cargo_in_tow(show):
    ada = show(Position().put(RED, "F9", 2).tows(RED, "m", 2).view(RED), RED)
    ada.target("Steer scout 2").tap()

    there = ada.page.locator('[data-hex="F9"] .ground')
    expect(there).to_be_in_viewport(ratio=0.99)
    assert there.bounding_box()["height"] >= 40
    ada.button("Details").tap()
    expect(ada.page.locator(".table-drawer .key")).to_contain_text("tow it home for 2 points")
    assert_accessible(ada.page)


@pytest.mark.parametrize(("seats", "charts"), [(3, "second-marker"), (4, "private")])
def test_a_crowded_board_fits_and_counts_the_points_as_the_rules_do(show, seats, charts):
    options = {"charts": charts, "replicators": True}
    _, match, entries = begin(GAME, seats, seed=4, options=options, bots=[SensibleBot()] * seats)
    next(entry for entry in entries if match.truth.round == 9)
    ada = show(match.position.views[RED], RED)
    for size in ("small", "sideways", "desktop"):
        ada.page.set_viewport_size(SIZES[size])
        assert_fits(ada)
    assert_accessible(ada.page)

    list(entries)
    assert any(empire.scored_planets != len(empire.planets) for empire in match.truth.empires)
    points = show(match.truth, EVERYTHING).page.locator(".points")

    expect(points).to_have_text([f"★{score}" for score in GAME.standing(match.truth).scores])
