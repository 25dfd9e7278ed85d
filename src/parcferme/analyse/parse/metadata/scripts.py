"""Keeps a headline in the story's script. Many sites in other scripts add an English one for search engines."""

from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from regex import Pattern

SAMPLE_CHARS = 600
MIN_OWN_SHARE = 0.6
"""Of a story's letters. Stories in other scripts quote many names in Latin letters."""
MIN_WORDS = 4
MIN_SURE_WORDS = 8
"""A run of Latin words this long is a sentence, whatever its case and however it is joined on."""
MIN_KEPT_SHARE = 0.25

_OTHER = r"[[\p{L}\p{M}]--[\p{Latin}\p{Inherited}\p{Common}]]"
_OTHER_RUN = f"(?V1){_OTHER}+"
_LATIN_RUN = r"\p{Latin}+"
_JOINT = r" ?[|｜] ?| [-–—:/] |[:,.?!।] | \(| (?=\p{Latin})"
_LAST_JOINT = r"(?r) ?[|｜] ?| [-–—/] |[:,.?!] |(?<=\p{Latin}) "


class Script:
    """Tells a story's own titles from English ones. Every title fits a story in Latin letters."""

    def __init__(self, story: str) -> None:
        sample = story[:SAMPLE_CHARS]
        other = 0 if _is_mostly_ascii(sample) else len(_other_letters(sample))
        self._is_latin = not other or other < MIN_OWN_SHARE * (
            other + len("".join(_compiled(_LATIN_RUN).findall(sample)))
        )

    def fits(self, title: str) -> bool:
        return self._is_latin or bool(_compiled(_OTHER_RUN).search(title))

    def without_translation(self, title: str) -> str:
        return title if self._is_latin else _without_latin_sentence(title)

    def differ_only_in_latin(self, one: str, other: str) -> bool:
        return not self._is_latin and _other_letters(one) == _other_letters(other)


@cache
def _compiled(pattern: str) -> "Pattern[str]":
    import regex  # Stories in Latin letters do not need it, and the import takes 10 ms.

    return regex.compile(pattern)


def _is_mostly_ascii(text: str) -> bool:
    return 4 * len(text.encode("ascii", "ignore")) >= 3 * len(text)


def _other_letters(text: str) -> str:
    return "".join(_compiled(_OTHER_RUN).findall(text))


def _without_latin_sentence(title: str) -> str:
    """Drops a Latin sentence from the start or the end of a title in another script."""
    runs = list(_compiled(_OTHER_RUN).finditer(title))
    if not runs:
        return title
    start, end = 0, len(title)
    if (joint := _compiled(_LAST_JOINT).search(title, 0, runs[0].start())) and _is_sentence(
        title[: joint.start()], joint[0]
    ):
        start = joint.end()
    if (joint := _compiled(_JOINT).search(title, runs[-1].end())) and _is_sentence(title[joint.end() :], joint[0]):
        end = joint.start() + (joint[0][0] in "?!")
    return title[start:end] if end - start >= MIN_KEPT_SHARE * len(title) else title


def _is_sentence(latin: str, joint: str) -> bool:
    """Names and topics, as in "Delhi Weather Update Today: ...", are part of the headline."""
    words = [word for word in latin.split() if word[0].isalpha()]
    if len(words) >= MIN_SURE_WORDS:
        return True
    is_set_apart = joint.strip() not in ("", ":")
    return is_set_apart and len(words) >= MIN_WORDS and sum(map(str.islower, words)) >= len(words) / 2
