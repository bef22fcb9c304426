"""Bad input gets a refusal that names its cause, and changes nothing."""

import asyncio
import json

import aiohttp
import pytest

from farside.store import keys
from tests.support.tables import TRANSPORTS, refusal_of, seated, store_of


def stored_records(system, match_id):
    with store_of(system) as store:
        return store.xlen(keys.keys_of(match_id).stream(match_id))


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_bad_moves(system, transport):
    async with seated(system, transport=transport) as table:
        used = await table.turn()
        await table.play(used, used.offers[0])
        frame = await table.turn()
        mover, number, offer = table.clients[frame.seat], frame.move_number, frame.offers[0]
        other, (stranger, _) = table.clients[used.seat], await table.guest()
        before = stored_records(system, table.match_id)

        for client, sent, code, words in [
            (mover, (number, {"kind": "research"}), "illegal_move", "First choose a planet"),
            (mover, (number, {"kind": "dance"}), "illegal_move", "dance"),
            (mover, (number, offer | {"planet": 99}), "illegal_move", "isn't"),
            (mover, (number, [1, 2]), "illegal_move", "isn't a move of Deep Scan"),
            (mover, (number, {"kind": "x" * 9000}), "too_large", "8192 bytes"),
            (mover, (number + 1, offer), "conflict", f"Your next move is number {number}"),
            (mover, (None, offer), "bad_request", "move_number"),
            (other, (used.move_number + 1, offer), "not_your_turn", "isn't your move"),
            (other, (used.move_number, used.offers[1]), "conflict", "moved on before that move arrived"),
            (stranger, (number, offer), "forbidden", "no seat"),
            (await table.visitor(), (number, offer), "unauthenticated", "needs a token"),
            (await table.visitor("fs_made-up"), (number, offer), "unauthenticated", "doesn't know"),
        ]:
            refusal = await refusal_of(client.play(table.match_id, *sent))
            assert (refusal.code, words in refusal.message) == (code, True), refusal.message

        assert stored_records(system, table.match_id) == before
        assert await mover.get_frame(table.match_id) == frame


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_bad_matches_and_names(system, transport):
    async with seated(system, game=None, transport=transport) as table:
        host, (me, friend) = table.clients[0], table.ids

        for game, players, settings, code, words in [
            ("chess", [me, friend], {}, "unknown_game", "deep-scan"),
            ("deep-scan", [me, friend], {"options": {"colour": 1}}, "bad_options", "colour"),
            ("deep-scan", [me, friend], {"options": {"round_limit": 0}}, "bad_options", "round_limit"),
            ("deep-scan", [me, friend], {"clock": {"per_move_s": -1}}, "bad_options", "per_move_s"),
            ("deep-scan", [me, friend], {"delay_s": 4000}, "bad_request", "delay_s"),
            ("deep-scan", [me, friend], {"casters": [friend]}, "bad_request", "caster"),
            ("deep-scan", [me, "nobody"], {}, "unknown_player", "nobody"),
            ("deep-scan", [me, "bot:genius"], {}, "unknown_player", "bot:sensible"),
            ("deep-scan", [me], {}, "bad_options", "2 to 6"),
            ("deep-scan", [me, *["bot:random"] * 6], {}, "bad_options", "2 to 6"),
            ("deep-scan", [me, me], {}, "bad_request", "two seats"),
            ("deep-scan", [friend, "bot:random"], {}, "forbidden", "one of the players"),
        ]:
            refusal = await refusal_of(host.create_match(game, players, **settings))
            assert (refusal.code, words in refusal.message) == (code, True), refusal.message
        for name in ("", " \t", "\u200d", "a" * 81, "bell\x07", "\u202etxet"):
            assert (await refusal_of(host.create_guest(name))).code == "bad_request"

        assert await host.list_matches(mine=True) == []


