"""Entities: F1 of mentions with the exact span and kind.

Most rows are single sentences, too short to give a sheet or show their language, so the tagger is called directly.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator

import regex

from evaluation.figures import Figure
from evaluation.labels import Answer, calibration_error
from evaluation.selection import Selection
from evaluation.sets import Row, load_set
from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.text.doc import read_doc
from parcferme.analyse.text.spans import Paragraph
from parcferme.model.evidence import Indeterminate
from parcferme.model.record import FoundEntities

Names = set[tuple[int, int, str]]

MAX_NAME_WORDS = 6
_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+")
_ENDING = regex.compile(r"['’]\w+$")
_STOCK_SENTENCE = "एक गाँव है"
_KINDS = {"person": "PER", "organisation": "ORG", "place": "LOC"}
"""Other kinds are not scored: neither our events nor the MISC of the sets."""


def entities_of(row: Row) -> FoundEntities | Indeterminate:
    return find_entities(read_doc(row["text"], (Paragraph(0, len(row["text"]), "prose"),), row["language"]))


def names_of(field: FoundEntities | Indeterminate) -> Names:
    kept = [entity for entity in field.value or () if entity.kind in _KINDS]
    return {(start, end, _KINDS[entity.kind]) for entity in kept for start, end in entity.mentions}


def scores(rows: list[Row], given: list[Names]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    hits = sum(len(names & set(map(tuple, row["entities"]))) for row, names in zip(rows, given, strict=True))
    found, wanted = sum(map(len, given)), sum(len(row["entities"]) for row in rows)
    return hits / max(found, 1), hits / max(wanted, 1), 2 * hits / max(found + wanted, 1)


def without_punctuation(row: Row) -> Row:
    """HiNER splits at spaces, so its names take in a comma or full stop that touches them. Ours never do."""
    names = []
    for start, end, kind in row["entities"]:
        words = list(_WORD.finditer(row["text"], start, end))
        names.append([words[0].start(), words[-1].end(), kind] if words else [start, end, kind])
    return {**row, "entities": names}


def without_endings(row: Row) -> Row:
    """The Turkish set takes a case ending into the name, as in "Peru'nun". We never do."""
    names = []
    for start, end, kind in row["entities"]:
        ending = _ENDING.search(row["text"], start, end)
        names.append([start, ending.start() if ending else end, kind])
    return {**row, "entities": names}


def looked_up(known_rows: list[Row], rows: list[Row]) -> list[Names]:
    """The baseline: the longest names that the other half marks more often than not, each with its commonest kind."""
    kinds: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in known_rows:
        for start, end, kind in row["entities"]:
            kinds[row["text"][start:end]][kind] += 1
    uses = Counter(row["text"][start:end] for row in known_rows for start, end in matches(row["text"], kinds))
    known = {name: seen.most_common(1)[0][0] for name, seen in kinds.items() if 2 * seen.total() > uses[name]}
    return [{(start, end, known[row["text"][start:end]]) for start, end in matches(row["text"], known)} for row in rows]


def matches(text: str, names: Container[str]) -> Iterator[tuple[int, int]]:
    words, done = [word.span() for word in _WORD.finditer(text)], 0
    for at, (start, _) in enumerate(words):
        for _, end in reversed(words[at : at + MAX_NAME_WORDS]):
            if start >= done and text[start:end] in names:
                yield start, end
                done = end


def figures(selection: Selection) -> Iterator[Figure]:
    """A language that the tagger does not cover scores 0, with a coverage of 0."""
    for file, name, labelled in selection.text_sets_by_language("entities"):
        others = load_set(
            selection.corpus, f"entities/{file}", "working" if selection.half == "reported" else "reported"
        )
        rows = list(map(_without_misc, labelled))
        known = [_without_misc(row) for row in others if row["language"] == rows[0]["language"]]
        fields = list(map(entities_of, rows))
        given = list(map(names_of, fields))
        precision, recall, f1 = scores(rows, given)
        errors = [error for row, names in zip(rows, given, strict=True) for error in _errors(row, names)]
        yield Figure(name, "span_f1", f1, len(rows), {"baseline": scores(rows, looked_up(known, rows))[2]}, errors)
        covered = sum(not isinstance(field, Indeterminate) for field in fields)
        yield Figure(name, "coverage", covered / len(rows), len(rows))
        if any(given):
            yield Figure(name, "span_p", precision, len(rows))
            yield Figure(name, "span_r", recall, len(rows))
            answers = [answer for row, field in zip(rows, fields, strict=True) for answer in _answers(row, field)]
            yield Figure(name, "calibration_error", calibration_error(answers), len(answers))
        if name == "turkish":
            yield Figure(name, "span_f1_without_endings", scores(list(map(without_endings, rows)), given)[2], len(rows))
        if name == "hiner":
            trimmed = list(map(without_punctuation, rows))
            yield Figure(name, "span_f1_without_punctuation", scores(trimmed, given)[2], len(rows))
            varied = [at for at, row in enumerate(rows) if _STOCK_SENTENCE not in row["text"]]
            f1 = scores([rows[at] for at in varied], [given[at] for at in varied])[2]
            yield Figure(name, "span_f1_without_stock_sentence", f1, len(varied))


def _without_misc(row: Row) -> Row:
    return {**row, "entities": [name for name in row["entities"] if name[2] in _KINDS.values()]}


def _answers(row: Row, field: FoundEntities | Indeterminate) -> Iterator[Answer]:
    """An entity is right if one of its mentions is labelled with its kind."""
    for entity in field.value or ():
        if entity.kind in _KINDS:
            is_right = any([*span, _KINDS[entity.kind]] in row["entities"] for span in entity.mentions)
            yield Answer("right", "right" if is_right else "wrong", entity.confidence)


def _errors(row: Row, given: Names) -> Iterator[str]:
    for start, end, kind in sorted(given.symmetric_difference(map(tuple, row["entities"]))):
        yield f"{row['id']}: {'wrong' if (start, end, kind) in given else 'missed'} {row['text'][start:end]} ({kind})"
