"""Fetched text, made fit for JSON, a database or one line of a report."""

import re

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_SPACES = re.compile(r"\s+")


def storable(text: str) -> str:
    """NULs and lone surrogates become U+FFFD, so that offsets stay as they were."""
    return _UNSTORABLE.sub("\ufffd", text)


def on_one_line(text: str) -> str:
    """Runs of white space become one space. Controls, which could move a cursor or reverse the line, become U+FFFD."""
    return _CONTROLS.sub("\ufffd", _SPACES.sub(" ", text))
