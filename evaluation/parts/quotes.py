"""Quotes and their speakers, as `parcferme.deconstruct_text` gives them for one English paragraph at a time."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from evaluation.figures import Check, Figure, shares
from evaluation.overlap import Overlap, pooled, words
from evaluation.product import fields_of, points_of
from evaluation.selection import Selection
from evaluation.sets import Row, load_set

# The scorer has its own word lists, so that a change to the product's cannot move the figures.
_PRONOUNS = {"he", "she", "they", "it", "i", "we", "you", "who", "which", "that", "his", "her", "their", "him", "them"}
_TITLES = {"mr", "mrs", "ms", "dr", "sen", "senator", "rep", "gov", "governor", "president", "secretary", "mayor"}
_IN_MARKS = re.compile(r'[“"][^“”"]+[”"]?')


@dataclass(frozen=True, slots=True)
class Quote:
    characters: frozenset[int]
    speaker: str | None = None


def figures(selection: Selection) -> Iterator[Figure]:
    """The baseline takes whatever stands in quotation marks."""
    for name in selection.set_names("quotes"):
        paragraphs = selection.sampled(_paragraphs(load_set(selection.corpus, f"quotes/{name}", selection.half)))
        ours, baseline, speakers, errors = [], [], [], []
        for paragraph in paragraphs:
            text, rows = paragraph["text"], paragraph["rows"]
            quotes, truth = _quotes_in(text), _characters(row["quote"] for row in rows)
            ours.append(_overlap(truth, frozenset[int]().union(*(quote.characters for quote in quotes))))
            baseline.append(_overlap(truth, _characters(match.span() for match in _IN_MARKS.finditer(text))))
            speakers += speaker_checks(rows, quotes)
            if ours[-1].f1 < 0.5:
                errors.append(f"{paragraph['id']}: {text}")
        if paragraphs:
            total = pooled(ours)
            yield Figure(name, "character_f1", total.f1, len(paragraphs), {"baseline": pooled(baseline).f1}, errors)
            yield Figure(name, "character_recall", total.shared / total.labelled, len(paragraphs))
            yield from shares(name, speakers)


def speaker_checks(rows: list[Row], quotes: list[Quote]) -> Iterator[Check]:
    """Checks each labelled quote that has a speaker and is at least half found.

    For a pronoun, ours is right if it is the same word, or the paragraph's last labelled speaker that is no pronoun.
    """
    antecedent: list[str] = []
    for row in sorted((row for row in rows if row["speaker"]), key=lambda row: row["speaker"]):
        written = words(row["text"][slice(*row["speaker"])].lower())
        is_pronoun = _PRONOUNS.issuperset(written)
        antecedent = antecedent if is_pronoun else written
        truth = _characters([row["quote"]])
        if quote := next((quote for quote in quotes if 2 * len(quote.characters & truth) >= len(truth)), None):
            ours = words((quote.speaker or "").lower())
            is_right = ours == written or (not _PRONOUNS.issuperset(ours) and _is_same_speaker(ours, antecedent))
            description = f"{row['id']}: {quote.speaker} for {' '.join(written)}"
            yield Check("speakers_right", is_right, description)
            if not is_pronoun:
                yield Check("speakers_right_without_pronouns", is_right, description)


def _paragraphs(rows: list[Row]) -> list[Row]:
    """The set has a row for each quote, and rows from one paragraph repeat its text."""
    paragraphs = defaultdict(list)
    for row in rows:
        paragraphs[row["id"].partition("#")[0], row["text"]].append(row)
    return [{"id": own[0]["id"], "text": text, "rows": own} for (_, text), own in paragraphs.items()]


def _characters(spans: Iterable[Sequence[int]]) -> frozenset[int]:
    return frozenset(index for span in spans for index in range(*span))


def _overlap(truth: frozenset[int], found: frozenset[int]) -> Overlap:
    return Overlap(len(truth & found), len(found), len(truth))


def _quotes_in(text: str) -> list[Quote]:
    """The article's text has its spaces tidied, so each point is found again in the paragraph."""
    places = [index for index, character in enumerate(text) if not character.isspace()]
    packed = "".join(text.split())
    quotes = []
    for point in points_of(fields_of(text), "quote"):
        wanted = "".join(point["text"].split())
        if (start := packed.find(wanted)) >= 0:
            quotes.append(Quote(_characters([(places[start], places[start + len(wanted) - 1] + 1)]), point["speaker"]))
    return quotes


def _is_same_speaker(ours: list[str], labelled: list[str]) -> bool:
    """One is a part of the other: "Ana Ruiz" for "Mayor Ana Ruiz", or for "Ms Ruiz"."""
    theirs = set(labelled) - _TITLES or set(labelled)
    return bool(ours and theirs) and (set(ours) <= set(labelled) or theirs <= set(ours))
