"""Markup vocabulary and regular expressions from lang/. A page's language is not known while it is parsed."""

import re
from collections import defaultdict
from collections.abc import Iterable

from parcferme.analyse.text.language import COMMON, codes_with, read_lists

MARKUP = read_lists(COMMON, "markup")


def patterns_in_any_language(topic: str, key: str) -> list[str]:
    return list(dict.fromkeys(entry for code in codes_with(topic) for entry in read_lists(code, topic).get(key, ())))


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for these literal phrases, which tries the longest first.

    With `re.IGNORECASE`, that holds only among phrases whose first letters have the same case.
    """
    # Grouped by their first letters, which the engine then tests once each.
    rests = defaultdict(list)
    for phrase in sorted(phrases, key=len, reverse=True):
        rests[re.escape(phrase[:1])].append(re.escape(phrase[1:]))
    groups = (f"{first}(?:{'|'.join(each)})" if len(each) > 1 else first + each[0] for first, each in rests.items())
    return f"(?:{'|'.join(groups)})"
