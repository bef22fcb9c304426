"""A store with no room refuses moves clearly, loses nothing, and recovers by itself."""

import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from farside.client import Refusal
from farside.maintenance import backup_file
from farside.store import keys
from tests.maintenance.club import farside
from tests.support.system import FARSIDE
from tests.support.tables import eventually, seated, sensible_move, store_of

IN_OWN_MOUNTS = ["unshare", "--map-root-user", "--mount"]


async def play_through_it(table, cause, make_room):
    """Plays until a move is refused for `cause`, and then to the end."""
    impatient = [await table.visitor(client.token) for client in table.clients]

    async def refused():
        frame = await table.turn()
        impatient[frame.seat].retry_s = 0
        try:
            await impatient[frame.seat].play(
                table.match_id, frame.move_number, sensible_move("deep-scan", frame)
            )
        except Refusal as refusal:
            return (refusal.code, cause in refusal.message) == ("unavailable", True)
        acknowledged.append((frame.seat, frame.move_number))
        await table.watchers[frame.seat].until(lambda later: later.move_number > frame.move_number)
        return False

    acknowledged = []
    await eventually(refused)
    make_room()
    for client in table.clients[1:]:
        await client.resign(table.match_id)
    await table.watchers[0].until(lambda frame: frame.result)
    replayed = [
        event async for step in table.clients[0].replay(table.match_id, 0) for event in step.frame.events
    ]
    assert replayed == table.watchers[0].events
    entries = "\n".join(await table.clients[0].export(table.match_id))
    assert [entries.count(f'"seat":{seat},"number":{number},') for seat, number in acknowledged] == [1] * len(
        acknowledged
    )


async def test_full_memory(make_system):
    system = make_system("--games", "deep-scan")
    async with seated(system) as table:
        await table.move(5)
        with store_of(system) as store:
            store.config_set("maxmemory", 1)
            await play_through_it(table, "its memory is full", lambda: store.config_set("maxmemory", 0))


@pytest.fixture
def _own_mounts(tmp_path):
    try:
        subprocess.run([*IN_OWN_MOUNTS, "mount", "-t", "tmpfs", "none", tmp_path], check=True)
    except (OSError, subprocess.CalledProcessError):
        pytest.skip("This system lets no user mount a small disk of their own.")


def fill_disk(ballast):
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        for _ in range(32 * 256):
            file.write(bytes(4096))


@pytest.mark.usefixtures("_own_mounts")
async def test_a_full_disk(make_system, tmp_path, tmp_path_factory):
    (tmp_path / "store").mkdir()
    on_small_disk = [*IN_OWN_MOUNTS, "sh", "-c", 'mount -t tmpfs -o size=16m none "$0" && exec "$@"']
    system = make_system(
        "--games", "deep-scan", data=tmp_path, program=[*on_small_disk, str(tmp_path / "store"), *FARSIDE]
    )
    ballast = Path(f"/proc/{system.pid}/root{tmp_path}/store/ballast")
    async with seated(system, seats=6, options={"round_limit": 1000}) as table:
        await table.move(5)
        fill_disk(ballast)

        def back_up_and_make_room():
            # Through /proc, the folder is as the server sees it.
            data, saved = ballast.parents[1], tmp_path_factory.mktemp("other-disk") / "backup"
            assert "is full" in farside("status", "--data", data).stdout
            assert "another disk" in farside("backup", ballast.with_name("b"), "--data", data).stderr
            assert farside("backup", saved, "--data", data).stderr == ""
            stream = keys.keys_of(table.match_id).stream(table.match_id).encode()
            assert sum(len(piece.items) for piece in backup_file.read(saved) if piece.key == stream) > 5
            assert list(saved.parent.iterdir()) == [saved]
            ballast.unlink()

        await play_through_it(table, "its disk is full", back_up_and_make_room)


ON_A_FULL_DISK = """
import asyncio, sys
from pathlib import Path
from farside.maintenance.status import archive_faults
from farside.store.archive import Record, Unusable, attach, dump
from farside.store.connection import Store
from tests.maintenance.test_no_room import fill_disk

async def main(folder, store_url):
    store, url, late = Store(store_url), f"sqlite://{folder}/archive", Record("note", "late", bytes(99_999))
    archive = attach(store, url)
    await archive.put([Record("note", "early", b"")])
    fill_disk(Path(folder, "ballast"))
    try:
        await archive.put([late])
    except Unusable as error:
        print(error.cause, "disk is full" in (await archive_faults(store))[-1])
    await archive.close()
    fill_disk(Path(folder, "more-ballast"))
    with dump.records(url, await archive.binding()) as records:
        print(*(each.key for each in records))
    Path(folder, "ballast").unlink()
    await archive.put([late])
    print(await archive_faults(store))

asyncio.run(main(*sys.argv[1:]))
"""


@pytest.mark.usefixtures("_own_mounts")
def test_an_archive_on_a_full_disk_says_so_can_be_backed_up_and_recovers(tmp_path, redis_url):
    mounted = [*IN_OWN_MOUNTS, "sh", "-c", 'mount -t tmpfs -o size=16m none "$0" && exec "$@"', tmp_path]
    command = [*mounted, sys.executable, "-c", ON_A_FULL_DISK, tmp_path, redis_url]

    done = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)

    assert done.stdout.splitlines() == ["full True", "early", "[]"], done.stderr
