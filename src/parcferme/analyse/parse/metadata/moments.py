"""Reads dates, with their times and zones, from short strings. Incomplete dates are ignored."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta, timezone
from functools import cache, lru_cache

from parcferme.analyse.parse.metadata.calendars import CALENDARS, GREGORIAN, Calendar
from parcferme.analyse.parse.metadata.clocks import clock_at_start
from parcferme.analyse.parse.vocabulary import any_of, patterns_in_any_language
from parcferme.analyse.text.language import COMMON, Language, codes_with, in_any_language, read_lists
from parcferme.analyse.text.tokens import LETTER, fold

MAX_CHARS = 300
FIRST_SHORT_YEAR_OF_OTHER_CENTURY = 40
"""A year of two digits is in this century if it is lower."""
_ZERO_DAYS = (date(1970, 1, 1), date(1969, 12, 31), date(1900, 1, 1), date(1899, 12, 30))
"""What software prints for a date that was never set."""

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d[\d:.]*(?:Z|[+-][\d:]+)?)?|(?:19|20)\d{6}(?:T\d{4,6}Z?)?", re.ASCII)
_RUN_TOGETHER = re.compile(r"((?:19|20)\d{6})(\d{4}|\d{6})", re.ASCII)
_EPOCH = re.compile(r"(1\d{9})(?:\d{3})?", re.ASCII)
_MAY_HOLD_YEAR = re.compile(r"\d{4}|\d[./]\d\d|['’-]\d\d|年|[^\x00-\u024f]\.? ?\d\d")
_NAME = rf"(?:(?![\d_]){LETTER}){{2,14}}"
_HAN_DIGITS = str.maketrans("〇○零一元二三四五六七八九", "0001123456789")
_NATIVE_DIGIT = re.compile(r"(?![0-9])\d")
_WIDE_MARKS = str.maketrans("／：．－＋", "/:.-+")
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

    @property
    def calendars(self) -> tuple[Calendar, ...]:
        by_language = Language(self.language).lists("dates").get("calendar")
        by_country = read_lists(COMMON, "dates")["country_calendars"].get(self.country)
        return GREGORIAN, *(CALENDARS[name] for name in (by_language, by_country) if name)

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
    text = _in_ascii_digits(text.strip()[:MAX_CHARS])
    if epoch := _EPOCH.fullmatch(text):
        return (datetime.fromtimestamp(int(epoch[1]), UTC),)
    if digits := _RUN_TOGETHER.fullmatch(text):
        text = "T".join(digits.groups())
    if _ISO.fullmatch(text):
        is_other_calendar = text[4] == "-" and int(text[:4]) not in GREGORIAN.years
        if is_other_calendar and (day := _day(int(text[:4]), int(text[5:7]), int(text[8:10]), locale.calendars)):
            text = day.isoformat() + text[10:]
        if moment := _iso(text):
            return (moment,) if _is_real(moment) else ()
    mentions = dates_in(text, locale)
    return mentions[0].readings if mentions else ()


def dates_in(text: str, locale: Locale) -> tuple[DateMention, ...]:
    text = _in_ascii_digits(text[:MAX_CHARS])
    return _mentions(text, locale) if _MAY_HOLD_YEAR.search(text) else ()


def _in_ascii_digits(text: str) -> str:
    """Every character keeps its place."""
    return text if text.isascii() else _NATIVE_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_WIDE_MARKS))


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
    return moment.year in GREGORIAN.years and day_of(moment) not in _ZERO_DAYS


def _day(year: int, month: int | None, day: int, calendars: Iterable[Calendar] = (GREGORIAN,)) -> date | None:
    days = (calendar.day(year, month, day) for calendar in calendars if month)
    return next((found for found in days if found and _is_real(found)), None)


def _days(match: re.Match[str], locale: Locale) -> Iterator[date]:
    parts, calendars = match.groupdict(), locale.calendars
    if match.string[match.end() :].lstrip().startswith(in_any_language("dates", "unconverted_eras")):
        return
    if "mark" in parts:
        yield from filter(None, _numeric_days(match, locale))
        return
    if "era" in parts:
        year = _eras()[parts["era"].upper()] + _number(parts["year"]) - 1
    else:
        year = _full_year(parts["year"], locale)
    if not (name := parts.get("name", "").replace(" ", "")):
        month: int | None = _number(parts["month"])
    elif named := _other_months().get(_folded(name)):
        # India's lunar calendar has the same names and years as Nepal's solar one, so the name alone is not enough.
        calendar, month = named
        calendars = (calendar,) if calendar in calendars or name.isascii() else ()
    else:
        calendars = tuple(calendar for calendar in calendars if not calendar.has_own_months)
        month = _month(name, locale.language)
    if day := _day(year, month, _number(parts["day"]), calendars):
        yield day


def _numeric_days(match: re.Match[str], locale: Locale) -> list[date | None]:
    """The readings of three numbers, of which the first has at most two digits."""
    a, b, last = int(match["a"]), int(match["b"]), match["year"]
    if len(last) == 2:
        if match["mark"] != "/" and len(match[0]) != len("31.01.26"):
            return []  # A score or a version number.
        if Language(locale.language).lists("dates").get("year_first"):
            # In Iran the year may be Jalali, and in Hong Kong or Singapore the day may come first.
            is_clear = len(match["a"]) == 2 and not locale.day_first
            return [_day(2000 + a, b, int(last))] if is_clear else []
    year = _full_year(last, locale)
    clock = clock_at_start(match.string[match.end() :])
    by_zone = clock is not None and clock.zone in in_any_language("dates", "day_first_zones")
    usual, swapped = _day(year, b, a, locale.calendars), _day(year, a, b, locale.calendars)
    return [usual or swapped] if match["mark"] == "." or locale.day_first or by_zone else [usual, swapped]


def _full_year(written: str, locale: Locale) -> int:
    year = _number(written)
    if len(written) != 2:
        return year
    if year < FIRST_SHORT_YEAR_OF_OTHER_CENTURY:
        return 2000 + year
    century: int = Language(locale.language).lists("dates").get("short_year_century", 1900 if year >= 70 else 2000)
    return century + year


def _number(written: str) -> int:
    """Digits of any script, or Chinese numerals under a hundred."""
    tens, ten, units = written.translate(_HAN_DIGITS).partition("十")
    return 10 * int(tens[-1:] or 1) + int(units[:1].strip("十") or 0) if ten else int(tens)


def _with_time(day: date, rest: str, locale: Locale) -> date:
    """Add the time that follows the date, if it has a zone."""
    clock = clock_at_start(rest)
    if clock is None:
        return day
    ahead = locale.hours_ahead(clock.zone) if clock.zone else clock.hours_ahead
    if ahead is None or abs(ahead) > 14:
        return day
    return datetime.combine(day, clock.time, timezone(timedelta(minutes=round(ahead * 60))))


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
    """Also drops stops, and merges the dotless i with i and the Arabic with the Persian forms of letters."""
    return fold(text).replace("ı", "i").replace("ي", "ی").replace("ك", "ک").replace(".", "")


@cache
def _months(language: str | None) -> dict[str, int]:
    months = Language(language).lists("dates").get("months", ())
    return {name: month for month, names in enumerate(months, 1) for name in _folded(names).split()}


@cache
def _other_months() -> dict[str, tuple[Calendar, int]]:
    """The months of other calendars."""
    return {
        name: (CALENDARS[lists["calendar"]], month)
        for lists in (read_lists(code, "dates") for code in codes_with("dates"))
        for month, names in enumerate(lists.get("calendar_months", ()), 1)
        for name in _folded(names).split()
    }


@cache
def _eras() -> dict[str, int]:
    return {
        era: year for code in codes_with("dates") for era, year in read_lists(code, "dates").get("eras", {}).items()
    }


def _words(name: str) -> str:
    return any_of(in_any_language("dates", name))


@cache
def _spellings() -> list[re.Pattern[str]]:
    day = rf"(?P<day>\d\d?){_words('ordinals')}?"
    number = "[0-9〇○零一元二三四五六七八九十]"
    spellings = (
        rf"(?<![a-z])(?P<era>(?-i:{any_of(_eras())})) ?(?P<year>{number}{{1,3}}) ?[年./] ?"
        rf"(?P<month>{number}{{1,2}}) ?[月./] ?(?P<day>{number}{{1,3}})(?![\d.])日?",
        *patterns_in_any_language("dates", "spellings"),
        r"(?<!\d)(?P<year>\d{4}) ?[-/.] ?(?P<month>\d\d?) ?[-/.] ?(?P<day>\d\d?)(?!\d)",
        r"(?<![\d.])(?P<year>1\d\d)(?P<dash>[-/.])(?P<month>\d\d?)(?P=dash)(?P<day>\d\d?)(?!\d|[-/.]\d)",  # Minguo.
        rf"(?<![\d:]){day}[ /-]*(?:{_words('month_links')} )?(?P<name>{_NAME})"
        rf"[.,،॰]*[ /-]*(?:{_words('year_links')} ?)?(?P<year>\d{{4}})(?!\d)",
        rf"(?<!{LETTER})(?P<name>{_NAME})[.,]? ?{day}(?: ?, ?| )(?P<year>\d{{4}})(?!\d)",
        rf"(?<!\d)(?P<year>\d{{4}})[.,]? (?:{_words('year_links')} )?(?P<name>{_NAME})\.? (?P<day>\d\d?)(?![\d:])",
        r"(?<!\d)(?P<day>\d\d?)(?:-(?=[a-z]{3}-)| (?=[a-z]{3,9},? ?['’]))(?P<name>[a-z]+)[-, '’]+"
        r"(?P<year>\d\d)(?![\d:])",
        r"\b(?P<name>[a-z]{3}) (?P<day>\d\d?) \d\d:\d\d:\d\d (?:[a-z]{3,4} )?(?P<year>\d{4})(?!\d)",  # C's and Java's.
        r"(?<![\d.])(?P<a>\d\d?)(?P<mark>[-/.]) ?(?P<b>\d\d?)(?P=mark) ?(?P<year>\d{4}|\d\d)(?![\d:]|\.\d)",
    )
    return [re.compile(spelling, re.I) for spelling in spellings]
