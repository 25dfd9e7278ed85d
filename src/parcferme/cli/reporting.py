"""Prints a report: as text at a terminal, and as one line of JSON into a pipe."""

import sys
from collections.abc import Iterable

from pydantic import BaseModel

from parcferme.cli.terminal import inert, wants_text

_ESCAPED = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))}
"""JSON allows these unescaped, but they control a terminal or end a line."""


def print_report(report: BaseModel, lines: Iterable[str], readable: bool | None) -> None:
    if wants_text(readable):
        for line in lines:
            print_line(line)
    else:
        print_json(report.model_dump_json())


def print_json(line: str) -> None:
    sys.stdout.buffer.write(f"{line.translate(_ESCAPED)}\n".encode(errors="backslashreplace"))
    sys.stdout.buffer.flush()


def print_line(line: str) -> None:
    """Print on one line, so that fetched text cannot imitate our own output."""
    print(inert(" ".join(line.splitlines())), flush=True)
