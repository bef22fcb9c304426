"""What each released format stored still opens whole. These fixtures are never made again."""

import gzip
import json
import tarfile

import pytest

from farside.store.connection import FORMAT_VERSION
from farside.store.status import archived_on
from tests.maintenance.club import FORMATS, farside, portrait
from tests.support.plain_http import call
from tests.support.system import SystemFailed, wait_until
from tests.support.tables import store_of


def as_far_as(old, new):
    """`new` without the fields that were added since `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        return {name: as_far_as(old[name], new[name]) for name in old if name in new}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def corrected_matches(system):
    finished = call(system.url, "GET", "/v1/matches?status=finished")["matches"]
    return [match for match in finished if match["result"]["cause"] == "ruled"]


def unpack(version, data):
    with tarfile.open(FORMATS / str(version) / "data.tar.gz") as archive:
        archive.extractall(data, filter="data")


@pytest.mark.parametrize("kept_as", ["folder", "backup"])
@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
async def test_it_opens_whole_and_its_running_match_goes_on(version, kept_as, tmp_path, make_system):
    kept = json.loads(gzip.decompress((FORMATS / str(version) / "portrait.json.gz").read_bytes()))
    if kept_as == "folder":
        unpack(version, tmp_path)
    else:
        assert farside("restore", FORMATS / str(version) / "backup.gz", "--data", tmp_path).returncode == 0
    # One has all its matches archived first, and the other stays as it was kept.
    system = make_system("--archive-after", "0" if kept_as == "folder" else "1e11", data=tmp_path)
    with store_of(system) as store:
        wait_until(lambda: kept_as == "backup" or archived_on(store) == len(kept["seen"]["finished"]))

    (corrected,) = wait_until(lambda: corrected_matches(system))
    seen = await portrait(system.url, kept["seats"])

    # An unanswered invitation lapses after a week.
    for each in (seen, kept["seen"]):
        each["lists"] = [
            [match for match in listed if match["status"] != "waiting"] for listed in each["lists"]
        ]
    # Format 1's release listed this match with the ranks that a director had overruled.
    assert (corrected["result"]["ranks"], corrected["result"]["headline"]) == ([2, 1], "{1} wins")
    for match in kept["seen"]["finished"]:
        if match["match_id"] == corrected["match_id"]:
            match["result"]["ranks"] = [2, 1]
    assert as_far_as(kept["seen"], seen) == kept["seen"]
    # Format 1's release had no lists by status.
    for status, name in (("running", "Unfinished"), ("finished", "Open")):
        events = call(system.url, "GET", f"/v1/events?status={status}")["events"]
        assert name in [event["settings"]["name"] for event in events]
        assert {event["status"] for event in events} == {status}
    token, frame = next(
        pair for pair in zip(kept["seats"]["tokens"], seen["frames"], strict=True) if pair[1]["offers"]
    )
    path, move = (
        f"/v1/matches/{kept['seats']['match_id']}",
        {"move_number": frame["move_number"], "move": frame["offers"][0]},
    )
    call(system.url, "POST", f"{path}/moves", move, token)
    assert call(system.url, "GET", path, token=token)["move_number"] == frame["move_number"] + 1


def test_a_store_of_a_newer_format_is_refused_untouched(make_system, tmp_path):
    system = make_system("--games", "deep-scan")
    with store_of(system) as store:
        store.set("farside:format", FORMAT_VERSION + 1)
    system.stop()
    files = sorted((system.data / "store/appendonlydir").iterdir())
    before = [file.read_bytes() for file in files]
    refusal = f"has format {FORMAT_VERSION + 1}"

    with pytest.raises(SystemFailed, match=refusal):
        system.start()
    for command in (["rebuild"], ["backup", tmp_path / "backup"]):
        assert refusal in farside(*command, "--data", system.data).stderr

    assert [file.read_bytes() for file in files] == before
