"""A language is a folder of word lists, `lang/CODE/`. It covers the topics for which it has a file."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent.parent / "lang"
COMMON = "common"
"""The folder of lists that hold for every language."""


@dataclass(frozen=True, slots=True)
class Language:
    code: str | None
    """The primary subtag, or None if the language is not known."""

    def covers(self, topic: str) -> bool:
        return self.code in codes_with(topic)

    def lists(self, topic: str) -> dict[str, Any]:
        """Its own lists on `topic`; none if it does not cover it. They are shared: do not change them."""
        return read_lists(self.code, topic) if self.code and self.covers(topic) else {}


@cache
def codes_with(topic: str) -> tuple[str, ...]:
    """The languages that cover `topic`, in alphabetical order."""
    return tuple(sorted({file.parent.name for file in FOLDER.glob(f"*/{topic}.toml")} - {COMMON}))


@cache
def read_lists(folder: str, topic: str) -> dict[str, Any]:
    return tomllib.loads((FOLDER / folder / f"{topic}.toml").read_text("utf-8"))
