"""Reads dates, with their times and zones, from short strings. Incomplete dates are ignored."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache, lru_cache

from parcferme.analyse.parse.vocabulary import any_of, patterns_in_any_language
from parcferme.analyse.text.language import COMMON, Language, codes_with, in_any_language, read_lists
from parcferme.analyse.text.tokens import LETTER, fold

YEARS = range(1800, 2100)
MAX_CHARS = 300
_ZERO_DAYS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30))
"""What software prints for a date that was never set."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?|(?:19|20)\d{6}(?:T\d{4,6}Z?)?", re.ASCII)
_RUN_TOGETHER = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})", re.ASCII)
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?", re.ASCII)
_MAY_HOLD_YEAR = re.compile(r"\d{4}|\d[./]\d\d|['’-]\d\d")
_NAME = rf"(?:(?![\d_]){LETTER}){{2,14}}"
_HOURS_RANGE = re.compile(r"[^T:.]*\d[:.]\d\d ?(?:[AaPp]\.?[Mm]\.? ?)?-\d\d?(?!\d)")
"""The end of `10:15-11:30` is no zone."""
_IN_PATH = re.compile(
    r"(?<=[/_-])((?:19|20)\d\d)(?:([/-])(\d\d?|[a-z]{3,9})\2(\d\d?)(?=/|$)|-(\d\d)-(\d\d)(?!\d)|(\d\d)(\d\d)(?=/))"
)


@dataclass(frozen=True, slots=True)
class Locale:
    """What is known of how the page writes dates."""

    language: str | None = None
    country: str | None = None

    @property
    def day_first(self) -> bool:
        by_language = Language(self.language).lists("dates").get("day_first", False)
        return by_language or self.country in in_any_language("dates", "day_first_countries")

    def hours_ahead(self, zone: str) -> float | None:
        common, own = read_lists(COMMON, "dates"), Language(self.language).lists("dates")
        zones: dict[str, float] = common["zones"] | common["country_zones"].get(self.country, {}) | own.get("zones", {})
        return zones.get(zone)


@dataclass(frozen=True, slots=True)
class DateMention:
    start: int
    end: int
    readings: tuple[date, ...]
    """Two when the day and the month could be swapped."""


def day_of(moment: date) -> date:
    return moment.date() if isinstance(moment, datetime) else moment


def read_stamp(text: str, locale: Locale) -> tuple[date, ...]:
    """The readings of a value that is meant to be a date: none, one, or two if it is ambiguous."""
    text = text.strip()
    if epoch := _EPOCH.fullmatch(text):
        return (datetime.fromtimestamp(int(epoch[1]), UTC),)
    if digits := _RUN_TOGETHER.fullmatch(text):
        text = "T".join(digits.groups())
    if _ISO.fullmatch(text) and (moment := _iso(text)):
        return (moment,) if _is_real(moment) else ()
    mentions = dates_in(text, locale)
    return mentions[0].readings if mentions else ()


def dates_in(text: str, locale: Locale) -> tuple[DateMention, ...]:
    text = text[:MAX_CHARS]
    return _mentions(text, locale) if _MAY_HOLD_YEAR.search(text) else ()


@lru_cache(maxsize=64)  # A byline is searched for its date several times.
def _mentions(text: str, locale: Locale) -> tuple[DateMention, ...]:
    found: list[DateMention] = []
    for spelling in _spellings():
        for match in spelling.finditer(text):
            if not any(match.start() < other.end and other.start < match.end() for other in found):
                days = dict.fromkeys(_days(match, locale))
                if readings := tuple(_with_time(day, text[match.end() :], locale) for day in days):
                    found.append(DateMention(match.start(), match.end(), readings))
    return tuple(sorted(found, key=lambda mention: mention.start))


def date_in_url(url: str) -> date | None:
    match = _IN_PATH.search(url.partition("?")[0][:2000])
    if not match:
        return None
    month, day = (part for part in match.groups()[2:] if part)
    return _day(int(match[1]), int(month) if month.isdigit() else _month(month, "en"), int(day))


def _iso(text: str) -> date | None:
    try:
        return date.fromisoformat(text) if len(text) <= len("2026-01-31") else datetime.fromisoformat(text)
    except ValueError:
        return None


def _is_real(moment: date) -> bool:
    return moment.year in YEARS and day_of(moment) not in _ZERO_DAYS


def _day(year: int, month: int | None, day: int) -> date | None:
    try:
        found = date(year, month, day) if month else None
    except ValueError:
        return None
    return found if found and _is_real(found) else None


