"""The user's own columns, gathered over a whole stream of records."""

import json
from collections.abc import Callable, Iterable, Mapping

from pydantic import JsonValue

# Without a limit, rows that each add new columns would make the table's size grow quadratically.
MAX_COLUMNS = 1000
OVERFLOW = "further_columns"
_PREFIX = "extra_"
_EXACT_IN_A_FLOAT = 2**53


class UserColumns:
    def __init__(self) -> None:
        self.names: list[str] = []
        self.overflowed = False
        self._kinds: dict[str, set[type]] = {}

    def add(self, extra: Mapping[str, JsonValue]) -> dict[str, JsonValue]:
        """Register a record's columns, and return those that are past `MAX_COLUMNS`."""
        new: list[str] = []
        further = {}
        for name, value in extra.items():
            if name in self._kinds:
                if new:  # Keep the user's order: the new columns come before this known one.
                    at = self.names.index(name)
                    self.names[at:at], new = new, []
            elif len(self._kinds) < MAX_COLUMNS:
                self._kinds[name] = set()
                new.append(name)
            else:
                further[name], self.overflowed = value, True
                continue
            if value is not None:
                too_big = isinstance(value, int) and abs(value) > _EXACT_IN_A_FLOAT
                self._kinds[name].add(str if too_big else type(value))
        self.names += new
        return further

    def kind(self, name: str) -> type:
        """`bool`, `int` or `float` if that holds all the column's values exactly, else `str`."""
        kinds = self._kinds[name]
        if kinds in ({bool}, {int}):
            return next(iter(kinds))
        return float if kinds and kinds <= {int, float} else str

    def headings(self, ours: Iterable[str], spelt: Callable[[str], str] = str) -> dict[str, str]:
        """Each column's heading. They are unique whatever the letter case, which spreadsheets and databases ignore."""
        taken = {"", OVERFLOW, *ours}
        headings = {}
        for name in self.names:
            if (heading := spelt(name)).casefold() not in taken:
                headings[name] = heading
                taken.add(heading.casefold())
        for name in (name for name in self.names if name not in headings):
            heading, number = spelt(_PREFIX + name), 1
            while heading.casefold() in taken:
                number += 1
                heading = spelt(f"{_PREFIX}{number}_{name}")
            headings[name] = heading
            taken.add(heading.casefold())
        return {name: headings[name] for name in self.names}


def as_text(value: JsonValue) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