async def test_malformed_http_gets_a_refusal_in_the_one_shape(system):
    async with seated(system, game=None) as table, aiohttp.ClientSession(system.url) as http:
        headers = {"Authorization": f"Bearer {table.clients[0].token}"}
        chosen_seed = json.dumps({"game": "deep-scan", "players": table.ids, "seed": "00" * 32})

        for verb, path, body, status, words in [
            ("POST", "/v1/guests", b'{"name": ', 400, "JSON"),
            ("POST", "/v1/guests", b"\xff\xfe", 400, "JSON"),
            ("POST", "/v1/guests", b"[]", 400, "object"),
            ("POST", "/v1/guests", b"[" * 30_000, 413, "nested"),
            ("POST", "/v1/guests", b'{"name": 7}', 400, "name"),
            ("POST", "/v1/guests", b" " * 2**23, 413, "bytes"),
            ("POST", "/v1/matches", chosen_seed, 400, "seed"),
            ("GET", "/v1/matches?limit=many", None, 400, "limit"),
            ("GET", "/v1/matches/no-such-match", None, 404, "no-such-match"),
            ("GET", "/v1/nothing", None, 404, "nothing"),
            ("DELETE", "/v1/guests", None, 405, "POST"),
        ]:
            async with http.request(verb, path, data=body, headers=headers) as answer:
                refusal = await answer.json()
            assert (answer.status, sorted(refusal)) == (status, ["code", "message"]), refusal
            assert words in refusal["message"]


async def test_a_socket_outlives_malformed_messages(system):
    async with aiohttp.ClientSession(system.url) as http, http.ws_connect("/v1/socket") as socket:
        for text, call_id, code in [
            ("{", None, "bad_request"),
            ('{"id": 4}', 4, "bad_request"),
            ('{"id": 5, "call": "Dance"}', 5, "not_found"),
            ('{"id": 6, "call": "Play", "body": {"move_number": "one"}}', 6, "bad_request"),
        ]:
            await socket.send_str(text)
            answer = await socket.receive_json()
            assert (answer["id"], answer["error"]["code"]) == (call_id, code)

        await socket.send_json({"id": 7, "call": "ListGames"})
        assert (await socket.receive_json())["ok"]["games"]


async def test_a_double_click_from_three_connections_plays_once(system):
    async with seated(system) as table:
        frame = await table.turn()
        token, before = table.clients[frame.seat].token, stored_records(system, table.match_id)
        tabs = [await table.visitor(token, transport) for transport in TRANSPORTS]

        await asyncio.gather(*(tab.play(table.match_id, frame.move_number, frame.offers[0]) for tab in tabs))

        assert stored_records(system, table.match_id) == before + 1
        await table.watchers[frame.seat].until(lambda later: later.move_number == frame.move_number + 1)
        await table.move(20)
        await tabs[0].play(table.match_id, frame.move_number, frame.offers[0])
        assert stored_records(system, table.match_id) == before + 21


async def test_of_different_moves_under_one_number_one_is_played(system):
    async with seated(system) as table:
        frame = await table.turn()
        tabs = [await table.visitor(table.clients[frame.seat].token, transport) for transport in TRANSPORTS]
        sent = (
            tab.play(table.match_id, frame.move_number, o) for tab, o in zip(tabs, frame.offers, strict=False)
        )

        outcomes = await asyncio.gather(*sent, return_exceptions=True)

        assert [outcome.code for outcome in outcomes if outcome] == ["conflict", "conflict"]
        view = (await tabs[0].get_frame(table.match_id)).view
        assert view["ships"][frame.seat] == frame.offers[outcomes.index(None)]["planet"]


async def test_a_request_id_repeats_its_match_and_every_match_has_its_own_seed(system):
    async with seated(system, game=None) as table:
        host, friend = table.clients
        created = [
            await client.create_match("deep-scan", table.ids, request_id=request_id)
            for client, request_id in [(host, "a"), (host, "a"), (host, "b"), (friend, "a")]
        ]

        matches = [await host.get_match(each.match_id) for each in created]

        assert matches[0] == matches[1]
        assert len({match.match_id for match in matches}) == len({match.seed_hash for match in matches}) == 3
