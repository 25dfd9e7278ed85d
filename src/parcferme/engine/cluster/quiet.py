"""Moves Dask's tracebacks about lost connections to our debug log. The link reports the outage and resends the work."""

import asyncio
import logging
from pathlib import Path
from typing import Any

_log = logging.getLogger("parcferme")


def quieten_dask(loop: asyncio.AbstractEventLoop) -> None:
    """For the coordinator only: a worker keeps its whole log."""
    loop.set_exception_handler(_unless_dasks_own)
    # A logger's filter does not apply to its children, so each one gets it.
    for name in list(logging.root.manager.loggerDict):
        if name.partition(".")[0] in ("distributed", "tornado"):
            logging.getLogger(name).addFilter(_unless_connection_lost)


def _unless_connection_lost(record: logging.LogRecord) -> bool:
    """Dask logs a cancellation when we close a client that is trying to reconnect."""
    error = record.exc_info[1] if record.exc_info else None
    if isinstance(error, OSError | asyncio.CancelledError):
        _log.debug("%s", record.getMessage(), exc_info=error)
        return False
    return True


def _unless_dasks_own(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """When a worker or the scheduler goes, Dask's client leaves failed tasks of its own behind."""
    task = context.get("future")
    code = getattr(task.get_coro(), "cr_code", None) if isinstance(task, asyncio.Task) else None
    if code and "distributed" in Path(code.co_filename).parts:
        _log.debug("%s", context["message"], exc_info=context.get("exception"))
    else:
        loop.default_exception_handler(context)
