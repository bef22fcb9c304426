import asyncio
import json
import re
import shlex
import signal
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from farside.cli.connection import ANSWER_S_MAX
from farside.cli.main import farside
from farside.cli.terminal.menu import Menu
from farside.cli.terminal.questions import read_cell
from farside.cli.terminal.text import say
from farside.client import Client
from farside.games.kit import Cells
from farside.supervisor.ports import Ports
from loadtest.chaos.proxy import Proxy
from tests.support.outside_packages import install
from tests.support.questions_game import Questions
from tests.support.system import System
from tests.support.terminals import assert_refused, user_of


@pytest.fixture
def user(system, tmp_path):
    with user_of(system.url, tmp_path) as user:
        yield user


@pytest.fixture(scope="module")
def questions_system(tmp_path_factory):
    env = install(tmp_path_factory.mktemp("game"), Questions)
    with System(tmp_path_factory.mktemp("system"), ["--games", "questions"], env) as system:
        yield system


@pytest.fixture
def duel(questions_system, tmp_path):
    """Seats Ada at a terminal, against Bob at a client. `bob(...)` makes his move."""
    with user_of(questions_system.url, tmp_path) as user, Client(questions_system.url) as client:

        def start(*, installed=True, tty=False, clock=None):
            if installed:
                user.env |= questions_system.env
            me = client.create_guest("[red]Bob{0}")
            new = client.create_match("questions", ["open", me.player_id], clock=clock)
            ada = user.start("play", "--join", new.invitation, "--name", "Ada", tty=tty)
            ada.expect(r"4\. Bid")

            def bob(**move):
                client.play(new.match_id, client.get_frame(new.match_id).move_number, move)

            def played():
                return [e["move"] for e in next(client.watch(new.match_id)).events if e["seat"] == 0]

            return ada, bob, played

        yield start


def test_a_script_of_numbers_plays_a_bot_to_the_end(user):
    done = user.run("play", "deep-scan", "--name", "Ada", "--bank", "600", keys="\ufeff" + "1\r\n" * 2000)

    assert (done.returncode, done.stderr) == (0, "")
    for expected in ("Seats: 0 Ada (you)", "Your move. Clocks: Ada ", "* Ada ", "\n  1. ", "farside replay"):
        assert expected in done.stdout
    assert re.search("Seed hash: [0-9a-f]{64}\n", done.stdout)
    assert "{0}" not in done.stdout
    assert re.search("Set-up hash: [0-9a-f]{64}\n", done.stdout)
    export, verify = map(
        shlex.split, re.search(r"farside (export .*) \| farside (.*)\n", done.stdout).groups()
    )
    with Client(user.env["FARSIDE_SERVER"]) as client:
        checked = CliRunner().invoke(farside, verify, input="\n".join(client.export(export[1])))
    assert checked.stdout.startswith("Verified: Deep Scan"), checked.output


def test_a_hint_is_played_only_if_it_is_accepted(user):
    done = user.run("play", "deep-scan", "--seat", "0", keys="hint\nno\nhint\nyes\nquit\n")

    first, second = re.findall("The expert would choose: (.*)", done.stdout)
    assert [first] == [second] == re.findall("You choose: (.*)", done.stdout)


def test_two_terminals_on_one_machine_play_each_other_and_can_come_back(user):
    host = user.start("play", "deep-scan", "--friends", "1", "--name", "Ada L")
    friend = user.start(*shlex.split(host.expect(r"farside (play --join .*)\n")[1]))
    friend.expect(r"Seats: 0 Ada L, 1 Friend1 \(you\)")
    host.expect("Your move|Waiting for Friend1")

    host.process.send_signal(signal.SIGINT)
    back = host.expect(r"To come back:\n  farside (.*)\n")[1]
    done = user.run(*shlex.split(back), keys="resign\nyes\n")

    assert host.finish() == 130
    assert "Traceback" not in host.output
    assert "You resigned. Ada L resigned." in done.stdout
    friend.expect(r"1\. Friend1 .*\n  2\. Ada L .*resigned")
    assert friend.finish() == 0
    assert [path.stat().st_mode & 0o777 for path in user.home.rglob("*.json")] == [0o600] * 2
    assert [path.stat().st_mode & 0o777 for path in user.home.rglob("*.receipt")] == [0o600] * 2


def test_a_token_that_the_server_has_forgotten_is_replaced(user):
    first = user.run("play", "deep-scan")
    (path,) = user.home.rglob("*.json")
    path.write_text(json.dumps({"token": "forgotten"}))

    second = user.run("play", "deep-scan")

    assert (first.returncode, first.stderr, second.returncode) == (0, "", 0)
    assert "Your seat is kept" in first.stdout
    assert "no longer knows the saved token" in second.stderr
    assert json.loads(path.read_text())["token"] != "forgotten"


@pytest.mark.parametrize(
    ("args", "words"),
    [
        (["chess"], "no game or match 'chess'"),
        (["deep-scan", "--option", "colour=red"], "colour"),
        (["deep-scan", "--seat", "2"], "no seat 2"),
        (["deep-scan", "--token", "unknown"], "token"),
        (["--server", "nonsense://"], "isn't a server's address"),
    ],
)
def test_bad_input_gets_one_sentence(user, args, words):
    assert_refused(user.run("play", *args), words)


