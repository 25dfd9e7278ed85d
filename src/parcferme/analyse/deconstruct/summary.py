"""A summary in the article's own sentences."""

from collections.abc import Sequence

from parcferme.analyse.deconstruct.sentences import Sentence
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundText


def summarise(parsed: Parsed, sentences: Sequence[Sentence]) -> FoundText | Indeterminate:
    lead = [s for s in sentences if s.kind == "prose"][:2]
    if not lead:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    return FoundText(
        state="INFERRED",
        value=" ".join(s.text for s in lead),
        origin="rule:lead",
        confidence=0.5,
        evidence=tuple((s.start, s.end) for s in lead),
    )
