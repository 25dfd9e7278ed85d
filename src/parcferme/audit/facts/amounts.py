"""Reads the numbers of a text, in digits or in words, each with its precision and its unit."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from parcferme.analyse.text.language import Language, listed
from parcferme.analyse.text.tokens import LETTER, fold

MAX_DIGITS = 30
PERCENT = "percent"

# Every number in a list without spaces spans the whole piece, so pieces must stay short.
_RUN = r"\d{1,60}"
_MAX_MARKS = 20
_PIECE = re.compile(
    rf"\d{{1,3}}(?:[ \xa0\u202f\u2009'’]\d{{3}}(?!\d)){{1,20}}(?:[.,]{_RUN})?"
    rf"|{_RUN}(?:[.,]{_RUN}){{0,{_MAX_MARKS}}}|(?<![\w.])\.{_RUN}|(?:(?!\d){LETTER})+|[%½¼¾]"
)
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[.,]\d{2,3})*[.,]\d{3}")
_JOINING_GAPS = {"", " ", "-", "\xa0", "\u202f", "°", " °", "° "}
_RANGE_GAPS = {"-", "–", " - ", " – "}


@dataclass(frozen=True, slots=True)
class Amount:
    value: float
    step: float
    """The worth of its last significant digit: 100,000 for "4.1 million"."""
    start: int
    end: int
    in_words: bool = False
    is_plain: bool = False
    """It is bare digits, as a year or a day is."""
    unit: str = ""
    after: str = ""
    """The word that follows it, folded."""


class _Piece(NamedTuple):
    word: str
    start: int
    end: int
    gap: str
    """What stands before it."""


@dataclass(frozen=True, slots=True)
class NumberWords:
    values: dict[str, float]
    scales: dict[str, float]
    units: dict[str, str]
    joiners: frozenset[str]
    ranges: frozenset[str]
    half_more: str
    decimal_mark: str
    compound: re.Pattern[str] | None
    """Finds the parts of a number that is written as one word."""


@cache
def number_words(language: Language) -> NumberWords:
    lists = language.lists("audit")

    def table(key: str) -> dict[str, str]:
        entries = (entry.split() for entry in language.words("audit", key))
        return {fold(word): meaning for meaning, *spellings in entries for word in spellings}

    values, scales = ({word: float(worth) for word, worth in table(key).items()} for key in ("numbers", "scales"))
    joiners, ranges = (frozenset(listed(fold(lists.get(key, "")))) for key in ("number_joiners", "range_words"))
    parts = "|".join(sorted([*values, *scales, *joiners], key=len, reverse=True))
    compound = re.compile(parts) if lists.get("compound_numbers") else None
    half_more, decimal_mark = fold(lists.get("half_more", "")), lists.get("decimal_mark", ".")
    return NumberWords(values, scales, table("units"), joiners, ranges, half_more, decimal_mark, compound)


def amounts_in(text: str, language: Language) -> list[Amount]:
    words = number_words(language)
    pieces, amounts, at = list(_pieces(text, words)), list[Amount](), 0
    while at < len(pieces):
        word = pieces[at].word
        if word[-1].isdecimal() or word in words.values or (word in words.scales and len(word) > 2):
            read, at = _read(pieces, at, words)
            amounts += read
        else:
            at += 1
    return amounts


def range_starts(text: str, amounts: list[Amount], language: Language) -> dict[Amount, Amount]:
    """The first half of "3 to 4 million", and what it means with the second half's scale and unit."""
    meant = {}
    for first, last in pairwise(amounts):
        between = text[first.end : last.start]
        if between in _RANGE_GAPS or fold(between.strip(" $€£₹")) in number_words(language).ranges:
            scales = (scale for scale in (1e12, 1e9, 1e7, 1e6, 1e5, 1e3) if first.value * scale < last.value)
            scale = next(scales, 1) if first.value and not last.is_plain else 1
            unit = first.unit or last.unit
            meant[first] = replace(first, value=first.value * scale, step=first.step * scale, unit=unit)
    return meant


def _pieces(text: str, words: NumberWords) -> Iterator[_Piece]:
    end = 0
    for match in _PIECE.finditer(text):
        word, gap, end = fold(match[0]), text[end : match.start()], match.end()
        parts = words.compound.findall(word) if words.compound and word not in words.values else []
        if len(parts) > 1 and "".join(parts) == word:
            yield from (_Piece(part, match.start(), end, "" if at else gap) for at, part in enumerate(parts))
        elif word:
            yield _Piece(word, match.start(), end, gap)


