"""A server that archives at once, as its callers and its host see it."""

import json
from contextlib import closing

from farside.store import keys
from farside.store.archive.databases import connect
from tests.maintenance.club import farside
from tests.support.events import event_of
from tests.support.tables import eventually, refusal_of, seated, store_of

FLAGS = ("--games", "deep-scan", "--archive-after", "0")


async def until_archived(system, match_id):
    async def is_archived():
        with store_of(system) as store:
            return store.sismember(keys.keys_of(match_id).archived, keys.mark_of(match_id))

    await eventually(is_archived)


async def portrait(client, match_id):
    calls = ("GetMatch", "GetChat", "GetRematch", "GetMatchRatings")
    return [
        [await client.call(each, match_id=match_id) for each in calls],
        await client.call("ListMatches", status="finished", mine=True),
        await client.call("Replay", match_id=match_id, viewer="0"),
        await client.export(match_id),
    ]


async def test_an_archived_match_is_used_as_any_other_and_outlives_an_outage_and_a_restore(
    make_system, postgres, tmp_path
):
    system = make_system(*FLAGS, "--archive-url", postgres.new_archive())
    async with seated(system, game=None) as table, event_of(system, 2, start=True, rated=True) as venue:
        ann, bob = table.clients
        asked = {"game": "deep-scan", "players": table.ids, "request_id": "once"}
        match_id = (await ann.call("CreateMatch", **asked))["match_id"]
        for client, text in ((ann, "Good luck"), (bob, "I am Bob Secret")):
            await client.call("SendChat", match_id=match_id, text=text)
        await bob.resign(match_id)
        played = await venue.match_at(1, 1)
        await venue.concede(1, 1)
        for each in (match_id, played):
            await until_archived(system, each)

        assert (await ann.call("CreateMatch", **asked))["match_id"] == match_id
        assert (await ann.get_match(match_id)).status == "finished"
        assert (await refusal_of(ann.resign(match_id))).code == "match_over"
        was = (await venue.public.get_match(played)).result.ranks
        await venue.desk.set_result(1, 1, list(reversed(was)), reason="The wrong way round")
        await venue.until(lambda: venue.public.get_match(played), lambda match: match.result.ranks != was)
        offered = await ann.call("Rematch", match_id=match_id)
        assert offered["rematch_of"] == match_id
        await bob.delete_player()
        assert [line["text"] for line in (await ann.call("GetChat", match_id=match_id))["lines"]] == [
            "Good luck"
        ]

        postgres.stop()
        try:
            impatient = await table.visitor()
            impatient.retry_s = 0
            assert (await refusal_of(impatient.export(played))).code == "unavailable"
            async with seated(system) as live:
                await live.move(3)
                await live.clients[0].resign(live.match_id)
            assert system.metrics("match-1")['farside_archive_fault{fault="read"}'] == 1
            told = farside("status", "--data", system.data)
            assert ("Can't use the archive" in told.stdout, told.stderr) == (True, "")
            assert "WARNING: Can't use the archive" in system.output()
        finally:
            postgres.start()
        await until_archived(system, live.match_id)

        before, token = await portrait(ann, match_id), ann.token
        store_url, backup = system.addresses()["store"], tmp_path / "backup"
        assert "Give --archive-url" in farside("backup", backup, "--store-url", store_url).stderr
        assert "3 archived matches" in farside("backup", backup, "--data", system.data).stdout
        assert "Archive: PostgreSQL " in farside("status", "--data", system.data).stdout
    system.stop()
    forgotten = farside("doctor", "--data", system.data, "--port", 0)
    assert (forgotten.returncode, "give its --archive-url" in forgotten.stdout) == (1, True)

    assert farside("restore", backup, "--data", tmp_path / "new").returncode == 0
    with closing(connect(f"sqlite://{tmp_path}/new/archive/archive.sqlite")) as db:
        db.run("DELETE FROM farside_rows")
    assert "from 3 matches" in farside("rebuild", "--data", tmp_path / "new").stdout
    restored = make_system(*FLAGS, data=tmp_path / "new")
    async with seated(restored, 0, game=None) as table:
        assert await portrait(await table.visitor(token), match_id) == before
    status = json.loads(farside("status", "--json", "--data", restored.data).stdout)
    assert (status["store"]["faults"], status["store"]["archived_matches"]) == ([], 3)
    assert (status["store"]["archive"]["size_bytes"] > 0, status["archive_after_s"]) == (True, 0)
