"""`farside event` and `farside bot --event`, against real services."""

import asyncio
import inspect
import json
import re

import pytest
from click.testing import CliRunner

from farside.cli.main import farside
from farside.client import AsyncClient, Client, random_move
from tests.support.channels import channel_of
from tests.support.terminals import user_of


@pytest.fixture
def event(system, tmp_path):
    """Runs a command in this process, which saves starting one for each."""
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}

    def run(*words, who="Director", keys=None, status=0):
        done = CliRunner().invoke(farside, ["event", *words, "--name", who], env=env, input=keys)
        assert done.exit_code == status, done.output or done.exception
        assert done.exception is None or isinstance(done.exception, SystemExit)
        return done.stdout if status == 0 else done.stderr

    return run


def created(event, *flags):
    return json.loads(event("create", "Club night", "deep-scan", *flags, "--json"))["event_id"]


def test_the_blocking_client_has_every_method_of_the_other():
    methods = {name for name, _ in inspect.getmembers(AsyncClient, callable) if not name.startswith("_")}
    assert methods <= set(dir(Client))


def test_an_event_that_cannot_be_rated_says_so(system, tmp_path):
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path)}
    team, rivals = (
        CliRunner().invoke(farside, ["event", "create", "Night", "hubble", "--rated", *flags], env=env).output
        for flags in (["--option", "mode=cooperative"], [])
    )
    assert ("isn't rated" in team, "is rated" in team) == (True, False)
    assert ("isn't rated" in rivals, "is rated" in rivals) == (False, True)


def test_teams_and_a_match_for_third_place(event):
    night = created(event, "--in-person", "--teams", "2", "--stage", "knockout,third_place=true")
    roster = "Name;Verein;Elo\nAda;Süd;1900\nBo;Nord;1800\nCy;SUD;1700\n"
    assert "teams from column B" in event("import", night, "-", "--yes", keys=roster)
    assert "Your team is Süd." in event("enter", night, "--team", "sud", who="Di")
    assert "Your team is Rude." in event("team", night, "Rude", who="Di")
    assert "Only a director" in event("rename-team", night, "Nord", "Mine", who="Di", status=1)
    event("remove-team", night, "rude")
    event("set-team", night, "Di", "nord")
    event("rename-team", night, "Nord", "=North")
    assert "Rude" not in event("log", night)
    event("start", night)
    for number in ("1", "2"):
        for table in json.loads(event("round", night, number, "--json"))["tables"]:
            seeds = [seat["entrant"]["entrant"] for seat in table["seats"]]
            ranks = [str(sorted(seeds).index(each) + 1) for each in seeds]
            event("result", night, str(table["table"]), *ranks, "--round", number)
    assert "takes third place" in event("round", night)
    assert re.search(
        r"1 +Süd +4 +Ada \(3\), Cy \(1\)\n +2 +=North +2 +Bo \(2\), Di \(0\)", event("teams", night)
    )
    assert "Knockout,2,'=North,2," in event("export", night, "teams")
    assert "Teams, place 1: Süd" in event("show", night)


