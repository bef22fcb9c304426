import json

from farside.client import Client
from tests.support.tables import dealt_match
from tests.support.terminals import user_of


def test_a_result_shows_its_ratings_and_a_declined_rematch_is_told(system, tmp_path):
    with user_of(system.url, tmp_path) as user, Client(system.url) as ada, Client(system.url) as bo:
        players = [ada.create_guest("Ada").player_id, bo.create_guest("Bo").player_id]
        match_id = dealt_match(system, 1, game="deep-scan", players=players, rated=True)
        bo.resign(match_id)
        assert "Ratings: Ada 1658? (+158), Bo 1342? (-158)." in user.run("watch", match_id).stdout
        seats = json.loads(user.run("ratings", "match", match_id, "--json").stdout)
        assert [seat["change"] for seat in seats] == [158, -158]
        assert " 2nd " in user.run("ratings", "history", "deep-scan", players[1]).stdout

        waiting = user.start("rematch", match_id, "--token", ada.token)
        waiting.expect("Waiting for the others to agree.")
        declined = user.run("cancel", bo.get_rematch(match_id).match_id, "--token", bo.token)
        assert declined.stdout == "Bo declined the rematch.\n"
        waiting.expect("Bo declined the rematch.")
