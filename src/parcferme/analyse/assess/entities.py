"""An article's entities: names are spotted, then their mentions are merged."""

from parcferme.analyse.assess.merging import merge_mentions
from parcferme.analyse.deconstruct.labels.names import spot_names
from parcferme.analyse.deconstruct.labels.words import MIN_WORDS, language_of, words_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundEntities

# Confidences by judgement. Without capitals to go by, the rules miss many Hindi names.
_BY_CAPITALS = 0.6
_BY_LISTS = 0.4


def find_entities(parsed: Parsed) -> FoundEntities | Indeterminate:
    mentions = spot_names(parsed)
    if isinstance(mentions, Indeterminate):
        return mentions
    entities, by_lists = merge_mentions(parsed.text, mentions), language_of(parsed) == "hi"
    # An empty list says that the article names nobody, which these cases cannot show.
    if not entities and len(words_of(parsed.text)) < MIN_WORDS:
        return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
    if not entities and by_lists:
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    confidence = _BY_LISTS if by_lists else _BY_CAPITALS
    return FoundEntities(state="INFERRED", value=entities, origin="rule:names", confidence=confidence)