def test_a_director_runs_a_night_with_real_pieces(event, tmp_path):
    night = created(event, "--in-person", "--stage", "swiss,rounds=2", "--release", "director", "--check-in")
    roster = "1. Ada Voss (1850)\n2. Bo Lind (1700)\n3. =Cy (1600)\n"
    assert "Ada Voss" in event("import", night, "-", keys=roster)
    assert json.loads(event("entrants", night, "--json")) == []
    links = event("import", night, "-", "--yes", "--links", str(tmp_path / "links.csv"), keys=roster)
    assert "Check in before" in event("join", re.search(r"http\S+", links)[0], who="Phone")
    event("check-in", night, who="Ada Voss")
    event("enter", night, who="Di")
    for who in ("bo", "3", "Di"):
        event("present", night, who)
    assert "Only a director" in event("start", night, who="Di", status=1)
    event("update", night, "--time-cap", "45m", "--why", "The hall shuts at ten.")
    event("terms", night, "--delay", "1m")
    event("start", night)

    assert "#1 Ada Voss, #4 Di" in event("reseat", night, "ada,Di", "2,3")
    assert "#1 Ada Voss, #2 Bo Lind" in event("swap", night, "Di", "bo")
    for words in (["release"], ["take-back"], ["reseat", "1,2", "3,4"], ["release"], ["pause"], ["resume"]):
        event(words[0], night, *words[1:])
    event("add-time", night, "5m")
    assert "needs 2 ranks" in event("result", night, "1", "1", status=1)
    event("result", night, "1", "2", "1", "--scores", "3,8")
    event("void", night, "2")
    event("replay", night, "2")
    event("result", night, "2", "1", "0")

    event("add", night, "--guest", "Late")
    event("bye", night, "Late")
    event("substitute", night, "Di", "--guest", "Eve")
    event("withdraw", night, "Ada", "--why", "Gone home.")
    assert "/sign-in?event=" in event("link", night, "bo")
    assert "for a win against Ada Voss" in event("explain", night, "bo")
    assert "Bo Lind" in event("rounds", night)
    assert re.search(r"1 +2 +Bo Lind +1 +1 ", event("standings", night))
    assert "'=Cy" in event("export", night)
    assert "Ada Voss was withdrawn." in (log := event("log", night, "--desk", who="Di"))
    assert "(Director: Gone home.)" in log
    assert night in event("list", "--mine")
    event("end", night, "--yes")
    assert "Won by" in event("watch", night)


def test_last_weeks_players_come_back_by_id_by_name_and_without_a_file(event, system, tmp_path):
    def ids(night):
        return [each["player"]["player_id"] for each in json.loads(event("entrants", night, "--json"))]

    first, by_id, by_name, unlisted = (created(event, "--in-person", "--rated") for _ in range(4))
    event("import", first, "-", "--yes", keys="José Quiñón\nLi Wei\nLi Wei\n")
    event("start", first)
    assert "known by id" in event("import", by_id, "-", "--yes", keys=event("export", first, "pairings"))
    assert sorted(ids(by_id)) == sorted(ids(first))
    choices = "--match", "--as", f"2={ids(first)[2]}"
    event("import", by_name, "-", "--yes", *choices, keys="quinon jose\nWei Li\n")
    assert ids(by_name) == ids(first)[::2]
    assert "José Quiñón" in event("past", unlisted, "jose")
    assert "could be any of these" in event("bring-back", unlisted, "Li Wei", status=1)
    event("bring-back", unlisted, "--from", by_name)
    assert sorted(ids(unlisted)) == sorted(ids(by_name))

    event("enter", by_name, who="Siobhán")
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}
    refuse = ["account", "refuse", "everyone", "--name", "Siobhán"]
    assert CliRunner().invoke(farside, refuse, env=env).exit_code == 0
    event("import", unlisted, "-", "--yes", "--match", keys="Siobhan\nCy Park\n")
    assert len(ids(unlisted)) == 3
    event("import", unlisted, "-", "--yes", "--as", "1=new", keys="Siobhan\n")
    assert len(ids(unlisted)) == 4


def test_an_order_names_what_was_seen_and_a_listed_player_asks_for_her_place(event):
    night = created(event, "--in-person", "--stage", "knockout")
    event("import", night, "-", "--yes", keys="Name,Rating\nJosé Quiñón,1900\nLi Wei,1850\nLi Wei,1210\n")
    assert "is on the list already" in event("enter", night, who="Jose Quinon", status=1)
    event("claim", night, "Jose", who="Jose Quinon")
    asker = re.search(r"\((\S+)\) asks for the place of #1", event("show", night))[1]
    event("answer", night, asker, "grant")
    assert "You are in" in event("show", night, who="Jose Quinon")
    event("enter", night, "--namesake", who="Li Wei")
    event("start", night)

    seen = json.loads(event("round", night, "--json"))["tables"][0]["stamp"]
    assert seen in event("round", night)
    event("result", night, "1", "1", "2", "--seen", seen)
    assert "Table 1 has changed" in event("result", night, "1", "2", "1", "--seen", seen, status=1)
    told = event("result", night, "1", "2", "1", "--dry-run")
    assert "Going through: Li Wei (no. 4), instead of Jose Quinon." in told
    assert "Jose Quinon (place 1" in event("round", night)
    event("end", night, keys="n\n", status=1)
    assert "Nobody won" in event("end", night, keys="y\n")


