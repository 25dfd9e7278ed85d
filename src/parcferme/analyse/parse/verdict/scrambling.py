"""Text whose letters a paywall has shuffled or replaced, in any script.

The vocabulary of tokens holds pieces of real words, so real text takes far more tokens backwards than forwards.
Scrambled text takes as many either way.
"""

import re

from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.text.tokens import fold
from parcferme.analyse.text.vectors.static import table
from parcferme.model.evidence import Found
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

SAMPLE_CHARS = 300
GLANCE_CHARS = 100
"""The end of a sample is tried first, since most prose shows itself in less."""
MIN_SAMPLE_BYTES = 100
MIN_PROSE_SHARE = 0.4
MIN_TOKENS_PER_CHAR = 0.36
"""Scrambled text has more. Real prose in Latin or Cyrillic letters has about 0.26, and needs no other test."""
MAX_GAIN = 1.15
"""The ratio of tokens backwards to forwards: about 1.03 if scrambled, 1.3 in Chinese, over 1.5 in most prose."""
MIN_READABLE_GAIN = 1.35
MIN_ALTERNATION = 0.1
"""How much more often vowels and consonants take turns than in shuffled words. Real prose has about 0.2."""
SURE_LANGUAGE = 0.6

_MAX_GAINS = dict.fromkeys(("ru", "uk", "bg", "sr", "mk", "el", "ar", "fa", "ur"), MAX_GAIN)
_MAX_GAINS |= {"hi": 1.45, "ne": 1.45, "mr": 1.3, "zh": 1.06, "ja": 1.08, "ko": 1.1, "he": 1.1}
"""Scrambled text is still given these languages, for its script. The vocabulary knows them, so the gain decides."""
_SIGN = re.compile(r"[\d@#_|=]")
_LATIN_WORD = re.compile(r"[a-z]{3,}")
_MARKS = str.maketrans(dict.fromkeys("bcdfghjklmnpqrstvwxz", "0") | dict.fromkeys("aeiouy", "1"))


def scrambling(text: str) -> Problem | None:
    """A paywall leaves the opening readable, so the middle and the end are tested."""
    tail, opening = text[-SAMPLE_CHARS:], text[:SAMPLE_CHARS].partition("\n\n")[0]
    last = tail.rpartition("\n\n")[2]
    middle = text[max(0, len(text) - SAMPLE_CHARS) // 2 :][:SAMPLE_CHARS]
    for sample in dict.fromkeys((last if len(last) > SAMPLE_CHARS / 2 else tail, middle)):
        if _is_filler(sample) or _is_scrambled(sample, opening):
            said = " ".join(sample[-60:].split())
            observed = f'A passage of {len(sample)} characters reads as no language: "{said}".'
            inferred = "A paywall may have scrambled its letters, or its encoding is wrong."
            advice = "If you subscribe, give your cookies for the site in parcferme.toml, and retry."
            return Problem(Reason.GARBLED_TEXT, [observed], [inferred], advice=advice)
    return None


def _is_filler(sample: str) -> bool:
    if "Lorem ipsum dolor sit" in sample and '"Lorem' not in sample and "“Lorem" not in sample:
        return True
    # ROT47, which one publishing system uses, turns i, l, n and o into signs, and r, s and t into capitals.
    return all(sum(map(sample.count, signs)) > max(10, len(sample) / 12) for signs in (":=?@", "CDE", "26"))


def _is_scrambled(sample: str, opening: str) -> bool:
    if any(_tokens(part) < MIN_TOKENS_PER_CHAR * len(part) for part in (sample[-GLANCE_CHARS:], sample)):
        return False
    # Names, addresses, figures and code are no prose.
    prose = " ".join(filter(_is_wording, sample.split())).lower()
    is_list = sample.count("、") > len(sample) / 10
    if is_list or len(prose) < MIN_PROSE_SHARE * len(sample) or len(prose.encode(errors="replace")) < MIN_SAMPLE_BYTES:
        return False
    language, gain = language_of(sample), _gain(prose)
    if limit := _MAX_GAINS.get(language.value or ""):
        return gain < limit
    if gain >= MAX_GAIN or (isinstance(language, Found) and language.confidence >= SURE_LANGUAGE):
        return False
    # It may be in a language that neither the vocabulary nor the identifier knows.
    return _gain(opening.lower()) >= MIN_READABLE_GAIN or _is_shuffled(_LATIN_WORD.findall(fold(prose)))


def _is_wording(word: str) -> bool:
    is_name = word.isupper() or (word[0].isupper() and word[1:].islower())
    return not is_name and "/" not in word and len(_SIGN.findall(word)) <= len(word) / 10


def _tokens(text: str) -> int:
    return len(table().pieces.ids(text.encode(errors="replace").decode()))


def _gain(text: str) -> float:
    return _tokens(text[::-1]) / (_tokens(text) or 1)


def _is_shuffled(words: list[str]) -> bool:
    turns = expected = 0.0
    for word in words:
        marks = word.translate(_MARKS)
        vowels = marks.count("1")
        turns += marks.count("01") + marks.count("10")
        expected += 2 * vowels * (len(word) - vowels) / len(word)
    pairs = sum(map(len, words)) - len(words)
    return pairs > MIN_SAMPLE_BYTES / 2 and turns - expected < MIN_ALTERNATION * pairs
