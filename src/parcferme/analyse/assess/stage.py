"""The assess stage."""

from collections.abc import Sequence
from datetime import datetime

from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.assess.source_quality import rate_sourcing
from parcferme.analyse.assess.time_sensitivity import judge_time_sensitivity
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.sentences import Sentence
from parcferme.model.record import Assessment, Sheet


def assess(parsed: Parsed, sheet: Sheet, sentences: Sequence[Sentence], *, as_of: datetime) -> Assessment:
    """Assess an article by the rubrics in `docs/rubrics.md`. A naive `as_of` is taken as UTC."""
    entities = find_entities(parsed)
    return Assessment(
        entities=entities,
        time_sensitivity=judge_time_sensitivity(parsed, sheet.type, as_of=as_of),
        source_quality=rate_sourcing(parsed, sheet.information_points, sentences, entities.value),
    )
