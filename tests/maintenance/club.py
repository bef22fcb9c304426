"""A small club's worth of data, and a portrait of it through the public API.

`python -m tests.maintenance.club` makes a new format's fixture: a data folder, a backup and their portrait.
"""

import asyncio
import gzip
import io
import json
import subprocess
import tarfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from farside.client import AsyncClient
from farside.games import match_file
from farside.games.lab.verification import verify
from farside.store import keys
from farside.store.connection import FORMAT_VERSION
from tests.support.channels import channel_of
from tests.support.events import event_of
from tests.support.league import PASSWORD
from tests.support.system import FARSIDE, System, wait_until
from tests.support.tables import eventually, seated, store_of

FORMATS = Path(__file__).with_name("formats")
USERNAME = "ada"
HOOKS = ["--private-webhooks", "127.0.0.1"]
SLOW = {"days_per_move": 30}


def farside(*arguments):
    return subprocess.run([*FARSIDE, *map(str, arguments)], capture_output=True, text=True, timeout=200)


async def fill(system):
    """Gives the tokens of the two who sit at a running match, and its id."""
    async with event_of(
        system, 4, start=True, rated=True, stages=[{"format": "swiss", "rounds": 2}]
    ) as venue:
        await venue.clients[0].create_account(USERNAME, PASSWORD)
        for client in venue.clients:
            await client.call("SendChat", match_id=await venue.match_at(1, 1), text="Good luck")
        for number in (1, 2):
            for table in (1, 2):
                await venue.concede(number, table)
                await venue.decided(number, table)
        async with channel_of("discord") as channel:
            await venue.desk.set_event_webhook(channel.url, service="discord")
            await venue.desk.set_result(1, 1, [2, 1], reason="Reported the wrong way round")
            await channel.until("Corrected.")
            await venue.desk.set_event_webhook("")
        await venue.until_event(lambda event: event.status == "finished")
        weekly = {"first": "2077-10-20T19:30", "zone": "Europe/Paris", "rule": "FREQ=WEEKLY"}
        settings = {"game": "deep-scan", "venue": "The Red Lion"}
        series = await venue.director.create_series("Wednesdays", settings, ahead=1, **weekly)
        await venue.director.add_to_series(series.series_id, venue.event_id)
        async with channel_of("discord") as channel:
            update = partial(venue.director.update_series, series.series_id)
            await update(webhook_url=channel.url, webhook_service="discord")
            await venue.director.skip_date(series.series_id, "2077-10-27")
            await channel.until("is skipped")
            await update(webhook_url="", name="Wednesday nights")
        await venue.clients[3].delete_player()
        await claim_a_guest(venue)
        for game in await venue.public.list_games():
            made = await venue.clients[0].create_match(game.id, [venue.ids[0], "bot:random"])
            await venue.clients[0].resign(made.match_id)
            # In a cooperative game, the bot plays on alone.
            await venue.until(partial(venue.public.get_match, made.match_id), lambda match: match.result)
    variant = {"options": {"round_limit": 10}, "rated": True}
    async with event_of(system, 2, start=True, name="Quick", **variant) as venue:
        await venue.concede(1, 1)
        await venue.until_event(lambda event: event.status == "finished")
    boxed = {"game": "", "options": None, "boxed_game": "Hive", "self_report": True}
    async with event_of(system, 2, start=True, name="Disputed", **boxed) as venue:
        await venue.desk.set_timer("reset", 3_000)
        await venue.entrant(1).report_result(1, 1, [1, 2], [3, 1])
        await venue.entrant(2).report_result(1, 1, [2, 1])
    async with event_of(system, 5, name="Pairs", pairs=True, **boxed) as venue:
        await venue.entrant(1).choose_partner(venue.ids[2])
        await venue.entrant(2).choose_partner(venue.ids[2])
        await venue.entrant(3).choose_partner(venue.ids[1], decline=True)
        await venue.desk.start_event()
        await venue.entrant(5).leave_event()
    async with event_of(system, 2, start=True, name="Arena", stages=[{"format": "arena"}]) as venue:
        await venue.entrant(2).pause_place()
        await venue.concede(1, 1)
        await venue.decided(1, 1)
        await venue.desk.end_event()
    async with event_of(system, 2, start=True, name="Unfinished") as venue:
        await venue.match_at(1, 1)
    async with seated(system, clock=SLOW) as table:
        await table.move(6)
        await table.clients[0].create_match("deep-scan", [table.ids[0], "open"])
        await table.clients[0].create_match("deep-scan", [table.ids[0], "open"], clock=SLOW, open_table=True)
        await table.clients[0].create_challenge(table.ids[1], "deep-scan", clock=SLOW)
        await table.clients[0].set_lobby_choices(unlisted=True)
        with store_of(system) as store:

            async def at_rest():
                return not any(store.zcard(each.to_pack) or store.xlen(each.outbox) for each in keys.BY_SHARD)

            await eventually(at_rest)
        return {"match_id": table.match_id, "tokens": [client.token for client in table.clients]}


