"""How the web client is served, and the calls that only it has needed so far."""

import asyncio
import re
import subprocess

import aiohttp
import pytest

from farside.gateway.site_files import for_download
from tests.support.system import FARSIDE
from tests.support.tables import refusal_of, seated

PAGE = {"Accept": "text/html"}


async def test_pages_have_a_strict_policy_and_their_files_are_packed_and_kept(http):
    page = await http.get("/matches/any/replay", headers=PAGE)
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert not re.search(r"unsafe|\*|https?:|data:", policy)
    assert page.headers["Cache-Control"] == "no-cache"

    styles = re.search(r'href="(/static/\w+/styles/all.css)"', await page.text())[1]
    texts = set()
    for accepted, coding in {
        "gzip, br": "br",
        "gzip": "gzip",
        "br;q=0, gzip": "gzip",
        "identity": None,
    }.items():
        file = await http.get(styles, headers={"Accept-Encoding": accepted})
        assert (file.headers.get("Content-Encoding"), file.content_type) == (coding, "text/css")
        texts.add(await file.text())
    assert len(texts) == 1
    assert "immutable" in file.headers["Cache-Control"]
    for absent in (
        "/static/0123/styles/all.css",
        styles.replace("styles/all.css", "..%2Fgateway%2Fapi.py"),
    ):
        assert (await http.get(absent)).status == 404
    assert (await (await http.get("/v1/nothing", headers=PAGE)).json())["code"] == "not_found"


async def test_a_boards_files_are_named_in_the_list_of_games_and_served_apart(http):
    listed = await (await http.get("/v1/games")).json()
    game = next(each for each in listed["games"] if each["id"] == "deep-scan")
    assert "export default" not in str(listed)

    board = await http.get(f"/boards/deep-scan/{game['board_digest']}/board.js")

    assert "board.js" in game["board_files"]
    assert "export default" in await board.text()
    assert (await http.get(f"/boards/deep-scan/{game['board_digest']}/rules.py")).status == 404


async def test_the_list_of_games_is_packed_and_sent_only_when_it_has_changed(http):
    first = await http.get("/v1/games", headers={"Accept-Encoding": "gzip"})
    again = await http.get("/v1/games", headers={"If-None-Match": first.headers["ETag"]})
    stale = await http.get("/v1/games", headers={"If-None-Match": '"older"'})

    assert first.headers["Content-Encoding"] == "gzip"
    assert (again.status, await again.read()) == (304, b"")
    assert await stale.json() == await first.json()


def test_only_whole_lines_of_comment_are_left_out_of_a_download():
    code = b'/* a */ go("http://b"); /* c */\n'
    script = b"// Why.\n  /**\n   * More.\n   */\n" + code

    sent = for_download({"index.html": b"", "app.js": script, "vendor/lit.js": script})

    assert (sent["app.js"], sent["vendor/lit.js"]) == (b"\n" * 4 + code, script)


async def test_only_our_own_pages_may_open_a_socket(http, system):
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await http.ws_connect("/v1/socket", origin="http://elsewhere.test")
    async with http.ws_connect("/v1/socket", origin=system.url) as socket:
        await socket.send_json({"id": 7, "call": "Ping"})
        assert await socket.receive_json() == {"id": 7, "ok": {}}


async def test_nobody_can_choose_a_seed_on_an_ordinary_server(http, system):
    assert (await http.post("/v1/dev", json={"seed": "1"})).status == 404
    async with seated(system, game=None) as table:
        chosen = {"game": "deep-scan", "players": table.ids, "seed": "1"}
        answer = await http.post(
            "/v1/matches", json=chosen, headers={"Authorization": f"Bearer {table.clients[0].token}"}
        )
        assert "no field 'seed'" in (await answer.json())["message"]


def test_a_gateway_that_others_can_reach_refuses_a_dev_folder(redis_url, tmp_path):
    flags = ["--host", "0.0.0.0", "--port", "0", "--store-url", redis_url, "--dev-folder", tmp_path]
    run = subprocess.run(
        [*FARSIDE, "service", "gateway", *flags], capture_output=True, text=True, timeout=100
    )
    assert "needs a loopback --host" in run.stderr


async def test_a_caster_can_rewind_only_as_far_as_the_delay_has_got(system):
    async with seated(system, game=None) as table:
        caster, caster_id = await table.guest()
        await table.start("deep-scan", delay_s=3600, casters=[caster_id])
        await table.move(3)
        asked = {"match_id": table.match_id, "viewer": "0", "step": 3}

        for _ in ("running", "finished"):
            page = await caster.call("Replay", **asked)
            assert (page["steps"], page["frames"]) == (0, [])
            await table.clients[0].resign(table.match_id)
        assert (await refusal_of(caster.call("Verify", match_id=table.match_id))).code == "not_finished"


async def test_verifying_checks_the_hash_that_the_caller_saved(system):
    async with seated(system) as table:
        client, match_id = table.clients[0], table.match_id
        saved = (await client.get_match(match_id)).seed_hash
        await table.move(5)
        await client.resign(match_id)

        good, bad = [
            await client.call("Verify", match_id=match_id, seed_hash=each) for each in (saved, "0" * 64)
        ]

        assert (good["verified"], good["moves"], bad["verified"]) == (True, 5, False)
        assert "not the one you gave" in bad["fault"]


async def test_a_rematch_is_one_match_for_the_same_players_once_all_agree(system):
    async with seated(system, seats=3, options={"round_limit": 9}) as table:
        (first, *others), asked = table.clients, {"match_id": table.match_id}
        stranger, _ = await table.guest()
        assert (await refusal_of(first.call("Rematch", **asked))).code == "not_finished"
        for client in others:
            await client.resign(table.match_id)
        assert (await first.call("GetRematch", **asked))["rematch"] is None

        waiting = await first.call("Rematch", **asked)
        offered = (await others[0].call("GetRematch", **asked))["rematch"]
        assert (offered["status"], offered["seat"], offered["invitation"]) == ("waiting", None, "")
        assert (await refusal_of(stranger.call("Rematch", **asked))).code == "forbidden"
        agreed = await asyncio.gather(*(client.call("Rematch", **asked) for client in table.clients))

        assert {each["match_id"] for each in agreed} == {waiting["match_id"]}
        rematch = await first.get_match(waiting["match_id"])
        assert (rematch.status, rematch.options["round_limit"], rematch.seat) == ("running", 9, 2)
        assert rematch.options == (await first.get_match(table.match_id)).options
        assert [player.player_id for player in rematch.players] == [*table.ids[1:], table.ids[0]]


async def test_a_page_needs_no_accept_header_and_what_is_no_page_is_not_found(http):
    for path in ("/", "/events", "/matches/m1/replay/", "/join/a.b", "/sign-in"):
        for answer in (await http.get(path, skip_auto_headers=["Accept"]), await http.head(path)):
            assert (answer.status, answer.content_type) == (200, "text/html"), path
    for path in ("/favicon.ico", "/robots.txt", "/metrics", "/events/e1/nothing"):
        assert (await http.get(path)).status == 404, path


async def test_answers_carry_the_headers_that_http_demands(http):
    assert (await http.head("/v1/games")).status == 200
    assert (await http.delete("/v1/games")).headers["Allow"] == "GET,HEAD"
    assert (await http.get("/v1/me")).headers["WWW-Authenticate"] == "Bearer"
    later = {"Upgrade": "websocket", "Connection": "Upgrade", "Sec-WebSocket-Version": "99"}
    assert (await http.get("/v1/socket", headers=later)).headers["Sec-WebSocket-Version"] == "13"
