"""Real processes for tests: a whole system, or one Redis. The fixtures are in conftest.py."""

import subprocess
from contextlib import ExitStack

from farside.supervisor.ports import Ports
from farside.supervisor.reaper import Reaper
from farside.supervisor.redis_program import find_redis
from farside.supervisor.redis_servers import answers, store_server
from farside.testing import system
from farside.testing.system import FARSIDE, SystemFailed, is_running, wait_until

__all__ = ["FARSIDE", "RedisServer", "System", "SystemFailed", "is_running", "wait_until"]


class System(system.System):
    """One process of each service on any machine, unless a test passes --cores."""

    def launch(self):
        self.env.setdefault("FARSIDE_CORES", "2")
        super().launch()


class RedisServer(ExitStack):
    """A Redis set up exactly as `farside serve` sets up its store. Its URL lasts across restarts."""

    def __init__(self, folder, server=store_server):
        super().__init__()
        self.folder = folder
        self.process = None
        self._reaper = Reaper()
        self.callback(self._reaper.close)
        self._child, self.url = server(find_redis(folder), folder, self.enter_context(Ports()).reserve())
        self.callback(self.kill)

    def __enter__(self):
        self.start()
        return self

    def start(self):
        child = self._child
        with child.guard() as inherited, (self.folder / "redis.log").open("ab") as log:
            self.process = subprocess.Popen(
                child.command,
                env=child.environment,
                cwd=child.folder,
                stdout=log,
                pass_fds=inherited,
                process_group=0,
            )
        self._reaper.watch([self.process.pid])
        wait_until(lambda: self.process.poll() is not None or answers(self.url), "Redis to answer")
        assert self.process.poll() is None, (self.folder / "redis.log").read_text()

    def kill(self):
        """kill -9."""
        if self.process:
            self.process.kill()
            self.process.wait()
            self._reaper.watch([])
