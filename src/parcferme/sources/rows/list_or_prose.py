"""Tells a list of links, with or without their headlines, from an article that holds links."""

import re
from collections.abc import Sequence

from parcferme.sources.rows.lines import links_on, looks_like_path

MAX_HEADER_LINES = 5
"""A title, a date, a note and column names, with one to spare."""
MAX_CAPTION_LINES = 3
"""Between two links: a headline, its outlet, and a date or summary."""
MAX_CAPTION_CHARS = 300
"""A long headline with its outlet and date. More than this is a paragraph."""
PROSE_WORDS = 8
"""A mistyped entry or a list's subheading has fewer words than this; most sentences have more."""
SENTENCE_CHARS = 150
"""A sentence of news, about 25 words."""

_SENTENCE_END = re.compile(r"[.。।][\"'”’)]?$")


def is_list(lines: Sequence[str]) -> bool:
    """`lines` are neither blank nor comments."""
    gaps: list[list[str]] = [[]]  # The lines above the first entry, and those after each.
    for line in lines:
        if _is_entry(line):
            gaps.append([])
        else:
            gaps[-1].append(line)
    entries = len(gaps) - 1
    if sum(map(len, gaps)) - min(len(gaps[0]), MAX_HEADER_LINES) > 3 * entries:
        return False
    if gaps[0] and len(gaps[0][0]) <= MAX_CAPTION_CHARS:
        del gaps[0][0]  # A list and an article may both begin with a title.
    captions = [line for gap in gaps if _could_be_captions(gap) for line in gap if _is_wordy(line)]
    prose = sum(_weight(line) for gap in gaps if not _could_be_captions(gap) for line in gap)
    sentences = sum(map(_is_sentence, captions))
    # Sentences count as captions only if there are several, and no more of them than links.
    if len(captions) > (2 * entries if entries > 1 else 1) or sentences > entries:
        prose += len(captions)
    elif sentences == 1 and len(lines) > 2 and not (entries > 1 and _is_sentence(lines[0])):
        prose += 1
    return entries > 2 * prose


def _is_entry(line: str) -> bool:
    written = links_on(line)
    if line.startswith('{"') or (written.unclear and not _is_wordy(line)):
        return True
    if not written.links:
        return looks_like_path(line) and "://" not in line
    inside_sentence = (
        any(map(str.isalpha, written.before))
        and _is_sentence(written.caption)
        and not written.after.lstrip(">) ").startswith(tuple("-–—|:"))
        and _SENTENCE_END.search(written.after)
    )
    return len(written.caption) <= MAX_CAPTION_CHARS and not inside_sentence


def _could_be_captions(gap: Sequence[str]) -> bool:
    short = len(gap) <= MAX_CAPTION_LINES and all(len(line) <= MAX_CAPTION_CHARS for line in gap)
    return short and sum(map(_is_sentence, gap)) <= 1


def _weight(line: str) -> int:
    """About how many sentences it holds."""
    return 1 + len(line) // SENTENCE_CHARS if _is_wordy(line) else 0


def _is_wordy(line: str) -> bool:
    return len(line) > MAX_CAPTION_CHARS or len(line.split()) >= PROSE_WORDS or line.endswith(("。", "।"))


def _is_sentence(line: str) -> bool:
    return _is_wordy(line) and bool(_SENTENCE_END.search(line))
