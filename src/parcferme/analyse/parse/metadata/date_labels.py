"""The words beside a date that say whether the story was published or changed then."""

import re
from functools import cache

from parcferme.analyse.parse.vocabulary import any_of, patterns_in_any_language
from parcferme.analyse.text.language import in_any_language

LABEL_REACH_CHARS = 32


@cache
def labels() -> re.Pattern[str]:
    """Matches a label of either kind in lower-case text."""
    changed, first = (
        "|".join(patterns_in_any_language("dates", name)) for name in ("modified_labels", "published_labels")
    )
    return re.compile(f"(?P<changed>{changed})|(?P<first>{first})")


def says_changed(before: str) -> bool | None:
    """Whether the last label before a date marks an update. None if there is no label."""
    found = list(labels().finditer(before.lower()))
    return found[-1].lastgroup == "changed" if found else None


def trails_changed(after: str) -> bool:
    """Whether an update label follows the date: "12 May (updated)". "Updated an hour ago" has its own date."""
    return bool(_trailing_label().fullmatch(after.lower()))


@cache
def _trailing_label() -> re.Pattern[str]:
    changed = "|".join(patterns_in_any_language("dates", "modified_labels"))
    lead = any_of(in_any_language("dates", "label_leads"))
    word = r"[^\x00-\u058f\d·•：]"  # A character of a non-European script.
    return re.compile(rf"[ (（\[]*(?:{lead} |{word}{{1,8}} ?){{0,2}}(?:{changed})[^\W\d]*(?: ?{word}){{0,12}}[ .)\]]*")
