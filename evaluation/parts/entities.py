"""Entities: F1 of mentions with the exact span and kind. Each sentence is read as an article of its own."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator
from pathlib import Path

from evaluation.sets import Figure, Half, Row, load_set
from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.parse.parsed import Declared, Metadata, Paragraph, Parsed
from parcferme.analyse.text.tokens import split_words
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundEntities, FoundText

Names = set[tuple[int, int, str]]

TARGETS = {"hiner": 0.85, "gum": 0.70}
_STOCK_SENTENCE = "एक गाँव है"
_KINDS = {"person": "PER", "organisation": "ORG", "place": "LOC"}
"""Neither set marks events, so ours are left out."""


def entities_of(row: Row) -> FoundEntities | Indeterminate:
    unknown = Indeterminate(reason=Unknown.NOT_STATED)
    language = FoundText(state="OBSERVED", value=row["language"], origin="user", confidence=1)
    metadata = Metadata(unknown, unknown, language, unknown, unknown, unknown, Declared())
    return find_entities(Parsed(row["text"], (Paragraph(0, len(row["text"]), "prose"),), metadata, None))


def names_of(field: FoundEntities | Indeterminate) -> Names:
    kept = [entity for entity in field.value or () if entity.kind in _KINDS]
    return {(start, end, _KINDS[entity.kind]) for entity in kept for start, end in entity.mentions}


def scores(rows: list[Row], given: list[Names]) -> tuple[float, float, float]:
    """Precision, recall and F1."""
    hits = sum(len(names & set(map(tuple, row["entities"]))) for row, names in zip(rows, given, strict=True))
    found, wanted = sum(map(len, given)), sum(len(row["entities"]) for row in rows)
    return hits / max(found, 1), hits / wanted, 2 * hits / (found + wanted)


def without_punctuation(row: Row) -> Row:
    """HiNER splits at spaces, so its names take in a comma or full stop that touches them. Ours never do."""
    names = []
    for start, end, kind in row["entities"]:
        words = split_words(row["text"][start:end])
        names.append([start + words.starts[0], start + words.ends[-1], kind] if words else [start, end, kind])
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
    words, done = split_words(text), 0
    for at, start in enumerate(words.starts):
        for end in reversed(words.ends[at : at + 6]):
            if start >= done and text[start:end] in names:
                yield start, end
                done = end


def figures(corpus: Path, half: Half, encoder: object = None) -> list[Figure]:
    """Every tier that runs locally uses the same tagger, so `encoder` changes nothing."""
    found = []
    for name, target in TARGETS.items():
        rows = load_set(corpus, f"entities/{name}", half)
        others = load_set(corpus, f"entities/{name}", "working" if half == "reported" else "reported")
        fields = list(map(entities_of, rows))
        precision, _, f1 = scores(rows, list(map(names_of, fields)))
        stated = [field.confidence for field in fields if not isinstance(field, Indeterminate)]
        baseline = scores(rows, looked_up(others, rows))[2]
        gap = abs(precision - sum(stated) / len(stated))
        found.append(Figure("entities", name, "span F1", f1, len(rows), target, baseline, len(stated) / len(rows), gap))
        if name == "hiner":
            clean, known = ([without_punctuation(row) for row in part] for part in (rows, others))
            f1, baseline = scores(clean, list(map(names_of, fields)))[2], scores(clean, looked_up(known, rows))[2]
            found.append(Figure("entities", name, "span F1, less punctuation", f1, len(rows), None, baseline))
            varied = [at for at, row in enumerate(rows) if _STOCK_SENTENCE not in row["text"]]
            f1 = scores([rows[at] for at in varied], [names_of(fields[at]) for at in varied])[2]
            found.append(Figure("entities", name, "span F1, less the stock sentence", f1, len(varied)))
    return found
