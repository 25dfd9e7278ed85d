"""An article's type and purpose: what the publisher declares, else what the text shows."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import cast

from parcferme.analyse.deconstruct.labels.address import read_address
from parcferme.analyse.deconstruct.labels.genre_cues import type_from_text
from parcferme.analyse.deconstruct.labels.taxonomy import section_key
from parcferme.analyse.deconstruct.labels.words import MIN_WORDS, key_of, word_lists, words_of
from parcferme.analyse.deconstruct.sentences import Sentence
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import ArticleType, Indeterminate, Purpose, Unknown
from parcferme.model.record import FoundPurpose, FoundType

_NAMES = Path(__file__).parent / "data" / "type_names.toml"
_TITLE_PARTS = re.compile(r"[:|\[\]()]| [-–—] ")
_PURPOSES: dict[ArticleType, Purpose] = {
    "report": "inform",
    "analysis": "inform",
    "interview": "inform",
    "live": "inform",
    "reference": "inform",
    "opinion": "persuade",
    "review": "persuade",
    "promotion": "promote",
    "how-to": "instruct",
}
# Confidences by judgement.
_DECLARED = 0.85
_TITLE_WORDING = 0.7
_DISPUTED = 0.6
_THIN = 0.4
_PURPOSE_FOLLOWS_TYPE = 0.9
# Sites use these pairs loosely, so the second is the sharper word for the same piece.
_GIVES_WAY_TO = {"opinion": {"analysis", "review", "interview"}}


def find_type(parsed: Parsed, sentences: Sequence[Sentence]) -> FoundType | Indeterminate:
    declared = list(declared_types(parsed))
    # Some sites mark every page as reportage, so any other declaration outranks it.
    declared = [found for found in declared if found.value != "report"] or declared
    values = {found.value for found in declared}
    if "promotion" in values:
        # Paid content is dressed as another type on purpose.
        return next(found for found in declared if found.value == "promotion")
    values -= {value for value in values if values & _GIVES_WAY_TO.get(value, set())}
    if len(values) == 1:
        return max((found for found in declared if found.value in values), key=lambda found: found.confidence)
    read = type_from_text(parsed, sentences)
    if not values or read.value in values:
        return read
    return Indeterminate(reason=Unknown.CONFLICTING)


def find_purpose(
    parsed: Parsed, sentences: Sequence[Sentence], type: FoundType | Indeterminate
) -> FoundPurpose | Indeterminate:
    """What a piece of this type is written to do, on the type's evidence."""
    if isinstance(type, Indeterminate):
        uncovered = type.reason == Unknown.LANGUAGE_NOT_COVERED
        return type if uncovered else Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    confidence = type.confidence * _PURPOSE_FOLLOWS_TYPE
    if type.value in ("analysis", "review"):
        confidence = min(confidence, _DISPUTED)
    if len(words_of(parsed.text)) < MIN_WORDS:
        confidence = min(confidence, _THIN)
    return FoundPurpose(
        state="INFERRED",
        value=_PURPOSES[type.value],
        origin="rule:purpose-of-type",
        confidence=round(confidence, 2),
        evidence=type.evidence,
    )


def declared_types(parsed: Parsed) -> Iterator[FoundType]:
    """Each type that the page's markup, sections, address or title names."""
    declared, address = parsed.metadata.declared, read_address(parsed.url)
    for term in declared.types:
        name = term.text.rpartition("/")[2]
        yield from _observed(_names("schema").get(section_key(name)) or _section_type(name), term.origin)
    for term in declared.sections:
        yield from _observed(_section_type(term.text), term.origin)
    for folder in address.sections:
        yield from _observed(_section_type(folder), "url")
    title = parsed.metadata.title
    if isinstance(title, Indeterminate):
        return
    parts = [key for part in _TITLE_PARTS.split(title.value) if (key := key_of(part))]
    for kicker in (parts[0], parts[-1]) if len(parts) > 1 else ():
        yield from _from_title(_names("kickers").get(kicker))
    for kind, openings in word_lists(_NAMES)["title_starts"].items():
        if parts and parts[0].startswith(tuple(f"{opening} " for opening in openings)):
            yield from _from_title(cast(ArticleType, kind))
    for kind, endings in word_lists(_NAMES)["title_ends"].items():
        if any(f" {part}".endswith(tuple(f" {ending}" for ending in endings)) for part in parts):
            yield from _from_title(cast(ArticleType, kind))


def _section_type(name: str) -> ArticleType | None:
    key = section_key(name)
    return _names("sections").get(key) or (None if key == "live" else _names("kickers").get(key))


@cache
def _names(table: str) -> dict[str, ArticleType]:
    lists = word_lists(_NAMES)[table]
    return {section_key(name): cast(ArticleType, kind) for kind, names in lists.items() for name in names}


def _observed(value: ArticleType | None, origin: str) -> Iterator[FoundType]:
    if value:
        yield FoundType(state="OBSERVED", value=value, origin=origin, confidence=_DECLARED)


def _from_title(value: ArticleType | None) -> Iterator[FoundType]:
    if value:
        yield FoundType(state="INFERRED", value=value, origin="rule:title-wording", confidence=_TITLE_WORDING)
