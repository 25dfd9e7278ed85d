"""Fetched text inside Markdown: escaped, so that it never becomes markup."""

import re

# A pattern that opens with one class of characters is sought several times as fast as an alternation.
_SPECIAL = re.compile(r"[\\`*_\[\]<|~&](?:(?<!&)|(?=#?\w+;))")
_OPENS_A_BLOCK = re.compile(r"^(?:\d{1,9}(?=[.)](?:\s|$))|(?=[#>+=-]))", re.MULTILINE)


def escaped(text: str) -> str:
    """For the middle of a line."""
    return _SPECIAL.sub(_with_backslash, text)


def as_lines(inline: str) -> str:
    """Text that is already `escaped`, made safe at the start of a line too, with its line breaks kept."""
    if "\n" not in inline and not _OPENS_A_BLOCK.match(inline):
        return inline
    return _OPENS_A_BLOCK.sub(r"\g<0>\\", inline).replace("\n", "  \n")


def _with_backslash(special: re.Match[str]) -> str:
    return "\\" + special[0]
