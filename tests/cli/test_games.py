import json

from click.testing import CliRunner

from farside.cli.main import farside


def test_json_gives_each_games_player_counts():
    listed = json.loads(CliRunner().invoke(farside, ["games", "--json"]).stdout)
    assert ("deep-scan", 2, 6) in [(game["id"], game["min_players"], game["max_players"]) for game in listed]


def test_text_gives_options_and_credit():
    text = CliRunner().invoke(farside, ["games"]).stdout
    assert "deep-scan: Deep Scan, for 2 to 6 players" in text
    assert "Designed by Brykovian\n  Options: round_limit=100" in text
