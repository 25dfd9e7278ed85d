"""An article's title and opening, as the type and domain models read them."""

import re
from dataclasses import dataclass

from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.tokens import LETTER, Tokens, tokenise
from parcferme.analyse.text.vectors import static
from parcferme.analyse.text.vectors.static import OPENING_CHARS, Ids, token_ids
from parcferme.model.evidence import Span

_MARK = re.compile("""["“”„‚«»‹›「」『』'‘’`]""")
_LOOSE_MARK = re.compile(f"'(?:(?<!{LETTER}')|(?!{LETTER}))")


@dataclass(frozen=True, slots=True, eq=False)
class Opening:
    doc: Doc
    title: str
    text: str
    """The first `OPENING_CHARS` characters. Like the title, it has no quotation marks."""
    title_words: Tokens
    title_ids: Ids
    subwords: static.Tokens

    @property
    def sentence_spans(self) -> list[Span]:
        return [(sentence.start, sentence.end) for sentence in self.doc.sentences if sentence.start < OPENING_CHARS]


def read_opening(doc: Doc, title: str | None) -> Opening:
    title, text = (without_marks(part[:OPENING_CHARS]) for part in (title or "", doc.text))
    return Opening(doc, title, text, tokenise(title), token_ids(title), static.Tokens(text))


def without_marks(text: str) -> str:
    """The text at the same offsets, with a plain apostrophe for a mark inside a word and a space for any other.

    A closing mark and an apostrophe can look alike, so only this makes a model blind to the style of the marks.
    """
    return _LOOSE_MARK.sub(" ", _MARK.sub("'", text))
