"""From URLs, paths, rows and `-` to a lazy stream of entries.

The readers of containers are imported on first use: a run over pages or addresses needs none of them.
"""

import os
import stat
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from datetime import UTC, datetime
from os.path import lexists
from pathlib import Path
from typing import Any

from parcferme.formats.text import storable
from parcferme.model.bugs import problem_of
from parcferme.model.inputs import TABLE_KINDS, ContainerOpened, Entry, Input, input_id
from parcferme.model.problem import StageFailed
from parcferme.model.reasons import Stage
from parcferme.settings.schema import Settings
from parcferme.sources.base import names
from parcferme.sources.base.containers import Source, contain
from parcferme.sources.base.kinds import CONTAINER_KINDS, PAGE_SUFFIXES, FileKind, suffix_of
from parcferme.sources.base.streams import Stream, inflated, opened, unreadable
from parcferme.sources.feeds.xml_entries import refuse_oversize
from parcferme.sources.files import capture_of
from parcferme.sources.rows.row import row_inputs

MAX_LIST_DEPTH = 3
"""Lists within lists: enough for `find` naming lists of lists, and a bound on how far they can multiply."""


def read_inputs(given: Iterable[str | os.PathLike[str] | Mapping[str, Any]], settings: Settings) -> Iterator[Entry]:
    """Bad input never raises: it becomes an input or a container with a `problem`."""
    for number, item in enumerate(given, 1):
        try:  # An error in the caller's own iterator is raised outside this block.
            if isinstance(item, os.PathLike):
                yield from _path(os.fsdecode(item), os.fsdecode(item), "", (), settings)
            elif not isinstance(item, str):
                yield from row_inputs(item, f"row {number}", settings)
            elif item == "-":
                yield from _stdin(settings)
            else:
                yield from _named(item, "", (), settings)
        except Exception as error:  # noqa: BLE001 - the stage runner for what lies outside any container
            name = storable(item) if isinstance(item, str) else f"row {number}"
            yield Input(input_id("unread", name), name, problem=problem_of(error, Stage.INGEST))


def read_path(path: str, name: str, settings: Settings) -> Iterator[Entry]:
    """A file or folder that the user knows by `name`, read from another working folder."""
    return _path(path, name, "", (), settings)


def _named(text: str, where: str, within: tuple[Path, ...], settings: Settings) -> Iterator[Entry]:
    """`within` holds the lists that led here, the nearest last."""
    typed = text.strip()
    if not names.SCHEME.match(typed):
        path = str(Path.home() / text[2:]) if text.startswith("~/") else text
        beside_list = str(within[-1].parent / path) if within else path
        if found := next(filter(lexists, (beside_list, path)), None):
            return _path(found, text, where, within, settings)
        if typed and not (names.address_in(typed) or names.MISTYPED_LOGIN.match(typed)):
            return _path(beside_list, text, where, within, settings)
    return iter([names.address_input(typed, where)])


def _path(given: str, name: str, where: str, within: tuple[Path, ...], settings: Settings) -> Iterator[Entry]:
    name = storable(name)
    try:
        path = names.absolute(given)
        status = path.stat()
    except ValueError:
        yield names.junk_address(given, where)
        return
    except OSError as error:
        cause = unreadable(names.shown(name), error).observed[0]
        if isinstance(error, FileNotFoundError):
            cause = f'"{names.shown(name)}" is neither a file or folder that exists nor an http or https address.'
        yield names.unread_file(names.absolute(given), name, names.invalid(f"{where}: {cause}" if where else cause))
        return

    regular = stat.S_ISREG(status.st_mode)
    if stat.S_ISDIR(status.st_mode):
        from parcferme.sources.folders import walk

        yield from contain(
            ContainerOpened(input_id("container", str(path)), name, "folder"), walk(path, name, settings)
        )
    elif regular and suffix_of(path.name) in PAGE_SUFFIXES:
        yield names.file_input(path, name, status)
    elif path in within or len(within) > MAX_LIST_DEPTH:
        cause = "leads back to itself" if path in within else f"lies more than {MAX_LIST_DEPTH} lists deep"
        yield names.unread_file(path, name, names.invalid(f"{where}: {name} {cause}."))
    else:
        from parcferme.sources.sniff import sniff

        try:
            with opened(path, name) as stream:
                if not regular:
                    yield from _pipe(stream, suffix_of(path.name), within, settings)
                elif (kind := sniff(stream, suffix_of(path.name), settings.max_bytes)) in CONTAINER_KINDS:
                    if kind in (FileKind.FEED, FileKind.SITEMAP, FileKind.OPML):
                        with opened(path, name) as whole:
                            refuse_oversize(whole, settings)
                    entries = _container(stream, kind, str(path), (*within, path), settings)
                    yield from _as_rows(entries, input_id("container", str(path))) if kind in TABLE_KINDS else entries
                else:
                    yield names.file_input(path, name, status)
        except StageFailed as failure:
            yield names.unread_file(path, name, failure.problem)
        except Exception as error:  # noqa: BLE001 - a bug in telling this file's kind must not end the list that names it
            yield names.unread_file(path, name, problem_of(error, Stage.INGEST))


def _as_rows(entries: Iterator[Entry], table: str) -> Iterator[Entry]:
    for entry in entries:
        yield replace(entry, table=table) if isinstance(entry, Input) and entry.container == table else entry


def _stdin(settings: Settings) -> Iterator[Entry]:
    buffer = getattr(sys.stdin, "buffer", None)
    if buffer is None:
        return iter([Input(input_id("pipe", "-"), "-", problem=names.invalid("There is no standard input to read."))])
    # A thread left waiting in the buffered reader holds its lock, which aborts the interpreter's exit.
    return _pipe(inflated(getattr(buffer, "raw", buffer).read, "-"), "", (), settings)


def _pipe(stream: Stream, suffix: str, within: tuple[Path, ...], settings: Settings) -> Iterator[Entry]:
    """A pipe can be read only once, so an article in it is captured now, and its id is a hash of its bytes."""
    from parcferme.sources.sniff import sniff

    kind = sniff(stream, suffix, settings.max_bytes, live=True)
    if kind in CONTAINER_KINDS or not stream.head:
        yield from _container(stream, kind if kind in CONTAINER_KINDS else FileKind.LIST, stream.name, within, settings)
        return
    try:
        capture = capture_of(stream, kind, datetime.now(UTC), settings)
    except StageFailed as failure:
        yield Input(input_id("pipe", stream.name), stream.name, capture=failure.capture, problem=failure.problem)
    else:
        yield Input(input_id("pipe", capture.sha256), stream.name, capture=capture)


def _container(
    stream: Stream, kind: FileKind, key: str, within: tuple[Path, ...], settings: Settings
) -> Iterator[Entry]:
    from parcferme.sources.readers import READERS

    def follow(text: str, where: str) -> Iterator[Entry]:
        return _named(text, where, within, settings)

    source = Source(input_id("container", key), stream.name, kind.value, settings, follow)
    return contain(ContainerOpened(source.id, source.name, source.kind), READERS[kind](stream, source))