def test_a_bot_enters_checks_in_and_plays_an_event_unattended(system, event, tmp_path):
    flags = ["--code", "orbit", "--check-in", "--no-show", "1h", "--option", "round_limit=2"]
    cup = created(event, "--stage", "double-round-robin", *flags)
    with user_of(system.url, tmp_path) as author, Client(system.url) as rival:
        bot = author.start("bot", "sensible", "--event", cup, "--code", "orbit")
        rival.create_guest("Rival")
        rival.enter_event(cup, "orbit")
        rival.check_in(cup)
        bot.expect("You are in")
        event("start", cup)

        place = rival.attend_event(cup, lambda match_id: rival.play_out(match_id, random_move))

        assert (bot.finish(), bot.output.count("Finished "), place.action) == (0, 2, "done")
        assert "It took place" in bot.output


def test_a_first_place_that_won_nothing_is_not_printed_as_one(event):
    night = created(event, "--in-person", "--stage", "swiss,rounds=1")
    event("import", night, "-", "--yes", keys="Ada\nBo\n")
    event("start", night)
    event("result", night, "1", "1", "1")
    assert event("round", night).count("(no win, +0.5") == 2


def test_players_report_a_boxed_game(event):
    flags = ["--boxed-game", "Sea Salt", "--self-report", "--manual-timer", "--time-cap", "40m"]
    night = json.loads(event("create", "Boxes", *flags, "--stage", "swiss,rounds=2", "--json"))["event_id"]
    for who in ("Ada", "Bo", "Cy"):
        event("enter", night, who=who)
    event("start", night)
    assert "Sea Salt" in event("list", "--mine")
    assert "The timer is ready, with 40:00 left." in event("show", night)
    assert "Time is called at" in event("timer", night, "start")
    assert "Bo" in event("find", night, "ada")
    assert "no report to agree to" in event("report", night, "--agree", who="Bo", status=1)
    assert "once another player agrees" in event("report", night, "--scores", "9,4", who="Ada")
    assert "the desk will settle it" in event("report", night, "2", "1", who="Bo")
    assert re.search(r"Disputed: table 1 .* Ada says: \w+ beat \w+, 9 to 4\. Bo says", event("show", night))
    assert "no report from" in event("settle", night, "1", "Cy", status=1)
    event("settle", night, "1", "Ada")
    assert "Settled by a director." in event("round", night, "1")
    assert "from a director" in event("report", night, "2", "1", "--round", "1", who="Bo", status=1)
    event("report", night, "1", "1", who="Cy")
    [table] = json.loads(event("find", night, "Cy", "--json"))
    [rival] = {seat["entrant"]["player"]["name"] for seat in table["seats"]} - {"Cy"}
    assert f"Reported by Cy, and agreed by {rival}." in event("report", night, "--agree", who=rival)


async def test_a_channel_is_saved_and_tried_for_an_event_and_for_a_series(event, system, tmp_path):
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}

    def series(*words):
        return CliRunner().invoke(farside, ["series", *words, "--name", "Director"], env=env).output

    def commands(url):
        event_id, hook = created(event), (url, "--service", "discord", "--test")
        assert "no webhook to try" in event("webhook", event_id, "--test", status=1)
        assert event("webhook", event_id, *hook).endswith("posted to Discord.\nThe test arrived.\n")
        assert event("webhook", event_id) == "There is no webhook now.\n"
        series_id = json.loads(series("create", "Season", "deep-scan", "--json"))["series_id"]
        assert json.loads(series("webhook", series_id, *hook, "--json"))["webhook_service"] == "discord"

    async with channel_of("discord") as channel:
        await asyncio.to_thread(commands, channel.url)
    assert channel.texts[-1].startswith("Season: a test")
