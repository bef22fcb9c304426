import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.games.match_file import BadMatchFile
from tests.receipts.forgeries import ended, forgeries, honest, opening
from tests.support.receipts import Hosted, verified


@pytest.fixture
def run(tmp_path):
    def verify(lines, *receipts, flags=()):
        for index, text in enumerate(receipts):
            (path := tmp_path / f"{index}.json").write_bytes(
                text if isinstance(text, bytes) else text.encode()
            )
            flags = [*flags, "--receipt", str(path)]
        return CliRunner().invoke(farside, ["verify", "-", *flags], input="\n".join(map(json.dumps, lines)))

    return verify


def test_each_forgery_follows_the_rules_and_is_caught_by_the_receipts_that_can():
    for name, (lines, receipts, causes) in forgeries().items():
        assert verified(lines, seed_hash=lines[0]["seed_hash"]), name
        for receipt, cause in zip(receipts, causes, strict=True):
            if cause is None:
                assert verified(lines, receipt).seats[0].is_whole, name
                continue
            with pytest.raises(BadMatchFile) as raised:
                verified(lines, receipt)
            assert cause in str(raised.value), name


def test_the_published_hash_alone_catches_a_changed_set_up(run):
    flags = ["--setup-hash", honest().description(0)["setup_hash"].upper()]
    assert "match the set-up hash you gave" in run(honest().lines, flags=flags).stdout
    for name in (
        "players swapped",
        *(f"the {part} changed" for part in ("options", "clock", "game", "seed")),
    ):
        assert "has a set-up whose hash is" in run(forgeries()[name].lines, flags=flags).stderr, name


def test_verify_says_how_it_ended_and_what_it_has_and_hasnt_shown(run):
    hosted = Hosted.of(ended(opening(4), "resign", 1))
    said = run(hosted.lines, hosted.receipt(0)).stdout
    assert said.startswith("Verified: Deep Scan, 4 moves.\nHow it ended: Ada wins. Bo resigned.")
    shown, _, not_shown = said.partition("Not shown:")
    assert "The match ended as Ada (seat 0) was told" in shown
    assert "That the moves of Bo (seat 1) were" in not_shown
    assert "A host can still pick among seeds before the start, and read every secret" in not_shown

    facts = json.loads(run(hosted.lines, hosted.receipt(0), hosted.receipt(1), flags=["--json"]).stdout)
    assert [(each["seat"], each["whole"]) for each in facts["receipts"]] == [(0, True), (1, True)]
    assert (facts["setup_hash"], facts["result"]["cause"]) == (
        hosted.description(0)["setup_hash"],
        "resigned",
    )
    assert len(facts["not_shown"]) == 1


def test_an_ending_that_a_client_left_before_is_not_vouched_for(run):
    hosted = honest()
    early = hosted.receipt(0, hosted.notes(0, lambda frame: frame <= 2))
    said = run(forgeries()["a resignation invented"].lines, early).stdout
    assert said.startswith("Verified in part")
    assert "That Ada (seat 0) resigned, at line 7. No receipt sent that." in said
    assert "stops before the end" in said


def test_a_new_name_is_noted_even_if_it_is_a_rivals(run):
    for name in ("Deleted player", "Ada"):
        lines = honest().lines
        lines[0]["players"][1]["name"] = name
        done = run(lines, honest().receipt(0))
        assert (done.exit_code, f"That seat 1 is '{name}', who was 'Bo' in play" in done.stdout) == (0, True)


def test_a_truncated_file_or_another_matchs_is_refused(run):
    lines, receipt = honest().lines, honest().receipt(0)
    assert "before the match ends" in run(lines[:-1], receipt).stderr
    lines[0]["match_id"] = "another"
    said = run(lines, receipt).stderr
    assert "is of match another, but the receipt is of m1234567" in said
    assert "doesn't show that the file was changed" in said
    assert "This is a receipt, not a match file" in run([{"farside_receipt": 1}]).stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_receipt_is_read_however_it_was_saved(run, encoding):
    fields = json.loads(honest().receipt(0), parse_int=float)
    saved = json.dumps(fields, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert run(honest().lines, saved.encode(encoding)).exit_code == 0


def test_a_damaged_receipt_is_never_taken_for_a_changed_match(run):
    text, lines = honest().receipt(0), honest().lines
    for data, cause in {
        text.replace('"seat":0', '"seat":1'): "doesn't match its own checksum",
        text.replace('"Ada"', '"\\ud800"'): "isn't text",
        text[:-40]: "cut short",
        text * 2: "a file of its own",
        text.replace('"farside_receipt":1', '"farside_receipt":2'): "Upgrade Farside",
        "\n".join(map(json.dumps, lines)): "a match file, not a receipt",
        "[1]": "isn't a receipt",
        "": "empty",
        b"\x89PNG\r\n": "isn't text",
        "[" * 100_000: "It is",
    }.items():
        done = run(lines, data)
        assert (done.exit_code, done.stdout) == (1, "")
        assert done.stderr.startswith("Error: Can't use ")
        assert cause in done.stderr
