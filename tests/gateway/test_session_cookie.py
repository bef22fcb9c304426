"""The cookie that keeps a browser's token. The browser's side is in tests/browser/test_app.py."""

import aiohttp
import pytest

from tests.support.league import new_admin
from tests.support.tables import seated


@pytest.fixture
async def post(system):
    async with aiohttp.ClientSession(system.url, cookie_jar=aiohttp.DummyCookieJar()) as session:

        async def send(what, **headers):
            headers = {
                name.replace("_", "-"): value for name, value in {"Origin": system.url, **headers}.items()
            }
            answer = await session.post(f"/v1/{what}", headers={n: v for n, v in headers.items() if v})
            return answer.status, await answer.json(), next(iter(answer.cookies.values()), None)

        yield send


async def test_only_our_own_origin_gets_the_token_back_and_no_call_takes_the_cookie(system, post):
    async with seated(system, game=None) as table:
        token = table.clients[0].token
        _, _, cookie = await post("session/keep", Authorization=f"Bearer {token}")
        held = f"{cookie.key}={cookie.value}"
        assert cookie.key == f"farside-{system.url.rpartition(':')[2]}"
        assert [cookie[each] for each in ("httponly", "samesite", "secure", "path")] == [
            True,
            "Strict",
            "",
            "/v1/session",
        ]
        assert int(cookie["max-age"]) == 400 * 86_400
        assert (await post("session/restore", Cookie=held))[:2] == (200, {"token": token})
        assert (await post("links", Cookie=held))[0] == 401

        strangers = [{"Origin": each} for each in ("", "null", "http://127.0.0.1:1", f"{system.url}.test")]
        for headers in (*strangers, {"Sec_Fetch_Site": "same-site"}):
            for what in ("session/restore", "session/keep"):
                status, _, changed = await post(what, Cookie=held, **headers)
                assert (status, changed) == (403, None)

        # As a proxy that ends TLS passes it on.
        proxied = {"Host": "games.test", "Origin": "https://games.test", "Authorization": f"Bearer {token}"}
        _, _, cookie = await post("session/keep", **proxied)
        assert (cookie.key, cookie["secure"], cookie["path"]) == ("__Host-farside-443", True, "/")


async def test_the_cookie_ends_with_its_token_but_outlasts_a_ban(system, post):
    async with seated(system, seats=3, game=None) as table:
        revoked, deleted, banned = (client.token for client in table.clients)
        await table.clients[0].revoke_token()
        await table.clients[1].delete_player()
        await (await new_admin(system, table)).ban_player(table.ids[2])
        name = f"farside-{system.url.rpartition(':')[2]}"

        for token, restored in ((revoked, ""), (deleted, ""), ("é", ""), (banned, banned)):
            _, answer, cookie = await post("session/restore", Cookie=f"{name}={token}")
            assert (answer["token"], cookie.value, cookie["max-age"] == "0") == (
                restored,
                restored,
                not restored,
            )
