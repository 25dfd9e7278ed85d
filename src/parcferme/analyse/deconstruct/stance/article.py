"""Where an article's writer stands, and towards whom."""

from parcferme.analyse.deconstruct.calibration import calibrated
from parcferme.analyse.deconstruct.genre.text import LANGUAGES
from parcferme.analyse.deconstruct.stance.model import neutral_signals, side_features, side_model, voice_features
from parcferme.analyse.deconstruct.stance.tone import Tone, read_tone
from parcferme.analyse.deconstruct.voice import Voice, voice_of
from parcferme.analyse.text.doc import MIN_WORDS, Doc
from parcferme.analyse.text.spans import MAX_EVIDENCE, as_evidence
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Indeterminate, Span, Stance, StanceValue, Unknown
from parcferme.model.record import FoundType

ORIGIN = "model:side"
SIGNS: dict[StanceValue, tuple[int, ...]] = {"supportive": (1,), "critical": (-1,), "mixed": (1, -1)}
_MIN_CHARS = 200
"""A teaser's length, for languages whose words we cannot count."""
_TELLS = ("report", "live", "reference", "how-to")
_MIN_TARGET_LEAN, _MIN_SHARE_OF_FIRST = 1.0, 0.6
"""The sum of an entity's leans that makes it a target. Chosen on the labelled articles."""
_MAX_TARGETS = 3


def find_stance(doc: Doc, type: FoundType | Indeterminate, encoder: Encoder | None = None) -> Stance | Indeterminate:
    if reason := why_unreadable(doc, type):
        return Indeterminate(reason=reason)
    voice, model = voice_of(doc), side_model()
    sided = model.probability_of_a_side(voice_features(voice, type))
    if sided < 0.5 or not voice.own:
        # Neutral needs signs that the writer reports or explains. A lack of judgements is not enough.
        told = () if isinstance(type, Indeterminate) or type.value not in _TELLS else type.evidence or voice.own
        confidence = calibrated(1 - sided, model.neutral_curve, neutral_signals(type))
        if not (evidence := as_evidence(voice.reporting or told)):
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        return Stance(state="INFERRED", value="neutral", origin=ORIGIN, confidence=confidence, evidence=evidence)
    tone = read_tone(doc, voice, model.direction, encoder)
    sides = model.side_probabilities(side_features(voice, type, tone))
    value = max(sides, key=sides.__getitem__)
    if not (evidence := _evidence(voice, tone, SIGNS[value])):
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    return Stance(
        state="INFERRED",
        value=value,
        origin=ORIGIN,
        confidence=calibrated(sided * sides[value], model.side_curve),
        evidence=evidence,
        targets=targets_of(tone, SIGNS[value]),
    )


def why_unreadable(doc: Doc, type: FoundType | Indeterminate) -> Unknown | None:
    code, has_lists = doc.language.code, doc.language.covers("stance")
    if code is not None and not (code in LANGUAGES and doc.is_in_its_language):
        return Unknown.LANGUAGE_NOT_COVERED
    if len(doc.tokens) < MIN_WORDS and (has_lists or len(doc.text) < _MIN_CHARS):
        return Unknown.TOO_LITTLE_TEXT
    if code is None or (not has_lists and isinstance(type, Indeterminate)):
        return Unknown.DEPENDS_ON_INDETERMINATE
    # An interview's answers stand without quotation marks, so we cannot tell whose words they are.
    return Unknown.AMBIGUOUS if type.value == "interview" else None


def _evidence(voice: Voice, tone: Tone, signs: tuple[int, ...]) -> tuple[Span, ...]:
    """For each side, the sentences with most judging words or, without any, the most strongly worded."""
    spans = []
    for sign in signs:
        judging = [(-sign * balance, span) for span, balance in voice.judged.items() if sign * balance > 0]
        worded = [(-sign * valence, span) for span, valence in tone.valences.items() if sign * valence > 0]
        spans += [span for _, span in sorted(judging or worded)[: MAX_EVIDENCE // len(signs)]]
    return as_evidence(spans)


def targets_of(tone: Tone, signs: tuple[int, ...]) -> tuple[str, ...]:
    """The entities whose own portrayal agrees with the stance, the most judged first."""
    weights = {name: max(sign * sum(leans) for sign in signs) for name, leans in tone.leans.items()}
    least = max(_MIN_TARGET_LEAN, _MIN_SHARE_OF_FIRST * max(weights.values(), default=0))
    ranked = sorted(weights, key=lambda name: -weights[name])
    return tuple(name for name in ranked if weights[name] >= least)[:_MAX_TARGETS]
