"""An article's type and purpose: what the publisher declares, weighed against what the text shows."""

from parcferme.analyse.deconstruct.genre.cues import type_from_layout
from parcferme.analyse.deconstruct.genre.declared import declared_types, satire
from parcferme.analyse.deconstruct.genre.text import ORIGIN, PURPOSES, THIN_CONFIDENCE, TextGenre, text_genre
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundPurpose, FoundType

# By judgement.
_NEUTRAL_PROBABILITY = 0.2
"""The text's probability for a declared type that neither raises nor lowers its confidence."""
_DECLARED_RANGE = (0.5, 0.98)
_DISPUTED_PURPOSE = 0.6
_PURPOSE_FOLLOWS_TYPE = 0.95
# Sites file these more exact types under opinion, so a page that names both has the more exact one.
_GIVES_WAY_TO = {"opinion": {"analysis", "review", "interview"}}


def find_genre(parsed: Parsed, opening: Opening) -> tuple[FoundType | Indeterminate, FoundPurpose | Indeterminate]:
    """The type and the purpose."""
    text = text_genre(parsed, opening)
    type = satire(parsed) or _type(parsed, opening.doc, text)
    return type, _purpose(type, text)


def _type(parsed: Parsed, doc: Doc, text: TextGenre | Indeterminate) -> FoundType | Indeterminate:
    declared = list(declared_types(parsed))
    # Some sites mark every page as reportage, so any other declaration outranks it.
    declared = [found for found in declared if found.value != "report"] or declared
    values = {found.value for found in declared}
    if "promotion" in values:
        # Paid content imitates other types, so its text is ignored.
        return next(found for found in declared if found.value == "promotion")
    values -= {value for value in values if values & _GIVES_WAY_TO.get(value, set())}
    if len(values) == 1:
        surest = max((found for found in declared if found.value in values), key=lambda found: found.confidence)
        return _weighed(surest, text)
    read = type_from_layout(doc) or (text if isinstance(text, Indeterminate) else text.type())
    return read if not values or read.value in values else Indeterminate(reason=Unknown.CONFLICTING)


def _purpose(type: FoundType | Indeterminate, text: TextGenre | Indeterminate) -> FoundPurpose | Indeterminate:
    """Read from the text like the type, unless the type came from a declaration or the layout."""
    if isinstance(type, Indeterminate) and type.reason == Unknown.CONFLICTING:
        return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
    if isinstance(type, Indeterminate) or type.origin == ORIGIN:
        return text if isinstance(text, Indeterminate) else text.purpose(type)
    confidence = type.confidence * _PURPOSE_FOLLOWS_TYPE
    if type.value in ("analysis", "review"):
        confidence = min(confidence, _DISPUTED_PURPOSE)
    if isinstance(text, Indeterminate) or text.is_thin:
        confidence = min(confidence, THIN_CONFIDENCE)
    return FoundPurpose(
        state="INFERRED",
        value=PURPOSES[type.value],
        origin="rule:purpose-of-type",
        confidence=round(confidence, 2),
        evidence=type.evidence,
    )


def _weighed(declared: FoundType, text: TextGenre | Indeterminate) -> FoundType:
    """A declaration stands, but is surer when the text agrees and less sure when it does not."""
    if isinstance(text, Indeterminate) or text.is_thin or declared.value not in text.probabilities:
        return declared
    probability = text.probabilities[declared.value]
    right = declared.confidence * probability / _NEUTRAL_PROBABILITY
    wrong = (1 - declared.confidence) * (1 - probability) / (1 - _NEUTRAL_PROBABILITY)
    lowest, highest = _DECLARED_RANGE
    confidence = round(min(max(right / (right + wrong), lowest), highest), 2)
    return FoundType(state=declared.state, value=declared.value, origin=declared.origin, confidence=confidence)
