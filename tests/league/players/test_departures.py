"""Nobody is left waiting for a banned or deleted player."""

import pytest

from farside.league.players import model
from tests.support.league import league_at, new_admin, settings_of
from tests.support.tables import eventually, refusal_of, seated


@pytest.mark.parametrize("how", ["deleted", "banned", "banned just before a crash"])
async def test_offers_end_and_running_matches_go_to_whoever_stayed(system, how):
    async with seated(system) as table:
        (leaver, stayer), (leaver_id, stayer_id) = table.clients, table.ids
        await stayer.resign(table.match_id)
        rematch = await stayer.get_match((await stayer.call("Rematch", match_id=table.match_id))["match_id"])
        running = await stayer.create_match("deep-scan", [leaver_id, stayer_id])
        theirs = await leaver.create_match("deep-scan", [leaver_id, "open", "open"])
        own = await stayer.create_match("deep-scan", [stayer_id, "open", "open"])
        cast = await stayer.create_match("deep-scan", [stayer_id, "bot:random"], casters=[leaver_id])
        await stayer.join_match(theirs.invitation)
        await leaver.join_match(own.invitation)
        await leaver.create_ticket("deep-scan", clock={"bank_s": 7_541})

        async def queued():
            return any(each.clock.bank_s == 7_541 for each in (await stayer.list_queues()).queues)

        assert await queued()

        if how == "deleted":
            await leaver.delete_player()
        elif how == "banned":
            await (await new_admin(system, table)).ban_player(leaver_id)
        else:
            # Only the ban itself is stored, as if its instance had died before doing anything about it.
            async with league_at(settings_of(system)) as league:
                await league.players.change(leaver_id, lambda *_: [model.BanSet(True, "", "")])

        async def settled():
            left = {each.match_id: each.players for each in await stayer.list_matches(mine=True)}
            seats = [each.player_id for each in left[own.match_id]]
            return left.keys() == {own.match_id, cast.match_id} and seats == [stayer_id, "open", "open"]

        await eventually(settled)
        assert not await queued()
        result = (await stayer.get_match(running.match_id)).result
        assert (result.winners, result.outcomes[0]) == ([1], how.split()[0])
        for offer in (rematch, theirs):
            assert (await stayer.get_match(offer.match_id)).cancellation.cause == "player_gone"
        assert (await refusal_of(stayer.create_match("deep-scan", table.ids))).code == "unknown_player"