async def claim_a_guest(venue):
    """The first player takes over a roster's guest, with their rated win."""
    settings = {"rated": True, "in_person": True, "stages": [{"format": "swiss", "rounds": 1}]}
    event_id = (await venue.director.create_event("Club night", "deep-scan", teams={}, **settings)).event_id
    links = await venue.director.import_roster(
        event_id, [{"name": "A. Voss"}, {"name": "Bo Lind", "team": "Sud"}]
    )
    await venue.director.set_team(event_id, 1, "North")
    await venue.director.rename_team(event_id, "Sud", "South")
    await venue.director.start_event(event_id)
    await venue.director.set_result(event_id, 1, 1, [1, 2])
    await venue.until(partial(venue.public.list_ratings, links[0].entrant.player.player_id), bool)
    await venue.clients[0].claim_guest(links[0].code)
    await venue.clients[0].refuse_entries(event_id=event_id)


async def portrait(url, seats):
    """Every finished match is verified on the way."""
    async with AsyncClient(url) as client:
        seen = {"matches": {}, "events": {}, "frames": [], "lists": []}
        seen["finished"] = (await client.call("ListMatches", status="finished", limit=200))["matches"]
        seen["running"] = (await client.call("ListMatches", limit=200))["matches"]
        for match_id in (match["match_id"] for match in seen["finished"]):
            lines = seen["matches"][match_id] = await client.export(match_id)
            verify(match_file.read(io.BytesIO("\n".join(lines).encode())))
            last = await client.call("Replay", match_id=match_id, viewer="0", step=len(lines) - 1)
            assert last["frames"][-1]["frame"]["result"]
            seen["matches"][match_id] = list(map(json.loads, lines))
        seen["ratings"] = await client.call("GetLeaderboard", game="deep-scan")
        seen["variant"] = await client.call("GetLeaderboard", game="deep-scan", variant="quick")
        for event in (await client.call("ListEvents"))["events"]:
            calls = (
                "GetStandings",
                "ListRounds",
                "ListEntrants",
                *["GetTeamStandings"] * bool(event["settings"]["teams"]),
            )
            seen["events"][event["event_id"]] = [
                await client.call(c, event_id=event["event_id"]) for c in calls
            ]
        for series in (await client.call("ListSeries"))["series"]:
            about = [
                await client.call(c, series_id=series["series_id"]) for c in ("GetSeries", "GetSeasonTable")
            ]
            seen[series["series_id"]] = [about[0]["dates"], about[0]["events"], about[1]]
        for client.token in seats["tokens"]:
            frame = await client.call("GetFrame", match_id=seats["match_id"])
            seen["frames"].append({name: frame[name] for name in ("frame", "view", "offers", "move_number")})
            seen["lists"].append((await client.call("ListMatches", mine=True))["matches"])
        client.token = None
        await client.sign_in(USERNAME, PASSWORD)
        seen["account"] = await client.call("GetMe")
    return seen


async def finish_one(system):
    """So that a fixture has a finished match in Redis, beside those in its archive."""
    async with seated(system) as table:
        await table.clients[0].call("SendChat", match_id=table.match_id, text="Good game")
        await table.clients[0].resign(table.match_id)
        with store_of(system) as store:
            wait_until(lambda: store.exists(keys.keys_of(table.match_id).packed(table.match_id)))


def keep_fixture():
    folder = FORMATS / str(FORMAT_VERSION)
    folder.mkdir(parents=True)
    with TemporaryDirectory() as scratch:
        with System(Path(scratch), ["--archive-after", "0", *HOOKS]) as system, store_of(system) as store:
            seats = asyncio.run(fill(system))
            wait_until(lambda: not any(store.zcard(each.index(finished=True)) for each in keys.BY_SHARD))
        with System(Path(scratch)) as system:
            asyncio.run(finish_one(system))
            seen = asyncio.run(portrait(system.url, seats))
            farside("backup", folder / "backup.gz", "--data", scratch).check_returncode()
            with store_of(system) as store:
                # As plain commands, which every Redis from 7 on can load.
                store.config_set("aof-use-rdb-preamble", "no")
                store.bgrewriteaof()
                wait_until(
                    lambda: store.info()["aof_rewrites"] and not store.info()["aof_rewrite_in_progress"]
                )
        with tarfile.open(folder / "data.tar.gz", "w:gz") as archive:
            archive.add(Path(scratch, "store/appendonlydir"), "store/appendonlydir")
            archive.add(Path(scratch, "archive"), "archive")
    (folder / "portrait.json.gz").write_bytes(
        gzip.compress(json.dumps({"seats": seats, "seen": seen}).encode())
    )


if __name__ == "__main__":
    keep_fixture()
