"""What a run is aimed at: a system of its own, or the host's deployment."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from farside.testing.system import System
from loadtest import usage


@dataclass(frozen=True)
class Target:
    url: str
    system: System | None = None
    """None for a host's deployment, whose CPU and memory we can't see."""

    def _processes(self) -> dict[str, list[int]]:
        return usage.family(self.system.pid, self.system.pids()) if self.system else {}

    def processes(self, service: str) -> list[int]:
        """Those of one kind of service, and their children."""
        return [pid for name, pids in self._processes().items() if name.startswith(service) for pid in pids]

    def usage(self) -> usage.ResourceUsage:
        return usage.usage(self._processes())

    def cpu_s(self) -> float | None:
        return usage.threads_cpu_s(chain(*self._processes().values())) if self.system else None

    def rss_mb(self) -> int | None:
        return usage.rss_mb(chain(*self._processes().values())) if self.system else None


@contextmanager
def aimed_at(server: str | None, serve_flags: Sequence[str] = ()) -> Iterator[Target]:
    """With no server: `farside serve` on its default settings, with its data under TMPDIR."""
    if server:
        yield Target(server.rstrip("/"))
        return
    with TemporaryDirectory(prefix="farside-load-") as folder, System(Path(folder), serve_flags) as system:
        system.wait_settled()
        yield Target(system.url, system)