def test_open_fields_are_asked_for_and_can_be_backed_out_of(duel):
    ada, bob, played = duel()

    ada.type("3\nE1\nback\n4\n\n1\n\x1b[2J\n2\n1\n[bold]{1}\n3\nc2")
    ada.expect(r"Ada plays Dig\(cell=6\)")
    bob(kind="bid", amount=10)
    ada.expect(r"\[red\]Bob\{0\} plays Bid")
    ada.type(ada.expect(r"(\d+)\. Bid")[1])
    ada.type(ada.expect(r"(\d+)\. Play Bid\(amount=30\)")[1])
    ada.expect("Ada plays Bid")

    assert played() == [
        {"kind": "say", "words": "Well played"},
        {"kind": "say", "words": "[bold]{1}"},
        {"kind": "dig", "cell": 6},
        {"kind": "bid", "amount": 30},
    ]
    assert "Ada plays Say(words='[bold]{1}')" in ada.output
    assert "\x1b" not in ada.output


def test_a_choice_from_an_outdated_menu_plays_nothing(duel):
    ada, bob, played = duel(installed=False)
    assert "mask: 111111111111" in ada.output
    assert "2. Claim: cell 0" in ada.output

    bob(kind="claim", cell=0)
    ada.expect(r"5\. Claim: cell 1")
    ada.type("2")
    ada.expect("no longer on offer")
    ada.type("3")
    ada.expect("Which cell")
    bob(kind="claim", cell=1)
    ada.expect(r"plays Claim\(cell=1\)")
    ada.type("B1")
    ada.expect("no longer on offer")

    assert played() == []


def test_in_a_terminal_news_leaves_a_half_typed_line_whole(duel):
    ada, bob, _ = duel(tty=True)
    ada.expect(">")

    ada.type("loo", end="")
    ada.expect("loo")
    bob(kind="say", words="Hurry up")
    ada.expect("Hurry up")
    ada.type("k", end="\r")
    ada.expect("Free cells")
    ada.expect(r"4\. Bid")
    ada.expect(">")
    ada.type("\x03", end="")

    ada.expect("Your seat is kept")
    assert ada.finish() == 0


def frame_with(offers, move_number=0):
    return SimpleNamespace(offers=offers, move_number=move_number)


def test_a_late_number_does_not_land_in_the_next_turn():
    menu = Menu(lambda frame, offer: offer["kind"])
    menu.update(frame_with([{"kind": "pass"}], move_number=0))

    menu.update(frame_with([{"kind": "pass"}], move_number=1))

    assert list(menu.lines) == [2]
    assert menu.has_lapsed(1)


def test_many_offers_are_grouped_by_kind_and_a_few_choices_are_spelled_out():
    menu = Menu(lambda frame, offer: " ".join(map(str, offer.values())))
    small = {"kind": "turn", "way": {"choose": "one", "of": ["left", "right"]}}

    menu.update(frame_with([small]))
    few = [line.label for line in menu.lines.values()]
    menu.update(frame_with([*({"kind": "move_tug", "to": to} for to in range(13)), {"kind": "pass"}]))

    assert few == ["turn left", "turn right"]
    assert [(line.label, len(line.offers)) for line in menu.lines.values()] == [
        ("Move tug ...", 13),
        ("pass", 1),
    ]


@pytest.mark.parametrize(
    ("answer", "cell"),
    [("b1", 1), ("A 2", 3), ("5", 5), ("A1", None), ("D1", None), ("C0", None), ("A3", None), ("²", None)],
)
def test_a_cell_is_read_by_coordinate_or_index(answer, cell):
    assert read_cell(answer, Cells("011111", width=3)) == cell


def test_text_never_acts_on_the_terminal(capsys):
    say("a\x1b[2J\x9b\r\u202e\ud800b\nc")

    assert capsys.readouterr().out == "a\\u001b[2J\\u009b\\u000d\\u202e\\ud800b\nc\n"


def test_an_absent_player_is_told_the_clocks_rule_is_warned_and_learns_what_ended_the_match(user):
    ada = user.start("play", "deep-scan", "--name", "Ada", "--per-move", "1")

    ada.expect("After 3 time-outs in a row, you are resigned.")
    ada.expect("Your time ran out, so a move was made for you. One more time-out in a row")
    ada.expect("The match is over. You ran out of time. Ada ran out of time on the clock.")
    assert ada.finish() == 0


async def test_a_player_whose_network_falls_silent_is_told_that_the_clock_runs_on(user, system):
    with Ports() as ports:
        proxy = Proxy(ports.reserve(), [urlsplit(system.url).port])
        await proxy.start()
    ada = user.start("play", "deep-scan", "--per-move", "600", "--server", f"http://127.0.0.1:{proxy.port}")
    try:
        await asyncio.to_thread(ada.expect, "Your move")
        # Too short to break the connection, which must not be what the warning waits for.
        proxy.delay(ANSWER_S_MAX)
        await asyncio.to_thread(ada.expect, "Your clock runs on while you are offline.")
        proxy.mend()
        await asyncio.to_thread(ada.expect, "Connected again.")
    finally:
        await proxy.close()
