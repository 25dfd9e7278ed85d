"""The saved pages, texts, PDFs and archives under a folder. Nothing found here leads to the network."""

import os
import stat
from collections.abc import Iterator
from pathlib import Path

from parcferme.formats.text import storable
from parcferme.model.inputs import ContainerOpened, Entry, Input, input_id
from parcferme.model.problem import StageFailed
from parcferme.settings.schema import Settings
from parcferme.sources.base.containers import Skip, contain
from parcferme.sources.base.kinds import JSONL_SUFFIXES, PAGE_SUFFIXES, FileKind, suffix_of
from parcferme.sources.base.names import file_input, unread_file
from parcferme.sources.base.streams import opened, unreadable
from parcferme.sources.sniff import sniff
from parcferme.sources.warc.read import read_warc

_LEDGER = "ledger.sqlite"
_ARTICLE_SUFFIXES = (*PAGE_SUFFIXES, ".json", ".txt", ".pdf")


def walk(root: Path, given: str, settings: Settings) -> Iterator[Entry | Skip]:
    seen: set[Path] = set()
    pending = [(root, given)]
    while pending:
        path, name = pending.pop()
        try:
            status = path.stat()
            if stat.S_ISREG(status.st_mode) and suffix_of(path.name) == ".warc":
                opening = ContainerOpened(input_id("container", str(path)), storable(name), FileKind.WARC.value)
                with opened(path, opening.name) as stream:
                    yield from contain(opening, read_warc(stream, settings))
            elif not stat.S_ISDIR(status.st_mode):
                yield _file(path, name, status, settings)
            elif (folder := path.resolve()) in seen:
                yield Skip("repeated_folder")
            else:
                seen.add(folder)
                yield from _enter(folder, name, pending)
        except OSError as error:
            problem = unreadable(storable(name), error)
            if path is root:
                raise StageFailed(problem) from error
            dead_link = isinstance(error, FileNotFoundError) and suffix_of(name) not in _ARTICLE_SUFFIXES
            yield Skip("other_type") if dead_link else unread_file(path, name, problem)
        except StageFailed as failure:
            yield unread_file(path, name, failure.problem)


def _enter(folder: Path, name: str, pending: list[tuple[Path, str]]) -> Iterator[Skip]:
    children = sorted((child.name for child in folder.iterdir()), reverse=True)
    if _LEDGER in children:
        yield Skip("store")
        return
    # A browser saves a page's scripts in NAME_files. Skip such a folder only if the page is beside it.
    assets = {
        f"{child.lower().removesuffix('.gz').rpartition('.')[0]}_files"
        for child in children
        if suffix_of(child) in PAGE_SUFFIXES
    }
    for child in children:
        if child.startswith(".") or child == "__MACOSX":
            yield Skip("hidden")
        elif child.lower() in assets:
            yield Skip("page_assets")
        else:
            pending.append((folder / child, os.path.join(name, child)))  # noqa: PTH118 (keeps the spelling as given)


def _file(path: Path, name: str, status: os.stat_result, settings: Settings) -> Input | Skip:
    suffix = suffix_of(path.name)
    if suffix in (*JSONL_SUFFIXES, ".csv", ".tsv", ".xlsx"):
        return Skip("list")
    if suffix not in _ARTICLE_SUFFIXES or not stat.S_ISREG(status.st_mode):
        return Skip("other_type")
    if suffix not in PAGE_SUFFIXES:
        with opened(path, storable(name)) as stream:
            if sniff(stream, suffix, settings.max_bytes) not in (FileKind.PAGE, FileKind.TEXT):
                return Skip("list")
    return file_input(path, name, status)
