"""Logs on stderr, one line each, for a person or as JSON."""

import json
import logging
from dataclasses import asdict, is_dataclass
from datetime import UTC, datetime

from parcferme.cli.terminal import say


class _Stderr(logging.Handler):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def emit(self, record: logging.LogRecord) -> None:
        time = datetime.fromtimestamp(record.created, UTC).isoformat(timespec="seconds")
        message = self.format(record)
        if self.as_json:
            line = {"time": time, "level": record.levelname, "message": message, **getattr(record, "facts", {})}
            say(json.dumps(line, default=_plain))
        else:
            say(f"{time} {record.levelname} {' '.join(message.splitlines())}")  # Fetched text cannot forge a line.


def _plain(value: object) -> object:
    return asdict(value) if is_dataclass(value) and not isinstance(value, type) else str(value)


def tell(text: str, level: int = logging.INFO, **facts: object) -> None:
    """Print a message as plain text, or as a log line if the log is JSON, whose reader needs JSON throughout."""
    log = logging.getLogger("parcferme")
    if any(isinstance(handler, _Stderr) and handler.as_json for handler in log.handlers):
        log.log(level, "%s", text, extra={"facts": facts})
    else:
        say(text)


def start_logging(log_format: str | None) -> None:
    if log_format:
        log = logging.getLogger("parcferme")
        log.handlers = [_Stderr(as_json=log_format == "json")]
        log.setLevel(logging.INFO)
