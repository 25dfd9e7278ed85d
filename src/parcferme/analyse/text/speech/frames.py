"""Speech in languages whose sentences open with the speaker and close with the verb, read by patterns.

A `frames.toml` holds two regular expressions in which white space does not count. `verb` marks a sentence as speech;
`speaker` is then looked for ahead of its first quotation. Speakers are given as written, with their titles.
"""

import re
from functools import cache

from parcferme.analyse.text.language import codes_with, read_lists
from parcferme.analyse.text.speech.clauses import QUOTED, Clause


def framed_clause(sentence: str) -> Clause | None:
    """The attribution of a sentence whose quotations have been overwritten with QUOTED."""
    for verb, speaker in _frames():
        if cue := verb.search(sentence):
            found = speaker.search(sentence.partition(QUOTED)[0])
            return Clause(found.span("speaker") if found else None, cue.start(), "speech", has_content=True)
    return None


@cache
def _frames() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    tables = [read_lists(code, "frames") for code in codes_with("frames")]
    return [(re.compile(table["verb"], re.VERBOSE), re.compile(table["speaker"], re.VERBOSE)) for table in tables]
