"""Finds a sheet's fields in a record of any layout."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from parcferme.audit.placeholders import value_in
from parcferme.audit.vocabulary import plain_key, unpacked, word_lists

POINTS = "information_points"

_NUMBERED = re.compile(r"(.{1,40}?)\d{1,3}(?:text)?")

Path = tuple[str, ...]


class NotUnderstood(ValueError):
    """The file, or the mapping given for it, cannot be audited."""


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    """As the file spells it, with dots between levels."""
    value: object
    origins: Sequence[object]
    """Empty if the file's format has no key for an origin. The same holds for `evidence`."""
    evidence: Sequence[object]


def read_mapping(pairs: Sequence[str]) -> dict[str, str]:
    """Parse the `--map FIELD=KEY` options."""
    mapping = {}
    for pair in pairs:
        name, _, key = pair.partition("=")
        found = _spellings().get(plain_key(name)) or _spellings("source").get(plain_key(name))
        if not found or not key.strip():
            fields = ", ".join([*word_lists("fields")["fields"], *word_lists("fields")["source"]])
            raise NotUnderstood(f"--map {pair}: write FIELD=KEY, where FIELD is one of {fields}.")
        mapping[found[0]] = key.strip()
    return mapping


def names_field(key: str, mapping: Mapping[str, str]) -> bool:
    mapped = plain_key(key) in map(plain_key, mapping.values())
    return mapped or any(_field_named(step) for step in key.split(".")[:4])


def fields_of(record: Mapping[str, object], mapping: Mapping[str, str]) -> dict[str, Field]:
    mapped = {plain_key(key): name for name, key in mapping.items()}
    found: dict[str, list[tuple[int, Path, Mapping[str, object]]]] = {}
    for path, parent in _keys(_nested(record), (), everywhere=bool(mapped)):
        if mapped and (name := mapped.get(plain_key("".join(path))) or mapped.get(plain_key(path[-1]))):
            found.setdefault(name, []).append((0, path, parent))
        elif (named := _field_named(path[-1])) and named[0] not in mapping and all(map(may_hold_fields, path[:-1])):
            is_count = named[0] == POINTS and re.fullmatch(r"[1-9][0-9]*", str(parent[path[-1]])[:20])
            if not is_count:
                found.setdefault(named[0], []).append((named[1], path, parent))
    home = min(found[POINTS], key=lambda entry: entry[0])[1][:-1] if POINTS in found else ()
    fields = {}
    for name, entries in found.items():
        beside = () if name in ("id", "status") else home
        best, path, parent = min(entries, key=lambda entry: (entry[1][:-1] != beside, entry[0], len(entry[1])))
        numbered = [each[at[-1]] for rank, at, each in entries if rank == best and at[:-1] == path[:-1]]
        fields[name] = _field(path, numbered if name == POINTS and len(numbered) > 1 else parent[path[-1]], parent)
    return fields


def source_fields(record: Mapping[str, object]) -> dict[str, Field]:
    """The source's text, page, address and status, at the top of the record or in an object such as `article`."""
    nested, holders = _nested(record), word_lists("fields")["other"]["holds_source"]
    levels = [("", nested), *((f"{key}.", inner) for key, inner in nested.items() if plain_key(key) in holders)]
    found = [
        (named[1], named[0], Field(prefix + key, value, (), ()))
        for prefix, level in levels
        if isinstance(level, dict)
        for key, value in level.items()
        if (named := _spellings("source").get(plain_key(key))) and not isinstance(value, dict | list)
    ]
    return {name: field for _, name, field in sorted(found, key=lambda each: (bool(each[2].value), -each[0]))}


def _field(path: Path, given: object, parent: Mapping[str, object]) -> Field:
    stem, value = plain_key(path[-1]), unpacked(given)
    stems = {stem, stem.removesuffix("label")}
    around = {
        plain_key(key).removeprefix(each): item
        for key, item in parent.items()
        for each in stems
        if each and plain_key(key).startswith(each)
    }
    parts = word_lists("fields")["parts"]
    for key, item in parent.items():
        if (part := plain_key(key).removesuffix("s")) in parts["by_field"] and isinstance(item := unpacked(item), dict):
            around.update((part, said) for name, said in item.items() if plain_key(name) in stems)
    for item in value if isinstance(value, list) else [value]:
        if isinstance(item, dict):
            around |= {plain_key(key): part for key, part in item.items()}
    origins, evidence = ([around[key] for key in parts[part] if key in around] for part in ("origin", "evidence"))
    if str(around.get("state")).upper() == "INDETERMINATE":
        value = None
    if isinstance(value, dict) and (named := _field_named(path[-1])) and named[0] in ("reason", "error"):
        value = value.get("reason", value)
    return Field(".".join(path), value_in(value) if isinstance(value, dict) else value, origins, evidence)


def _nested(record: Mapping[str, object]) -> dict[str, object]:
    """Turn dotted keys into nested objects: `sheet.title` becomes `title` inside `sheet`."""
    nested: dict[str, object] = {key: value for key, value in record.items() if "." not in key.strip(".")}
    made: set[int] = set()
    for key, value in record.items():
        if key in nested:
            continue
        *steps, last = key.split(".", 8)
        level = nested
        for step in steps:
            inner = level.get(step)
            if not isinstance(inner, dict) or id(inner) not in made:
                inner = dict(inner) if isinstance(inner, dict) else {} if inner in (None, "") else {"value": inner}
                level[step] = inner
                made.add(id(inner))
            level = inner
        level[last] = value
    return nested


def _keys(level: Mapping[str, object], above: Path, *, everywhere: bool) -> Iterator[tuple[Path, Mapping[str, object]]]:
    for key, value in level.items():
        yield (*above, key), level
        if (everywhere or may_hold_fields(key)) and isinstance(inner := unpacked(value), dict):
            yield from _keys(inner, (*above, key), everywhere=everywhere)


def may_hold_fields(key: str) -> bool:
    """Whether to look for fields under `key`. A `summary` may wrap the sheet, but `source.type` is not its type."""
    named = _field_named(key)
    return plain_key(key) not in word_lists("fields")["other"]["closed"] and (not named or named[0] == "summary")


def _field_named(key: str) -> tuple[str, int] | None:
    plain = plain_key(key)
    if plain not in _spellings() and (numbered := _NUMBERED.fullmatch(plain)):
        found = _spellings().get(numbered[1])
        return found if found and found[0] == POINTS else None
    return _spellings().get(plain)


@cache
def _spellings(table: str = "fields") -> dict[str, tuple[str, int]]:
    fields = word_lists("fields")[table]
    return {plain_key(key): (name, rank) for name, keys in fields.items() for rank, key in enumerate(keys)}
