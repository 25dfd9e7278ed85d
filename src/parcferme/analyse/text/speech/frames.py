"""Speech in languages whose sentences open with the speaker and close with the verb, read by patterns."""

import re
import tomllib
from functools import cache
from importlib.resources import files

from parcferme.analyse.text.speech.clauses import QUOTED, Clause


def framed_clause(sentence: str) -> Clause | None:
    """The attribution of a sentence whose quotations have been overwritten with QUOTED."""
    for verb, speaker in _frames():
        if verb.search(sentence):
            found = speaker.search(sentence.partition(QUOTED)[0])
            return Clause(found.span("speaker") if found else None, (0, len(sentence)), spoken=True)
    return None


@cache
def _frames() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    tables = tomllib.loads((files(__package__) / "data/frames/speech.toml").read_text("utf-8")).values()
    return [(re.compile(table["verb"], re.VERBOSE), re.compile(table["speaker"], re.VERBOSE)) for table in tables]
