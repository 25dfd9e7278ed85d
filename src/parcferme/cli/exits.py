"""Exit codes."""

from enum import IntEnum


class Exit(IntEnum):
    OK = 0
    BROKEN = 1
    USAGE = 2
    FAILURES = 3
    INTERRUPTED = 130
