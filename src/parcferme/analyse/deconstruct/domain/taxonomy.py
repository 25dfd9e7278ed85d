"""The tree of domain labels, as a value that a user's own labels can extend."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cache, cached_property, lru_cache
from typing import Any
from urllib.parse import unquote

from parcferme.analyse.text.language import COMMON, listed, read_lists
from parcferme.analyse.text.phrases import Phrases
from parcferme.analyse.text.tokens import key_of
from parcferme.formats.typed_toml import read_toml
from parcferme.settings.labels_file import LabelsFile
from parcferme.settings.loading import SettingsError
from parcferme.settings.schema import Settings

LabelPath = tuple[str, ...]

_SINGLE = ("parent", "about", "iptc", "in_america")
_WORD_LISTS = ("names", "segments", "terms", "unless")
_LINE_LISTS = ("urls", "examples")
_IGNORED_WORDS = frozenset(listed(read_lists(COMMON, "sections")["ignored"]))
_BEFORE_HOST = re.compile(r"^(?:https?://)?(?:www\.)?")
_MAX_DEPTH = 10
_MAX_URL_CHARS = 2000


@dataclass(frozen=True, slots=True)
class Label:
    name: str
    parent: str | None = None
    about: str = ""
    iptc: str | None = None
    """The IPTC Media Topics code."""
    names: tuple[str, ...] = ()
    """What a section or keyword calls it, in any language."""
    segments: tuple[str, ...] = ()
    """Short forms that mean it only as a section or a folder."""
    terms: tuple[str, ...] = ()
    """Words that point to it in running text."""
    unless: tuple[str, ...] = ()
    """Neighbouring sections, or phrases, which show that its name means something else."""
    in_america: str | None = None
    """The label that North American sites mean by this label's own name."""
    urls: tuple[str, ...] = ()
    """A user's patterns for the addresses of its stories, in which `*` stands for anything."""
    examples: tuple[str, ...] = ()
    """A user's sentences that are typical of it."""


def section_key(name: str) -> str:
    """One spelling for `Cricket News`, `cricket-news` and `cricket`."""
    return " ".join(word for word in key_of(name).split() if word not in _IGNORED_WORDS)


class Taxonomy:
    def __init__(self, labels: Iterable[Label]) -> None:
        self.labels: Mapping[str, Label] = {label.name: label for label in labels}
        self.paths: Mapping[str, LabelPath] = {name: self._path(name) for name in self.labels}
        every = self.labels.values()
        self._names = {section_key(name): label for label in every for name in (label.name, *label.names)}
        self._segments = {section_key(name): label for label in every for name in label.segments}
        patterns = [(glob, label) for label in every for pattern in label.urls for glob in _globs(pattern)]
        self._patterns = sorted(patterns, key=lambda pair: -len(pair[0]))

    def extended(self, labels: Iterable[Label]) -> "Taxonomy":
        """With further labels, which win where a section's name is taken. A label that exists gains their lists."""
        known = {key_of(name): label for name, label in self.labels.items()}
        added: dict[str, Label] = {}
        for label in labels:
            key = key_of(label.name)
            if key in added:
                raise ValueError(f"the label {label.name!r} is given twice, in two spellings")
            added[key] = _merged(known.pop(key), label) if key in known else label
        spelt = {key: label.name for key, label in (known | added).items()}
        own = [
            replace(new, parent=spelt.get(key_of(new.parent), new.parent)) if new.parent else new
            for new in added.values()
        ]
        return Taxonomy([*known.values(), *own])

    def named(self, name: str, *, is_section: bool) -> Label | None:
        """The label that the whole of `name` stands for."""
        key = section_key(name)
        return (self._names.get(key) or (self._segments.get(key) if is_section else None)) if key else None

    def at_address(self, url: str | None) -> Label | None:
        """The label with the longest pattern that fits."""
        if not url or not self._patterns:
            return None
        plain = _plain(url[:_MAX_URL_CHARS].partition("#")[0])
        spellings = (plain, plain.partition("?")[0])
        return next((label for glob, label in self._patterns if any(fnmatchcase(one, glob) for one in spellings)), None)

    @cached_property
    def terms(self) -> Phrases:
        return Phrases({name: label.terms for name, label in self.labels.items()})

    def _path(self, name: str) -> LabelPath:
        path = [name]
        while (parent := self.labels[path[0]].parent) is not None:
            if parent not in self.labels:
                raise ValueError(f"the label {path[0]!r} has the parent {parent!r}, which is not a label")
            if parent in path:
                raise ValueError(f"the label {parent!r} is its own ancestor")
            if len(path) == _MAX_DEPTH:
                raise ValueError(f"the label {name!r} lies more than {_MAX_DEPTH} levels deep")
            path.insert(0, parent)
        return tuple(path)


