"""A figure is one measured number. Most are the share of cases that were right."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Figure:
    set: str
    name: str
    value: float
    cases: int
    beside: Mapping[str, float] = field(default_factory=dict)
    """The same figure for a baseline or a peer, by its name."""
    errors: Sequence[str] = ()
    """One line for each case that went wrong."""


class Check(NamedTuple):
    """One case of a figure."""

    figure: str
    is_right: bool
    description: str


def shares(set_name: str, checks: Iterable[Check]) -> Iterator[Figure]:
    """For each figure that the checks name, the share that are right."""
    by_figure = defaultdict(list)
    for check in checks:
        by_figure[check.figure].append(check)
    for name, cases in sorted(by_figure.items()):
        errors = [case.description for case in cases if not case.is_right]
        yield Figure(set_name, name, fmean(case.is_right for case in cases), len(cases), errors=errors)


def table(figures: Sequence[Figure]) -> str:
    """In Markdown."""
    others = list(dict.fromkeys(name for figure in figures for name in figure.beside))
    lines = [["set", "figure", "cases", "parcferme", *others]]
    for figure in figures:
        values = (figure.value, *map(figure.beside.get, others))
        lines.append([figure.set, figure.name, str(figure.cases), *("" if v is None else f"{v:.3f}" for v in values)])
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)
