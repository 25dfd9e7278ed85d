"""Which parts of a text are someone else's words."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import lru_cache

from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.sentences import Sentence
from parcferme.model.evidence import Span

# A double quotation left open runs to the end of its paragraph, as in a speech of several paragraphs.
_QUOTATION = re.compile(
    r"""“[^”“"\n]*[”“"]?|"[^"”\n]*["”]?|„[^“”"\n]*[“”"]?|«[^»\n]*»?|»[^«\n]*«?"""
    r"""|‘‘[^\n]*?(?:’’|''|”|(?=\n)|$)"""
    r"""|[‘'](?<![\w\u0900-\u0963].)(?:[^‘'’\n]|['’](?=\w)(?<=\w.)){1,600}+['’]"""
)


@lru_cache(maxsize=1)
def quotations(text: str) -> tuple[Span, ...]:
    return tuple(match.span() for match in _QUOTATION.finditer(text))


def holder(spans: Sequence[Span], offset: int) -> Span | None:
    """The one of these ordered, disjoint spans that holds the offset."""
    index = bisect_right(spans, (offset + 1, 0)) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None


class Voice:
    """Sorts cues into the writer's own and those in quotations or reported speech."""

    def __init__(self, parsed: Parsed, sentences: Sequence[Sentence], attributions: Iterable[Span] = ()) -> None:
        self._sentences = [(sentence.start, sentence.end) for sentence in sentences]
        self._quotations = quotations(parsed.text)
        self._borrowed = {(sentence.start, sentence.end) for sentence in sentences if sentence.kind == "quote"}
        self.reported = self.sentences_of(self.unquoted(attributions))
        self._borrowed.update(self.reported)

    def sentence_of(self, cue: Span) -> Span:
        return holder(self._sentences, cue[0]) or cue

    def sentences_of(self, cues: Iterable[Span]) -> list[Span]:
        return sorted({self.sentence_of(cue) for cue in cues})

    def unquoted(self, cues: Iterable[Span]) -> list[Span]:
        return [cue for cue in cues if not holder(self._quotations, cue[0])]

    def own(self, cues: Iterable[Span]) -> list[Span]:
        return [cue for cue in self.unquoted(cues) if self.sentence_of(cue) not in self._borrowed]
