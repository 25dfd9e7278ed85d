"""Tells a quantity from a date, a time of day or a number that is part of a name."""

import re
from itertools import pairwise

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.tokens import LETTER, folded_words

DIGIT = re.compile(r"\d")
YEARS = range(1500, 2101)
CONTEXT_CHARS = 24

_NUMBER = re.compile(r"\d+(?:[.,:/–-]\d+)*")
_CURRENCY = re.compile(r"[$€£¥₹₩₽] ?$")
_SYMBOL = re.compile(r"\s?[%％‰°$€£¥₹₩₽]|[万億亿兆千만억조人名元円]")
_DATE = re.compile(r"\d{1,4}([./-])\d\d?\1\d{2,4}|\d{4}[/–-]\d{2,4}")
_CLOCK = re.compile(r"\d\d?:\d\d")
_DATE_SUFFIX = re.compile(r"\s?(?:[年月日時时년월일시]|[ap]\.m)")
_PART_OF_NAME = re.compile(r"[A-Za-z#]-?$")
_AFTER_NAME = re.compile(r"\w [a-z]?[A-Z]\w+ $")
_NEXT_WORD = re.compile(rf"[\s-]?{LETTER}")
_CJK_NUMBER = re.compile(r"百分之|[一二两三四五六七八九十百][十百千万億亿]{1,4}[人名元円]")


def has_figure(text: str, words: list[str], lexicon: Lexicon) -> bool:
    """Whether a sentence states an amount, a measure, a score or a count. `words` are its own."""
    if DIGIT.search(text) and any(_is_quantity(number, text, lexicon) for number in _NUMBER.finditer(text)):
        return True
    if not lexicon.numbers.isdisjoint(words):
        return any(word in lexicon.numbers and after in lexicon.units for word, after in pairwise(words))
    return not lexicon.covered and bool(_CJK_NUMBER.search(text))


def _is_quantity(number: re.Match[str], text: str, lexicon: Lexicon) -> bool:
    value = number[0]
    before = text[max(0, number.start() - CONTEXT_CHARS) : number.start()]
    after = text[number.end() : number.end() + CONTEXT_CHARS]
    previous = "".join(folded_words(before)[-1:])
    if _CURRENCY.search(before) or previous in lexicon.currencies or _SYMBOL.match(after):
        return True
    if _PART_OF_NAME.search(before) or _DATE_SUFFIX.match(after) or _DATE.fullmatch(value):
        return False
    following = folded_words(after)[:2] or [""]
    if following[0] in lexicon.ordinal_endings or following[0] in lexicon.clock or previous in lexicon.labels:
        return False
    adjoins = bool(_NEXT_WORD.match(after))
    if len(value) == 4 and value.isdecimal() and int(value) in YEARS:
        return adjoins and following[0] in lexicon.units and previous not in lexicon.prepositions
    if adjoins and following[0] in lexicon.units:
        return True
    if _CLOCK.fullmatch(value):
        return False
    if len(value) <= 2 or re.fullmatch(r"\d\d?[–-]\d\d?", value):
        if previous in lexicon.calendar or not lexicon.calendar.isdisjoint(following):
            return False
        if not lexicon.covered and any(len(word) == 4 and word.isdecimal() for word in following):
            return False
    if value.isdecimal() and len(value) <= 3:
        # Without a noun to count, it is an age, a rank or an ordinal; after a capitalised word, a model's name.
        named = not lexicon.capital_nouns and _AFTER_NAME.search(before)
        return adjoins and not named
    return True
