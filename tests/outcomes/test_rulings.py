"""A director's word, from the desk to every way of reading the match."""

import json
from functools import partial

from click.testing import CliRunner

from farside.cli.main import farside
from farside.store import keys
from farside.store.connection import Store
from farside.store.league import results
from tests.support.events import event_of
from tests.support.league import receiver
from tests.support.tables import Watcher, refusal_of, store_of


async def result_that(venue, client, match_id, wanted):
    match = await venue.until(partial(client.get_match, match_id), lambda m: m.result and wanted(m.result))
    return match.result


async def test_a_correction_shows_in_every_reading_and_follows_from_the_stream_of_results(system):
    async with event_of(system, 2, start=True) as venue, receiver() as posts:
        match_id, ann, public = await venue.concede(1, 1, seat=0), venue.clients[0], venue.public
        await venue.until_event(lambda event: event.status == "finished")
        await venue.desk.set_event_webhook(posts.url)
        await venue.desk.set_result(1, 1, [1, 2])

        ruled = await result_that(venue, public, match_id, lambda result: result.cause == "ruled")
        assert (ruled.ranks, ruled.winners, ruled.ending) == ([1, 2], [0], "resignation")
        (listed,) = await ann.list_matches(mine=True, status="finished")
        *_, replayed = [each async for each in public.replay(match_id)]
        assert ruled == listed.result == replayed.frame.result == (await ann.get_frame(match_id)).result
        posted = json.loads((await posts.next()).body)
        assert posted["headline"] == f"Won by {listed.players[0].name}."
        (hooked,) = posted["results"]
        assert hooked["text"].startswith(f"{listed.players[0].name} wins. A director corrected the result.")

        checked = CliRunner().invoke(farside, ["verify", "-"], input="\n".join(await ann.export(match_id)))
        assert f"{listed.players[0].name} resigned." in checked.output
        assert f"can't be checked. {listed.players[0].name} wins." in checked.output

        with store_of(system) as store:
            store.delete(keys.keys_of(match_id).rulings(match_id))
            assert (await public.get_match(match_id)).result.cause == "resigned"
            store.zrem(results.CURSORS, "rulings")
        await results.ResultStream(store := Store(system.addresses()["store"]), None).show_rulings()
        await store.close()
        assert (await public.get_match(match_id)).result == ruled


async def test_a_live_table_hears_of_a_take_back_and_then_of_a_typed_result(system):
    async with event_of(system, 2, start=True) as venue:
        watcher = Watcher(venue.clients[0], await venue.match_at(1, 1))
        await watcher.until()
        await venue.desk.take_back_round()
        result = (await watcher.until(lambda frame: frame.result)).result
        assert (result.headline, result.winners, result.places) == ("Taken back", [], ["", ""])

        await venue.desk.release_round()
        watcher = Watcher(venue.public, await venue.match_at(1, 1))
        await watcher.until()
        await venue.desk.set_result(1, 1, [0, 1])
        result = (await watcher.until(lambda frame: frame.result)).result
        assert (result.headline, result.outcomes) == ("{1} wins", ["forfeited", "ruled"])
        assert result.reason == "A director stopped the match and entered its result. {0} forfeited."


async def test_a_withdrawal_is_named_and_a_delay_keeps_it_and_a_ruling_from_the_public(system):
    async with event_of(system, 2, start=True, terms={"delay_s": 600}) as venue, receiver() as posts:
        match_id, (first, _) = await venue.match_at(1, 1), await venue.seats(1, 1)
        await venue.desk.withdraw_entrant(first)
        result = await result_that(venue, venue.clients[0], match_id, bool)
        assert (result.outcomes, result.ending) == (["withdrawn", "played_out"], "resignation")

        await venue.desk.set_event_webhook(posts.url)
        await venue.desk.set_result(1, 1, [1, 1])
        await result_that(venue, venue.clients[0], match_id, lambda result: result.cause == "ruled")
        assert (await venue.public.get_match(match_id)).result is None
        assert (await venue.public.get_frame(match_id)).result is None
        assert (await refusal_of(venue.public.replay_page(match_id))).code == "not_finished"
        while (hooked := json.loads((await posts.next()).body))["type"] != "result":
            pass
        assert hooked["results"][0]["text"] == "It's a tie. A director entered the result."
