"""Runs a command and accounts for its whole process tree. Needs Linux."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

PARCFERME = (sys.executable, "-m", "parcferme")
ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}

Command = Sequence[str | Path | int]


@dataclass(frozen=True, slots=True)
class Cost:
    """In seconds."""

    wall: float
    own_cpu: float
    others_cpu: float

    @property
    def cpu(self) -> float:
        return self.own_cpu + self.others_cpu


def need_linux() -> None:
    if sys.platform != "linux":
        sys.exit("This benchmark needs Linux, for its process accounts and its loopback addresses.")


def start(command: Command, log: Path, *, stdout: int | None = None, **variables: str) -> "subprocess.Popen[bytes]":
    with log.open("ab") as file:
        words, environment = list(map(str, command)), os.environ | ONE_THREAD | variables
        return subprocess.Popen(words, stdout=stdout or file, stderr=file, cwd=log.parent, env=environment)


def cost_of(commands: Sequence[Command], log: Path, *, one_cpu: bool = False, **variables: str) -> Cost:
    """The commands run side by side. Exit code 3 only says that some inputs failed, which the caller counts."""
    started, own, others = time.monotonic(), 0.0, 0.0
    processes = [start(command, log, **variables) for command in commands]
    for process in processes if one_cpu else ():
        os.sched_setaffinity(process.pid, {max(os.sched_getaffinity(0))})
    for process in processes:
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)  # Until it is reaped, its times can be read.
        times = psutil.Process(process.pid).cpu_times()
        own, others = own + times.user + times.system, others + times.children_user + times.children_system
        if process.wait() not in (0, 3):
            sys.exit(f"{process.args!r} ended with code {process.returncode}:\n{log.read_text()[-2000:]}")
    return Cost(time.monotonic() - started, own, others)


def family(pid: int) -> Iterator[psutil.Process]:
    process = psutil.Process(pid)
    yield process
    yield from process.children(recursive=True)


def cpu_so_far(pid: int) -> float:
    """Of a living process, its descendants, and those of them that have ended."""
    seconds = 0.0
    for process in family(pid):
        with suppress(psutil.NoSuchProcess):  # Its parent has its times now.
            seconds += sum(process.cpu_times()[:4])
    return seconds


def load_note() -> str:
    return f"{len(os.sched_getaffinity(0))} CPUs, load average {os.getloadavg()[0]:.1f}"
