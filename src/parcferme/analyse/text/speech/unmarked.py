"""Direct speech that one paragraph's marks do not show: a quotation that runs on, and an embedded post."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from parcferme.analyse.text.quotations import CLOSER, OPENER
from parcferme.model.evidence import Span

MAX_RUN_ON_PARAGRAPHS = 8
_POST_SIGNATURE = re.compile(r"\s{1,3}[—–] ?[^\n()—–]{1,60} \(@\w+\) [^\n]{6,25}$", re.MULTILINE)
_ENDS_SPEECH = tuple(".,!?।。！？…")


def quotations_by_paragraph(text: str, paragraphs: Sequence[Span], marked: Sequence[Span]) -> list[list[Span]]:
    """`marked` holds the quotations that open in their own paragraph."""
    found = [list(marked[bisect_left(marked, (start, 0)) : bisect_left(marked, (end, 0))]) for start, end in paragraphs]
    for index, (start, end) in enumerate(paragraphs):
        closer = text.find(CLOSER, start, found[index][0][0] if found[index] else end)
        if closer <= start:
            continue
        first = index
        while first and index - first < MAX_RUN_ON_PARAGRAPHS and not found[first - 1]:
            first -= 1
        if first and found[first - 1] and is_left_open(text, found[first - 1][-1]):
            found[first:index] = [[paragraph] for paragraph in paragraphs[first:index]]
        elif not text[start:closer].rstrip().endswith(_ENDS_SPEECH):
            continue
        found[index].insert(0, (start, closer + 1))
    for index, post in _posts(text, paragraphs):
        found[index] = [post]
    return found


def is_left_open(text: str, quotation: Span) -> bool:
    start, end = quotation
    return text[end - 1] != CLOSER or text.count(OPENER, start, end) > text.count(CLOSER, start, end)


def _posts(text: str, paragraphs: Sequence[Span]) -> Iterator[tuple[int, Span]]:
    """The paragraph ahead of each line such as "— Ana Ruiz (@ana) May 3, 2026"."""
    for signature in _POST_SIGNATURE.finditer(text) if " (@" in text else ():
        index = bisect_left(paragraphs, (signature.start(), 0)) - 1
        if index >= 0 and signature.start() <= paragraphs[index][1]:
            yield index, (paragraphs[index][0], signature.start())