def _days(match: re.Match[str], locale: Locale) -> Iterator[date]:
    parts = match.groupdict()
    year = int(parts["year"])
    if len(parts["year"]) == 2:
        year += 2000 if year < 70 else 1900
    elif year not in YEARS:
        year -= Language(locale.language).lists("dates").get("era_offset", 0)
    if "mark" in parts:
        a, b = int(parts["a"]), int(parts["b"])
        if len(parts["year"]) == 2 and parts["mark"] != "/" and len(match[0]) != len("31.01.26"):
            return  # A score or a version number.
        clock = _clock().match(match.string, match.end())
        by_zone = clock is not None and clock["zone"] in in_any_language("dates", "day_first_zones")
        usual, swapped = _day(year, b, a), _day(year, a, b)
        days = [usual or swapped] if parts["mark"] == "." or locale.day_first or by_zone else [usual, swapped]
    else:
        month = _month(parts["name"], locale.language) if "name" in parts else int(parts["month"])
        days = [_day(year, month, int(parts["day"]))]
    yield from filter(None, days)


def _with_time(day: date, rest: str, locale: Locale) -> date:
    """Add the time that follows the date, if it has a zone."""
    clock = _clock().match(rest)
    if not clock or _HOURS_RANGE.match(rest):
        return day
    hour, minute, second, half, sign, zone_hours, zone_minutes, zone = clock.groups()
    ahead = int(sign + "1") * (int(zone_hours) + int(zone_minutes or 0) / 60) if sign else locale.hours_ahead(zone)
    hours = int(hour) % 12 + 12 * (half in "pP") if half else int(hour)
    if ahead is None or abs(ahead) > 14 or hours > 23 or max(int(minute), int(second or 0)) > 59:
        return day
    offset = timezone(timedelta(minutes=round(ahead * 60)))
    return datetime(day.year, day.month, day.day, hours, int(minute), int(second or 0), tzinfo=offset)


def _month(name: str, language: str | None) -> int | None:
    is_ascii, name = name.isascii(), _folded(name)
    if month := _months("en").get(name) or _months(language).get(name):
        return month
    # The template's language may differ from the story's. Short Latin names are skipped, as they are ambiguous.
    if len(name) > 3 or language is None or not is_ascii:
        meanings = {month for other in codes_with("dates") if (month := _months(other).get(name))}
        return meanings.pop() if len(meanings) == 1 else None
    return None


def _folded(text: str) -> str:
    """Also merges the dotless i with i, which upper-case text does not tell apart."""
    return fold(text).replace("ı", "i")


@cache
def _months(language: str | None) -> dict[str, int]:
    months = Language(language).lists("dates").get("months", ())
    return {name: month for month, names in enumerate(months, 1) for name in _folded(names).split()}


def _words(name: str) -> str:
    return any_of(in_any_language("dates", name))


@cache
def _spellings() -> list[re.Pattern[str]]:
    day = rf"(?P<day>\d\d?){_words('ordinals')}?"
    spellings = (
        *patterns_in_any_language("dates", "spellings"),
        r"(?<!\d)(?P<year>\d{4}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)(?!\d)",
        rf"(?<![\d:]){day}[ /-]*(?:{_words('month_links')} )?(?P<name>{_NAME})"
        rf"[.,॰]*[ /-]*(?:{_words('year_links')} )?(?P<year>\d{{4}})(?!\d)",
        rf"(?<!{LETTER})(?P<name>{_NAME})[.,]? ?{day}(?: ?, ?| )(?P<year>\d{{4}})(?!\d)",
        rf"(?<!\d)(?P<year>\d{{4}})\.? (?P<name>{_NAME})\.? (?P<day>\d\d?)(?![\d:])",
        r"(?<!\d)(?P<day>\d\d?)(?:-(?=[a-z]{3}-)| (?=[a-z]{3,9},? ?['’]))(?P<name>[a-z]+)[-, '’]+"
        r"(?P<year>\d\d)(?![\d:])",
        r"\b(?P<name>[a-z]{3}) (?P<day>\d\d?) \d\d:\d\d:\d\d (?:[a-z]{3,4} )?(?P<year>\d{4})(?!\d)",  # C's and Java's.
        r"(?<![\d.])(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)(?![\d:]|\.\d)",
    )
    return [re.compile(spelling, re.I) for spelling in spellings]


@cache
def _clock() -> re.Pattern[str]:
    return re.compile(
        rf"(?:T|[ ,|·-]+(?:{_words('time_links')} )?)(\d\d?)[:.](\d\d)(?::(\d\d)(?:\.\d+)?)? ?(?:([AaPp])\.?[Mm]\.?)? ?"
        r"\(?(?:(?:GMT|UTC)?([+-])(\d\d?)(?!\d{3}):?(\d\d)?|(?P<zone>[A-Z]{1,4})\b(?![+-]\d))"
    )
