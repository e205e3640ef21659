"""Logs as text or JSON, one line an event, on standard error."""

import json
import logging
import traceback
from datetime import UTC, datetime
from typing import Any

from memport.domain.model.errors import MemportError

CRASHED = "memport failed unexpectedly. Its log says where."


class _Lines(logging.Formatter):
    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
        fields: dict[str, Any] = dict(getattr(record, "fields", {}))
        # Other packages' messages and exceptions can quote what a user sent.
        own = record.name.startswith("memport")
        message = record.getMessage() if own else f"{record.name} at {record.module}:{record.lineno}"
        if record.exc_info and record.exc_info[1]:
            fields |= _whereabouts(record.exc_info[1])
        if self._as_json:
            return json.dumps({"time": time, "level": record.levelname.lower(), "message": message, **fields})
        pairs = "".join(f" {name}={json.dumps(value)}" for name, value in fields.items())
        return f"{time} {record.levelname.lower()} {' '.join(message.splitlines())}{pairs}"


def configure(log_format: str, level: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Lines(as_json=log_format == "json"))
    logging.basicConfig(handlers=[handler], level=logging.ERROR, force=True)
    logging.getLogger("memport").setLevel(level.upper())


def crashed(error: BaseException) -> MemportError:
    """Logs an unforeseen failure, and returns the error to give in its place."""
    logging.getLogger("memport").error("unexpected failure", extra={"fields": _whereabouts(error)})
    return MemportError(CRASHED, code="crashed")


def _whereabouts(error: BaseException) -> dict[str, Any]:
    """The exception's type and path, without its message, which could hold content."""
    frames = traceback.extract_tb(error.__traceback__)[-6:]
    return {
        "error": type(error).__name__,
        "at": [f"{frame.filename.rpartition('/')[2]}:{frame.lineno}" for frame in frames],
    }
