"""An article's entities: names are spotted, then their mentions are merged."""

from parcferme.analyse.assess.merging import merge_mentions
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.names import spot_names
from parcferme.analyse.text.sentences import language_of
from parcferme.analyse.text.tokens import MIN_WORDS, words_of
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundEntities

PRECISION = {"en": 0.74, "hi": 0.7} | dict.fromkeys(("de", "fr", "es", "it", "pt"), 0.55)
"""The share of mentions with the exact span and kind. `docs/rubrics.md` says which are measured, and how."""


def find_entities(parsed: Parsed) -> FoundEntities | Indeterminate:
    mentions = spot_names(parsed)
    if isinstance(mentions, Indeterminate):
        return mentions
    entities, language = merge_mentions(parsed.text, mentions), language_of(parsed) or ""
    # An empty list says that the article names nobody, which these cases cannot show.
    if not entities and len(words_of(parsed.text)) < MIN_WORDS:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if not entities and language == "hi":  # Without capitals, a lone name is too easily missed.
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    return FoundEntities(state="INFERRED", value=entities, origin="model:names", confidence=PRECISION[language])
