"""Whether the text beside a link is only a piece of the article."""

import re
from functools import cache
from importlib.resources import files

MAX_SNIPPET_CHARS = 1500
"""A longer text that ends in an ellipsis or "read more" is likelier a whole article that happens to."""
MAX_UNMARKED_CHARS = 500
"""Search tools and monitors cut a text at 150 to 400 characters, often with no mark."""
SUMMARY_CHARS = range(150, 301)
"""Some tools give one or two whole sentences. An article is seldom a single line of this length."""
ENDING_CHARS = 40
"""Room for a "read more" and a site's name after it."""

_CHARS_LEFT = re.compile(r"\[\+?\d[\d,]* (?:more )?char(?:acter)?s\]$")
_ELLIPSIS = re.compile(r"\A[\[(]?(?:…|\.\.\.)|(?:…|\.\.\.|\. \. \.)[\s\])»›→>]*$")
_FINISHED = re.compile(r"[.!?。！？।॥؟۔።։\"'”’»」』)\]\u0e00-\u0eff]$")
"""Thai and Lao end a sentence with no mark."""


def is_snippet(text: str) -> bool:
    """
    >>> is_snippet("Duarte won the sprint after…"), is_snippet("Duarte won the spr"), is_snippet("Duarte won.")
    (True, True, False)
    """
    text = text.strip()
    ending = text[-ENDING_CHARS:].casefold()
    if _CHARS_LEFT.search(ending):
        return True
    if not text or len(text) > MAX_SNIPPET_CHARS:
        return False
    if _ELLIPSIS.search(text) or (len(text) in SUMMARY_CHARS and "\n" not in text):
        return True
    if _FINISHED.search(text):
        return any(ending.strip(".!)]»").rstrip().endswith(mark.strip()) for mark in excerpt_marks())
    return (len(text) <= MAX_UNMARKED_CHARS and "\n" not in text) or any(mark in ending for mark in excerpt_marks())


@cache
def excerpt_marks() -> list[str]:
    lines = files(__package__).joinpath("data/excerpt_marks.txt").read_text("utf-8").splitlines()
    return [line for line in lines if line and not line.startswith("#")]
