import asyncio

import pytest

from farside.client import Refusal
from farside.store.players import token_hash
from tests.support.league import PASSWORD, everything_in, new_admin, new_username
from tests.support.tables import TRANSPORTS, WAIT_S_MAX, eventually, refusal_of, seated, store_of


async def code_of(call):
    return (await refusal_of(call)).code


async def test_a_guest_becomes_an_account_and_keeps_their_matches(system):
    async with seated(system) as table:
        ada, username = table.clients[0], new_username()
        assert await code_of(ada.create_account(username, "short")) == "bad_request"
        assert await code_of(ada.create_account("no spaces", PASSWORD)) == "bad_request"
        await ada.create_account(username, PASSWORD)
        assert await code_of(table.clients[1].create_account(username.upper(), PASSWORD)) == "conflict"

        laptop = await table.visitor(transport="http")
        assert (await laptop.sign_in(username.upper(), PASSWORD, label="Laptop")).player_id == table.ids[0]
        assert [match.match_id for match in await laptop.list_matches(mine=True)] == [table.match_id]
        tokens = (await laptop.get_account()).tokens
        assert [(token.label, token.current) for token in tokens] == [("", False), ("Laptop", True)]
        assert (await (await table.visitor()).get_profile(username)).name == "Seat 0"

        assert await code_of(laptop.change_password("not my password", "a new password")) == "forbidden"
        await laptop.change_password(PASSWORD, "a new password")
        assert await code_of(ada.get_me()) == "unauthenticated"
        await ada.sign_in(username, "a new password")
        with store_of(system) as store:
            stored = repr(everything_in(store, "farside:{league}:*"))
        assert "$argon2id$" in stored
        assert not any(secret in stored for secret in (PASSWORD, "a new password", ada.token))


async def test_two_guests_cannot_take_one_username_at_once(system):
    async with seated(system, game=None) as table:
        username = new_username()
        calls = (client.create_account(username, PASSWORD) for client in table.clients)
        outcomes = await asyncio.gather(*calls, return_exceptions=True)
    assert [each.code for each in outcomes if isinstance(each, Refusal)] == ["conflict"]


async def test_guesses_are_limited_even_when_they_come_at_once(system):
    async with seated(system, 1, game=None) as table:
        username, stranger = new_username(), await table.visitor()
        await table.clients[0].create_account(username, PASSWORD)
        codes = await asyncio.gather(*(code_of(stranger.sign_in(username, f"guess {n}")) for n in range(9)))
        assert sorted(codes) == ["too_many"] * 4 + ["unauthenticated"] * 5
        assert "Try again in" in (await refusal_of(stranger.sign_in(username, PASSWORD))).message
        assert await code_of(stranger.sign_in(new_username(), PASSWORD)) == "unauthenticated"


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_revoked_token_loses_its_open_streams_and_no_other_does(system, transport):
    async with seated(system) as table:
        spare = await table.clients[0].create_token(label="Spare")
        other = await table.visitor(spare.token, transport)
        frames, chat = (
            other.stream("Watch", match_id=table.match_id),
            other.stream("WatchChat", match_id=table.match_id),
        )
        assert (await anext(frames))["seat"] == 0
        await anext(chat)
        await table.clients[0].revoke_token(spare.token_id)
        async with asyncio.timeout(WAIT_S_MAX):
            assert [await code_of(anext(each)) for each in (frames, chat)] == ["unauthenticated"] * 2
        assert await code_of(other.get_me()) == "unauthenticated"
        await table.move(2)


async def test_a_link_moves_a_guest_to_another_device_once(system):
    async with seated(system, 1, game=None) as table:
        old, link = await table.clients[0].create_sign_in_link(), await table.clients[0].create_sign_in_link()
        phone = await table.visitor()
        for wrong in (old.code, link.player_id + ".0", "", "#"):
            assert await code_of(phone.redeem_sign_in_link(wrong)) == "not_found"
        await phone.redeem_sign_in_link(system.url + link.url)
        assert (await phone.get_me()).player_id == table.ids[0]
        assert await code_of(phone.redeem_sign_in_link(link.code)) == "not_found"


async def test_an_admin_bans_resets_renames_and_nobody_else_can(system):
    async with seated(system) as table:
        admin, (ada, bo), username = await new_admin(system, table), table.clients, new_username()
        await ada.create_account(username, PASSWORD)
        assert await code_of(bo.create_bot("Tin")) == "forbidden"
        bot = await table.visitor((await ada.create_bot("Tin")).token)
        assert (await bot.get_me()).bot
        for call in (
            bo.ban_player(username),
            bo.reset_password(username),
            bo.set_admin(table.ids[1]),
            bo.list_players(),
            bo.rename_player("Rude", player_id=username),
            bo.delete_player(player_id=username),
            bo.create_token(player_id=username),
            bo.revoke_token(player_id=username, all_others=True),
        ):
            assert await code_of(call) == "forbidden"

        await admin.rename_player("Polite", player_id=username)
        assert (await bo.get_match(table.match_id)).players[0].name == "Polite"
        assert [each.player_id for each in await admin.list_players(search=username[2:])] == [table.ids[0]]

        # The ban ends her own match, and its stream with it. This one goes on.
        table.match_id = (await bo.create_match("deep-scan", [table.ids[1], "bot:random"])).match_id
        spectating = await table.watch(ada)
        await admin.ban_player(username, reason="Spam")
        assert "banned" in (await refusal_of(spectating.task)).message
        for call in (ada.get_me(), bot.get_me(), ada.sign_in(username, PASSWORD)):
            assert await code_of(call) == "forbidden"
        await admin.ban_player(username, lift=True)
        assert (await ada.get_me()).name == "Polite"

        link = await admin.reset_password(username)
        assert await code_of(ada.get_me()) == "unauthenticated"
        for old in (PASSWORD, ""):
            assert await code_of(ada.sign_in(username, old)) == "unauthenticated"
        await ada.redeem_sign_in_link(link.code)
        assert (await ada.change_password("", "after the reset")).has_password

        await admin.set_admin(username)
        assert await code_of(ada.set_admin(username, admin=False)) == "forbidden"
        assert len(await ada.list_players(limit=2)) == 2


async def test_deletion_takes_the_name_everywhere_and_the_match_still_replays(system):
    async with seated(system) as table:
        (ada, bo), username, name = table.clients, new_username(), "Zelda " + new_username()
        await ada.rename_player(name)
        await ada.create_account(username, PASSWORD)
        await ada.create_bot(f"{name}'s bot")
        await ada.send_chat(f"I am {name}", match_id=table.match_id)
        await bo.send_chat("Hello", match_id=table.match_id)
        await table.move(3)
        traces = (name, username, token_hash(ada.token))
        with store_of(system) as store:
            assert all(trace in repr(everything_in(store, "farside:{league}:*")) for trace in traces)
            assert await code_of(ada.delete_player()) == "forbidden"
            await ada.delete_player(password=PASSWORD)
            left = repr(everything_in(store))
        assert not any(trace in left for trace in traces)

        match = await bo.get_match(table.match_id)
        assert (match.players[0].name, match.result.ranks) == ("Deleted player", [2, 1])
        assert len([frame async for frame in bo.replay(table.match_id, "everything")]) >= 4
        assert name not in "".join(await bo.export(table.match_id))
        assert [line.text for line in (await bo.get_chat(match_id=table.match_id)).lines] == ["Hello"]
        assert await code_of(ada.get_me()) == "unauthenticated"
        assert await code_of(bo.get_profile(table.ids[0])) == "not_found"
        assert await eventually(lambda: bo.create_account(username, PASSWORD))
