"""Backup, restore and rebuild, as a host runs them."""

import asyncio
import gzip
import shutil
from types import SimpleNamespace

import pytest
import redis
from click.testing import CliRunner

from farside.cli.maintenance import restore
from farside.client import AsyncClient, Client
from farside.maintenance.stores import store_of as store_alone
from farside.store import keys
from farside.v1 import league_pb2
from tests.maintenance.club import FORMATS, HOOKS, farside, fill, portrait
from tests.support.league import PASSWORD, call_as_host, everything_in
from tests.support.system import System
from tests.support.tables import eventually, refusal_of, seated

GOOD = (FORMATS / "1" / "backup.gz").read_bytes()
DERIVED = (
    *(
        f"farside:{{*}}:{name}"
        for name in ("summaries", "running:*", "finished:*", "due:*", "snapshot:*", "rulings:*")
    ),
    *(
        f"farside:{{league}}:{name}"
        for name in (
            "players",
            "tokens",
            "blocks",
            "username:*",
            "merged",
            "former:*",
            "index:*",
            "events:list:*",
        )
    ),
    "farside:{league}:results:positions",
)


def moderate(system, seats):
    """Gives the tokens of an admin, of a player who blocks and reports, and of the one they report."""
    request = league_pb2.MakeAdminRequest(username="host", password=PASSWORD)
    asyncio.run(call_as_host(system, "MakeAdmin", request))
    with Client(system.url) as admin, Client(system.url) as fan, Client(system.url) as rita:
        admin.sign_in("host", PASSWORD)
        fan.create_guest("Fan")
        rita_id = rita.register("rude", PASSWORD).player_id
        line = rita.send_chat("Rude", match_id=seats["match_id"])
        fan.create_report(match_id=seats["match_id"], line_id=line.line_id)
        fan.block_player(rita_id)
        admin.rename_player("Rita", player_id=rita_id, username="rita")
        admin.moderate_chat("mute", player_id=rita_id, everywhere=True)
        return admin.token, fan.token, rita.token


async def assert_moderation_holds(url, tokens):
    async with AsyncClient(url, tokens[0]) as admin, AsyncClient(url, tokens[1]) as fan:
        async with AsyncClient(url) as ada:
            await ada.sign_in("ada", PASSWORD)
            assert [each.name for each in (await ada.list_entries()).refused] == ["Director"]
            assert [each.matches for each in await ada.list_ratings("ada")] == [3]
        (report,) = await admin.list_reports()
        rita = report.player
        assert (rita.username, rita.muted, rita.name_locked) == ("rita", True, True)
        assert [line.text for line in report.evidence] == ["Rude"]
        await fan.send_chat("Hello", match_id=report.match_id)
        async with AsyncClient(url, tokens[2]) as blocked:
            assert (await blocked.get_chat(match_id=report.match_id)).lines == []
        assert (await fan.get_chat(match_id=report.match_id)).lines[-1].text == "Hello"
        assert (await refusal_of(fan.register("rude", PASSWORD))).code == "conflict"


async def assert_lobby_holds(url, seats):
    async with AsyncClient(url, seats["tokens"][0]) as maker:
        assert len((await maker.get_lobby()).tables) == 1
        assert sorted(each.challenge for each in await maker.list_offers()) == [False, True]
        assert (await maker.get_account()).unlisted


@pytest.fixture(scope="module")
def club(tmp_path_factory):
    """A stopped server, with a backup from while it ran."""
    folder = tmp_path_factory.mktemp("club")
    with System(folder / "data", HOOKS) as system:
        seats = asyncio.run(fill(system))
        tokens = moderate(system, seats)
        seen = asyncio.run(portrait(system.url, seats))
        saved = farside("backup", folder / "backup", "--data", system.data)
        assert saved.returncode == 0, saved.stderr
        refused = (
            farside("rebuild", "--data", system.data),
            farside("rebuild", "--store-url", system.addresses()["store"]),
        )
    return SimpleNamespace(
        data=system.data, backup=folder / "backup", seats=seats, tokens=tokens, seen=seen, refused=refused
    )


async def test_a_restored_backup_shows_the_same_matches_ratings_and_standings(club, tmp_path, make_system):
    restored = farside("restore", club.backup, "--data", tmp_path / "new")

    assert restored.returncode == 0, restored.stderr
    url = make_system(data=tmp_path / "new").url
    assert await portrait(url, club.seats) == club.seen
    await assert_moderation_holds(url, club.tokens)
    await assert_lobby_holds(url, club.seats)
    assert (len(club.seen["finished"]), len(club.seen["events"])) == (12, 8)
    assert [match["result"]["cause"] for match in club.seen["finished"]].count("ruled") == 1
    assert [each["rating"] for each in club.seen["variant"]["ratings"]] == [1658, 1342]
    assert "Deleted player" in str(club.seen["finished"])
    assert (club.backup.stat().st_mode & 0o777, sorted(p.name for p in club.data.parent.iterdir())) == (
        0o600,
        ["backup", "data"],
    )


