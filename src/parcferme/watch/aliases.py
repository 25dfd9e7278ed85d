"""Reads a user's file of aliases, afresh at each use, so that a change needs no new run or restart."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from parcferme.formats.typed_toml import read_toml
from parcferme.model.problem import StageFailed
from parcferme.model.stated import plain_key
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import MEGABYTE, Settings
from parcferme.sources.base.names import SURROGATE, shown
from parcferme.sources.base.streams import Stream, as_text
from parcferme.sources.tables.cells import Row
from parcferme.sources.tables.delimited import delimited_rows
from parcferme.store.queries.names import Aliases, name_key

MAX_BYTES = 16 * MEGABYTE

_HEADER_ROWS = 5
_NAME = re.compile("(?:full|main|preferred|canonical)?name|canonical|person|entity|organi[sz]ation|नाम")
_ALIAS = re.compile(r"(alias(?:es)?|aka|alsoknownas|othernames?|variants?|spellings?|उपनाम)\d*")
_NOT_A_NAME = re.compile("notes?|comments?|remarks?|description|kind|type|id|role|team|party|country|language")
_TOML_LINE = re.compile(r"""^[^\S\n]*+(?:\[.*\]\s*$|[^,;\t\n#]+=\s*["'“\[])""", re.MULTILINE)


class _Entry(NamedTuple):
    where: str
    name: str
    aliases: list[str]


def read_aliases(settings: Settings) -> Aliases:
    """Raises `SettingsError`, with the place in the file."""
    if not settings.aliases:
        return Aliases()
    path = Path(settings.aliases).expanduser()
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise SettingsError(f"The aliases file {path} cannot be read: {error.strerror}.") from error
    if len(content) > MAX_BYTES:
        raise SettingsError(f"The aliases file {path} is larger than {MAX_BYTES:,} bytes.")
    try:
        return _parsed(path, content)
    except StageFailed as failure:
        raise SettingsError(f"In the aliases file: {' '.join(failure.problem.observed)}") from failure
    except ValueError as error:
        raise SettingsError(f"In the aliases file {path}: {error}.") from error


@lru_cache(maxsize=1)
def _parsed(path: Path, content: bytes) -> Aliases:
    def stream() -> Stream:
        return Stream(io.BytesIO(content).read, str(path))

    if content.startswith(b"PK\3\4"):
        from parcferme.sources.tables.workbook import sheets

        return _joined(entry for _, rows in sheets(stream(), MAX_BYTES) for entry in _in_table(rows))
    text = as_text(stream()).read()
    if SURROGATE.search(text) or "\0" in text:
        raise ValueError('it is not UTF-8; save it again in that encoding ("CSV UTF-8" in Excel)')
    if text.lstrip().startswith("{") or path.suffix.lower() in (".json", ".yaml", ".yml"):
        raise ValueError("only CSV, XLSX and TOML are read")
    if path.suffix.lower() == ".toml" or (path.suffix.lower() != ".csv" and _TOML_LINE.search(text)):
        return _joined(_in_toml(read_toml(text)))
    return _joined(_in_table(delimited_rows(stream(), _is_heading, MAX_BYTES)))


def _is_heading(cell: str) -> bool:
    return bool(_NAME.fullmatch(plain_key(cell)) or _ALIAS.fullmatch(plain_key(cell)))


def _is_header(row: Row) -> bool:
    return not row.problem and any(_is_heading(row.text(at)) for at in row.filled_columns)


def _in_table(rows: Iterable[Row]) -> Iterator[_Entry]:
    filled = (row for row in rows if row.filled and not row.text(0).startswith("#"))
    top = list(islice(filled, _HEADER_ROWS))
    # What stands above the header is a title.
    header = max((at for at, row in enumerate(top) if _is_header(row)), default=-1)
    headings = [plain_key(str(cell)) for cell in top[header].cells] if header >= 0 else []
    name_column = _name_column(headings)
    for row in chain(top[header + 1 :], filled):
        if row.problem:
            raise StageFailed(row.problem)
        cells = (_aliases_in(row.text(at), at, headings) for at in row.filled_columns if at != name_column)
        yield _Entry(f"line {row.number}", row.text(name_column), [alias for cell in cells for alias in cell])


def _name_column(headings: list[str]) -> int:
    named = (at for at, heading in enumerate(headings) if _NAME.fullmatch(heading))
    others = (at for at, heading in enumerate(headings) if not _ALIAS.fullmatch(heading))
    return next(named, next(others, 0))


def _aliases_in(cell: str, column: int, headings: list[str]) -> list[str]:
    """If any heading says "alias", the columns under other headings are the user's own."""
    heading = headings[column] if column < len(headings) else ""
    is_other = heading and not _ALIAS.fullmatch(heading)
    if is_other and (any(map(_ALIAS.fullmatch, headings)) or _NOT_A_NAME.fullmatch(heading)):
        return []
    return re.split(r"[;|\n,]" if heading.endswith(("aliases", "names")) else r"[;|\n]", cell)


def _in_toml(table: Mapping[str, object], heading: str = "") -> Iterator[_Entry]:
    """Takes `"Name" = ["alias"]`, a table `["Name"]` with `aliases`, and tables with `name` and `aliases`."""
    listed = next((value for key, value in table.items() if _ALIAS.fullmatch(plain_key(key))), None)
    if isinstance(listed, str | list) and not _are_tables(listed) and (name := table.get("name", heading)):
        yield _toml_entry(str(name), listed)
        return
    for key, value in table.items():
        if isinstance(value, dict):
            yield from _in_toml(value, key)
        elif isinstance(value, list) and _are_tables(value):
            yield from (entry for each in value for entry in _in_toml(each))
        elif key == "name" and isinstance(value, str):
            if len(table) > 1:
                raise ValueError(f'the table of "{shown(value)}" needs the key aliases')
            yield _toml_entry(value, [])
        else:
            yield _toml_entry(key, value)


def _are_tables(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(each, dict) for each in value)


def _toml_entry(name: str, value: object) -> _Entry:
    aliases = value if isinstance(value, list) else [value]
    if not all(isinstance(alias, str) for alias in aliases):
        raise ValueError(f'the aliases of "{shown(name)}" must be a list of names in quotation marks')
    return _Entry("", name, list(map(str, aliases)))


def _joined(entries: Iterable[_Entry]) -> Aliases:
    """Entries with the same name are one entity."""
    groups: dict[str, dict[str, str]] = {}
    owners: dict[str, _Entry] = {}
    for entry in entries:
        place = f"{entry.where}: " if entry.where else ""
        for name in (" ".join(each.split()) for each in (entry.name, *filter(str.strip, entry.aliases))):
            if "??" in name and not name_key(name):
                raise ValueError(f'{place}"{shown(name)}" lost its letters when it was saved; save it as "CSV UTF-8"')
            if not (key := name_key(name)):
                raise ValueError(f'{place}"{shown(name)}" is not a name' if name else f"{place}the name is missing")
            owner = owners.setdefault(key, entry)
            if name_key(owner.name) != name_key(entry.name):
                both = " and ".join(f"{each.name} ({each.where})".removesuffix(" ()") for each in (owner, entry))
                raise ValueError(f'"{shown(name)}" is given to both {both}. Keep it for one, or join the two entries')
            groups.setdefault(name_key(entry.name), {}).setdefault(key, name)
    return Aliases({key: tuple(names.values()) for key, names in groups.items()})
