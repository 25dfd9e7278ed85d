"""The words beside a date that say whether the story was published or changed then."""

import re
from functools import cache

from parcferme.analyse.parse.vocabulary import any_of, merged_list

LABEL_REACH_CHARS = 32


@cache
def labels() -> re.Pattern[str]:
    """Matches lower case."""
    changed, first = ("|".join(merged_list("dates", name)) for name in ("modified_labels", "published_labels"))
    return re.compile(f"(?P<changed>{changed})|(?P<first>{first})")


def says_changed(before: str) -> bool | None:
    """By the last label in the text before a date; None if there is none."""
    found = list(labels().finditer(before.lower()))
    return found[-1].lastgroup == "changed" if found else None


def trails_changed(after: str) -> bool:
    """As in "12 May (updated)", and in languages that put the verb last. "Updated an hour ago" is another date."""
    return bool(_trailing_label().fullmatch(after.lower()))


@cache
def _trailing_label() -> re.Pattern[str]:
    changed = "|".join(merged_list("dates", "modified_labels"))
    lead = any_of(merged_list("dates", "label_leads"))
    word = r"[^\x00-\u058f\d·•：]"  # Of a script that is not European.
    return re.compile(rf"[ (（\[]*(?:{lead} |{word}{{1,8}} ?){{0,2}}(?:{changed})[^\W\d]*(?: ?{word}){{0,12}}[ .)\]]*")
