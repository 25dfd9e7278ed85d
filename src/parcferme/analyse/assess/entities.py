"""An article's entities, or why they are not known."""

from statistics import fmean

from parcferme.analyse.text.doc import MIN_WORDS, Doc
from parcferme.analyse.text.names.models import empty_list_confidence
from parcferme.analyse.text.names.rules import name_rules
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundEntities


def find_entities(doc: Doc) -> FoundEntities | Indeterminate:
    """The list's confidence is the share of its names that we expect to be right."""
    if isinstance(doc.entities, Indeterminate):
        return doc.entities
    entities, rules = doc.entities, name_rules(doc.language)
    # An empty list says that the article names nobody, which these cases cannot show.
    if not entities and len(doc.tokens) < MIN_WORDS:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if not entities and not rules.has_capitals:  # A lone name is too easily missed.
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    confidences = [entity.confidence for entity in entities if entity.confidence is not None]
    confidence = round(fmean(confidences) if confidences else empty_list_confidence(), 3)
    origin = doc.name_model.origin if doc.name_model else "model:names"
    return FoundEntities(state="INFERRED", value=entities, origin=origin, confidence=confidence)
