"""Finds what stands between quotation marks, in any language's convention."""

import re

Span = tuple[int, int]

MAX_QUOTATION_CHARS = 3000
"""A mark that is not closed within this distance is taken for a stray one, which also keeps the search linear."""

_OPENER = re.compile(r"""‘‘|[„«»“”"「『‘‚'`](?:(?<![‘‚'`])|(?<![\w.,!?\u0900-\u097f].)(?:['`]|(?<!`)(?=[^\W\d])))""")
_SINGLE_CLOSER = re.compile(r"""(?<=[.,!?।])['’‘]|(?<=\S)['’‘](?![\w\u0900-\u097f])(?<!s.(?= [a-z]))""")
_CLOSERS = {
    "„": re.compile('[“”"]'),
    "«": re.compile("»"),
    "»": re.compile("[«»]"),
    "“": re.compile('[”"]|“(?!\\w)'),
    "”": re.compile("”"),
    '"': re.compile('["”]|“(?!\\w)'),
    "「": re.compile("」"),
    "『": re.compile("』"),
    "‘‘": re.compile("’’|''|”"),
    "''": re.compile("''"),
    "``": re.compile("''"),
}


def quotations(text: str) -> list[Span]:
    """A paragraph's outermost quotations with their marks. One that runs on to the next paragraph has no closer."""
    spans = []
    position = 0
    while opener := _OPENER.search(text, position):
        start, position = opener.span()
        if opener[0] in '"”' and start and (text[start - 1].isdigit() or text[position : position + 1] in " "):
            continue  # inches, or the end of a quotation from an earlier paragraph
        closer = _CLOSERS.get(opener[0], _SINGLE_CLOSER).search(text, position, position + MAX_QUOTATION_CHARS)
        if closer:
            position = closer.end()
        elif len(text) - start <= MAX_QUOTATION_CHARS and (start == 0 or opener[0] in _CLOSERS):
            position = len(text)
        else:
            continue
        spans.append((start, position))
    return spans
