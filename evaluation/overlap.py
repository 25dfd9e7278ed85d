"""Compares an extracted text with a labelled one.

The scorers have a tokeniser of their own, so that a change to the product's cannot move the figures.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

import regex

from evaluation.sets import Row

SHINGLE_WORDS = 4

# Thai and Lao, Myanmar, Khmer, kana and Han do not put spaces between words.
_UNSPACED = (
    r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
    r"\U00020000-\U000323af]"
)
_LETTER = r"[\p{L}\p{N}_]"
_SPACED = rf"[{_LETTER}--{_UNSPACED}]"
_WORD = regex.compile(rf"[{_LETTER}&&{_UNSPACED}]\p{{M}}*|{_SPACED}[{_SPACED}\p{{M}}]*", regex.VERSION1)
_ZERO_WIDTH = regex.compile(r"[\u00ad\u200b-\u200f\u2060\ufeff]")


class Overlap(NamedTuple):
    """How many items are in both the answer and the label, in the answer, and in the label."""

    shared: int
    given: int
    labelled: int

    @property
    def f1(self) -> float:
        return 2 * self.shared / (self.given + self.labelled) if self.given or self.labelled else 1.0


def pooled(overlaps: Iterable[Overlap]) -> Overlap:
    return Overlap(*map(sum, zip(Overlap(0, 0, 0), *overlaps, strict=True)))


def tidy(text: str | None) -> str:
    return " ".join(unicodedata.normalize("NFC", _ZERO_WIDTH.sub("", text or "")).split())


def words(text: str | None) -> list[str]:
    """In a script without spaces, each character counts as a word."""
    return _WORD.findall(tidy(text))


def letters(text: str | None) -> str:
    """The form in which titles and names are compared: no case, punctuation or spaces."""
    return "".join(words(unicodedata.normalize("NFKC", text or "").casefold()))


def body_overlap(labelled: str, given: str | None) -> Overlap:
    """Counts shingles, which are runs of four words."""
    ours, theirs = _shingles(given), _shingles(labelled)
    return Overlap((ours & theirs).total(), ours.total(), theirs.total())


def snippet_overlap(row: Row, given: str | None) -> Overlap:
    """Counts the snippets that the body should hold (`with`) and should not (`without`)."""
    body = tidy(given)
    wanted, unwanted = (sum(tidy(snippet) in body for snippet in row.get(key, ())) for key in ("with", "without"))
    return Overlap(wanted, wanted + unwanted, len(row.get("with", ())))


def text_f1(row: Row, given: str | None) -> float:
    """Against the labelled body, or against the snippets if the page has none."""
    return (body_overlap(row["body"], given) if "body" in row else snippet_overlap(row, given)).f1


def author_overlap(labelled: Iterable[str], given: Iterable[str]) -> Overlap:
    ours, theirs = (set(filter(None, map(letters, names))) for names in (given, labelled))
    return Overlap(len(ours & theirs), len(ours), len(theirs))


def _shingles(text: str | None) -> Counter[tuple[str, ...]]:
    found = words(text)
    if 0 < len(found) < SHINGLE_WORDS:
        return Counter([tuple(found)])
    return Counter(zip(*(found[skip:] for skip in range(SHINGLE_WORDS)), strict=False))
