"""Cuts an article into paragraphs and segments, so that a browser never has to count characters.

Spans are code points, which is how Python counts and not how JavaScript does, and they overlap, which elements cannot.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from parcferme.model.evidence import Span

OPENING_CHARS = 60_000
"""About an hour's reading. Past it, only paragraphs where some evidence begins are shown, until more is asked for."""
_PARAGRAPH_BREAK = re.compile(r"\n\n+")


@dataclass(frozen=True, slots=True)
class Segment:
    start: int
    text: str
    within: tuple[str, ...]
    """The keys of the evidence that covers it."""
    opens: tuple[str, ...]
    """The keys of the evidence that begins here."""


@dataclass(frozen=True, slots=True)
class Omission:
    left_out: int
    """Paragraphs."""


def marked(
    text: str, evidence: Mapping[str, Sequence[Span]], *, whole: bool = False
) -> Iterator[list[Segment] | Omission]:
    starts: defaultdict[int, list[str]] = defaultdict(list)
    ends: defaultdict[int, list[str]] = defaultdict(list)
    for key, spans in evidence.items():
        for start, end in spans:
            starts[start].append(key)
            ends[end].append(key)
    cuts = sorted({*starts, *ends})
    firsts = sorted(min(spans)[0] for spans in evidence.values() if spans)
    covering: Counter[str] = Counter()
    passed = left_out = 0
    for begin, finish in _paragraphs(text):
        if not (whole or begin < OPENING_CHARS or bisect_left(firsts, begin) < bisect_left(firsts, finish)):
            left_out += 1
            continue
        if left_out:
            yield Omission(left_out)
            left_out = 0
        edges = [begin, *cuts[bisect_right(cuts, begin) : bisect_left(cuts, finish)], finish]
        segments = []
        for start, end in pairwise(edges):
            while passed < len(cuts) and cuts[passed] <= start:
                covering.update(starts.get(cuts[passed], ()))
                covering -= Counter(ends.get(cuts[passed], ()))
                passed += 1
            segments.append(Segment(start, text[start:end], tuple(covering), tuple(starts.get(start, ()))))
        yield segments
    if left_out:
        yield Omission(left_out)


def _paragraphs(text: str) -> Iterator[Span]:
    begin = 0
    for gap in _PARAGRAPH_BREAK.finditer(text):
        if gap.start() > begin:
            yield begin, gap.start()
        begin = gap.end()
    if begin < len(text):
        yield begin, len(text)
