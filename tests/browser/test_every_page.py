"""Every page of the site, with something on it, checked for use on a phone and by a screen reader."""

import os
import re
from pathlib import Path

from playwright.sync_api import expect

import farside
from tests.browser.events import LONG_NAME, new_event, order, play_round
from tests.browser.people import as_admin
from tests.support.accessibility import assert_accessible, assert_fits_a_finger
from tests.support.system import wait_until

# Each route, and for each address of it what shows once its data has come.
PAGES = {
    "/": {"/": ".game"},
    "/games/:id": {"/games/deep-scan": ".prose h3", "/games/hubble?way=queue": ".queues button"},
    "/games/:id/learn": {"/games/deep-scan/learn": ".board"},
    "/queue/:id": {"/queue/{ticket}": "text=Looking for players"},
    "/join/:invitation": {"/join/{invitation}": "text=Take a seat"},
    "/matches": {"/matches": ".matches li"},
    "/matches/:id": {"/matches/{unstarted}": ".seats .vacant"},
    "/matches/:id/replay": {"/matches/{finished}/replay": ".board"},
    "/matches/:id/cast": {"/matches/{cast}/cast": ".board"},
    "/matches/:id/plain": {"/matches/{finished}/plain": ".scores"},
    "/watch": {"/watch": ".matches li"},
    "/events": {"/events": "text=Club night"},
    "/events/new": {"/events/new": "form select", "/events/new?kind=league": "form select"},
    "/events/:id": {"{cup}": ".place .pairing"},
    "/events/:id/pairings": {"{cup}/pairings": ".pairing"},
    "/events/:id/find": {"{cup}/find?name=bo": ".found"},
    "/events/:id/standings": {"{league}/standings": ".podium"},
    "/events/:id/teams": {"{cup}/teams": "text=This event has no teams"},
    "/events/:id/bracket": {"{cup}/bracket": ".bracket .tie"},
    "/events/:id/entrants": {"{cup}/entrants": ".entrant"},
    "/events/:id/entrants/:entrant": {"{league}/entrants/1": ".why"},
    "/events/:id/archive": {"{league}/archive": ".season"},
    "/events/:id/log": {"{cup}/log": ".journal li"},
    "/events/:id/plain": {"{league}/plain": ".podium", "{cup}/plain": ".pairing"},
    "/events/:id/print": {"{cup}/print": ".by-name", "{cup}/print?sheet=slips": ".result-slips"},
    "/events/:id/desk": {"{cup}/desk": ".quick"},
    "/events/:id/settings": {"{cup}/settings": "form select"},
    "/series": {"/series": ".matches li"},
    "/series/new": {"/series/new": ".next-dates li"},
    "/series/:id": {"{series}": ".season-table"},
    "/series/:id/settings": {"{series}/settings": ".next-dates li"},
    "/leaderboards": {"/leaderboards?game=deep-scan": "tbody tr"},
    "/players/:id": {"/players/{rival}": ".chart"},
    "/admin": {"/admin": ".report"},
    "/account": {"/account": ".account-page h1"},
    "/sign-in": {"/sign-in": "form"},
    # It is served only by `farside dev`, so test_dev.py makes the same checks.
    "/dev": {},
}


def test_every_route_is_listed():
    routes = (Path(farside.__file__).parent / "web/shell/routes.js").read_text(encoding="utf-8")
    assert set(re.findall(r'\["([^"]+)", \(\) => import', routes)) == set(PAGES)


def populate(me, rival, third):
    """Gives what the addresses of PAGES need."""

    def match(host, *others, **request):
        players = [getattr(each, "player_id", each) for each in (host, *others)]
        return host.call("POST", "/v1/matches", {"game": "deep-scan", "players": players, **request})

    for each in (me, rival):
        each.call("POST", "/v1/tickets", {"game": "deep-scan", "table_size": 2, "rated": True})
    [rated] = wait_until(lambda: rival.call("GET", f"/v1/matches?player_id={rival.player_id}")["matches"])
    rival.call("POST", f"/v1/matches/{rated['match_id']}/resign", {})
    wait_until(lambda: rival.call("GET", f"/v1/players/{rival.player_id}/ratings")["ratings"])
    third.call("POST", "/v1/reports", {"player_id": rival.player_id, "reason": "name"})

    stages = [{"format": "double_elimination"}]
    cup = new_event(me, me, LONG_NAME, "Bo", "Cy", "Di", in_person=True, stages=stages)
    league = new_event(me, LONG_NAME, "Bo", in_person=True, league={"seasons": 1})
    for event in (cup, league):
        order(me, event, "start")
        play_round(me, event)
    me.call("POST", "/v1/chat", {"event_id": cup.split("/")[-1], "text": "Welcome"})
    weekly = {"first": "2077-10-20T19:30", "zone": "Europe/Paris", "rule": "FREQ=WEEKLY"}
    made = me.call("POST", "/v1/series", {"name": "Wednesdays", "settings": {"game": "deep-scan"}, **weekly})
    series = f"/series/{made['series_id']}"
    boxed = new_event(me, me, LONG_NAME, game="", boxed_game="Catan", stages=[{"rounds": 1}])
    order(me, boxed, "start")
    play_round(me, boxed)
    for event in (league, boxed):
        me.call("POST", f"/v1{series}/events", {"event_id": event.split("/")[-1]})
    return {
        "series": series,
        "cup": cup,
        "league": league,
        "rival": rival.player_id,
        "finished": rated["match_id"],
        "cast": match(rival, third, casters=[me.player_id], delay_s=0.1)["match_id"],
        "unstarted": match(me, "open")["match_id"],
        "invitation": match(rival, "open")["invitation"],
        "ticket": me.call("POST", "/v1/tickets", {"game": "drop-pods", "table_size": 4})["ticket_id"],
    }


def test_every_page_is_accessible_and_fits_a_finger(visit):
    phone = as_admin(visit(size="phone"))
    names, page, faults = populate(phone, visit(LONG_NAME), visit("Cy")), phone.page, []
    for number, (address, loaded) in enumerate(each for listed in PAGES.values() for each in listed.items()):
        page.goto(address.format(**names))
        expect(page.locator(loaded).first).to_be_attached()
        page.evaluate("for (const each of document.querySelectorAll('details')) each.open = true")
        for check in (assert_fits_a_finger, assert_accessible):
            try:
                check(page)
            except AssertionError as fault:
                faults.append(str(fault))
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"page-{number:02}.png", full_page=True)
    assert not faults, "\n\n".join(faults)
