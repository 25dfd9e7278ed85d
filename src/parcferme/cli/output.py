"""Where records go: a file in the format that its name asks for, a pipe, or a terminal as readable sheets."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import BinaryIO, cast

import typer

from parcferme.cli.exits import Exit
from parcferme.cli.run_file import RunFile
from parcferme.cli.terminal import inert, say, wants_text
from parcferme.exports.files import replacing
from parcferme.exports.json_text import JsonLines
from parcferme.exports.layout import ExportError, ExportPlan, Format, layout_for
from parcferme.exports.writers import add_to, open_writer
from parcferme.model.json_line import one_line
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord
from parcferme.watch.appending import append

Write = Callable[[Record], None]


def chosen_layout(path: Path | None, format: str | None, per: str | None) -> ExportPlan:
    try:
        layout = layout_for(path, format, per)
    except ExportError as error:
        raise typer.BadParameter(str(error)) from error
    if layout.format is Format.PARQUET and _file(path) is None and sys.stdout.isatty():
        raise typer.BadParameter("Parquet cannot be shown at a terminal. Name a file with -o.")
    return layout


@contextmanager
def record_writer(
    path: Path | None,
    *,
    readable: bool | None,
    brief: bool = True,
    format: str | None = None,
    per: str | None = None,
) -> Iterator[Write]:
    """For a run: JSON Lines stream as they come; another format is completed with what finished, however it ends."""
    layout = chosen_layout(path, format, per)
    at_terminal = _file(path) is None and sys.stdout.isatty()
    if _file(path) is None and not format and wants_text(readable):
        yield _readable_writer(brief=brief)
    elif layout.format is not Format.JSONL:
        with _keeping_what_finished(path, layout) as write:
            yield write
    elif at_terminal:
        yield lambda record: _show(one_line(record).decode() + "\n")
    else:
        with _streaming(path) as write:
            yield write


@contextmanager
def watch_output(path: Path | None, *, readable: bool | None) -> Iterator[Path | Write]:
    """A file to append to, or a stream's writer. A watch has no end at which another format could be completed."""
    if not (target := _file(path)):
        if wants_text(readable) or sys.stdout.isatty():
            with record_writer(None, readable=readable) as write:
                yield write
        else:
            yield partial(_write_unbuffered, sys.stdout.fileno())
        return
    if chosen_layout(target, None, None).format is not Format.JSONL:
        raise typer.BadParameter(
            f"only JSON Lines can be appended: end the name with .jsonl. `parcferme export` makes {target}.",
            param_hint="--output",
        )
    with destination(target, in_place=True) as file:
        if target.is_fifo():  # Keep it open: its reader takes a close for the end of the data.
            yield partial(_write_unbuffered, file.fileno())
            return
    yield target


def _write_unbuffered(descriptor: int, record: Record) -> None:
    append(descriptor, one_line(record) + b"\n")


@contextmanager
def export_writer(path: Path | None, layout: ExportPlan) -> Iterator[Callable[[Record | StoredRecord], None]]:
    """If the block raises, an earlier file stays as it was."""
    with destination(path, in_place=False) as file, open_writer(file, layout) as writer:
        yield partial(add_to, writer)
        notices = writer.finish()
        file.flush()
    for notice in notices:
        say(notice)


def text_output(path: Path | None, text: str) -> None:
    with destination(path, in_place=False) as file:
        file.write(text.encode())
        file.flush()


@contextmanager
def _streaming(path: Path | None) -> Iterator[Write]:
    with destination(path, in_place=True) as file:
        if not ((target := _file(path)) and target.is_file()):
            yield JsonLines(file).add
            return
        run_file = RunFile(target, file)
        try:
            yield run_file.add
        except typer.Exit as stop:
            if _ran_to_its_end(stop):
                run_file.finish()
            raise
        run_file.finish()


def _ran_to_its_end(stop: BaseException) -> bool:
    return isinstance(stop, typer.Exit) and stop.exit_code in (Exit.OK, Exit.FAILURES)


@contextmanager
def _keeping_what_finished(path: Path | None, layout: ExportPlan) -> Iterator[Write]:
    ending: BaseException | None = None
    any_finished = False
    with export_writer(path, layout) as add:

        def write(record: Record) -> None:
            nonlocal any_finished
            add(record)
            any_finished = True

        try:
            yield write
        except (typer.Exit, KeyboardInterrupt) as stop:
            if not (any_finished or _ran_to_its_end(stop)):
                raise
            ending = stop
    if ending:
        raise ending


def _file(path: Path | None) -> Path | None:
    return None if str(path) == "-" else path


@contextmanager
def destination(path: Path | None, *, in_place: bool) -> Iterator[BinaryIO]:
    if target := _file(path):
        with ExitStack() as stack:
            try:
                file = stack.enter_context(target.open("ab") if in_place else replacing(target))
            except OSError as error:
                problem = f"{target} cannot be written: {error.strerror}."
                raise typer.BadParameter(problem, param_hint="--output") from error
            yield file
    elif sys.stdout.isatty():
        with TemporaryFile() as held:
            yield cast(BinaryIO, held)  # On Windows it is a wrapper.
            held.seek(0)
            for line in held:
                _show(inert(line.decode("utf-8-sig").replace("\r\n", "\n")))
    else:
        yield sys.stdout.buffer


def _readable_writer(*, brief: bool) -> Write:
    from rich.console import Console

    from parcferme.cli.readable import readable

    console = Console(force_terminal=sys.stdout.isatty())

    def write_sheet(record: Record) -> None:
        with console.capture() as sheet:
            console.print(readable(record, brief=brief))
        _show(sheet.get())

    return write_sheet


def _show(text: str) -> None:
    """Through whatever `sys.stdout` is now: the progress bar takes it over, to keep text above itself."""
    print(text, end="", flush=True)
