"""Options can be checked, and an invitation's terms read, before anyone is committed to a match."""

import json

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.client import AsyncClient, OptionsCheck, Refusal


async def test_a_newcomer_checks_a_preset_and_a_faulty_option(system):
    async with AsyncClient(system.url) as client:
        game = next(game for game in await client.list_games() if game.id == "celestial-bodies")
        quick = next(preset for preset in game.presets if preset.name == "quick")

        checked = OptionsCheck("", "", quick.options, "quick", "Quick")
        assert await client.check_options(game.id, 3, quick.options) == checked
        assert await client.check_options(game.id, 3, quick.options | {"depth": 1}) == OptionsCheck(
            "3 players need a depth of at least 2, not 1.", "depth"
        )


async def test_only_its_invitation_shows_a_private_matchs_options(system):
    async with AsyncClient(system.url) as host, AsyncClient(system.url) as friend:
        ada = await host.create_guest("Ada")
        made = await host.create_match(
            "deep-scan", [ada.player_id, "open"], options={"round_limit": 7}, private=True
        )

        shown = await friend.call("GetMatch", match_id=made.invitation)
        assert shown["options"]["round_limit"] == 7
        for wrong in (made.match_id, f"{made.match_id}.0"):
            with pytest.raises(Refusal, match="private"):
                await friend.call("GetMatch", match_id=wrong)


def test_a_preset_replaces_an_events_options(system, tmp_path):
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}

    def run(*words):
        done = CliRunner().invoke(farside, [*words, "--name", "Director"], env=env)
        assert done.exit_code == 0, done.output
        return done.stdout

    def options():
        return json.loads(run("event", "show", night, "--json"))["settings"]["options"]

    flags = ("--preset", "long", "--option", "rounds=9", "--json")
    night = json.loads(run("event", "create", "Night", "star-charts", *flags))["event_id"]
    assert options().items() >= {"radius": 4, "rounds": 9}.items()
    run("event", "update", night, "--preset", "quick")
    assert (options().get("radius", 3), options()["rounds"]) == (3, 6)
    run("ratings", "high-scores", "hubble", "--preset", "quick")
