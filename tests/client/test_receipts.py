import json

import pytest

from farside.client import Client, random_move
from farside.games.match_file import BadMatchFile
from tests.support.events import event_of
from tests.support.receipts import verified
from tests.support.tables import TRANSPORTS, eventually, refusal_of, seated

SHORT = {"options": {"round_limit": 2}, "clock": {"per_move_s": 600.5, "timeouts_to_resign": 3}}


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_each_seat_has_a_receipt_of_the_whole_match(system, transport):
    async with seated(system, transport=transport, **SHORT) as table:
        match_id, onlooker = table.match_id, await table.visitor()
        published = (await onlooker.get_match(match_id)).setup_hash
        await table.watch(onlooker)
        frame = await table.turn()
        await refusal_of(table.clients[frame.seat].play(match_id, frame.move_number, {"kind": "cheat"}))
        await table.move(2)
        # Seat 0 loses its stream, and resumes a few frames on.
        table.watchers[0].task.cancel()
        after = table.watchers[0].frames[-1].frame
        table.watchers[0] = await table.watch(table.clients[0], after - 1)
        await table.finish()

        lines, receipts = (
            await onlooker.export(match_id),
            [await each.receipt(match_id) for each in table.clients],
        )
        found = verified(lines, *receipts, setup_hash=published).seats
        assert [(each.is_whole, each.words_agree, each.unanswered) for each in found] == [
            (True, True, [])
        ] * 2
        assert (await refusal_of(onlooker.receipt(match_id))).code == "not_found"
        latecomer = await table.visitor(table.clients[0].token)
        await table.watch(latecomer)
        assert (await refusal_of(latecomer.receipt(match_id))).code == "not_found"
        assert (
            await refusal_of(table.clients[0].receipt(match_id, earlier=receipts[1]))
        ).code == "bad_request"

        header = json.loads(lines[0])
        header["players"].reverse()
        with pytest.raises(BadMatchFile, match="another set-up"):
            verified([header, *lines[1:]], receipts[1])


def test_a_client_that_polls_and_restarts_carries_its_receipt_on(system):
    with Client(system.url) as first, Client(system.url) as second:
        me = first.create_guest("Ada")
        match_id = first.create_match("deep-scan", [me.player_id, "bot:random"]).match_id
        frame = first.get_frame(match_id)
        first.play(match_id, frame.move_number, random_move(frame))
        second.token = me.token
        next(second.watch(match_id))
        second.resign(match_id)
        list(second.watch(match_id))

        lines = second.export(match_id)
        assert verified(lines, second.receipt(match_id)).seats[0].unsent_lines == [3]
        assert verified(lines, second.receipt(match_id, earlier=first.receipt(match_id))).seats[0].is_whole


async def test_a_ruling_on_a_live_table_and_a_deleted_rival_spoil_no_receipt(system):
    async with event_of(system, 2, start=True) as event:
        event.match_id = match_id = await event.match_at(1, 1)
        me, rival = event.clients
        watcher = await event.watch(me)
        await event.desk.set_result(1, 1, [2, 1], scores=[3, 7])
        await watcher.until(lambda frame: frame.result)

        async def is_ruled():
            return (await me.get_match(match_id)).result.scores == [3, 7]

        await eventually(is_ruled)
        await event.watch(me)
        await rival.delete_player()

        async def export_after_deletion():
            lines = await me.export(match_id)
            return "Deleted player" in lines[0] and lines

        (found,) = verified(await eventually(export_after_deletion), await me.receipt(match_id)).seats
        assert (found.is_whole, found.ruled) == (True, True)
