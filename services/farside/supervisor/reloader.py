"""For `farside dev`: gives the workers a game's code again whenever it is saved."""

import importlib.util
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import msgspec

from farside.runtime.dev_folder import DevFolder, DevSetup
from farside.supervisor.child import Tier
from farside.supervisor.processes import Processes
from farside.supervisor.terminal import CannotServe, say

LOAD_S_MAX = 60
LOOK_EVERY_S = 0.3

_LOAD = "import sys; from farside.games.registry import rulebook; rulebook(sys.argv[1]).fingerprint"


def load_fault(game: str) -> str:
    """The traceback of loading a game afresh, or nothing if it loads."""
    try:
        tried = subprocess.run(
            [sys.executable, "-P", "-c", _LOAD, game], capture_output=True, timeout=LOAD_S_MAX, check=False
        )
    except subprocess.TimeoutExpired:
        return f"Loading the game took over {LOAD_S_MAX} s."
    return (tried.stderr.decode(errors="replace").strip() or "It exited.") if tried.returncode else ""


def _source_of(game: str) -> Path:
    """The game's package, or its one file if it is in none."""
    spec = importlib.util.find_spec(entry_points(group="farside.games")[game].module)
    if spec is None or spec.origin is None:
        raise CannotServe(f"Can't find the source of {game}.")
    return Path(spec.origin).parent if spec.parent else Path(spec.origin)


class Reloader:
    def __init__(self, folder: DevFolder, work: DevSetup) -> None:
        self._folder = folder
        self._work = work
        self._source = _source_of(work.game)
        self._stamps = self._read_stamps()
        self._shown = ""
        folder.set_work(work)

    def _read_stamps(self) -> dict[Path, int]:
        paths = [self._source, *self._source.rglob("*")]
        # Boards reach the browser with no restart, and editors keep hidden files of their own.
        code = [
            path for path in paths if path.suffix in (".py", ".json", ".toml", ".csv") and path.name[0] != "."
        ]
        return {path: path.stat().st_mtime_ns for path in code}

    def keep_fresh(self, processes: Processes, url: str) -> None:
        """Returns once told to stop."""
        say(f"Play every seat at {url}/dev (a save to {self._source} reloads it).")
        while not processes.stopping:
            self._look(processes)
            processes.tend(LOOK_EVERY_S)

    def _look(self, processes: Processes) -> None:
        try:
            stamps = self._read_stamps()
        except OSError:
            return  # A save is half done.
        if stamps != self._stamps:
            # Python tells a stale .pyc by its source's size and whole second, and a quick edit can keep both.
            for path, _ in stamps.items() - self._stamps.items():
                Path(importlib.util.cache_from_source(str(path))).unlink(missing_ok=True)
            self._stamps = stamps
            self._reload(processes)
        if (traceback := self._folder.traceback()) != self._shown:
            self._shown = traceback
            for line in traceback.splitlines():
                say(line)

    def _reload(self, processes: Processes) -> None:
        if fault := load_fault(self._work.game):
            self._folder.set_traceback(
                f"The game won't load, so its last good code is still running.\n{fault}"
            )
            return
        processes.restart(Tier.RULES)
        self._work = msgspec.structs.replace(self._work, edition=self._work.edition + 1)
        self._folder.set_traceback("")
        self._folder.set_work(self._work)
        say(f"Reloaded {self._work.game}.")