def _read(pieces: list[_Piece], first: int, words: NumberWords) -> tuple[list[Amount], int]:
    """The number that starts at `first`, and the index of the piece after it."""
    head, at = pieces[first], first + 1
    in_words = not head.word[-1].isdecimal()
    if in_words:
        part, step, at = 0.0, 1.0, first
    elif not _is_rest_of_list(pieces, first) and (digits := _digits(head.word, words.decimal_mark)):
        part, step = digits
    else:  # A date such as 12.03.2026, or a list without spaces.
        runs = re.findall(rf"\d{{1,{MAX_DIGITS}}}", head.word)
        return [Amount(int(run), 1, head.start, head.end, is_plain=True) for run in runs], at
    if first and pieces[first - 1].word == words.half_more:
        part += 0.5
    total, largest, last, end = 0.0, 0.0, 0.0, at
    while at < min(len(pieces), first + MAX_DIGITS) and (at == first or pieces[at].gap in _JOINING_GAPS):
        word = pieces[at].word
        scale, value = words.scales.get(word), words.values.get(word)
        if word.isdecimal() and len(word) < 4 and at == end and largest >= 1e5:  # "2 lakh 50 thousand"
            value = float(word) if "".join(each.word for each in pieces[at + 1 : at + 2]) in words.scales else None
        if scale and (len(word) > 1 or not pieces[at].gap or _follows_currency(head)) and at == end:
            if scale == 100 or scale == 12:
                part = (part or 1) * scale
            elif scale > largest:
                total, part, largest = ((total + part) or (in_words and 1)) * scale, 0, scale
            else:
                total, part = total + (part or 1) * scale, 0
            step, last = (step if scale >= largest else 1) * scale, scale
        elif value is not None and (at == first or ((in_words or largest) and _continues(last, value, at > end))):
            is_score = (last, value) == (4, 20) and at == end  # French "quatre-vingt"
            part, last, step = (
                part + (76 if is_score else value),
                80 if is_score else value,
                1 if value.is_integer() else 0.1,
            )
        elif word in words.joiners and in_words and at == end > first:
            at += 1
            continue
        else:
            break
        at = end = at + 1
    end = max(end, first + 1)
    following = [piece.word for piece in pieces[end : end + 2] if piece.gap in _JOINING_GAPS]
    unit = words.units.get("".join(following)) or words.units.get("".join(following[:1]), "")
    stop = pieces[end].end if following[:1] == ["%"] else pieces[end - 1].end
    is_plain = head.word.isdecimal() and end == first + 1
    return [Amount(total + part, step, head.start, stop, in_words, is_plain, unit, "".join(following[:1]))], end


def _is_rest_of_list(pieces: list[_Piece], at: int) -> bool:
    """A long list is cut into pieces, and the last could pass for one number: "22,23"."""
    return at > 0 and pieces[at].gap in (",", ".") and len(re.findall("[.,]", pieces[at - 1].word)) == _MAX_MARKS


def _follows_currency(piece: _Piece) -> bool:
    return any(unicodedata.category(mark) == "Sc" for mark in piece.gap[-2:])


def _continues(last: float, value: float, is_joined: bool) -> bool:
    """Whether a number word adds to the one before it: "twenty-one", "one hundred and six", "einundzwanzig"."""
    if value < 1:
        return is_joined and last < 100
    if last >= 100:
        return value < last
    tens, ones = (value, last) if (is_joined or (last, value) == (4, 20)) and last < value else (last, value)
    return tens >= 20 and tens % 10 == 0 and ones < 20


def _digits(written: str, decimal_mark: str) -> tuple[float, float] | None:
    """The value and the step, or None if the marks make it no single number."""
    digits = re.sub(r"[^\d.,]", "", written)
    marks = re.findall("[.,]", digits)
    if len(digits) > MAX_DIGITS:
        return None
    if not marks or (_THOUSANDS.fullmatch(digits) and len(set(marks)) == 1 and marks != [decimal_mark]):
        whole = str(int(re.sub("[.,]", "", digits)))
        return float(whole), 10.0 ** (len(whole) - len(whole.rstrip("0") or "0"))
    whole, _, fraction = digits.rpartition(marks[-1])
    is_list = marks[-1] != decimal_mark and len(fraction) > 3  # "May 15,1946"
    if is_list or marks[-1] in whole or (len(marks) > 1 and not _THOUSANDS.fullmatch(whole)):
        return None
    return float(f"{re.sub('[.,]', '', whole)}.{fraction}"), 10.0 ** -len(fraction)
