"""`farside series` and `farside event copy`, against real services."""

import json

from click.testing import CliRunner

from farside.cli.main import farside


def test_a_season_from_the_command_line(system, tmp_path):
    env = {"FARSIDE_SERVER": system.url, "XDG_CONFIG_HOME": str(tmp_path), "HOME": str(tmp_path)}

    def run(*words, status=0):
        done = CliRunner().invoke(farside, [*words, "--name", "Director"], env=env)
        assert done.exit_code == status, done.output or done.exception
        return done.stdout if status == 0 else done.stderr

    create = "series", "create", "Club", "deep-scan", "--in-person", "--stage", "swiss,rounds=1"
    dates = "--first", "2077-10-20 19:30", "--zone"
    assert "no time zone 'Paris'" in run(*create, *dates, "Paris", status=1)
    made = json.loads(run(*create, *dates, "Europe/Paris", "--season-points", "3,1", "--json"))
    series, week = made["series_id"], made["events"][0]["event_id"]
    assert "Every Wednesday at 19:30, Europe/Paris time." in run(
        "series", "show", f"{system.url}/series/{series}"
    )

    changed = json.loads(
        run("series", "update", series, "--first", "2077-10-20 20:00", "--cap", "9", "--json")
    )
    assert changed["next_starts_ms"][0] - made["next_starts_ms"][0] == 1_800_000
    copy = json.loads(run("event", "copy", week, "--title", "Extra", "--json"))
    assert (copy["settings"]["cap"], copy["settings"]["in_person"], copy["series_id"]) == (9, True, "")
    assert "Extra" in run("series", "add", series, copy["event_id"])
    assert "Extra" not in run("series", "remove", series, copy["event_id"])

    for name in ("Ann", "Bo"):
        run("event", "add", week, "--guest", name)
    run("event", "start", week)
    (table,) = json.loads(run("event", "round", week, "--json"))["tables"]
    seats = [seat["entrant"]["player"]["name"] for seat in table["seats"]]
    run("event", "result", week, "1", *("1" if name == "Bo" else "2" for name in seats))
    assert run("series", "table", series).split()[4:] == ["1", "Bo", "3", "3", "2", "Ann", "1", "1"]
    assert [row["name"] for row in json.loads(run("series", "export", series, "--json"))] == ["Bo", "Ann"]
    assert run("series", "export", series, "calendar").startswith("BEGIN:VCALENDAR")
    assert "Club, final" in run("series", "final", series, "--starts", "2077-12-18 14:00")

    assert "skipped" in run("series", "skip", series, "2077-11-03")
    assert "skipped" not in run("series", "skip", series, "2077-11-03", "--undo")
    assert "It is paused." in run("series", "pause", series)
    assert "planned" in run("series", "resume", series)
    run("series", "end", series)
    assert run("series", "list", "--mine").split()[5:9] == [series, "Club", "Deep", "Scan"]
    assert "No boxed game" in run("series", "ratings", series)
