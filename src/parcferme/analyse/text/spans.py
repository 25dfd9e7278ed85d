"""Paragraphs, and helpers for spans of a text."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from parcferme.formats.markdown import ParagraphKind
from parcferme.model.evidence import Span

MAX_EVIDENCE = 5
"""Spans kept for one finding: enough to check it at a glance."""


@dataclass(frozen=True, slots=True)
class Paragraph:
    start: int
    end: int
    kind: ParagraphKind


def holder(spans: Sequence[Span], offset: int) -> Span | None:
    """The one of these ordered, disjoint spans that holds the offset."""
    index = bisect_right(spans, (offset + 1, 0)) - 1
    return spans[index] if index >= 0 and offset < spans[index][1] else None


def as_evidence(*groups: Iterable[Span]) -> tuple[Span, ...]:
    return tuple(sorted({span for group in groups for span in group})[:MAX_EVIDENCE])
