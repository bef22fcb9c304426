import json

from farside.client import Client
from tests.support.terminals import user_of


def test_a_table_is_opened_and_a_challenge_is_sent_and_awaited(system, tmp_path):
    with user_of(system.url, tmp_path) as user, Client(system.url) as bo:
        bo_id = bo.create_guest("Bo").player_id
        sitting = user.start("play", "deep-scan", "--open-table", "--name", "Lobbyist")
        sitting.expect("The table is in the lobby")
        (table,) = (each for each in bo.get_lobby(limit=50).tables if each.players[0].name == "Lobbyist")
        shown = user.run("lobby", "--unlisted", "--name", "Lobbyist")
        assert table.invitation in shown.stdout
        assert "doesn't name you" in shown.stderr
        bo.resign(bo.join_match(table.invitation).match_id)
        assert sitting.finish() == 0

        waiting = user.start("challenges", "--wait", "--name", "Lobbyist")
        sent = json.loads(user.run("challenge", bo_id, "deep-scan", "--json", "--name", "Lobbyist").stdout)
        bo.cancel_match(sent["match_id"])
        back = bo.create_challenge(sent["maker_id"], "deep-scan")
        waiting.expect(rf"Bo +Lobbyist +deep-scan .*{back.invitation}")
        bo.cancel_match(back.match_id)
