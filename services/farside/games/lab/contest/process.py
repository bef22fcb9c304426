"""A bot in its own process, seen from the contest: it answers in time, or it forfeits."""

import os
import selectors
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Raw, Struct

from farside.games.kit import Bot, Later, Turn
from farside.games.referee import Rulebook
from farside.games.referee.rulebook import to_json

ANSWER_BYTES_MAX = 2**20
LOAD_S_MAX = 20.0
TICK_S = 0.01
DUMP_S_MAX = 2.0
LOG_TAIL_BYTES = 4_000


class Forfeit(Exception):
    """`what` ends a sentence that begins with the bot's name."""

    def __init__(self, what: str, traceback: str = "") -> None:
        super().__init__(what)
        self.what, self.traceback = what, traceback


class _Answer(Struct):
    plays: str = ""
    move: Raw = Raw(b"null")
    ms: int | None = None
    fault: str = ""
    traceback: str = ""


class BotProcess(Bot[Any, Any]):
    """Plays one match at a time: hold `lock` meanwhile. A forfeit ends the process."""

    def __init__(self, name: str, spec: str, log: Path, move_s: float) -> None:
        self.name, self.spec, self.log, self.move_s = name, spec, log, move_s
        self.lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        self._rules: Rulebook | None = None
        self._seated = False

    def load(self) -> str:
        """Starts the process, and gives the game that its bot `plays`, or nothing."""
        with self.log.open("ab") as log:
            self._process = subprocess.Popen(
                [sys.executable, "-B", "-P", "-m", f"{__package__}.entrant", self.spec],
                bufsize=0,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env={**os.environ, "PYTHONHASHSEED": "0"},
                start_new_session=True,
            )
        return self._ask(None, LOAD_S_MAX, "to load").plays

    def sit_down(self, rules: Rulebook) -> None:
        """The next choice is made by a new object of the bot's class."""
        self._rules, self._seated = rules, False

    def choose(self, turn: Turn[Any, Any]) -> Any:
        assert self._rules
        if self._process is None:
            self.load()
        if not self._seated:
            self._ask({"game": self._rules.game.id}, LOAD_S_MAX, "to get ready")
            self._seated = True
        seed = f"{turn.dice.below(2**128):032x}"
        request = {"seat": turn.seat, "view": turn.view, "offers": turn.offers, "awaited": turn.awaited}
        answer = self._ask({**request, "seed": seed}, self.move_s, "over a move")
        try:
            move = None if bytes(answer.move) == b"null" else self._rules.moves.decode(answer.move)
        except msgspec.DecodeError as error:
            raise Forfeit(f"chose a move that can't be read: {error}.") from None
        return move if answer.ms is None else Later(move, answer.ms)

    def kill(self) -> None:
        """Safe from another thread. Whatever the bot has started goes too."""
        if (process := self._process) and process.returncode is None:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)

    def stop(self) -> None:
        self.kill()
        if process := self._process:
            with process:
                self._process = None

    def _ask(self, request: Any, limit_s: float, doing: str) -> _Answer:
        process = self._process
        assert process
        assert process.stdin
        try:
            unsent = b"" if request is None else to_json(request) + b"\n"
            while unsent:
                unsent = unsent[process.stdin.write(unsent) :]
            answer = msgspec.json.decode(self._line(process, limit_s), type=_Answer)
        except TimeoutError:
            # The process writes where it is to its log, and the signal then ends it.
            process.send_signal(signal.SIGUSR1)
            with suppress(subprocess.TimeoutExpired):
                process.wait(DUMP_S_MAX)
            answer = _Answer(fault=f"took more than {limit_s:g} s {doing}.", traceback=self._log_tail())
        except (OSError, EOFError, msgspec.DecodeError):
            answer = _Answer(fault="ended its process, or broke off.", traceback=self._log_tail())
        if answer.fault:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            self.stop()
            raise Forfeit(answer.fault, answer.traceback)
        return answer

    def _line(self, process: subprocess.Popen[bytes], limit_s: float) -> bytes:
        assert process.stdout
        line, watch = b"", _Stopwatch(process.pid)
        with selectors.PollSelector() as selector:
            selector.register(process.stdout, selectors.EVENT_READ)
            while not line.endswith(b"\n"):
                if selector.select(TICK_S):
                    line += (more := process.stdout.read(2**16))
                    if not more or len(line) > ANSWER_BYTES_MAX:
                        raise EOFError
                elif watch.tick() > limit_s:
                    raise TimeoutError
        return line

    def _log_tail(self) -> str:
        with self.log.open("rb") as log:
            log.seek(max(0, self.log.stat().st_size - LOG_TAIL_BYTES))
            return log.read().decode(errors="replace")


class _Stopwatch:
    """Counts the time that a process computes or sleeps. On Linux, waiting for a busy core is free."""

    def __init__(self, pid: int) -> None:
        self._stat = Path(f"/proc/{pid}/stat")
        self._cpu_s: float | None = None
        self._used_s = 0.0

    def tick(self) -> float:
        try:
            fields = self._stat.read_bytes().rpartition(b")")[2].split()
        except OSError:
            self._used_s += TICK_S
            return self._used_s
        cpu_s = (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")
        computed = 0.0 if self._cpu_s is None else cpu_s - self._cpu_s
        self._used_s += computed if fields[0] in (b"R", b"D") else TICK_S
        self._cpu_s = cpu_s
        return self._used_s
