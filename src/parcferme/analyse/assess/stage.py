"""The assess stage."""

from datetime import datetime

from parcferme.analyse.assess.entities import find_entities
from parcferme.analyse.assess.source_quality import rate_sourcing
from parcferme.analyse.assess.time_sensitivity import judge_time_sensitivity
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.record import Assessment, Sheet


def assess(parsed: Parsed, sheet: Sheet, doc: Doc, *, as_of: datetime) -> Assessment:
    """Assess an article by the rubrics in `docs/rubrics.md`. A naive `as_of` is taken as UTC."""
    return Assessment(
        entities=find_entities(doc),
        time_sensitivity=judge_time_sensitivity(parsed, doc, sheet.type, as_of=as_of),
        source_quality=rate_sourcing(parsed, doc),
    )
