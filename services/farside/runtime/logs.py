"""Structured logs: one JSON object a line. They hold no game secret and no token."""

import json
import logging
import sys
import traceback
from datetime import UTC, datetime
from pathlib import Path
from typing import Any


def where_raised(error: BaseException) -> dict[str, Any]:
    """An error's type and frames. Its message is left out, as it may quote a hand or a password."""
    frames = traceback.extract_tb(error.__traceback__)[-12:]
    return {
        "error": type(error).__name__,
        "trace": [f"{'/'.join(Path(f.filename).parts[-2:])}:{f.lineno} {f.name}" for f in frames],
    }


class _JsonLines(logging.Formatter):
    def __init__(self, service: str) -> None:
        super().__init__()
        self._service = service

    def format(self, record: logging.LogRecord) -> str:
        ours = record.name.startswith("farside")
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "service": self._service,
            "logger": record.name,
            # A library's arguments can be a message body or a header, so only its template is kept.
            "message": record.getMessage() if ours else str(record.msg).partition("\n")[0][:200],
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[1]:
            line |= where_raised(record.exc_info[1])
        return json.dumps(line, default=str)


class Log:
    """`log.info("lease taken", shard=3)`"""

    def __init__(self, name: str) -> None:
        self._logger = logging.getLogger(name)

    def debug(self, message: str, **fields: Any) -> None:
        self._logger.debug(message, extra={"fields": fields})

    def info(self, message: str, **fields: Any) -> None:
        self._logger.info(message, extra={"fields": fields})

    def warning(self, message: str, **fields: Any) -> None:
        self._logger.warning(message, extra={"fields": fields})

    def error(self, message: str, cause: BaseException | None = None, **fields: Any) -> None:
        self._logger.error(message, exc_info=cause, extra={"fields": fields})


def start_logging(service: str, level: str) -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines(service))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("farside").setLevel(level.upper())
    logging.captureWarnings(True)
    sys.excepthook = lambda _, error, __: Log(__name__).error("the service crashed", error)
