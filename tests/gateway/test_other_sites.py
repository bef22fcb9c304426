"""What other sites get: public reads, the pages that they may frame, and previews of links."""

import re
from html.parser import HTMLParser

from farside.runtime.public_api import public_methods
from tests.support.events import event_of
from tests.support.tables import seated

CLUB = {"Origin": "https://club.example"}
MARKUP = '"><script>\\1 {0}&amp;'


async def unfurled(http, path, **headers):
    tags, parser = {}, HTMLParser()

    def take(tag, attributes):
        found = dict(attributes)
        assert tag != "script" or found["src"].endswith("/app.js")
        if tag == "meta":
            tags[found.get("property") or found.get("name")] = found.get("content")

    parser.handle_starttag = take
    answer = await http.get(
        path, headers={"User-Agent": "Mozilla/5.0 (compatible; Discordbot/2.0)", **headers}
    )
    assert "frame-ancestors 'self'" in answer.headers["Content-Security-Policy"]
    parser.feed(await answer.text())
    return tags["og:title"], tags["og:description"]


async def test_only_public_reads_are_open_to_other_sites_and_never_with_credentials(http):
    opened = set()
    for method in public_methods().values():
        asking = {
            "Access-Control-Request-Method": method.verb,
            "Access-Control-Request-Headers": "authorization",
        }
        answer = await http.options(re.sub(r"\{\w+\}", "1", method.path), headers=CLUB | asking)
        assert "Access-Control-Allow-Credentials" not in answer.headers
        if answer.headers.get("Access-Control-Allow-Origin") == "*":
            assert answer.headers["Access-Control-Allow-Headers"] == "Content-Type"
            opened.add(method.name)
    assert opened >= {"GetStandings", "FollowEvent", "Watch", "GetReplayPart"}
    assert {name for name in opened if public_methods()[name].verb != "GET"} == {"FollowEvent"}
    assert {public_methods()[name].access for name in opened} == {"anyone"}

    refused = await http.get("/v1/events/none", headers=CLUB)
    assert (refused.status, refused.headers["Access-Control-Allow-Origin"]) == (404, "*")
    for verb, path in [
        ("POST", "/v1/guests"),
        ("GET", "/v1/me"),
        ("POST", "/v1/session/restore"),
        ("GET", "/"),
    ]:
        assert "Access-Control-Allow-Origin" not in (await http.request(verb, path, headers=CLUB)).headers


async def test_only_the_embeds_own_file_can_be_framed(http):
    embed = await http.get("/embed/matches/m1")
    script = re.search(r'src="(/static/\w+/)embed/main.js"', await embed.text())
    assert "frame-ancestors" not in embed.headers["Content-Security-Policy"]
    assert (await http.get("/embed/account")).status == 404
    for path in ("/matches/m1", "/account", "/embed", f"{script[1]}index.html", f"{script[1]}embed.html"):
        page = await http.get(path, headers={"Accept": "text/html", "Sec-Fetch-Dest": "iframe"})
        assert "frame-ancestors 'self'" in page.headers["Content-Security-Policy"], path


async def test_a_match_unfurls_with_no_more_than_a_stranger_may_know(http, system):
    async with seated(system, game=None) as table:
        (ada, ada_id), (bo, bo_id) = await table.guest(MARKUP), await table.guest("Bo")
        paths = {}
        for kind, settings in {"open": {}, "late": {"delay_s": 600}, "private": {"private": True}}.items():
            match_id = (await ada.create_match("deep-scan", [ada_id, bo_id], **settings)).match_id
            await bo.resign(match_id)
            paths[kind] = f"/matches/{match_id}/replay"
        offer = await ada.create_match("deep-scan", [ada_id, "open"], private=True)
        as_ada = {"Authorization": f"Bearer {ada.token}"}

        title, words = await unfurled(http, paths["open"])
        assert title == f"Deep Scan replay: {MARKUP} v Bo"
        assert words.startswith(f"{MARKUP} wins. Bo resigned")
        assert (await unfurled(http, paths["late"], **as_ada))[1] == "In play. Watch it with a delay."
        for path in (paths["private"], f"/matches/{offer.match_id}", f"/join/{offer.match_id}.guess"):
            assert (await unfurled(http, path, **as_ada))[0] == "A private match"
        assert await unfurled(http, f"/join/{offer.invitation}") == (
            f"{MARKUP} invites you to Deep Scan",
            "A table of 2, with 1 seat still to fill.",
        )
        assert await unfurled(http, f"/players/{ada_id}") == (MARKUP, "A player on Farside.")


async def test_an_event_and_a_game_unfurl_and_a_closed_deal_stays_closed(http, system):
    settings = {"duplicate": True, "starts_ms": 1_824_053_400_000, "zone": "Europe/Paris", "name": MARKUP}
    async with event_of(system, 4, **settings) as event:
        title, words = await unfurled(http, f"/events/{event.event_id}?code=orbit")
        assert title == MARKUP
        assert words.startswith(
            "Open for entries. It starts Wednesday 20 October 2027 at 19:30 CEST. Deep Scan, 4"
        )
        await event.desk.start_event()
        _, words = await unfurled(http, f"/matches/{await event.concede(1, 1)}")
        assert words == "It shares its deal with other tables, and opens when they have all finished."
    title, words = await unfurled(http, "/games/deep-scan")
    assert (title, words[-19:]) == ("Deep Scan", "For 2 to 6 players.")
    for path in ("/", "/events/new", "/events/e0000000000000000", "/games/chess", "/players/p1", "/join/%00"):
        assert (await unfurled(http, path))[0] == "Farside"


async def test_a_persons_browser_gets_the_same_small_page_at_every_address(http):
    browser = {"User-Agent": "Mozilla/5.0", "Upgrade-Insecure-Requests": "1"}
    front, game = [await (await http.get(path, headers=browser)).text() for path in ("/", "/games/deep-scan")]
    assert front == game
    assert "og:" not in front


async def test_a_series_unfurls_and_its_calendar_can_be_fetched(http, system):
    async with seated(system, game=None) as table:
        director, _ = await table.guest()
        calendar = {"first": "2027-10-20T19:30", "zone": "Europe/Paris", "rule": "FREQ=WEEKLY;COUNT=2"}
        series_id = (await director.create_series(MARKUP, {"game": "deep-scan"}, **calendar)).series_id
        title, words = await unfurled(http, f"/series/{series_id}", Accept="text/html")
        feed = await http.get(f"/v1/series/{series_id}/calendar.ics", headers=CLUB)
        await director.end_series(series_id)
    assert title == MARKUP
    assert words.startswith("A series of Deep Scan. Every Wednesday")
    assert feed.headers["Access-Control-Allow-Origin"] == "*"
