"""An article's entities, or why they are not known."""

from parcferme.analyse.text.doc import MIN_WORDS, Doc
from parcferme.analyse.text.names.rules import name_rules
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundEntities


def find_entities(doc: Doc) -> FoundEntities | Indeterminate:
    if isinstance(doc.entities, Indeterminate):
        return doc.entities
    entities, rules = doc.entities, name_rules(doc.language)
    # An empty list says that the article names nobody, which these cases cannot show.
    if not entities and len(doc.tokens) < MIN_WORDS:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if not entities and not rules.has_capitals:  # A lone name is too easily missed.
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    return FoundEntities(state="INFERRED", value=entities, origin="model:names", confidence=rules.precision)
