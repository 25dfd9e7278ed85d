"""Where records go: a file, a pipe as JSON Lines, or a terminal as readable sheets."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import BinaryIO

import typer

from parcferme.model.record import Record

Write = Callable[[Record], None]

# JSON allows these raw, but many readers of JSON Lines take them for the end of a line.
_LINE_BREAKS = {mark.encode(): f"\\u{ord(mark):04x}".encode() for mark in "\x85\u2028\u2029"}


@contextmanager
def record_writer(path: Path | None, *, as_json: bool, as_readable: bool, brief: bool) -> Iterator[Write]:
    if path is not None and str(path) != "-":
        try:
            file = path.open("wb")
        except OSError as error:
            raise typer.BadParameter(f"{path} cannot be written: {error.strerror}.", param_hint="--output") from error
        with file:
            yield partial(_write_json, file)
    elif as_readable or (sys.stdout.isatty() and not as_json and path is None):
        from rich.console import Console

        from parcferme.cli.readable import readable

        console = Console(force_terminal=sys.stdout.isatty())

        def write_sheet(record: Record) -> None:
            with console.capture() as sheet:
                console.print(readable(record, brief=brief))
            _show(sheet.get())

        yield write_sheet
    elif sys.stdout.isatty():
        yield lambda record: _show(_json_line(record).decode())
    else:
        yield partial(_write_json, sys.stdout.buffer)


def _show(text: str) -> None:
    """Through whatever `sys.stdout` is now: the progress bar takes it over, to keep text above itself."""
    print(text, end="", flush=True)


def _write_json(file: BinaryIO, record: Record) -> None:
    file.write(_json_line(record))
    file.flush()


def _json_line(record: Record) -> bytes:
    line = record.model_dump_json().encode()
    for mark, escape in _LINE_BREAKS.items():
        line = line.replace(mark, escape)
    return line + b"\n"
