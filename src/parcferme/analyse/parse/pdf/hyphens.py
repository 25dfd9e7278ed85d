"""Whether a hyphen at a line's end belongs to the word, or only breaks it."""

import re

from parcferme.analyse.text.language import in_any_language
from parcferme.analyse.text.vectors.static import token_ids

HYPHENS = ("-", "\u2010", "\xad")
MIN_WORD_CHARS = 4
"""For the first half of a compound. Shorter ones are mostly syllables."""

_WORD = re.compile(r"\w+(?:-\w+)*")


class Hyphens:
    def __init__(self, lines: list[str]) -> None:
        self._words = {word for line in lines for word in _WORD.findall(line.lower())}

    def between(self, line: str, following: str) -> str:
        """A hyphen or nothing. By the document's own spelling, else the word lists, else the tokenizer."""
        before, after = _WORD.findall(line[-60:-1]), _WORD.match(following)
        if line.endswith("\xad"):
            return ""
        if not (before and after):
            return "-"
        head, tail = before[-1], after[0]
        if f"{head}-{tail}".lower() in self._words:
            return "-"
        if (head + tail).lower() in self._words:
            return ""
        if head[-1].isdigit() or tail[0].isdigit() or head[-1].isupper() != tail[0].isupper():
            return "-"
        last, first = head.rpartition("-")[2].lower(), tail.partition("-")[0].lower()
        if first in in_any_language("hyphens", "endings") or last in in_any_language("hyphens", "prefixes"):
            return ""
        if last in in_any_language("hyphens", "first_halves"):
            return "-"
        apart = [len(token_ids(word)) for word in (last, first)]
        whole = len(token_ids(last + first))
        are_words = apart == [1, 1] and (len(last) >= MIN_WORD_CHARS or "-" in head + tail)
        return "-" if whole > sum(apart) or (whole == sum(apart) and are_words) else ""
