"""Reads the time of day that follows a date."""

import re
from datetime import time
from functools import cache
from typing import NamedTuple

from parcferme.analyse.parse.vocabulary import any_of
from parcferme.analyse.text.language import in_any_language

_FIRST_HOURS = {"am_words": 0, "noon_words": 9, "pm_words": 12, "night_words": 18}
"""A word places an hour within the twelve that begin here: 11 at night is 23:00, and 2 at night is 02:00."""
_HOURS_RANGE = re.compile(r"[^T:.]*\d[:.]\d\d ?(?:[AaPp]\.?[Mm]\.? ?)?-\d\d?(?!\d)")
"""The end of `10:15-11:30` is no zone."""


class Clock(NamedTuple):
    time: time
    zone: str | None
    """An abbreviation, such as `CET`."""
    hours_ahead: float | None
    """Of UTC, if the zone is given as a number."""


def clock_at_start(text: str) -> Clock | None:
    """None unless the time has a zone."""
    found = _pattern().match(text)
    if not found or _HOURS_RANGE.match(text):
        return None
    hour, minute, second = (int(found[name] or 0) for name in ("hour", "minute", "second"))
    if (word := found["before"] or found["after"]) and hour <= 12:
        start = _first_hours()[word.lower()]
        hour = (start + (hour - start) % 12) % 24
    if hour > 23 or max(minute, second) > 59:
        return None
    ahead = (
        int(found["sign"] + "1") * (int(found["hours"]) + int(found["minutes"] or 0) / 60) if found["sign"] else None
    )
    return Clock(time(hour, minute, second), found["zone"], ahead)


@cache
def _first_hours() -> dict[str, int]:
    return {word.lower(): hour for name, hour in _FIRST_HOURS.items() for word in in_any_language("dates", name)}


@cache
def _pattern() -> re.Pattern[str]:
    half = any_of({form for word in _first_hours() for form in (word, word.upper(), word.title())})
    link, hour_mark, minute_mark, second_mark, ending = (
        any_of(in_any_language("dates", name))
        for name in ("time_links", "hour_marks", "minute_marks", "second_marks", "clock_endings")
    )
    return re.compile(
        rf"(?: ?[(（]\w{{1,3}}[)）])?(?:T|[ ,،|·.-]*(?:{link} )?)(?:(?P<before>{half}) ?)?"
        rf"(?P<hour>\d\d?)(?:[:.]|{hour_mark} ?)(?P<minute>\d\d|\d(?={minute_mark})){minute_mark}?"
        rf"(?:(?::| ?(?=\d\d?{second_mark}))(?P<second>\d\d?)(?:\.\d+|{second_mark})?)?"
        rf" ?(?:{ending} ?)?(?P<after>{half})?+ ?\(?"
        r"(?:(?:GMT|UTC)?(?P<sign>[+-])(?P<hours>\d\d?)(?!\d{3}):?(?P<minutes>\d\d)?"
        r"|(?P<zone>[A-Z]{1,4})\b(?![+-]\d))"
    )
