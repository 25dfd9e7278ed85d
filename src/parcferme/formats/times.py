"""Lengths of time and moments as people type them, and the clock that the rest of the code is handed."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo, available_timezones

from pydantic import BeforeValidator

Clock = Callable[[], datetime]

_LENGTH = re.compile(r"(\d{1,6}(?:\.\d+)?)\s*([a-z]+)")
_SECONDS = {
    spelling: seconds
    for seconds, spellings in {
        1: "s sec secs second seconds",
        60: "m min mins minute minutes",
        3600: "h hr hrs hour hours",
        86400: "d day days",
        7 * 86400: "w week weeks",
    }.items()
    for spelling in spellings.split()
}
_MINUTES_OR_MONTHS = re.compile(r"[\d.]+\s*M(?: ago)?")
_TIME_OF_DAY = re.compile(
    r"(?P<hour>[01]?\d|2[0-3])(?:[:.](?P<minute>[0-5]\d)(?::00)?)?\s*(?P<half>am|pm)?(?:\s+(?P<zone>[a-z]\S*))?"
)
_LONGEST = timedelta(days=100 * 366)  # Longer durations are cut to this, so that date arithmetic cannot overflow.


def utc_now() -> datetime:
    return datetime.now(UTC)


def with_zone(moment: datetime) -> datetime:
    """A time without a zone is taken as UTC."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def in_utc(when: datetime | date | None) -> datetime | None:
    """A time that sorts. A bare date is its midnight, and a time without a zone is taken as UTC."""
    if isinstance(when, datetime):
        return with_zone(when).astimezone(UTC)
    return datetime(when.year, when.month, when.day, tzinfo=UTC) if when else None


def minute(moment: datetime) -> str:
    return f"{with_zone(moment).astimezone(UTC):%Y-%m-%d %H:%M} UTC"


def read_iso(text: str) -> datetime | date:
    """Parse an ISO date or time. A date without a time stays a date."""
    return date.fromisoformat(text) if len(text) == len("2026-01-31") else datetime.fromisoformat(text)


def read_duration(given: object) -> timedelta:
    """
    >>> read_duration("36 Hours") == read_duration("1.5d")
    True
    """
    if isinstance(given, timedelta):
        return given
    if _MINUTES_OR_MONTHS.fullmatch(str(given).strip()):
        raise ValueError(f"{given!r} may mean minutes or months; write minutes like 15m, and months in days, like 180d")
    text = str(given).strip().lower().removesuffix(" ago")
    match = _LENGTH.fullmatch("0s" if text == "0" else text)
    if not match or match[2] not in _SECONDS:
        raise ValueError(f"{given!r} is not a length of time; write it with its unit, like 90s, 15m, 6h, 2d or 1w")
    return min(timedelta(seconds=float(match[1]) * _SECONDS[match[2]]), _LONGEST)


def read_moment(given: object) -> datetime | timedelta:
    """A date or time (UTC unless it says otherwise), or how long ago."""
    if isinstance(given, timedelta):
        return given
    text = given.isoformat() if isinstance(given, date) else str(given).strip().lower().removesuffix(" ago")
    if _LENGTH.fullmatch(text):
        return read_duration(given)
    try:
        moment = datetime.fromisoformat(re.sub(r"^(\d{4})[/.](\d\d)[/.]", r"\1-\2-", text.upper()))
        return with_zone(moment).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"{given!r} is not a date; write the year first, like 2026-03-14, or an age like 2d"
        ) from error


@dataclass(frozen=True, slots=True)
class TimeOfDay:
    at: time
    zone: str

    def on_day_of(self, moment: datetime) -> datetime:
        zone = UTC if self.zone == "UTC" else ZoneInfo(self.zone)
        return datetime.combine(moment.astimezone(zone).date(), self.at, zone)


def read_time_of_day(given: object) -> object:
    """
    >>> read_time_of_day("6.30 pm asia/kolkata")
    TimeOfDay(at=datetime.time(18, 30), zone='Asia/Kolkata')
    """
    if isinstance(given, TimeOfDay | dict):
        return given
    found = _TIME_OF_DAY.fullmatch(str(given).strip().lower())
    if not found or (found["half"] and not 1 <= int(found["hour"]) <= 12):
        raise ValueError(f"{given!r} is not a time of day; write it like 07:00, or 07:00 Asia/Kolkata")
    zone = "UTC"
    if found["zone"] not in (None, "utc"):
        zone = {name.lower(): name for name in available_timezones()}.get(found["zone"], "")
    if not zone:
        raise ValueError(f"{found['zone']!r} is not a time zone; name one like Europe/Berlin")
    hour = int(found["hour"]) % 12 + 12 * (found["half"] == "pm") if found["half"] else int(found["hour"])
    return TimeOfDay(time(hour, int(found["minute"] or 0)), zone)


def moment_at(when: datetime | timedelta, now: datetime) -> datetime:
    return now - when if isinstance(when, timedelta) else when


Duration = Annotated[timedelta, BeforeValidator(read_duration)]
When = Annotated[datetime | timedelta, BeforeValidator(read_moment)]
Daily = Annotated[TimeOfDay, BeforeValidator(read_time_of_day)]
