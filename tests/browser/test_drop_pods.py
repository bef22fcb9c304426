import json
import re

from playwright.sync_api import expect

from farside.games.drop_pods.bot import SensibleBot
from farside.games.kit import Dice, Turn
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook

FAST = {"radius": 4, "speed": 6}
WISHES = ("Send it", "Buy", "Deliver", "Hook", "Add", "Done buying", "Fly to E5", "End turn")
RULES = rulebook("drop-pods")


def eagerly(targets, dice):
    for wish in WISHES:
        if found := [target for target in targets if target["label"].startswith(wish)]:
            return dice.choice(found)
    return None


def skip_ahead(match_id, visitors, cargo, until):
    """Plays over HTTP, buying nothing, until `until` holds for the awaited seat's view."""
    path = f"/v1/matches/{match_id}"
    frame = visitors[0].call("GET", path)
    while True:
        (seat,) = frame["waiting_for"]
        frame = visitors[seat].call("GET", path)
        view, offers = RULES.read_view(frame["view"]), list(map(RULES.read_offer, frame["offers"]))
        if until(view):
            return
        move = {"load": {"kind": "load", "cargo": cargo}, "buy": {"kind": "stop_buying"}}.get(view.step)
        move = move or json.loads(
            to_json(SensibleBot().choose(Turn(seat, view, offers, True, False, Dice(b""))))
        )
        visitors[seat].call("POST", f"{path}/moves", {"move_number": frame["move_number"], "move": move})
        frame = visitors[seat].call("GET", path)


def test_drop_pods_is_played_to_its_end_by_clicking(visit):
    ada = visit("Ada")
    ada.start_match("drop-pods", "bot:random", options=FAST | {"round_limit": 3})
    for label in ("Add 1 food", "Add 1 part", "Take out 1 food", "Add 1 rare", "Add 1 weapon"):
        ada.target(label).click()
    ada.screenshots("drop-pods-loading")
    ada.target("Send it").press("Enter")
    expect(ada.page.locator(".sent").get_by_label("1 rare, 1 weapon, 1 part")).to_be_visible()

    ada.play_to_end(eagerly)

    expect(ada.page.locator(".result tbody tr")).to_have_count(2)


def test_a_card_is_bought_and_a_trade_made_by_pointing_and_a_spectator_sees_no_secret(visit):
    ada, ben, fan = visit("Ada"), visit("Ben", phone=True), visit()
    match_id = ada.start_match("drop-pods", ben, options=FAST | {"supply": 100})

    def opens_a_pod(view):
        return view.turn == 0 and view.step in ("trade", "buy") and view.systems[1].stock_size

    skip_ahead(match_id, [ada, ben], "fcw", opens_a_pod)
    expect(ada.page.locator(".opened").get_by_label("1 food, 1 colonist, 1 weapon")).to_be_visible()
    ada.screenshots("drop-pods-buying")
    ada.target(re.compile("Buy Trading post")).click()
    expect(ada.page.locator(".system").first).to_contain_text("Trading post")

    skip_ahead(match_id, [ada, ben], "fcw", lambda view: opens_a_pod(view) and view.step == "trade")
    ada.target("Give 1 weapon").click()
    ada.target("Ask for 1 colonist").click()
    ada.screenshots("drop-pods-trading")
    ada.target("Offer it").click()
    ben.open_match(match_id)
    ben.target("Accept").tap()
    ben.page.get_by_role("button", name="Confirm").tap()

    expect(ada.target(re.compile("Buy Population"))).to_be_visible()
    fan.open_match(match_id)
    expect(fan.page.locator(".decision")).to_have_text("Ada may buy upgrades.")
    expect(fan.page.locator(".board :is(.cube:not(.deck *), [data-target])")).to_have_count(0)
