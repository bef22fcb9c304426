"""A container's health check: `python -m farside.runtime.probe` exits with 0 if its service is ready.

With the argument `store` or `broker`, it asks that Redis on this machine instead. It runs every few
seconds, so it imports next to nothing.
"""

import http.client
import json
import os
import socket
import sys
from contextlib import closing
from urllib.parse import unquote_to_bytes, urlsplit

ANSWER_S_MAX = 5


def is_ready(host: str, port: int) -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=ANSWER_S_MAX)) as connection:
            connection.request("GET", "/metrics?name[]=farside_ready")
            return connection.getresponse().read().endswith(b"} 1.0\n")
    except (OSError, http.client.HTTPException):
        return False


def gateway_fault(url: str, *, league: bool = True) -> str:
    """Why its players can't be served, or nothing. Unlike urllib, http.client never goes through a proxy."""
    try:
        parts = urlsplit(url if "://" in url else f"http://{url}")
        kind = http.client.HTTPSConnection if parts.scheme == "https" else http.client.HTTPConnection
        with closing(kind(parts.netloc, timeout=ANSWER_S_MAX)) as connection:
            connection.request("GET", f"{parts.path.rstrip('/')}/healthz")
            said = json.loads(connection.getresponse().read(2_000))
        if message := said.get("message"):
            return str(message)
        return "" if said["league"] or not league else "The league service isn't answering."
    except (OSError, http.client.HTTPException) as error:
        return f"The gateway at {url} doesn't answer: {error}."
    except (ValueError, KeyError, AttributeError):
        return f"{url} isn't a Farside gateway."


def redis_answers(url: str) -> bool:
    """Not while it is loading its data."""
    parts = urlsplit(url)
    password = unquote_to_bytes(parts.password or "")
    try:
        with socket.create_connection(("127.0.0.1", parts.port or 6379), ANSWER_S_MAX) as connection:
            connection.sendall(b"*2\r\n$4\r\nAUTH\r\n$%d\r\n%b\r\nPING\r\n" % (len(password), password))
            with connection.makefile("rb") as answers:
                return [answers.readline(), answers.readline()] == [b"+OK\r\n", b"+PONG\r\n"]
    except OSError:
        return False


if __name__ == "__main__":
    if kind := "".join(sys.argv[1:2]):
        sys.exit(0 if redis_answers(os.environ.get(f"FARSIDE_{kind.upper()}_URL", "")) else "It isn't ready.")
    if not (metrics_port := os.environ.get("FARSIDE_METRICS_PORT", "")).isdigit():
        sys.exit("The probe reads the service's metrics, so it needs FARSIDE_METRICS_PORT.")
    if not is_ready(os.environ.get("FARSIDE_METRICS_HOST") or "127.0.0.1", int(metrics_port)):
        sys.exit("The service isn't ready.")
