"""Ports that are chosen once, and stay ours while the child that listens on one restarts."""

import errno
import socket
import sys
import time
from contextlib import ExitStack

from farside.runtime.networks import authority
from farside.supervisor.terminal import CannotServe

LOOPBACK = "127.0.0.1"
_RETRY_S = 0.05


class Ports(ExitStack):
    def __init__(self, patience_s: float = 0) -> None:
        super().__init__()
        self._patience_s = patience_s
        self._taken: set[int] = set()

    def reserve(self, host: str = LOOPBACK, port: int = 0, *, shared: bool = False) -> int:
        """The port, or a free one for 0. A `shared` one is for several children at once."""
        if port in self._taken:
            raise CannotServe(f"Port {port} can't serve both HTTP and gRPC: give each its own.")
        deadline = time.monotonic() + self._patience_s
        while True:
            try:
                chosen = self._bind(host, port, shared)
            except UnicodeError:
                raise CannotServe(f"Can't listen on {host!r}: that isn't a host name.") from None
            except OSError as error:
                if error.errno != errno.EADDRINUSE:
                    raise CannotServe(f"Can't listen on {authority(host, port)}: {error.strerror}.") from None
                if time.monotonic() >= deadline:
                    raise CannotServe(f"Port {port} is already in use on {host}: choose another.") from None
                time.sleep(_RETRY_S)
            else:
                if chosen not in self._taken:
                    self._taken.add(chosen)
                    return chosen

    def _bind(self, host: str, port: int, shared: bool) -> int:
        family, kind, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        with ExitStack() as stack:
            holder = stack.enter_context(socket.socket(family, kind))
            holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            holder.bind(address)
            chosen: int = holder.getsockname()[1]
            # Linux lets a child listen on a port that we have only bound, and meanwhile hands it to nobody
            # who asks for a free one. Other systems would refuse the child.
            if sys.platform == "linux":
                if shared:
                    # Two systems that start together would share it unawares, so they meet at this name.
                    name = f"\0farside {address[0]} {chosen}"
                    stack.enter_context(socket.socket(socket.AF_UNIX)).bind(name)
                self.push(stack.pop_all())
            return chosen


def reachable(host: str) -> str:
    """Where this machine finds a server that listens on `host`."""
    return {"0.0.0.0": LOOPBACK, "::": "::1"}.get(host, host)
