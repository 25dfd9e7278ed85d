"""Whether a source holds a figure: as written, rounded, in another unit, or as a date that follows from its own."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from functools import cache
from itertools import pairwise

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.tokens import fold, key_of
from parcferme.audit.facts.amounts import PERCENT, Amount, amounts_in, range_starts
from parcferme.audit.vocabulary import word_lists

YEARS = range(1000, 2101)
ROUNDING = 0.06
"""The most that silent rounding changes a value, as a share of it. This and the next two are set by judgement."""
HEDGED_ROUNDING = 0.2
"""The same after "about" or "over"."""
CONVERSION = 0.02
MAX_COUNT_IN_WORDS = 3
"""A writer counts this many things without being told the number, and "one" is often no number at all."""

_CLOCK = re.compile(r"(?<![\d.,])(\d\d?)(?:[:.h](\d\d))?\s?([ap])\.?m\b|(?<![\d.,])(\d\d?)[:h](\d\d)\b", re.IGNORECASE)
_SHORT_YEAR = re.compile(r"\b(\d\d)\d\d[-–/](\d\d)\b(?![-/]\d)")
_CLIPPED_YEAR = re.compile(r"(?:\s['’‘]|\bFY ?|\b\d\d?/\d\d?/)(\d\d)\b")
_NUMERIC_DATE = re.compile(r"\b\d{4}-\d\d-\d\d(?:T[\d:.+Z-]+)?|\b\d\d?[./]\d\d?[./]\d{4}\b")
_PART_OF_NAME = re.compile(r"[A-Za-z]$")
_CURRENCY_CODE = re.compile(r"(?:Rs|INR|USD|EUR|GBP|\bR)$")


class HeldFigures:
    def __init__(self, text: str, language: Language, dates: Sequence[date]) -> None:
        amounts, folded = amounts_in(text, language), f" {key_of(text)} "
        amounts += [*range_starts(text, amounts, language).values(), *_shares(text, amounts, language)]
        self._exact = {*_numbers_of_dates(folded, language, dates), *_spelt_otherwise(text)}
        self._months = {
            number
            for number, names in enumerate(language.lists("dates").get("months", ()), 1)
            if any(f" {name} " in folded for name in fold(names).split())
        }
        values = defaultdict(list)
        for amount in amounts:
            self._exact.add(round(amount.value, 6))
            if amount.unit == "century":
                self._exact.add((amount.value - 1) * 100)  # "the 19th century" is "the 1800s"
            if not _is_year(amount):
                values[PERCENT if amount.unit == PERCENT else ""].append(amount.value)
            if amount.unit and amount.unit != PERCENT:
                values[amount.unit].append(amount.value)
        self._by_unit = {unit: sorted(found) for unit, found in values.items()}

    def missing(self, text: str, language: Language) -> Iterator[str]:
        """The figures of `text` that the source does not hold, as written."""
        for found in _NUMERIC_DATE.finditer(text):
            parts = [int(part) for part in re.findall(r"\d+", found[0])[:3]]
            if not all(part in self._exact or part in self._months for part in parts):
                yield found[0]
        text = _NUMERIC_DATE.sub(lambda found: " " * len(found[0]), text)
        text = _CLOCK.sub(lambda found: found[0].replace(".", ":", 1).replace(":00", "   "), text)
        amounts = amounts_in(text, language)
        meant = range_starts(text, amounts, language) | _shares_by_part(text, amounts, language)
        for amount in amounts:
            before = text[max(0, amount.start - 30) : amount.start]
            if _PART_OF_NAME.search(before) and not _CURRENCY_CODE.search(before):
                continue
            is_hedged = _is_hedged(before, text[amount.end : amount.end + 30], language)
            readings = (amount, meant.get(amount, amount))
            if _is_a_figure(amount, text, language) and not any(self._holds(each, is_hedged) for each in readings):
                yield text[amount.start : amount.end]

    def _holds(self, amount: Amount, is_hedged: bool) -> bool:
        value = amount.value
        # Most texts have a small count somewhere, and that is no percentage.
        if round(value, 6) in self._exact and not (amount.unit == PERCENT and value == int(value)):
            return True
        if amount.after == "s" and value % 10 == 0:  # "the 1990s", "in her 30s"
            span = 100 if value % 100 == 0 else 10
            return any(value + later + century in self._exact for later in range(span) for century in (0, 1900))
        if amount.unit == "century" and any((value - 1) * 100 + year in self._exact for year in range(100)):
            return True
        if _is_year(amount) and not (is_hedged and value % 100 == 0):
            return False
        if is_hedged:
            slack = min(amount.step, value * HEDGED_ROUNDING)
        else:
            is_count = value < 100 and amount.step > 1
            slack = 0.5 if is_count else min(amount.step / 2, value * ROUNDING * (1 + (amount.step >= 1e5)))
        if self._has_near(PERCENT if amount.unit == PERCENT else "", value, slack):
            return True
        return any(
            self._has_near(unit, other, max(slack * factor, abs(other) * CONVERSION))
            for unit, other, factor in _conversions(amount)
        )

    def _has_near(self, unit: str, value: float, slack: float) -> bool:
        held, slack = self._by_unit.get(unit, []), slack * 1.000001
        at = bisect_left(held, value - slack)
        return at < len(held) and held[at] <= value + slack


def _is_year(amount: Amount) -> bool:
    return amount.is_plain and not amount.unit and int(amount.value) in YEARS


def _is_hedged(before: str, after: str, language: Language) -> bool:
    following = f" {' '.join(key_of(after).split()[:3])} "
    is_after = any(f" {fold(phrase)} " in following for phrase in language.words("audit", "hedges_after"))
    return is_after or bool(_phrases(language, "hedges").search(f" {key_of(before)} "))


def _is_a_figure(amount: Amount, text: str, language: Language) -> bool:
    if not amount.in_words:
        return True
    written = fold(text[amount.start : amount.end])
    return amount.value > MAX_COUNT_IN_WORDS and written not in map(fold, language.words("audit", "loose_numbers"))


def _conversions(amount: Amount) -> Iterator[tuple[str, float, float]]:
    """The amount in each other unit of its dimension, with the ratio of the units."""
    for units in word_lists("units").values():
        if amount.unit in units:
            size, zero = units[amount.unit]
            for unit, (other_size, other_zero) in units.items():
                if unit != amount.unit:
                    yield unit, (amount.value - zero) * size / other_size + other_zero, size / other_size


def _shares(text: str, amounts: list[Amount], language: Language) -> Iterator[Amount]:
    """The percentages that "half", "a third" and "one in four" stand for."""
    yield from _shares_by_part(text, amounts, language).values()
    for amount in amounts:
        if 0 < amount.value < 1 and amount.in_words:
            yield replace(amount, value=amount.value * 100, unit=PERCENT)


def _shares_by_part(text: str, amounts: list[Amount], language: Language) -> dict[Amount, Amount]:
    shares: dict[Amount, Amount] = {}
    fractions = set(map(fold, language.words("audit", "fractions")))
    for part, whole in pairwise([Amount(0, 1, 0, 0), *amounts]):
        between = text[part.end : whole.start][:12]
        is_fraction = fold(text[whole.start : whole.end]) in fractions
        is_ratio = between == "/" or _phrases(language, "ratio_words").fullmatch(fold(between))
        if whole.value > 1 and (is_fraction or (is_ratio and 0 < part.value < whole.value)):
            is_pair = is_ratio or between in (" ", "-")
            share = Amount(100 * (part.value if is_pair else 1) / whole.value, 5, whole.start, whole.end, unit=PERCENT)
            shares |= dict.fromkeys((part, whole) if is_pair else (whole,), share)
    return shares


def _spelt_otherwise(text: str) -> Iterator[float]:
    """The hour on the other clock, the short or full form of a year, and the parts of "12 300"."""
    for found in _CLOCK.finditer(text):
        hour = int(found[1] or found[4])
        yield from (hour % 12 or 12, hour + 12 * ((found[3] or "").lower() == "p"), int(found[2] or found[5] or 0))
    for year in _CLIPPED_YEAR.findall(text):
        yield from (1900 + int(year), 2000 + int(year))
    for found in _SHORT_YEAR.finditer(text):
        yield int(found[1] + found[2])
    yield from (int(year) for year in re.findall(r"\b\d{4}(?:[-–/]| to | and )\d\d(\d\d)\b", text))
    yield from (int(part) for pair in re.findall(r"(?<!\d)(\d{1,3}) (\d{3})(?!\d)", text) for part in pair)


def _numbers_of_dates(folded: str, language: Language, dates: Sequence[date]) -> Iterator[float]:
    """The page's dates, and those that "on Sunday", "yesterday" and "last year" then mean."""
    offsets = {0}
    for entry in language.words("audit", "relative_days") if dates else ():
        days, *words = fold(entry).split()
        offsets |= {int(days) for word in words if f" {word.replace('_', ' ')} " in folded}
    weekdays = [at for at, name in enumerate(language.words("audit", "weekdays")) if f" {fold(name)} " in folded]
    for known in (each for each in dates if each.year in YEARS):
        near = {(weekday - known.weekday()) % 7 - back for weekday in weekdays for back in (0, 7)}
        for day in (known + timedelta(offset) for offset in offsets | near):
            yield from (day.year, day.day) if abs((day - known).days) > 7 else (day.year, day.month, day.day)


@cache
def _phrases(language: Language, key: str) -> re.Pattern[str]:
    """Matches a text that has a space at each end and ends with one of the list's phrases, or one word later."""
    return re.compile(rf" (?:{fold('|'.join(language.words('audit', key))) or '$^'}) (?:\w{{1,3}} )?$")
