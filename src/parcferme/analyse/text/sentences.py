"""Sentences with exact spans, from a text whose quotation marks are all “ and ”.

sentencex finds the full stops. It never splits a quotation, so we remove the marks first. It also cuts after some
titles, initials and ordinals, and we undo those cuts.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise
from typing import NamedTuple

import sentencex

from parcferme.analyse.text.language import Language, codes_with, in_any_language, read_lists
from parcferme.analyse.text.spans import Paragraph
from parcferme.formats.markdown import ParagraphKind

WINDOW_CHARS = 4000
"""A paragraph is read in windows of this size, which keeps the time linear. No sentence is longer."""
RUN_ON_CHARS = 1200
"""A longer sentence, such as a resolution's, is too long to be a point, and is cut at its semicolons."""
UNSPACED_CLAUSE_CHARS = 80
"""Thai and Lao end a sentence with a mere space; one this far into the sentence is taken for its end."""

_QUOTATION_MARK = re.compile(r"""[“”'’](?!(?<=\w['’])\w)""")
_INNER_STOP = re.compile(r"[^a-z \w\s,'’\"“”%:;()/-](?!['’\"”]?$)")
_CLOSERS = re.compile(r"[”）)\]]+|[ \xa0\u202f]”")
_SURE_STOP = re.compile(r"[।॥。！？۔؟။።|](?:(?<!\|)[।！？]*|(?<=[\u0900-\u097f].) |(?<=[\u0900-\u097f] .) )")
_UNSPACED_BREAK = re.compile(r"[\u0e01-\u0eff] (?=[\u0e01-\u0eff])")
_CARRIES_ON = re.compile(r"[,;:，、]|と(?!ころ|はいえ|もに|くに)|って|이?라고|고 ")
_SPELT_BREAK = re.compile(r"\\n(?<=\S..)(?: ?\\n)*(?![a-z”)])")
_SEMICOLON = re.compile("; ")
_INITIALS = re.compile(r"(?:\w\.)*[^\W\d]")


class Sentence(NamedTuple):
    start: int
    end: int
    text: str
    kind: ParagraphKind
    paragraph: int
    """The index of its paragraph in `Doc.paragraphs`."""


def split_sentences(whole_text: str, paragraphs: Sequence[Paragraph], language: Language) -> list[Sentence]:
    """Every sentence in order. None crosses a paragraph; a heading, row or block of code is not split."""
    sentences = []
    for index, paragraph in enumerate(paragraphs):
        text = whole_text[paragraph.start : paragraph.end]
        whole = paragraph.kind in ("heading", "row", "code")
        split = _spans_by_line if "\\n" in text else sentence_spans
        for start, end in _trimmed(text, 0, len(text)) if whole else split(text, language):
            sentences.append(
                Sentence(paragraph.start + start, paragraph.start + end, text[start:end], paragraph.kind, index)
            )
    return sentences


def _spans_by_line(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """Exports often spell a line break as a backslash and an n. It ends a sentence, and is no part of one."""
    offset = 0
    for first, last in [*(match.span() for match in _SPELT_BREAK.finditer(text)), (len(text), len(text))]:
        yield from ((offset + start, offset + end) for start, end in sentence_spans(text[offset:first], language))
        offset = last


def sentence_spans(text: str, language: Language) -> Iterator[tuple[int, int]]:
    """The spans of one paragraph's sentences, without the space around them."""
    offset = 0
    while offset < len(text):
        window = text[offset : offset + WINDOW_CHARS]
        ends = _sentence_ends(window, language)
        if offset + len(window) == len(text):
            ends.append(len(window))
        elif not ends or ends[-1] < WINDOW_CHARS // 2:
            ends.append(window.rfind(" ", WINDOW_CHARS // 2) + 1 or len(window))
        if len(window) > RUN_ON_CHARS:
            ends = list(_with_semicolons(window, ends))
        for start, end in pairwise([0, *ends]):
            yield from _trimmed(text, offset + start, offset + end)
        offset += ends[-1]


def _with_semicolons(text: str, ends: list[int]) -> Iterator[int]:
    for start, end in pairwise([0, *ends]):
        if end - start > RUN_ON_CHARS:
            yield from (match.end() for match in _SEMICOLON.finditer(text, start, end - 1))
        yield end


def _trimmed(text: str, start: int, end: int) -> list[tuple[int, int]]:
    piece = text[start:end].lstrip()
    return [(end - len(piece), end - len(piece) + len(piece.rstrip()))] if piece else []


def _sentence_ends(text: str, language: Language) -> list[int]:
    """Where sentences end, the last one apart."""
    may_be_unspaced = len(text) >= UNSPACED_CLAUSE_CHARS and not text.isascii() and _UNSPACED_BREAK.search(text)
    if not may_be_unspaced and "\n" not in text and not _INNER_STOP.search(text):
        return []
    bare = _QUOTATION_MARK.sub(" ", text).replace("\n", " ")
    stops = {match.end() for match in _SURE_STOP.finditer(text)}
    position = 0
    for piece in sentencex.segment(language.code or "en", bare):
        piece = piece.strip()
        position = bare.index(piece, position) + len(piece)
        stops.add(position)
    if may_be_unspaced:
        stops.update(_unspaced_stops(text))
    ends = [0]
    for stop in sorted(stops):
        closers = _CLOSERS.match(text, stop)
        end = closers.end() if closers else stop
        if end > ends[-1] and not _goes_on(text[max(ends[-1], stop - 20) : stop], text[end : end + 12], language):
            ends.append(end)
    return ends[1:]


def _unspaced_stops(text: str) -> Iterator[int]:
    last = 0
    for match in _UNSPACED_BREAK.finditer(text):
        if match.start() - last >= UNSPACED_CLAUSE_CHARS:
            last = match.start() + 1
            yield last


def _goes_on(before: str, after: str, language: Language) -> bool:
    after = after.lstrip()
    if not after or not before.strip() or _CARRIES_ON.match(after):
        return True
    if before[-1] in ".?!…" and after[0].islower() and after[:3].islower():
        return True
    if before[-1] != ".":
        return False
    word = before.split()[-1][:-1].lstrip("(“").rpartition("-")[2]
    if word.isdecimal():
        is_ordinal = len(word) <= 2 or (len(word) == 3 and _follows_an_article(before, language))
        return is_ordinal and (language.code in _with_ordinal_stops() or before.strip() == f"{word}.")
    if word.isupper() and word != "I" and _INITIALS.fullmatch(word):
        return not after.startswith(_openers())
    return word.rpartition(".")[2] in _abbreviations()


def _follows_an_article(before: str, language: Language) -> bool:
    """As in "zum 100. Geburtstag". A number this large may as well end its sentence: "Es kamen 120."."""
    return "".join(before.lower().split()[-2:-1]) in language.words("sentences", "before_ordinals")


@cache
def _abbreviations() -> frozenset[str]:
    """Those of all languages, since a text names foreigners with their titles."""
    return frozenset(in_any_language("sentences", "abbreviations"))


@cache
def _openers() -> tuple[str, ...]:
    return tuple(f"{word} " for word in in_any_language("sentences", "openers"))


@cache
def _with_ordinal_stops() -> frozenset[str]:
    return frozenset(code for code in codes_with("sentences") if read_lists(code, "sentences").get("ordinal_stop"))
