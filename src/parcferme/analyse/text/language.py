"""A language is a folder of word lists, `lang/CODE/`. It covers the topics for which it has a file."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import tomli  # The compiled build of `tomllib`: a first page reads some 170 files.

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

    def words(self, topic: str, key: str) -> list[str]:
        """The entries of one list: those that hold in every language, then its own."""
        common = read_lists(COMMON, topic) if topic in _topics()[COMMON] else {}
        return listed(f"{common.get(key, '')},{self.lists(topic).get(key, '')}")


def load_language(tag: str | None) -> Language:
    """The language of a tag such as `en-GB`."""
    code = re.split("[-_]", tag.lower())[0] if tag else None
    return Language(read_lists(COMMON, "codes").get(code or "", code))


def listed(entries: str) -> list[str]:
    """The entries of a word list, which data files separate by commas or line ends."""
    return [entry for part in re.split(r"[,\n]", entries) if (entry := part.strip())]


@cache
def in_any_language(topic: str, key: str) -> tuple[str, ...]:
    """The entries of one list in all languages, for text whose language is mixed or not known."""
    languages = map(Language, (None, *codes_with(topic)))
    return tuple(dict.fromkeys(entry for language in languages for entry in language.words(topic, key)))


@cache
def _topics() -> dict[str, frozenset[str]]:
    """By folder."""
    folders = (folder for folder in FOLDER.iterdir() if folder.is_dir())
    return {each.name: frozenset(file.stem for file in each.iterdir() if file.suffix == ".toml") for each in folders}


@cache
def codes_with(topic: str) -> tuple[str, ...]:
    """The languages that cover `topic`, in alphabetical order."""
    return tuple(sorted(code for code, topics in _topics().items() if topic in topics and code != COMMON))


@cache
def read_lists(folder: str, topic: str) -> dict[str, Any]:
    return tomli.loads((FOLDER / folder / f"{topic}.toml").read_text("utf-8"))
