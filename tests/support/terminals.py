"""Runs the `farside` command as a user would, with a config folder of its own."""

import os
import pty
import random
import re
import subprocess
import sys
from contextlib import ExitStack, contextmanager, suppress
from tempfile import TemporaryFile
from threading import Thread

from farside.client import Client, random_move
from tests.support.system import wait_until


class Running:
    """A command to type at, through a pipe or a pseudo-terminal."""

    def __init__(self, argv, env, tty):
        self._output = b""
        self._read_to = 0
        if tty:
            self._keys, theirs = pty.openpty()
            screen, stdin, stdout = os.dup(self._keys), theirs, os.dup(theirs)
        else:
            (stdin, self._keys), (screen, stdout) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(argv, env=env, stdin=stdin, stdout=stdout, stderr=stdout)
        os.close(stdin)
        os.close(stdout)
        self._reader = Thread(target=self._read, args=(screen,))
        self._reader.start()

    def _read(self, screen):
        with suppress(OSError):
            while chunk := os.read(screen, 65536):
                self._output += chunk
        os.close(screen)

    @property
    def output(self):
        return self._output.decode(errors="replace")

    def expect(self, pattern):
        """Waits for the pattern, in what has come since the last one."""

        def found():
            alive = self._reader.is_alive()
            match = re.compile(pattern).search(self.output, self._read_to)
            assert match or alive, f"It ended without {pattern!r}:\n{self.output}"
            return match

        try:
            match = wait_until(found)
        except TimeoutError:
            raise AssertionError(f"No {pattern!r} in:\n{self.output}") from None
        self._read_to = match.end()
        return match

    def type(self, line, end="\n"):
        os.write(self._keys, (line + end).encode())

    def finish(self):
        status = self.process.wait(60)
        self._reader.join()
        return status

    def close(self):
        self.process.kill()
        self.finish()
        os.close(self._keys)


class User:
    def __init__(self, url, home, stack):
        self.home = home
        self._stack = stack
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("FARSIDE_")}
        self.env |= {"FARSIDE_SERVER": url, "XDG_CONFIG_HOME": str(home), "HOME": str(home), "TERM": "xterm"}

    def run(self, *args, keys=""):
        with TemporaryFile() as stdin:
            stdin.write(keys.encode())
            stdin.seek(0)
            return subprocess.run(
                self._argv(args), env=self.env, stdin=stdin, capture_output=True, text=True, timeout=120
            )

    def start(self, *args, tty=False):
        running = Running(self._argv(args), self.env, tty)
        self._stack.callback(running.close)
        return running

    def _argv(self, args):
        return [sys.executable, "-m", "farside", *args]


@contextmanager
def user_of(url, home):
    with ExitStack() as stack:
        yield User(url, home, stack)


def assert_refused(done, words):
    assert done.returncode != 0
    assert words in done.stderr
    assert len(done.stderr.splitlines()) == 1, done.stderr


def finished_match(url, name="Ada", **flags):
    """A Deep Scan match against a bot: its id, the player's token and the frames that they got."""
    with Client(url) as client:
        guest, frames, rng = client.create_guest(name), [], random.Random(1)
        match_id = client.create_match("deep-scan", [guest.player_id, "bot:random"], **flags).match_id
        client.play_out(match_id, lambda frame: random_move(frame, rng), on_frame=frames.append)
        return match_id, guest.token, frames
