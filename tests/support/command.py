"""Runs the real command in a process of its own."""

import json
import subprocess
import sys
import time
from dataclasses import dataclass

from parcferme import Record

COMMAND = (sys.executable, "-m", "parcferme")
LOOPBACK = ("--allow-private", "--delay", "0")


@dataclass(frozen=True)
class Ran:
    code: int
    out: str
    err: str

    @property
    def records(self):
        return [Record.from_dict(json.loads(line)) for line in self.out.splitlines()]


def parcferme(*arguments, stdin=""):
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], input=stdin, capture_output=True, encoding="utf-8", timeout=180, check=False
    )
    return Ran(done.returncode, done.stdout, done.stderr)


def start(*arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], encoding="utf-8", **pipes)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
