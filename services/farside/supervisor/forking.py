"""Starts services as forks of the supervisor, which imports their code once and shares its memory with them.

gRPC doesn't survive a fork once it has started, so the supervisor only ever imports it. macOS's own libraries
don't survive one at all, so anywhere but Linux each service is a program of its own.
"""

import gc
import importlib
import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import click
from prometheus_client import REGISTRY
from prometheus_client.metrics import MetricWrapperBase

_SERVICES = ("gateway", "match", "rules", "league")
_IMPORTED_AT_START = (
    "celery.app.amqp",
    "celery.app.control",
    "celery.app.events",
    "celery.app.log",
    "celery.apps.worker",
    "celery.backends.base",
    "celery.concurrency.solo",
    "celery.events.state",
    "celery.loaders.app",
    "celery.worker.autoscale",
    "celery.worker.components",
    "celery.worker.consumer",
    "celery.worker.strategy",
)
_HANDLED_SIGNALS = {signal.SIGCHLD, signal.SIGINT, signal.SIGTERM, signal.SIGHUP}


class _Start(NamedTuple):
    """`farside service KIND`, with its settings already read."""

    run: Callable[..., None]
    flags: dict[str, Any]
    changed: dict[str, str]
    unset: list[str]


_starts: dict[str, _Start] = {}
_metrics: dict[str, set[MetricWrapperBase]] = {}


def warm_up(games: Iterable[str], services: Mapping[str, tuple[str, Mapping[str, str]]]) -> None:
    """`services` has each one's kind and environment, by name.

    If this fails, the services start as programs, and the one that is at fault says why.
    """
    if sys.platform != "linux":
        return
    # A grpc.py in the host's working folder must not be imported.
    if not sys.flags.safe_path and sys.path[0] == os.getcwd():
        del sys.path[0]
    # Imports make many objects and no garbage, so collecting meanwhile only slows the start.
    gc.disable()
    with suppress(Exception):
        for module in (*(f"farside.{kind}.main" for kind in _SERVICES), *_IMPORTED_AT_START):
            importlib.import_module(module)
        importlib.import_module("farside.rules.main").preload(games)
        # Importing a service registers its metrics, and every other service would report them as zero.
        _metrics.update((kind, _metrics_of(kind)) for kind in _SERVICES)
        for metric in set().union(*_metrics.values()):
            REGISTRY.unregister(metric)
        _starts.update({name: _start_of(*service) for name, service in services.items()})
    gc.freeze()
    gc.enable()


def _start_of(kind: str, environment: Mapping[str, str]) -> _Start:
    command, own = importlib.import_module("farside.cli.service").service, dict(os.environ)
    changed = dict(environment.items() - own.items())
    try:
        os.environ.clear()
        os.environ.update(environment)
        flags = command.make_context("service", [kind]).params
    finally:
        os.environ.clear()
        os.environ.update(own)
    return _Start(command.callback, flags, changed, list(own.keys() - environment.keys()))


def can_fork(name: str) -> bool:
    """Another thread could be holding a lock, which nothing in the fork would ever free."""
    with suppress(OSError):
        return name in _starts and len(os.listdir("/proc/self/task")) == 1
    return False


class Fork:
    """A service's process, with as much of subprocess.Popen's interface as the supervisor uses."""

    def __init__(self, name: str, prepare: Callable[[], None]) -> None:
        reader, writer = os.pipe()
        self.stdout = open(reader, "rb", buffering=0)  # noqa: SIM115
        self._process = multiprocessing.get_context("fork").Process(
            target=_become, args=(_starts[name], prepare, writer)
        )
        # A collection in the fork would copy every page, and close descriptors whose numbers it has reused.
        gc.freeze()
        # Until the fork has dropped the supervisor's handlers, they would swallow its signals.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, _HANDLED_SIGNALS)
        try:
            self._process.start()
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
            os.close(writer)
        self.pid = self._process.pid or 0
        # The fork does this too, as neither can tell which of them runs first.
        with suppress(OSError):
            os.setpgid(self.pid, self.pid)

    def poll(self) -> int | None:
        return self._process.exitcode

    def wait(self) -> int:
        self._process.join()
        return self._process.exitcode or 0

    def send_signal(self, number: int) -> None:
        if self.poll() is None:
            os.kill(self.pid, number)


def _become(start: _Start, prepare: Callable[[], None], output: int) -> None:
    os.setpgid(0, 0)
    prepare()
    signal.set_wakeup_fd(-1)
    for number in _HANDLED_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, signal.SIG_DFL)
    signal.pthread_sigmask(signal.SIG_UNBLOCK, _HANDLED_SIGNALS)
    _keep_only(output)
    # Touching an object copies its page of memory, so the fork does no more than it must.
    for name in start.unset:
        del os.environ[name]
    os.environ.update(start.changed, PYTHONSAFEPATH="1")
    for metric in _metrics[start.flags["kind"]]:
        REGISTRY.register(metric)
    try:
        start.run(**start.flags)
    except click.ClickException as error:
        error.show()
        sys.exit(error.exit_code)
    except Exception:
        # The service's own hook leaves out the error's message, which may hold a secret.
        sys.excepthook(*sys.exc_info())
        sys.exit(1)


def _keep_only(output: int) -> None:
    """The supervisor's locks, ports and pipes must end with it."""
    for standard, source in ((1, output), (2, output), (0, os.open(os.devnull, os.O_RDONLY))):
        os.dup2(source, standard)
    os.closerange(3, max(map(int, os.listdir("/proc/self/fd"))) + 1)
    sys.stdin = open(0, closefd=False)  # noqa: SIM115
    sys.stdout = sys.stderr = open(2, "w", 1, errors="backslashreplace", closefd=False)  # noqa: SIM115


def _metrics_of(service: str) -> set[MetricWrapperBase]:
    modules = (module for name, module in sys.modules.items() if name.startswith(f"farside.{service}."))
    values = (value for module in modules for value in vars(module).values())
    return {value for value in values if issubclass(type(value), MetricWrapperBase)}
