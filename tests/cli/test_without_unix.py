"""The commands on a Python that lacks what Windows lacks. It is a stand-in: nothing here runs on Windows."""

import tomllib

import pytest
from packaging.requirements import Requirement

from farside.cli.main import COMMANDS, UNIX_ONLY
from tests.support.programs import ROOT
from tests.support.terminals import user_of
from tests.support.workbooks import xlsx

HIDE_UNIX = """
import asyncio, os, signal, sys

sys.modules.update(dict.fromkeys(["fcntl", "grp", "pty", "pwd", "resource", "termios", "tty", "uvloop"]))
for name in ("SIGALRM", "SIGCONT", "SIGHUP", "SIGUSR1", "setitimer"):
    delattr(signal, name)
for name in ("fchmod", "fork", "killpg", "nice", "setsid"):
    delattr(os, name)
# As in the event loop of Windows.
asyncio.SelectorEventLoop.add_reader = asyncio.AbstractEventLoop.add_reader
asyncio.SelectorEventLoop.add_signal_handler = asyncio.AbstractEventLoop.add_signal_handler
"""


@pytest.fixture
def user(system, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(HIDE_UNIX)
    with user_of(system.url, tmp_path) as user:
        user.env |= {"PYTHONPATH": str(tmp_path), "PYTHONIOENCODING": "cp1252", "USERNAME": "Ada"}
        yield user


def output_of(user, *args, keys=""):
    done = user.run(*args, keys=keys)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_every_command_loads_and_the_hosts_say_what_they_need(user):
    listed = output_of(user, "--help")
    assert all(f"\n  {name} " in listed for name in COMMANDS)
    assert listed.count("Needs Linux or macOS.") == len(UNIX_ONLY)

    refused = user.run("serve", "--port", "0")
    assert refused.stderr == "Error: `farside serve` needs Linux or macOS. On Windows, run it in WSL.\n"


def test_the_offline_commands_run(user):
    (user.home / "roster.xlsx").write_bytes(xlsx(Players={"A1": "Name", "A2": "Ada", "A3": "Bob"}))
    assert "Bob" in output_of(user, "roster", str(user.home / "roster.xlsx"))
    assert output_of(user, "simulate", "deep-scan", "--matches", "2", "--jobs", "1")
    assert "Verified" in output_of(user, "verify", str(ROOT / "tests/games/records/deep-scan.v1.jsonl"))


@pytest.mark.slow
def test_the_longer_offline_commands_run(user):
    assert output_of(user, "pair", "tables", "--players", "8")
    assert output_of(user, "simulate", "deep-scan", "--matches", "4", "--jobs", "2")
    assert output_of(user, "check", "deep-scan", "--effort", "0.1")


def test_a_person_at_a_pipe_plays_a_bot_runner(user):
    host = user.start("play", "deep-scan", "--friends", "1", "--name", "Ada")
    bot = user.start("bot", "sensible", "--join", host.expect(r"--join (\S+)")[1])
    host.expect("Your move")
    host.type("resign")
    host.type("yes")
    host.expect("You resigned")
    assert (host.finish(), bot.finish()) == (0, 0)


@pytest.mark.parametrize(
    ("machine", "has_no_wheel"),
    [
        ({"sys_platform": "win32"}, ["uvloop==0.24.0"]),
        ({"python_version": "3.15"}, ["lz4==4.4.5"]),
        (
            {"sys_platform": "darwin", "platform_machine": "x86_64"},
            ["argon2-cffi-bindings==26.2.0", "cryptography==51.0.1"],
        ),
    ],
)
def test_no_machine_is_asked_for_a_package_that_has_no_wheel_for_it(machine, has_no_wheel):
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    for name, version in (each.split("==") for each in has_no_wheel):
        (wanted,) = (each for each in map(Requirement, listed) if each.name == name)
        applies = wanted.marker is None or wanted.marker.evaluate(machine)
        # The other two would be installed anyway, by the packages that need them.
        assert not applies if name in ("uvloop", "lz4") else applies and version not in wanted.specifier