async def test_rebuild_remakes_all_that_is_derived(club, tmp_path, make_system):
    data = shutil.copytree(club.data, tmp_path / "data")
    with store_alone(data) as url, redis.Redis.from_url(url) as store:
        deadlines = everything_in(store, "farside:{*}:due:*")
        assert deadlines
        store.delete(*(key for pattern in DERIVED for key in store.scan_iter(pattern)))
        store.zadd(keys.BY_SHARD[0].index(finished=False), {"no-such-match": 1})

    rebuilt = farside("rebuild", "--data", data)

    assert "14 matches" in rebuilt.stdout, rebuilt.stderr
    with store_alone(data) as url, redis.Redis.from_url(url) as store:
        assert everything_in(store, "farside:{*}:due:*") == deadlines
    url = make_system(data=data).url
    assert await portrait(url, club.seats) == club.seen
    await assert_moderation_holds(url, club.tokens)
    await assert_lobby_holds(url, club.seats)


def test_rebuild_waits_for_the_server_to_stop(club):
    by_folder, by_url = club.refused
    assert "already running" in by_folder.stderr
    assert "service is using this store" in by_url.stderr


async def test_a_backup_made_in_mid_play_holds_every_move_acknowledged_before_it(make_system, tmp_path):
    system = make_system("--games", "deep-scan")
    async with seated(system, seats=6, options={"round_limit": 1000}) as table:
        await table.move(20)
        before = (await table.clients[0].get_frame(table.match_id)).frame
        saving = asyncio.create_task(
            asyncio.to_thread(farside, "backup", tmp_path / "b", "--data", system.data)
        )

        async def saved():
            await table.move()
            return saving.done()

        await eventually(saved)
        assert farside("restore", tmp_path / "b", "--data", tmp_path / "new").returncode == 0
        system.stop()
        make_system("--games", "deep-scan", data=tmp_path / "new", port=system.port)
        frame = await table.clients[0].get_frame(table.match_id)

    assert frame.frame >= before
    assert frame.view == next(each.view for each in table.watchers[0].frames if each.frame == frame.frame)


def test_a_stopped_server_is_backed_up_into_a_redis_of_the_hosts_own(club, tmp_path, redis_url):
    assert farside("backup", tmp_path / "b", "--data", club.data).returncode == 0
    assert "exists" in farside("backup", tmp_path / "b", "--data", club.data).stderr
    with redis.Redis.from_url(redis_url) as store:
        # What an interrupted restore leaves is cleared away.
        store.mset({keys.UNFINISHED: "restore", "farside:half": 1})
        assert farside("restore", tmp_path / "b", "--store-url", redis_url).returncode == 0
        restored = everything_in(store, "farside:{[0-9]*}:match:*")
        assert store.exists(keys.UNFINISHED, "farside:half") == 0
    with store_alone(club.data) as url, redis.Redis.from_url(url) as store:
        assert restored == everything_in(store, "farside:{[0-9]*}:match:*")


def test_a_restore_never_overwrites(club, tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    assert "holds other files" in farside("restore", club.backup, "--data", tmp_path).stderr
    assert "isn't empty" in farside("restore", club.backup, "--data", club.data).stderr
    assert "no store in" in farside("backup", tmp_path / "b", "--data", tmp_path).stderr
    assert [each.name for each in tmp_path.iterdir()] == ["notes.txt"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "isn't a file that", id="empty"),
        pytest.param(b"REDIS0011", "isn't a file that", id="other"),
        pytest.param(GOOD[:-3], "cut short", id="cut"),
        pytest.param(GOOD[:5000] + bytes([GOOD[5000] ^ 1]) + GOOD[5001:], "damaged", id="flipped"),
        pytest.param(
            gzip.compress(gzip.decompress(GOOD).replace(b'"format":1', b'"format":9', 1)),
            "format 9",
            id="newer",
        ),
    ],
)
def test_a_bad_backup_is_named_and_changes_nothing(content, cause, tmp_path):
    (tmp_path / "backup").write_bytes(content)

    refused = CliRunner().invoke(restore, [str(tmp_path / "backup"), "--data", str(tmp_path / "new")])

    assert (refused.exit_code, (tmp_path / "new").exists()) == (1, False)
    assert cause in refused.stderr
