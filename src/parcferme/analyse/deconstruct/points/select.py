"""Chooses an article's information points."""

from collections.abc import Sequence
from dataclasses import dataclass

from parcferme.analyse.deconstruct.sentences import Sentence
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Point


@dataclass(frozen=True, slots=True)
class Selection:
    points: tuple[Point, ...]
    """Most salient first."""
    candidates: int
    """How many passages qualified, before the cap."""


def information_points(parsed: Parsed, sentences: Sequence[Sentence]) -> Selection:
    found = [s for s in sentences if s.kind == "prose" and len(s.text) >= 30 and not s.text.endswith("?")]
    points = tuple(
        Point(text=s.text, start=s.start, end=s.end, kind="claim", salience=1 / (rank + 1))
        for rank, s in enumerate(found[:12])
    )
    return Selection(points, len(found))
