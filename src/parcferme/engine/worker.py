"""The child process in which analysis runs. Jobs come on stdin; records go back on stdout, and stages on a pipe."""

import faulthandler
import gc
import math
import os
import pickle
import signal
import struct
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BytesIO, FileIO
from typing import Any, BinaryIO

from parcferme.model.capture import DamagedCapture
from parcferme.settings.schema import Settings

HEADER = struct.Struct("!Q")
MEMORY_LIMIT_BYTES = 4 * 1024**3
READ_AHEAD_BYTES = 1 << 20
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "MKL_NUM_THREADS": "1"}
_SHORTEST_DEADLINE_SECONDS = 5  # A worker's first page also loads the models.
_ORPHAN_GRACE_SECONDS = 5
_LONGEST_ALARM_SECONDS = 2**31 - 1
_PR_SET_PDEATHSIG = 1
_PIPE_BYTES = 512 * 1024  # Most pages then arrive in one piece, and neither side is woken for the next.


def deadline_seconds(settings: Settings) -> float:
    return max(settings.timeout, _SHORTEST_DEADLINE_SECONDS)


def framed(message: object) -> bytes:
    payload = pickle.dumps(message, pickle.HIGHEST_PROTOCOL)
    return HEADER.pack(len(payload)) + payload


def unframed(frames: bytes) -> Iterator[Any]:
    stream = BytesIO(frames)
    with suppress(EOFError):
        while True:
            yield pickle.loads(_next_payload(stream))


def stage_pipe() -> tuple[FileIO, int]:
    """The parent's end and the child's. The parent reads it only after a job, so a report does not wake it."""
    ours, theirs = os.pipe()
    if sys.platform != "win32":
        os.set_blocking(ours, False)
    return FileIO(ours), theirs


def main(stages: int | None = None) -> None:
    """Without the descriptor `stages`, they are reported on stdout."""
    channel = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # A library's stray print must not enter the channel.
    _confine()
    try:
        _serve(os.fdopen(0, "rb", closefd=False), channel, channel if stages is None else os.fdopen(stages, "wb"))
    except (EOFError, BrokenPipeError):
        os._exit(0)  # The parent has gone, so there is nobody to report to.


def _serve(jobs: BinaryIO, channel: BinaryIO, stages: BinaryIO) -> None:
    gc.disable()  # Imports make many objects and no garbage.
    from parcferme.analyse.pipeline import analyse
    from parcferme.analyse.signature import signature_of
    from parcferme.analyse.stories.articles import packed_profile
    from parcferme.engine.changes import findings_digest

    settings = pickle.loads(_next_payload(jobs))
    gc.freeze()
    gc.enable()
    _send(channel, "ready")
    while True:
        job, known = pickle.loads(_next_payload(jobs))
        try:
            job = job.whole()
        except DamagedCapture as damage:
            _send(channel, "damaged", *damage.args)
            continue
        with _ended_after(deadline_seconds(settings) + _ORPHAN_GRACE_SECONDS):
            analysis = analyse(job, settings, time.perf_counter, partial(_send, stages, "stage"))
        record = analysis.record
        if known and known == findings_digest(record):
            _send(channel, "known")
        else:
            hashes = signature_of(record), packed_profile(record)
            _send(channel, "done", record.model_dump_json(), analysis.leads, *hashes)


def _send(pipe: BinaryIO, *message: object) -> None:
    pipe.write(framed(message))
    pipe.flush()


@contextmanager
def _ended_after(seconds: float) -> Iterator[None]:
    """The parent kills us at the deadline. If it has died itself, this ends even a hang in native code."""
    if sys.platform == "win32":
        with open(os.devnull, "w") as nowhere:  # noqa: PTH123
            faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)  # Starts a thread each time.
            yield
            faulthandler.cancel_dump_traceback_later()
    else:
        signal.signal(signal.SIGALRM, signal.SIG_DFL)
        signal.alarm(math.ceil(min(seconds, _LONGEST_ALARM_SECONDS)))
        yield
        signal.alarm(0)


def _next_payload(jobs: BinaryIO) -> bytes:
    header = jobs.read(HEADER.size)
    if len(header) == HEADER.size:
        (size,) = HEADER.unpack(header)
        if len(payload := jobs.read(size)) == size:
            return payload
    raise EOFError


def _confine() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent to act on.
    if sys.platform == "linux":
        import ctypes
        import fcntl
        import resource

        with suppress(OSError):  # Refused for a socket, or past the user's allowance. That is only slower.
            fcntl.fcntl(0, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MEMORY_LIMIT_BYTES:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT_BYTES, hard))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
