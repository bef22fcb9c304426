import json
import re

from playwright.sync_api import expect

from farside.games.drop_pods.bot import SensibleBot
from farside.games.kit import Dice, Turn
from farside.games.referee.rulebook import to_json
from farside.games.registry import rulebook
from farside.testing import assert_fits, play_at_every_size, play_by_keyboard
from tests.support.accessibility import assert_accessible

FAST = {"radius": 4, "speed": 6}
WISHES = ("Send it", "Buy", "Deliver", "Hook", "Pack for", "Add", "Done buying", "No trade", "End turn")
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


def test_drop_pods_is_played_to_its_end_at_every_size(visit):
    options = FAST | {"round_limit": 3}
    for ada in play_at_every_size(visit, "drop-pods", "bot:random", choose=eagerly, options=options):
        expect(ada.page.locator(".result")).to_contain_text("round limit")
        expect(ada.page.locator(".result .scores tbody tr")).to_have_count(2)


def test_drop_pods_is_played_by_keyboard(visit):
    ada = play_by_keyboard(
        visit, "drop-pods", "bot:random", choose=eagerly, options=FAST | {"round_limit": 2}
    )

    expect(ada.page.locator(".result")).to_contain_text("round limit")


def test_a_double_click_buys_one_card_a_trade_is_made_and_a_leader_who_resigns_is_told_why(visit):
    ada, ben, fan = visit("Ada"), visit("Ben", size="phone"), visit()
    match_id = ada.start_match("drop-pods", ben, options=FAST | {"supply": 100})
    page = ada.page

    def can_pay_twice(view):
        rich = view.stocks[0].count("f") > 1 and view.systems[1].stock_size
        return view.turn == 0 and view.step == "buy" and rich

    skip_ahead(match_id, [ada, ben], "fcw", can_pay_twice)
    expect(page.locator(".aside").get_by_label("1 food, 1 colonist, 1 weapon")).to_be_visible()
    page.locator(".upgrade", has_text="Statue").click(force=True)
    expect(page.get_by_role("alert")).to_contain_text("You lack 1 rare, 1 part.")
    places = (
        "cards => cards.map(card => JSON.stringify([card.firstElementChild.textContent, card.offsetTop]))"
    )
    before = page.locator(".upgrade").evaluate_all(places)
    ada.target("Buy Trading post").dblclick(delay=75)
    expect(page.locator(".system").first).to_contain_text("Trading post")
    assert page.locator(".upgrade").evaluate_all(places) == before
    assert ada.call("GET", f"/v1/matches/{match_id}")["view"]["systems"][0]["upgrades"] == ["trading_post"]

    skip_ahead(match_id, [ada, ben], "fcw", lambda view: view.turn == 0 and view.step == "trade")
    for label in ("Give 1 weapon", "Ask for 1 colonist", "Offer it"):
        ada.target(label).click()
    ben.open_match(match_id)
    expect(ben.target("Accept")).to_be_visible()
    assert_fits(ben)
    ben.target("Accept").tap()
    expect(page.locator(".table-moment")).to_contain_text("Ada gives Ben 1 weapon for 1 colonist.")

    fan.open_match(match_id)
    expect(fan.page.locator(".table-asked")).to_contain_text("Buying cards.")
    expect(fan.page.locator(":is(.board, .system) .cube, .sent, [data-target]")).to_have_count(0)

    ada.resign()
    expect(page.locator(".result .scores tbody tr")).to_contain_text(
        [re.compile("Ben"), re.compile("Ada.*[Rr]esigned")]
    )
    expect(page.locator(".result .scores tbody .number")).to_have_text(["0", "1"])
    assert_accessible(page)


def test_the_cards_suit_a_finger_at_a_full_table_with_clocks_on_a_short_phone(visit):
    ada = visit("Ada", size="small")
    ada.start_match("drop-pods", *["bot:random"] * 5, clock={"per_move_s": 600})

    expect(ada.page.locator(".clock-rule")).to_be_visible()
    expect(ada.page.locator(".deck [data-target]").first).to_be_visible()
    assert_fits(ada)
