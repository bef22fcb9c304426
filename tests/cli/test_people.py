"""Refusing a director, claiming a guest and merging two records, from the command line."""

import asyncio
import json

from click.testing import CliRunner

from farside.cli.main import farside
from tests.league.people.club import club_at, id_of
from tests.support.league import new_admin


async def test_a_player_claims_and_refuses_and_an_admin_merges(system, tmp_path):
    async def run(client, *words, status=0):
        env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path)}
        words = [*words, "--token", client.token]
        done = await asyncio.to_thread(CliRunner().invoke, farside, words, env=env)
        assert done.exit_code == status, done.output or done.exception
        return done.stdout if status == 0 else done.stderr

    async with club_at(system) as club:
        admin, (ada, ada_id) = await new_admin(system, club), await club.account("Ada")
        (_, (first, rival)), (_, (second,)) = await club.evening("A. Voss", "Bo"), await club.evening("Voss")
        assert "history of A. Voss" in await run(ada, "account", "claim", first.url)
        assert "one player now" in await run(ada, "account", "claim", first.url, "--yes")
        assert "both have a place" in await run(
            admin, "admin", "merge", id_of(rival), "--into", ada_id, status=1
        )
        merged = await run(admin, "admin", "merge", id_of(second), "--into", ada_id, "--yes", "--json")
        assert json.loads(merged)["events"] == 1

        event_id, _ = await club.evening()
        await club.director.add_entrant(event_id, ada_id)
        assert "Marta entered you in Club night" in await run(ada, "account", "entries")
        assert "Refused: Marta" in await run(ada, "account", "refuse", "--event", event_id)
