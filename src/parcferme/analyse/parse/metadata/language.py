"""The language of a text: by its commonest words or its script, and by py3langid when those do not settle it."""

import re
from collections import Counter
from functools import cache
from typing import Any

from parcferme.analyse.parse.metadata.words import word_lists
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText

SAMPLE_CHARS = 300
"""Taken at each of three places, so that a foreign quotation or notice does not decide."""
WIDE_SAMPLE_CHARS = 1500
"""For a second look, which tells close relatives apart far more cheaply than loading the model."""
MIN_LETTERS = 25
MIN_FUNCTION_WORDS = 5
MIN_FUNCTION_SHARE = 0.18
"""Of all words. Half will do when twice the variety is seen, as in a story full of lists."""
MIN_LEAD = 0.25
"""The share of the winner's votes that the runner-up must lack."""
MIN_OWN_WORDS = 4
MIN_OWN_RATIO = 4
"""Or else: of the words that the two do not share, the winner has this many kinds, and this many times the votes."""
MIN_SCRIPT_SHARE = 0.6
MIN_KANA_SHARE = 0.1
MIN_MODEL_PROBABILITY = 0.5

_HAN = re.compile("[\u3400-\u9fff]")
_KANA = re.compile("[\u3040-\u30ff]")


def language_of(text: str) -> FoundText | Indeterminate:
    sample = _sample(text, SAMPLE_CHARS)
    if language := _by_function_words(sample) or _by_function_words(_sample(text, WIDE_SAMPLE_CHARS)):
        return FoundText(state="INFERRED", value=language, origin="rule:function-words", confidence=0.97)
    letters = "".join(filter(str.isalpha, sample))
    if len(letters) < MIN_LETTERS:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if language := _by_script(letters):
        return FoundText(state="INFERRED", value=language, origin="rule:script", confidence=0.97)
    language, probability = _model().classify(sample)
    if probability < MIN_MODEL_PROBABILITY or language == "zxx":  # The code for "no language".
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    confidence = round(min(probability, 0.97), 2)
    return FoundText(state="INFERRED", value=language, origin="model:py3langid", confidence=confidence)


def _sample(text: str, chars: int) -> str:
    if len(text) <= 3 * chars:
        return text
    return " ".join(text[start : start + chars] for start in (0, len(text) // 3, 2 * len(text) // 3))


def _by_function_words(sample: str) -> str | None:
    words = sample.lower().replace("।", " ").replace(".", " ").replace(",", " ").split()
    speakers = _languages_by_word()
    known = [word for word in words if word in speakers]
    votes = Counter([language for word in known for language in speakers[word]])
    (best, most), (rival, second), *_ = [*votes.most_common(2), ("", 0), ("", 0)]
    # An unlisted language can repeat one or two of these words, but not a range of them.
    variety = sum(best in speakers[word] for word in set(known))
    needed = MIN_FUNCTION_SHARE / 2 if variety >= 2 * MIN_FUNCTION_WORDS else MIN_FUNCTION_SHARE
    if variety < MIN_FUNCTION_WORDS or most < needed * len(words):
        return None
    if most - second >= MIN_LEAD * most:
        return best
    own = [word for word in known if best in speakers[word] and rival not in speakers[word]]
    rivals_own = len(own) - (most - second)
    return best if len(set(own)) >= MIN_OWN_WORDS and len(own) >= MIN_OWN_RATIO * rivals_own else None


def _by_script(letters: str) -> str | None:
    kana, han = len(_KANA.findall(letters)), len(_HAN.findall(letters))
    if kana + han >= MIN_SCRIPT_SHARE * len(letters):
        return "ja" if kana >= MIN_KANA_SHARE * (kana + han) else "zh"
    middle = sorted(letters)[len(letters) // 2]
    for language, (low, high) in word_lists("languages")["scripts"].items():
        if low <= ord(middle) <= high:
            share = sum(low <= ord(letter) <= high for letter in letters) / len(letters)
            return language if share >= MIN_SCRIPT_SHARE else None
    return None


@cache
def _languages_by_word() -> dict[str, list[str]]:
    speakers: dict[str, list[str]] = {}
    for language, words in word_lists("languages")["function_words"].items():
        for word in set(words.split()):
            speakers.setdefault(word, []).append(language)
    return speakers


@cache
def _model() -> Any:
    # Loading takes half a second or more and about 100 MB, which is why the rules come first.
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
