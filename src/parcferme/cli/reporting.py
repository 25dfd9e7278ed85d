"""Prints a report: as text at a terminal, and as one line of JSON into a pipe."""

import sys
from collections.abc import Iterable
from datetime import datetime

import typer
from pydantic import BaseModel

from parcferme.cli.exits import Exit
from parcferme.cli.terminal import inert

_ESCAPED = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), *range(0x2028, 0x202F), *range(0x2066, 0x206A))}
"""JSON allows these raw, but they steer a terminal or end a line."""


def wants_text(*, as_json: bool, as_readable: bool) -> bool:
    return as_readable or (sys.stdout.isatty() and not as_json)


def print_report(report: BaseModel, lines: Iterable[str], *, as_text: bool) -> None:
    try:
        if as_text:
            for line in lines:
                print_line(line)
        else:
            sys.stdout.buffer.write(f"{report.model_dump_json().translate(_ESCAPED)}\n".encode())
        sys.stdout.flush()
    except BrokenPipeError:
        raise typer.Exit(Exit.INTERRUPTED) from None


def print_line(line: str) -> None:
    """Fetched text cannot start a line of its own, and so pass for ours."""
    print(inert(" ".join(line.splitlines())))


def minute(moment: datetime) -> str:
    return f"{moment:%Y-%m-%d %H:%M} UTC"
