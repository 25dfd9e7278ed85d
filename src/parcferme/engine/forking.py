"""A command's first worker, forked so that the libraries and schemas that both processes need are loaded once."""

import asyncio
import os
import signal
import socket
import sys
import threading
import traceback
from io import FileIO
from typing import NoReturn

from parcferme.engine import worker
from parcferme.formats.addresses import registered_domain
from parcferme.model.record import Record

_EXIT_POLL_SECONDS = 0.002
_UNKNOWN_EXIT_CODE = 255  # As asyncio reports it.


class Forked:
    """Has the parts of `asyncio.subprocess.Process` that the pool uses."""

    def __init__(self, pid: int, channel: socket.socket, stages: FileIO) -> None:
        self._pid, self._channel, self.stages = pid, channel, stages
        self._code: int | None = None

    async def connect(self) -> None:
        self.stdout, self.stdin = await asyncio.open_connection(sock=self._channel, limit=worker.READ_AHEAD_BYTES)

    @property
    def returncode(self) -> int | None:
        if sys.platform == "linux" and self._code is None:
            try:
                ended, status = os.waitpid(self._pid, os.WNOHANG)
                self._code = os.waitstatus_to_exitcode(status) if ended else None
            except ChildProcessError:  # We were started with SIGCHLD ignored, so the system has reaped it.
                self._code = _UNKNOWN_EXIT_CODE
        return self._code

    def kill(self) -> None:
        if sys.platform == "linux" and self.returncode is None:
            os.kill(self._pid, signal.SIGKILL)

    async def wait(self) -> int:
        while (code := self.returncode) is None:
            await asyncio.sleep(_EXIT_POLL_SECONDS)
        return code

    async def communicate(self) -> None:
        self.stdin.transport.abort()
        await self.wait()


def fork_worker() -> Forked | None:
    """Only for a process that is ours, before it opens any file. None if the pool must start a new Python instead."""
    # A fork copies no threads. numpy starts its own, as do the system libraries of macOS.
    if sys.platform != "linux" or threading.active_count() > 1 or "numpy" in sys.modules:
        return None
    Record.model_rebuild()
    registered_domain("example.com")  # Reads the list of public suffixes.
    ours, theirs = socket.socketpair()
    stages, reports = worker.stage_pipe()
    with theirs, FileIO(reports, "w"):
        try:
            pid = os.fork()
        except OSError:
            ours.close()
            stages.close()
            return None  # The pool tries too, and reports the cause.
        if pid == 0:
            _become_worker(ours, theirs, reports)
    return Forked(pid, ours, stages)


def _become_worker(parents_end: socket.socket, channel: socket.socket, stages: int) -> NoReturn:
    try:
        if sys.platform == "linux":  # Always so: the test is for the type checker.
            os.setsid()
            for stop in (signal.SIGTERM, signal.SIGHUP):
                signal.signal(stop, signal.SIG_DFL)
        parents_end.close()
        for stream in (0, 1):
            os.dup2(channel.fileno(), stream)
        os.environ.update(worker.ONE_THREAD)
        worker.main(stages)
    except Exception:  # noqa: BLE001 - as Python reports it in a process of its own
        traceback.print_exc()
    finally:
        os._exit(1)  # The rest of the stack is the parent's.
