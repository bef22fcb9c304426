"""A container's health check: `python -m farside.runtime.probe` exits with 0 if its service is ready.

It runs every few seconds, so it imports next to nothing.
"""

import http.client
import os
import sys
from contextlib import closing

ANSWER_S_MAX = 5


def is_ready(host: str, port: int) -> bool:
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    try:
        with closing(http.client.HTTPConnection(host, port, timeout=ANSWER_S_MAX)) as door:
            door.request("GET", "/metrics?name[]=farside_ready")
            return door.getresponse().read().endswith(b"} 1.0\n")
    except (OSError, http.client.HTTPException):
        return False


if __name__ == "__main__":
    if not (metrics_port := os.environ.get("FARSIDE_METRICS_PORT", "")).isdigit():
        sys.exit("The probe reads the service's metrics, so it needs FARSIDE_METRICS_PORT.")
    if not is_ready(os.environ.get("FARSIDE_METRICS_HOST") or "127.0.0.1", int(metrics_port)):
        sys.exit("The service isn't ready.")
