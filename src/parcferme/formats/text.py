"""Fetched text, made fit for JSON, a database, one line of a report or a limit of size."""

import re
from collections.abc import Iterator

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_BREAKS = ("\n\n", "\n", "। ", ". ", "。", " ")
_SPACES = re.compile(r"\s+")


def storable(text: str) -> str:
    """NULs and lone surrogates become U+FFFD, so that offsets stay as they were."""
    return _UNSTORABLE.sub("\ufffd", text)


def on_one_line(text: str) -> str:
    """Runs of white space become one space. Controls, which could move a cursor or reverse the line, become U+FFFD."""
    return _CONTROLS.sub("\ufffd", _SPACES.sub(" ", text))


def parts_of(text: str, most_chars: int) -> Iterator[str]:
    """The whole text in parts, each ending at the best break in the second half of its room."""
    start = 0
    while len(text) - start > most_chars:
        breaks = ((text.rfind(mark, start + most_chars // 2, start + most_chars), mark) for mark in _BREAKS)
        end = next((at + len(mark) for at, mark in breaks if at >= 0), start + most_chars)
        yield text[start:end]
        start = end
    yield text[start:]
