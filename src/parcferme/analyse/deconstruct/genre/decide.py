"""An article's type and purpose: what the publisher declares, weighed against what the text shows."""

from typing import TypeVar

from parcferme.analyse.deconstruct.calibration import after_reading, calibrated
from parcferme.analyse.deconstruct.domain.address import read_address
from parcferme.analyse.deconstruct.genre.cues import type_from_layout
from parcferme.analyse.deconstruct.genre.declared import declared_types, may_be_satire, satire
from parcferme.analyse.deconstruct.genre.model import fitted
from parcferme.analyse.deconstruct.genre.text import ORIGIN, PURPOSES, THIN_CONFIDENCE, TextGenre, text_genre
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import ArticleType, Indeterminate, Unknown, amended
from parcferme.model.record import FoundPurpose, FoundType

# By judgement.
USUAL_PROBABILITY = 0.2
"""The text's probability for a declared type that neither raises nor lowers its confidence."""
_DISPUTED_PURPOSE = 0.6
_PURPOSE_FOLLOWS_TYPE = 0.95
_MAYBE_SATIRE = 0.4
"""The most confidence that a report can have if its page hints at satire."""

Label = TypeVar("Label", FoundType, FoundPurpose)


def find_genre(parsed: Parsed, opening: Opening) -> tuple[FoundType | Indeterminate, FoundPurpose | Indeterminate]:
    """The type and the purpose."""
    text, address = text_genre(parsed, opening), read_address(parsed.url)
    declared = declared_types(parsed.metadata.declared, parsed.metadata.title.value or "", address)
    type = satire(parsed, address) or _type(declared, opening.doc, text)
    purpose = _purpose(type, text)
    if type.value == "report" and may_be_satire(parsed):
        return _doubted(type), _doubted(purpose)
    return type, purpose


def _doubted(label: Label | Indeterminate) -> Label | Indeterminate:
    if isinstance(label, Indeterminate):
        return label
    return amended(label, confidence=min(label.confidence, _MAYBE_SATIRE))


def _type(
    declared: dict[ArticleType, FoundType], doc: Doc, text: TextGenre | Indeterminate
) -> FoundType | Indeterminate:
    if len(declared) == 1:
        (only,) = declared.values()
        # Paid content imitates other types, so its text is ignored.
        return only if only.value == "promotion" else _weighed(only, text)
    read = type_from_layout(doc) or (text if isinstance(text, Indeterminate) else text.type())
    return read if not declared or read.value in declared else Indeterminate(reason=Unknown.CONFLICTING)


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
    probability = after_reading(declared.confidence, text.probabilities[declared.value], USUAL_PROBABILITY)
    return amended(declared, confidence=calibrated(probability, fitted("declared_curve")))
