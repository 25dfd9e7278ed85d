"""The word lists that parsing uses. A page's language is not known yet, so all languages' lists are merged."""

import re
from collections.abc import Iterable
from functools import cache

from parcferme.analyse.text.language import COMMON, codes_with, read_lists

MARKUP = read_lists(COMMON, "markup")
_WITH_COMMON_LISTS = ("bylines", "dates")


@cache
def merged_list(topic: str, name: str) -> tuple[str, ...]:
    folders = (COMMON, *codes_with(topic)) if topic in _WITH_COMMON_LISTS else codes_with(topic)
    lists = (read_lists(folder, topic).get(name, ()) for folder in folders)
    return tuple(dict.fromkeys(entry for entries in lists for entry in entries))


def any_of(phrases: Iterable[str]) -> str:
    """A regular expression for these literal phrases, which tries the longest first."""
    return f"(?:{'|'.join(map(re.escape, sorted(phrases, key=len, reverse=True)))})"
