"""Shortcuts for the tests of events."""

from playwright.sync_api import expect

from tests.support.system import wait_until

LONG_NAME = "Hubert Blaine Wolfeschlegelsteinhausenbergerdorff Featherstonehaugh-Cholmondeley"


def new_event(director, *players, **settings):
    """Makes it through the API, with Deep Scan as the usual game, and gives its address."""
    settings = {"name": "Club night", "game": "deep-scan", **settings}
    address = "/events/" + director.call("POST", "/v1/events", {"settings": settings})["event_id"]
    for player in players:
        if isinstance(player, str):
            order(director, address, "entrants", name=player)
        else:
            player.call("POST", f"/v1{address}/enter", {})
    return address


def order(director, address, what, **request):
    return director.call("POST", f"/v1{address}/desk/{what}", request)


def seated(director, address, round_=0):
    """The names at each table."""
    tables = director.call("GET", f"/v1{address}/rounds/{round_}")["tables"]
    return [[seat["entrant"]["player"]["name"] for seat in table["seats"]] for table in tables]


def tab(visitor, name):
    visitor.page.get_by_role("navigation", name="Event").get_by_role("link", name=name).click()


def answer(visitor, button, fields=(), *, refused=None, told=None):
    """Fills in the open dialog by its labels, and sends it. `told` is a consequence to agree to."""
    dialog = visitor.page.get_by_role("dialog")
    for label, value in dict(fields).items():
        control = dialog.get_by_label(label).first
        if control.evaluate("each => each.tagName") == "SELECT":
            control.select_option(label=value)
        else:
            control.fill(value)
    dialog.get_by_role("button", name=button, exact=True).click()
    if told:
        expect(dialog.locator(".consequences")).to_contain_text(told)
        dialog.get_by_role("button", name=button, exact=True).click()
    if refused:
        expect(dialog.get_by_role("alert")).to_contain_text(refused)
    else:
        expect(dialog.locator("form")).to_have_count(0)


def enter_result(director, table, names, *, verb="Enter result", reason="", told=None):
    """`names` are in finishing order."""
    director.button(f"{verb}: table {table}").click()
    places = {
        f"{name}'s place": place for name, place in zip(names, ("1st", "2nd", "3rd", "4th"), strict=False)
    }
    answer(director, "Save the result", places | {"Reason": reason}, told=told)


def play_round(director, address):
    """Whoever entered first wins each open table. Waits for the next round."""
    played = wait_until(lambda: director.call("GET", f"/v1{address}")["round"])["round"]
    for table in director.call("GET", f"/v1{address}/rounds/{played}")["tables"]:
        if table["status"] == "playing":
            numbers = [seat["entrant"]["entrant"] for seat in table["seats"]]
            ranks = [sorted(numbers).index(each) + 1 for each in numbers]
            order(director, address, f"rounds/{played}/tables/{table['table']}/result", ranks=ranks)

    def has_moved_on():
        event = director.call("GET", f"/v1{address}")
        return event["status"] != "running" or event["round"]["round"] > played

    wait_until(has_moved_on)
