"""Runs the real command in a process of its own."""

import json
import os
import pty
import re
import subprocess
import sys
import time
from contextlib import suppress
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


def at_a_terminal(*arguments):
    """All that a wide terminal is sent, less the codes for colours and the cursor."""
    ours, theirs = pty.openpty()
    shown, variables = b"", os.environ | {"TERM": "xterm", "COLUMNS": "200"}
    with subprocess.Popen([*COMMAND, *arguments], stdout=theirs, stderr=theirs, env=variables):
        os.close(theirs)
        with suppress(OSError):  # How Linux says that the terminal's other end has closed.
            while chunk := os.read(ours, 65536):
                shown += chunk
    os.close(ours)
    return re.sub(r"\x1b\[[\d;?]*[a-zA-Z]", "", shown.decode())


def start(*arguments):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], encoding="utf-8", **pipes)


def wait_until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.02)
