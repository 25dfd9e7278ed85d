"""Cuts an article into stretches, and reads what each shows of speech: its quotations and its clause of speech."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from operator import attrgetter
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.quotations import CLOSER, OPENER
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.speech.clauses import QUOTED, Clause, read_clause
from parcferme.analyse.text.speech.frames import framed_clause
from parcferme.analyse.text.speech.unmarked import is_left_open, quotations_by_paragraph
from parcferme.analyse.text.tokens import Tokens, folded_words
from parcferme.model.evidence import Span

MAX_CLAUSE_CHARS = 4000
MAX_TAG_OPENING_WORDS = 4
DASHES = ("– ", "— ", "- ", "− ")
_LETTER = re.compile(r"[^\W\d_]")
_EXCLAIMED = re.compile(r"""[?!]”{1,2} $""")
_SIGNATURE = re.compile(
    r"\s{0,3}(?:[—–―~]|--?) ?(?:([^\n()—–]{1,60}) \(@\w+\) [^\n]{6,25}|([^\W\da-z][^\n“”:!?]{1,90}(?<![.।])))$",
    re.MULTILINE,
)


class Stretch(NamedTuple):
    """A sentence, or several that one quotation runs through. All its spans are of the article's text."""

    start: int
    end: int
    paragraph: int
    own_words: str
    """Its text, with quotations overwritten."""
    quotations: list[Span]
    said: list[Span]
    """The words within its quotation marks or after its speech dash, but not the titles of works."""
    clause: Clause | None
    left_open: bool
    """Its last quotation goes on in the next paragraph."""

    @property
    def stands_alone(self) -> bool:
        return bool(self.said) and not _LETTER.search(self.own_words)


def stretches(
    text: str, tokens: Tokens, sentences: Sequence[Sentence], quotations: Sequence[Span], lexicon: Lexicon
) -> Iterator[Stretch]:
    """The text cut at those ends of its `sentences` that lie outside quotations."""
    paragraphs = {
        index: [(sentence.start, sentence.end) for sentence in group]
        for index, group in groupby(sentences, attrgetter("paragraph"))
    }
    cues = list(compress(tokens.starts, map(lexicon.clause_tokens.__contains__, tokens.folded)))
    extents = [(spans[0][0], spans[-1][1]) for spans in paragraphs.values()]
    by_paragraph = quotations_by_paragraph(text, extents, quotations)
    for (index, spans), inside in zip(paragraphs.items(), by_paragraph, strict=True):
        opening = spans[0][0]
        dashed = lexicon.dash_quotes and text.startswith(DASHES, opening)
        for start, end, quoted in _join(_with_tags(text, spans, lexicon), inside):
            own_cues = cues[bisect_left(cues, start) : bisect_left(cues, end)]
            if not (quoted or dashed or own_cues) and lexicon.covered:
                yield Stretch(start, end, index, text[start:end], [], [], None, left_open=False)
                continue
            own_words = _overwrite(text, start, end, quoted)
            has_cue = any(own_words[cue - start] != QUOTED for cue in own_cues)
            signed = _signature(text, quoted[-1]) if quoted and quoted[-1][0] == start else None
            said = [words for span in quoted if (words := _within_marks(text, span, lexicon))]
            clause = signed or _clause(text, start, own_words, quoted, lexicon, has_cue=has_cue, has_words=bool(said))
            if dashed:
                said = _after_dash(text, max(start, opening + len(DASHES[0])), end, clause)
            left_open = bool(quoted) and quoted[-1][1] == spans[-1][1] and is_left_open(text, quoted[-1])
            yield Stretch(start, end, index, own_words, quoted, said, clause, left_open and not signed)


def _signature(text: str, quotation: Span) -> Clause | None:
    """The name after a dash that follows a quotation and ends the line."""
    found = _SIGNATURE.match(text, quotation[1])
    if found is None:
        return None
    speaker = found.span(1 if found[1] else 2)
    return Clause(speaker, speaker[0], "signature", has_content=True)


def _clause(
    text: str, start: int, own_words: str, quoted: Sequence[Span], lexicon: Lexicon, *, has_cue: bool, has_words: bool
) -> Clause | None:
    if len(own_words) > MAX_CLAUSE_CHARS:
        return None
    if quoted and not _LETTER.search(own_words):
        return None
    for first, last in quoted:  # A comma inside the closing mark is read as if it stood outside.
        if last - first > 3 and text[last - 2] in ",?!" and text[last : last + 1] == " ":
            own_words = f"{own_words[: last - start - 1]},{own_words[last - start :]}"
    clause = None
    if lexicon.cue_words and (has_cue or f"{QUOTED}, " in own_words):
        clause = read_clause(own_words, lexicon, quoted=has_words)
    elif not lexicon.covered:
        clause = framed_clause(own_words)
    return clause.moved(start) if clause else None


def _after_dash(text: str, start: int, end: int, clause: Clause | None) -> list[Span]:
    if clause and clause.speaker:
        end = max(text.rfind(mark, start, min(clause.cue, clause.speaker[0])) for mark in ",?!–—")
    return [(start, end)] if start < end else []


def _within_marks(text: str, quotation: Span, lexicon: Lexicon) -> Span | None:
    """None for the name of a work or a thing, which has a capital on each word that is no function word."""
    written = text[slice(*quotation)]
    inner = written.removeprefix(OPENER).removesuffix(CLOSER).strip()
    if not inner:
        return None
    words = (word for word in inner.split() if word not in lexicon.function_words)
    is_sentence = inner[-1] in ".,!?" and not text[max(0, quotation[0] - 2) : quotation[0]].strip()[-1:].isalpha()
    if inner[0].isupper() and not is_sentence and not any(word[0].islower() for word in words):
        return None
    start = quotation[0] + written.index(inner)
    return start, start + len(inner)


def _with_tags(text: str, sentences: Sequence[Span], lexicon: Lexicon) -> list[Span]:
    """Puts "Ruiz said." back on a quotation that ends in a question or exclamation mark."""
    joined = list(sentences[:1])
    for start, end in sentences[1:]:
        if _EXCLAIMED.search(text[max(0, start - 5) : start]) and _is_tag(text[start:end], lexicon):
            joined[-1] = (joined[-1][0], end)
        else:
            joined.append((start, end))
    return joined


def _is_tag(sentence: str, lexicon: Lexicon) -> bool:
    words = folded_words(sentence)
    opening = words[:MAX_TAG_OPENING_WORDS]
    verbs = lexicon.speech.starts(opening) or lexicon.reporting.starts(opening)
    if not verbs or OPENER in sentence:
        return False
    after = words[verbs[0] + 1 :]
    return not after or any(after[0] in kind for kind in (lexicon.prepositions, lexicon.days, lexicon.adverbs))


def _join(sentences: Sequence[Span], quoted: Sequence[Span]) -> Iterator[tuple[int, int, list[Span]]]:
    index, opened = 0, None
    inside: list[Span] = []
    for number, (start, end) in enumerate(sentences, 1):
        opened = start if opened is None else opened
        while index < len(quoted) and quoted[index][0] < end:
            inside.append(quoted[index])
            index += 1
        if not inside or inside[-1][1] <= end or number == len(sentences):
            yield opened, end, [(max(first, opened), min(last, end)) for first, last in inside]
            opened, inside = None, []


def _overwrite(text: str, start: int, end: int, quoted: Sequence[Span]) -> str:
    pieces = []
    for first, last in quoted:
        pieces += [text[start:first], QUOTED * (last - first)]
        start = last
    return "".join([*pieces, text[start:end]])
