"""Reads what callers submit: once when it arrives, and again if the server restarts before it is done."""

from collections.abc import Iterator, Sequence
from typing import assert_never

from starlette.exceptions import HTTPException

from parcferme.formats.addresses import source_of
from parcferme.model.inputs import Entry, Input
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import shown
from parcferme.sources.upload import PASTED, read_given, read_pasted, read_upload
from parcferme.store.batches import Part
from parcferme.web.api.requests import Articles

_MOST_INFLATION = 16
"""A batch's pages may hold this many times `max_body_bytes`. Archived pages inflate about five times."""
_NAMES_SHOWN = 3


def pasted_part(text: str) -> Part:
    return Part("pasted", PASTED, text.encode(errors="replace"))


def entries_of(parts: Sequence[Part], settings: Settings) -> Iterator[Entry]:
    for part in parts:
        match part.kind:
            case "file":
                yield from read_upload(part.body, part.name, settings)
            case "pasted":
                yield from read_pasted(part.body.decode(), settings)
            case "json":
                given = [
                    item if isinstance(item, str) else item.as_input(f"{part.name}:{number}", settings)
                    for number, item in enumerate(Articles.model_validate_json(part.body).inputs, 1)
                ]
                yield from read_given(given, part.name)
            case _:
                assert_never(part.kind)


def read_whole(parts: Sequence[Part], settings: Settings) -> list[Entry]:
    """A batch past a limit is refused before any of it is admitted."""
    read: list[Entry] = []
    count, size, most_bytes = 0, 0, _MOST_INFLATION * settings.max_body_bytes
    for entry in entries_of(parts, settings):
        read.append(entry)
        count += isinstance(entry, Input)
        size += len(entry.capture.body) if isinstance(entry, Input) and entry.capture else 0
        check_count(count, settings)
        if size > most_bytes:
            raise HTTPException(413, f"The pages inflate to more than {most_bytes:,} bytes. None was admitted.")
    return read


def check_count(count: int, settings: Settings) -> None:
    if count > settings.max_queue:
        raise HTTPException(413, f"There are more than {settings.max_queue:,} inputs (max_queue). None was admitted.")


def name_of(parts: Sequence[Part], entries: Sequence[Entry]) -> str:
    """Pasted text has no name of its own, so its links' sites tell it from other batches."""
    if [part.kind for part in parts] == ["pasted"]:
        sites = dict.fromkeys(source_of(entry.url) for entry in entries if isinstance(entry, Input))
        if named := [shown(site) for site in sites if site]:
            return f"Links to {_first_few(named)}"
    return _first_few([shown(part.name) for part in parts])


def _first_few(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_SHOWN
    return ", ".join(names[:_NAMES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
