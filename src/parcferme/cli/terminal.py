"""Writes to a terminal, replacing control characters so that fetched text cannot move the cursor."""

import io
import os
import re
import sys

from parcferme.formats.masking import masked

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(message: str) -> None:
    """Messages and accounting go to stderr; stdout is for records."""
    print(inert(message), file=sys.stderr, flush=True)


def wants_text(readable: bool | None) -> bool:
    """`readable` is what `--readable` or `--json` said, if either was given."""
    return sys.stdout.isatty() if readable is None else readable


class _ClosedOutput(io.BufferedIOBase):
    def writable(self) -> bool:
        return True

    def write(self, _: object) -> int:
        raise OSError("Standard output is closed. Redirect it, or name a file with -o.")


class _MaskedText(io.TextIOWrapper):
    def write(self, text: str) -> int:
        super().write(masked(text))
        return len(text)


def mask_stderr() -> None:
    """Covers messages, logs, usage errors and tracebacks, whether we or a library write them."""
    if isinstance(stream := sys.stderr, io.TextIOWrapper):
        file = open(stream.fileno(), "wb", closefd=False)  # noqa: SIM115 - open until the process ends
        sys.stderr = _MaskedText(file, stream.encoding, stream.errors, line_buffering=True)


def stand_in_for_closed_streams() -> None:
    """After `2>&-`, messages go nowhere. After `>&-`, only a command that has something to print fails."""
    if not sys.stderr:
        os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        os.set_inheritable(2, True)  # Workers write there too.
        sys.stderr = os.fdopen(2, "w", closefd=False)
    if not sys.stdout:
        sys.stdout = io.TextIOWrapper(_ClosedOutput(), write_through=True)