def _plain(address: str) -> str:
    return _BEFORE_HOST.sub("", unquote(address).strip().lower())


def _globs(pattern: str) -> tuple[str, str]:
    """A pattern covers what lies below it, and one that opens with a slash covers every site."""
    glob = re.sub(r"[\[?]", r"[\g<0>]", _plain(pattern)).rstrip("/")
    glob = f"*{glob}" if glob.startswith("/") else glob
    return glob, f"{glob}/*"


def _merged(old: Label, new: Label) -> Label:
    if new.parent and key_of(new.parent) != key_of(old.parent or ""):
        raise ValueError(f"the label {old.name!r} is built in and cannot be moved; give yours another name")
    lists = {field: getattr(old, field) + getattr(new, field) for field in (*_WORD_LISTS, *_LINE_LISTS)}
    return replace(old, **lists)


def read_labels(toml: str) -> list[Label]:
    """Read labels in the format of `lang/common/taxonomy.toml`. Raises `ValueError` naming what is wrong."""
    return [_label(name, table) for name, table in read_toml(toml).items()]


def _label(name: str, table: object) -> Label:
    if not isinstance(table, dict):
        raise ValueError(f"{name!r} must be a table, such as [{name}]")
    if not key_of(name):
        raise ValueError(f"the label {name!r} has no letter or digit in its name")
    values: dict[str, Any] = {}
    for written, value in table.items():
        field, entries = written.lower(), value if isinstance(value, list) else [value]
        if field not in (*_SINGLE, *_WORD_LISTS, *_LINE_LISTS):
            known = ", ".join(sorted((*_SINGLE, *_WORD_LISTS, *_LINE_LISTS)))
            raise ValueError(f"the label {name!r} has the unknown field {written!r}; known: {known}")
        if field in values:
            raise ValueError(f"the label {name!r} gives {field!r} twice, in two spellings")
        if not all(isinstance(entry, str) for entry in entries) or (field in _SINGLE and len(entries) != 1):
            raise ValueError(f"{field!r} of the label {name!r} must be text")
        if field in _SINGLE:
            values[field] = entries[0].strip() or None
        elif field == "examples":
            values[field] = tuple(line.strip() for line in "\n".join(entries).splitlines() if line.strip())
        else:
            values[field] = tuple(listed(",".join(entries)))
    return Label(name, **{field: value for field, value in values.items() if value})


@cache
def default_taxonomy() -> Taxonomy:
    return Taxonomy(_label(name, table) for name, table in read_lists(COMMON, "taxonomy").items())


def taxonomy_for(settings: Settings) -> Taxonomy:
    """With the labels of the user's file. Raises `SettingsError` if that cannot be used."""
    return _with_file(settings.labels) if settings.labels else default_taxonomy()


@lru_cache(maxsize=4)
def _with_file(file: LabelsFile) -> Taxonomy:
    try:
        if not (labels := read_labels(file.toml)):
            raise ValueError("it holds no labels; each is a table, such as [cricket]")
        return default_taxonomy().extended(labels)
    except (ValueError, RecursionError) as error:
        raise SettingsError(f"The labels file {file.path} cannot be used: {error}.") from error


def common_path(paths: Iterable[LabelPath]) -> LabelPath:
    """The deepest path that none of these contradicts: a parent agrees with its child, siblings give their parent."""
    agreed: LabelPath = ()
    known = set(paths)
    while len(steps := {path[len(agreed)] for path in known if len(path) > len(agreed)}) == 1:
        agreed = (*agreed, steps.pop())
    return agreed
