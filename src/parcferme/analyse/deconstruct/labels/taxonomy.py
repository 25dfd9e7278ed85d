"""The tree of domain labels, as a value that a user's own labels can extend."""

import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from parcferme.analyse.deconstruct.labels.words import Lexicon, key_of, listed

LabelPath = tuple[str, ...]

_FIELDS = frozenset({"parent", "about", "iptc", "names", "segments", "terms", "unless", "in_america"})
_FILLERS = frozenset({"news", "latest", "samachar", "समाचार", "न्यूज", "nachrichten", "noticias", "actualites"})
_CONJUNCTIONS = frozenset({"and", "amp", "und", "et", "y", "और"})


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
    """Words that tell of it in running text."""
    unless: tuple[str, ...] = ()
    """Neighbouring sections, or phrases, which show that its name means something else."""
    in_america: str | None = None
    """The label that North American sites mean by this label's own name."""


def section_key(name: str) -> str:
    """One spelling for `Cricket News`, `cricket-news` and `cricket`."""
    return " ".join(word for word in key_of(name).split() if word not in _FILLERS and word not in _CONJUNCTIONS)


class Taxonomy:
    def __init__(self, labels: Iterable[Label]) -> None:
        self.labels: Mapping[str, Label] = {label.name: label for label in labels}
        self.paths: Mapping[str, LabelPath] = {name: self._path(name) for name in self.labels}
        every = self.labels.values()
        self._names = {section_key(name): label for label in every for name in (label.name, *label.names)}
        self._segments = {section_key(name): label for label in every for name in label.segments}

    def extended(self, labels: Iterable[Label]) -> "Taxonomy":
        """With further labels, which win where a name is taken."""
        return Taxonomy([*self.labels.values(), *labels])

    def named(self, name: str, *, is_section: bool) -> Label | None:
        """The label that the whole of `name` stands for."""
        key = section_key(name)
        return (self._names.get(key) or (self._segments.get(key) if is_section else None)) if key else None

    @cached_property
    def terms(self) -> Lexicon:
        return Lexicon({name: label.terms for name, label in self.labels.items()})

    def _path(self, name: str) -> LabelPath:
        path = [name]
        while (parent := self.labels[path[0]].parent) is not None:
            if parent not in self.labels:
                raise ValueError(f"the label {path[0]!r} has the parent {parent!r}, which is not a label")
            if parent in path:
                raise ValueError(f"the label {parent!r} is its own ancestor")
            path.insert(0, parent)
        return tuple(path)


def read_labels(toml: str) -> list[Label]:
    """Read labels in the format of `data/taxonomy.toml`. Raises `ValueError` naming what is wrong."""
    return [_label(name, table) for name, table in tomllib.loads(toml).items()]


def _label(name: str, table: object) -> Label:
    if not isinstance(table, dict):
        raise ValueError(f"{name!r} must be a table, such as [{name}]")
    for field, value in table.items():
        if field not in _FIELDS:
            raise ValueError(f"the label {name!r} has the unknown field {field!r}; known: {', '.join(sorted(_FIELDS))}")
        if not all(isinstance(entry, str) for entry in (value if isinstance(value, list) else [value])):
            raise ValueError(f"{field!r} of the label {name!r} must be text")
    text = {field: value if isinstance(value, str) else ",".join(value) for field, value in table.items()}
    return Label(
        name,
        parent=text.get("parent"),
        about=text.get("about", ""),
        iptc=text.get("iptc"),
        names=tuple(listed(text.get("names", ""))),
        segments=tuple(listed(text.get("segments", ""))),
        terms=tuple(listed(text.get("terms", ""))),
        unless=tuple(listed(text.get("unless", ""))),
        in_america=text.get("in_america"),
    )


@cache
def default_taxonomy() -> Taxonomy:
    return Taxonomy(read_labels((Path(__file__).parent / "data" / "taxonomy.toml").read_text(encoding="utf-8")))


def common_path(paths: Iterable[LabelPath]) -> LabelPath:
    """The deepest path that none of these contradicts: a parent agrees with its child, siblings give their parent."""
    agreed: LabelPath = ()
    known = set(paths)
    while len(steps := {path[len(agreed)] for path in known if len(path) > len(agreed)}) == 1:
        agreed = (*agreed, steps.pop())
    return agreed
