"""Text and its place on a page."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

SIZE_TOLERANCE = 0.07
"""Sizes of type that differ by a smaller share count as one."""
RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")


@dataclass(frozen=True, slots=True)
class Run:
    """Words on one baseline, with no wide gap between them. Lengths are in points, and `y` grows downwards."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool


@dataclass(frozen=True, slots=True)
class TextPage:
    number: int
    height: float
    runs: list[Run]


@dataclass(frozen=True, slots=True)
class Line(Run):
    page: int
    column: int
    """Counted through the page. A part of the page that has no columns counts as one."""
    margin: float
    """Where its column's longest line ends."""
    has_cells: bool


def rows_of(runs: Iterable[Run]) -> list[list[Run]]:
    """The runs that share a baseline, from the top down, each row from the left."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.y):
        if rows and run.y - rows[-1][0].y < 0.5 * min(run.size, rows[-1][0].size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]


def usual_size(runs: Iterable[Run]) -> float:
    chars: Counter[float] = Counter()
    for run in runs:
        chars[run.size] += len(run.text)
    return max(chars, key=chars.__getitem__, default=0.0)


def is_larger(size: float, other: float) -> bool:
    return size > other * (1 + SIZE_TOLERANCE)
