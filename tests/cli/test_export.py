import pytest

from farside.client import Client
from tests.support.terminals import assert_refused, finished_match, user_of


@pytest.fixture
def user(system, tmp_path):
    with user_of(system.url, tmp_path) as user:
        yield user


def test_anyone_can_export_a_public_match_and_it_verifies(system, user, tmp_path):
    match_id, _, _ = finished_match(system.url, "Zoë")
    user.env["PYTHONIOENCODING"] = "ascii"

    done = user.run("export", match_id, "--server", system.url)
    (tmp_path / "match.jsonl").write_text(done.stdout)

    with Client(system.url) as client:
        assert done.stdout.splitlines() == client.export(match_id)
        seed_hash = client.get_match(match_id).seed_hash
    assert user.run("verify", str(tmp_path / "match.jsonl"), "--seed-hash", seed_hash).returncode == 0


def test_a_private_match_is_exported_only_to_its_players(system, user):
    match_id, token, _ = finished_match(system.url, private=True)

    stranger = user.run("export", match_id)

    assert_refused(stranger, "match")
    assert stranger.stdout == ""
    assert user.run("export", match_id, "--token", token).stdout.count("\n") > 10
