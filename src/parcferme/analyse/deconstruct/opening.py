"""An article's title and opening, as the type and domain models read them."""

import re
from dataclasses import dataclass
from itertools import accumulate, chain, pairwise, takewhile

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.tokens import LETTER, Tokens, tokenise
from parcferme.analyse.text.vectors.static import OPENING_CHARS, Ids, Vectors, table
from parcferme.model.evidence import Span

_MARKS = '"“”„‚«»‹›「」『』‘’`'
_LOOSE_MARK = re.compile(f"'(?:(?<!{LETTER}')|(?!{LETTER}))")
_EVIDENCE_SENTENCES = 3


@dataclass(frozen=True, slots=True, eq=False)
class Opening:
    doc: Doc
    title: str
    text: str
    """The first `OPENING_CHARS` characters. Like the title, it has no quotation marks."""
    title_words: Tokens
    ids: Ids
    """The title's subword tokens, then the text's."""
    vectors: Vectors
    title_length: int
    """In tokens."""
    sentences: list[Span]
    edges: Ids
    """The index in `ids` at which each sentence starts, then the one at which the last ends."""

    def by_sentence(self, values: NDArray[np.floating]) -> NDArray[np.float64]:
        """For each sentence, the sum of its tokens' values."""
        return np.diff(np.concatenate([[0], values.cumsum(dtype=np.float64)])[self.edges])

    def best_sentences(self, support: NDArray[np.float64]) -> tuple[Span, ...]:
        """The few with most support, if it is above zero, in the order of the text."""
        best = np.argsort(-support, kind="stable")[:_EVIDENCE_SENTENCES]
        return tuple(self.sentences[at] for at in sorted(best) if support[at] > 0)


def read_opening(doc: Doc, title: str | None) -> Opening:
    title, text = (without_marks(part[:OPENING_CHARS]) for part in (title or "", doc.text))
    sentences = [(each.start, each.end) for each in takewhile(lambda each: each.start < len(text), doc.sentences)]
    # Tokenising each sentence takes less than half the time of asking for the tokens' offsets.
    cuts = pairwise([0, *(start for start, _ in sentences), len(text)])
    parts = list(map(table().pieces.ids, [title, *(text[start:end] for start, end in cuts)]))
    ids, edges = np.fromiter(chain(*parts), np.intp), np.fromiter(accumulate(map(len, parts)), np.intp)
    return Opening(doc, title, text, tokenise(title), ids, table().vectors(ids), len(parts[0]), sentences, edges[1:])


def without_marks(text: str) -> str:
    """The text at the same offsets, with a plain apostrophe for a mark inside a word and a space for any other.

    A closing mark and an apostrophe can look alike, so only this makes a model blind to the style of the marks.
    """
    for mark in _MARKS:
        text = text.replace(mark, "'")
    return _LOOSE_MARK.sub(" ", text)
