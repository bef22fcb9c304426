"""Invitations and rematches can be withdrawn, declined, left and found again, and they lapse."""

from farside.runtime.process import now_ms
from farside.store import keys
from farside.v1.table_pb2 import Match
from tests.support.tables import refusal_of, seated, store_of


async def cancel(client, match_id, **fields):
    return await client.call("CancelMatch", match_id=match_id, **fields)


async def mine(client, **filters):
    return [each.match_id for each in await client.list_matches(mine=True, **filters)]


async def test_a_guest_gives_up_a_seat_and_the_maker_withdraws_the_invitation(system):
    async with seated(system, 3, game=None) as table:
        host, friend, stranger = table.clients
        new = await host.create_match("deep-scan", ["open", table.ids[0], "open"])
        await friend.join_match(new.invitation)
        assert (await refusal_of(cancel(stranger, new.match_id))).code == "forbidden"
        declining = cancel(stranger, new.match_id, invitation=new.invitation)
        assert "for several people" in (await refusal_of(declining)).message

        for _ in range(2):
            left = await cancel(friend, new.match_id)
            assert (left["status"], left["seat"], left["players"][0]["player_id"]) == (
                "waiting",
                None,
                "open",
            )
        assert (await mine(friend), await mine(host)) == ([], [new.match_id])

        await friend.join_match(new.invitation)
        assert await cancel(host, new.match_id) == await cancel(host, new.match_id)
        told = await friend.get_match(new.match_id)
        assert (told.status, told.cancellation.message) == ("cancelled", "Seat 0 withdrew the invitation.")
        assert (await mine(friend), await mine(host)) == ([], [])
        assert (await refusal_of(stranger.join_match(new.invitation))).message == told.cancellation.message
        assert (await refusal_of(friend.get_frame(new.match_id))).code == "not_found"


async def test_an_invitation_for_one_is_declined_by_its_link_or_lapses(system):
    async with seated(system, game=None) as table:
        host, friend = table.clients
        declined, lapsing, taken = [
            await host.create_match("deep-scan", [table.ids[0], "open"]) for _ in "123"
        ]
        await cancel(friend, declined.match_id, invitation=declined.invitation)
        assert (
            await host.get_match(declined.match_id)
        ).cancellation.message == "Seat 1 declined the invitation."

        with store_of(system) as store:
            key = keys.keys_of(lapsing.match_id).invitation(lapsing.match_id)
            stored = Match.FromString(store.hget(key, "match"))
            assert stored.lapses_ms == stored.created_ms + 7 * 86_400_000
            stored.lapses_ms = now_ms()
            store.hset(key, "match", stored.SerializeToString())
        assert (await host.get_match(lapsing.match_id)).cancellation.cause == "lapsed"
        assert "lapsed" in (await refusal_of(friend.join_match(lapsing.invitation))).message

        await friend.join_match(taken.invitation)
        assert (await refusal_of(cancel(host, taken.match_id))).code == "conflict"
        assert await mine(host) == [taken.match_id]


async def test_a_declined_rematch_is_offered_again_and_each_player_moves_up_a_seat(system):
    async with seated(system, 3, private=True) as table:
        (ann, bo, cy), asked = table.clients, {"match_id": table.match_id}
        stranger, _ = await table.guest()
        for client in (ann, bo):
            await client.resign(table.match_id)

        first = await ann.call("Rematch", **asked)
        assert await mine(cy) == [first["match_id"]]
        assert (await refusal_of(stranger.join_match(first["invitation"]))).code == "forbidden"
        await cancel(cy, first["match_id"])
        answer = await ann.call("GetRematch", **asked)
        assert answer["rematch"] is None
        assert answer["cancelled"]["cancellation"]["message"] == "Seat 2 declined the rematch."

        late = bo.call("Rematch", rematch_id=first["match_id"], **asked)
        assert (await refusal_of(late)).message == "That rematch is no longer on offer."

        for client in (cy, ann, bo):
            second = await client.call("Rematch", **asked)
        assert (second["status"], second["rematch_of"]) == ("running", table.match_id)
        assert [each["player_id"] for each in second["players"]] == [*table.ids[1:], table.ids[0]]
        assert (await cy.call("Rematch", **asked))["match_id"] == second["match_id"] != first["match_id"]


async def test_nothing_listed_tells_a_stranger_or_a_caster_that_a_delayed_match_is_over(system):
    async with seated(system, 3, game=None) as table:
        (ann, bo, caster), (*players, caster_id) = table.clients, table.ids
        first = (await ann.create_match("deep-scan", players, delay_s=600, casters=[caster_id])).match_id

        async def seen_by_others():
            asked = [{"mine": True}, {"player_id": players[0]}, {"game": "deep-scan"}, {}]
            pages = [
                await caster.list_matches(status=status, **each)
                for status in ("running", "finished")
                for each in asked
            ]
            return [[each for each in page if each.casters == [await caster.get_me()]] for page in pages]

        before = await seen_by_others()
        assert [[each.match_id for each in page] for page in before] == [[first]] * 4 + [[]] * 4
        await bo.resign(first)
        assert (await mine(ann), await mine(ann, status="finished")) == ([], [first])
        for client in (ann, bo):
            rematch = await client.call("Rematch", match_id=first)
            assert await seen_by_others() == before
        assert await mine(bo) == [rematch["match_id"]]


async def test_a_spectators_table_shows_a_delayed_ending_as_soon_as_the_lists_do(system):
    async with seated(system, delay_s=600) as table:
        await table.clients[0].resign(table.match_id)
        # As after an outage of ten minutes: the wall clock has run on, and play time hasn't.
        with store_of(system) as store:
            summaries = keys.keys_of(table.match_id).summaries
            stored = Match.FromString(store.hget(summaries, table.match_id))
            stored.finished_ms -= 600_000
            store.hset(summaries, table.match_id, stored.SerializeToString())
        spectator = await table.visitor()
        assert (await spectator.get_match(table.match_id)).result.winners == [1]
        assert (await spectator.get_frame(table.match_id)).result.winners == [1]
