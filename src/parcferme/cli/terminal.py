"""Writing to a person's terminal. Fetched text stays text there: it cannot move the cursor or reorder a line."""

import re
import sys

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def inert(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text)


def say(message: str) -> None:
    """Messages and accounting go to stderr; stdout is for records."""
    print(inert(message), file=sys.stderr, flush=True)


def wants_text(readable: bool | None) -> bool:
    """`readable` is what `--readable` or `--json` said, if either was given."""
    return sys.stdout.isatty() if readable is None else readable
