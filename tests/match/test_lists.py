from farside.store import keys
from tests.support.tables import seated, store_of


async def test_a_match_that_waits_for_players_is_in_its_own_players_lists_until_it_lapses(system):
    async with seated(system, 3, game=None) as table:
        (host, friend, stranger), host_id = table.clients, table.ids[0]

        async def listed(client, **whose):
            return [(each.status, bool(each.invitation)) for each in await client.list_matches(**whose)]

        new = await host.create_match("deep-scan", [host_id, "open", "open"])
        await friend.join_match(new.invitation)
        assert [await listed(each, mine=True) for each in table.clients] == [[("waiting", True)]] * 2 + [[]]
        assert await listed(stranger, player_id=host_id) == [("waiting", False)]
        assert new.match_id not in [each.match_id for each in await stranger.list_matches()]
        await stranger.join_match(new.invitation)
        assert await listed(host, mine=True) == [("running", False)]

        lapsing = (await host.create_match("deep-scan", [host_id, "open"])).match_id
        shard = keys.keys_of(lapsing)
        with store_of(system) as store:
            store.delete(shard.invitation(lapsing))
            assert await listed(host, mine=True) == [("running", False)]
            assert store.zscore(shard.index(finished=False, player_id=host_id), lapsing) is None
