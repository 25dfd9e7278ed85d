"""Held-out scores for the manifest, on the reported halves of the labelled sets."""

import os
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

from evaluation.selection import Selection

_MEASURES = ("accuracy", "macro_f1", "span_f1")


@dataclass(frozen=True, slots=True)
class Scoring:
    """A part of `python -m evaluation`. No `sets` means all of that part's."""

    part: str
    sets: tuple[str, ...] = ()
    tier: str = "default"

    def scores(self, corpus: Path) -> dict[str, float]:
        selection = Selection(corpus, self.sets, "reported", None, None, ())
        with patch.dict(os.environ, PARCFERME_TIER=self.tier):
            figures = import_module(f"evaluation.parts.{self.part}").figures(selection)
            return {
                f"{figure.set}, {figure.name}": figure.value for figure in figures if figure.name.endswith(_MEASURES)
            }
