import json
import re

import pytest
from playwright.sync_api import expect

from farside.games.kit import EVERYTHING, PUBLIC
from farside.games.referee.rulebook import to_json
from farside.games.star_charts import moves as m
from farside.games.star_charts.bot import SensibleBot
from tests.games.star_charts.tables import AT, BLUE, GAME, RED, Position
from tests.support.playthroughs import begin

WISHES = ("Reveal it", "Buy technology", "Look at", "Look first", "Push it", "Keep it", "End turn")


def briskly(targets, dice):
    return next((each for wish in WISHES for each in targets if each["label"].startswith(wish)), None)


def starting(words):
    return re.compile(f"^{words}")


def test_star_charts_is_played_to_its_end_by_clicking(visit):
    ada = visit("Ada")
    ada.start_match("star-charts", "bot:sensible", options={"rounds": 3})
    ada.target(starting("Fly scout 1 to F1")).click()
    expect(ada.page.locator('[data-hex="F1"] title')).to_have_text(
        re.compile("F1: (Planet|Minerals|Asteroids)")
    )
    ada.target("Pick scout 3").click()
    ada.target(starting("Fly scout 3 to F3")).press("Enter")
    expect(ada.page.get_by_role("log")).to_contain_text("flies scout 3 to F3")
    ada.screenshots("star-charts")

    ada.play_to_end(briskly)

    expect(ada.page.locator(".result tbody tr")).to_have_count(2)


@pytest.fixture
def show(visit):
    """The board in a position that a hosted match reaches only by luck, with real views and offers."""
    visitor = visit()
    visitor.page.goto("/")

    return lambda view, viewer: visitor.show(GAME, len(view.empires), view, viewer)


def test_rare_moves_are_made_by_pointing(show):
    lost, vote = Position({"F3": "l"}), Position(second={"F3": "c"}).chart("F3", by=BLUE)
    lost.fly(RED, "F3")
    vote.fly(RED, "F3")
    cargo = Position().chart(F3="m").put(RED, "F3", 2)
    looking = Position().technology(RED)
    looking.play(RED, m.Look(1, AT["F3"]))
    for table, seat, labels, move in [
        (Position().turn(RED, income=2), RED, ["Buy technology"], m.BuyTechnology()),
        (Position().technology(RED), RED, ["Look first", "Look at F3"], m.Look(1, AT["F3"])),
        (looking, RED, ["Reveal it"], m.Reveal()),
        (lost, BLUE, ["Push it to G3"], m.Push(AT["G3"])),
        (vote, BLUE, ["Keep it"], m.Vote(True)),
        (cargo, RED, ["Steer scout 2", "Hook the Minerals at F3"], m.Hook(2, "m")),
        (Position().turn(RED, income=1), RED, ["Buy scout"], m.BuyScout()),
    ]:
        player = show(table.view(seat), seat)
        for label in labels:
            player.target(starting(label)).press("Enter")
        assert player.page.evaluate("window.sent") == json.loads(to_json(move))


def test_each_viewer_gets_the_map_as_they_have_charted_it(show):
    table = Position({"F3": "p"}, {"F3": "s"})
    table.fly(RED, "F3")
    secret = Position({"F3": "n"}, charts="private")
    secret.fly(RED, "F3")
    for position, viewer, words in [
        (table, RED, "Planet, claimed by Ada, Ada's second marker"),
        (table, BLUE, "Planet, claimed by Ada, uncharted, Ada's second marker"),
        (table, EVERYTHING, "Planet, claimed by Ada, uncharted, Ada's second marker, face down: Supernova"),
        (secret, RED, "Nebula, charted by Ada"),
        (secret, PUBLIC, "uncharted, charted by Ada"),
    ]:
        title = show(position.view(viewer), viewer).page.locator('[data-hex="F3"] title')
        expect(title).to_have_text(f"F3: {words}, Ada's scout 1")


@pytest.mark.parametrize(("seats", "charts"), [(3, "second-marker"), (4, "private")])
def test_a_crowded_board_fits_a_phone_and_counts_the_points_as_the_rules_do(show, seats, charts):
    options = {"charts": charts, "replicators": True}
    _, match, entries = begin(GAME, seats, seed=4, options=options, bots=[SensibleBot()] * seats)
    next(entry for entry in entries if match.truth.round == 9)
    show(match.position.views[RED], RED).screenshots(f"star-charts-{charts}")

    points = show(match.truth, EVERYTHING).page.locator(".points")

    expect(points).to_have_text([f"{score} points" for score in GAME.standing(match.truth).scores])
