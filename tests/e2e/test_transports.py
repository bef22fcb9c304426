import json
import subprocess

import pytest

from tests.support.system import FARSIDE
from tests.support.tables import TRANSPORTS, seated


@pytest.mark.parametrize("seats", range(2, 7))
@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_a_match_finishes_and_every_replay_is_what_its_viewer_received(system, transport, seats):
    async with seated(system, seats, transport=transport, clock={"bank_s": 3600}) as table:
        visitor = await table.visitor()
        spectator = await table.watch(visitor)

        result = await table.finish()

        await spectator.until(lambda frame: frame.result)
        assert (result.ending, len(result.ranks)) == ("played_out", seats)
        for viewer, watcher in [*enumerate(table.watchers), ("public", spectator)]:
            replayed = [each.frame async for each in visitor.replay(table.match_id, viewer)]
            # The first frame's clocks were read when its viewer arrived.
            assert replayed[1:] == watcher.frames[1:]
            assert (replayed[0].events, replayed[0].view) == (
                watcher.frames[0].events,
                watcher.frames[0].view,
            )
            assert [frame.frame for frame in watcher.frames] == list(range(1, len(replayed) + 1))


@pytest.mark.parametrize("transport", TRANSPORTS)
async def test_resuming_brings_the_missed_events_and_one_current_view(system, transport):
    async with seated(system, transport=transport) as table:
        await table.move(12)
        current = await table.clients[0].get_frame(table.match_id)
        await table.watchers[0].until(lambda frame: frame.frame == current.frame)

        (resumed,) = (await table.watch(table.clients[0], after_frame=5)).frames

        assert resumed.events == [event for frame in table.watchers[0].frames[5:] for event in frame.events]
        assert (resumed.frame, resumed.view, resumed.offers) == (current.frame, current.view, current.offers)


async def test_a_replay_opens_at_any_step(system):
    async with seated(system) as table:
        await table.finish()
        whole = [each async for each in table.clients[0].replay(table.match_id, 1)]

        for wanted in (whole[0], whole[17], whole[-1]):
            page = await table.clients[0].replay_page(table.match_id, 1, step=wanted.step, limit=1)
            assert (page.frames, page.steps) == ([wanted], whole[-1].step)


def farside(*arguments):
    return subprocess.run([*FARSIDE, *arguments], capture_output=True, text=True, check=False)


async def test_an_export_verifies_and_no_altered_copy_does(system, tmp_path):
    async with seated(system) as table:
        seed_hash = (await table.clients[0].get_match(table.match_id)).seed_hash
        await table.finish()
    lines = farside("export", table.match_id, "--server", system.url).stdout.splitlines()
    changed = json.loads(lines[2])
    changed["events"][0][1]["planet"] += 1
    copies = {
        "changed": ([*lines[:2], json.dumps(changed), *lines[3:]], "ine 3"),
        "dropped": (lines[:9] + lines[10:], "ine 10"),
        "swapped": ([*lines[:9], lines[10], lines[9], *lines[11:]], "ine 10"),
        "cut": (lines[:-1], "before the match ends"),
    }

    def verify(text, *flags):
        (tmp_path / "match.jsonl").write_text("\n".join(text) + "\n")
        return farside("verify", str(tmp_path / "match.jsonl"), *flags)

    assert verify(lines, "--seed-hash", seed_hash).returncode == 0
    assert verify(lines, "--seed-hash", "0" * 64).returncode != 0
    for name, (text, named) in copies.items():
        verdict = verify(text)
        assert (name, verdict.returncode != 0, named in verdict.stderr) == (name, True, True), verdict.stderr
