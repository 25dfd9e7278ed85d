"""Finds pagers, reading times and words that address the reader. They are listed in lang/CODE/verdict.toml."""

import re
from functools import cache
from typing import Literal

from parcferme.analyse.parse.vocabulary import patterns_in_any_language
from parcferme.analyse.text.tokens import fold_case

Topic = Literal["reading_time", "reader", "next_page", "page_count", "other_story", "page"]


def phrase(topic: Topic, text: str) -> str | None:
    """The first of the topic's phrases in `text`."""
    found = search(topic, text)
    return found[0].strip() if found else None


def search(topic: Topic, text: str) -> re.Match[str] | None:
    return _pattern(topic).search(" " + fold_case(text))


@cache
def _pattern(topic: Topic) -> re.Pattern[str]:
    # A leading separator, not \b: Devanagari vowel signs are no word characters to `re`.
    source = "|".join(patterns_in_any_language("verdict", topic))
    # ASCII is left alone, as case matters in the syntax of a pattern.
    folded = re.sub(r"[^\x00-\x7f]+", lambda run: fold_case(run[0]), source)
    return re.compile(rf"""[\s"'“‘(¿¡|,，。-](?:{folded})""")
