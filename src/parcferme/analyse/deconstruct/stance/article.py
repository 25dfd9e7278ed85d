"""Where an article's writer stands, from the writer's own sentences and the kind of piece that it is."""

from collections import defaultdict

from parcferme.analyse.deconstruct.stance.judgements import (
    Cues,
    Judgement,
    Voice,
    judgements,
    judging_words,
)
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.spans import MAX_EVIDENCE, as_evidence
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Indeterminate, Stance, StanceValue, Unknown
from parcferme.model.record import FoundType

# Set by judgement, on pages of the corpus: no labelled set measures an article's stance.
_TAKES_SIDES = ("opinion", "review", "promotion")
_TELLS = ("report", "live", "reference", "how-to")
_SURE_TYPE = 0.6
_MIN_WEIGHT = 1.5
"""Of all judgements together, where one judging word weighs 1."""
_MIN_JUDGING_WORDS = 3
_SENTENCES_PER_JUDGING_WORD = 6
"""A piece that is not known to take sides must judge this often to be found doing so."""
_REPORTS_PER_VIEW, _MIN_REPORTING_SHARE = 3, 0.15
"""What a piece of unknown type must show to be neutral, in sentences that attribute or tell of an event."""
_MIXED_SHARE = 0.3
_MIN_TARGET_WEIGHT = 0.5
_MAX_TARGETS = 3
_MAX_CONFIDENCE = 0.75


def find_stance(doc: Doc, type: FoundType | Indeterminate, encoder: Encoder | None = None) -> Stance | Indeterminate:
    cues = doc.find_cues("stance")
    if isinstance(cues, Indeterminate):
        return cues
    if type.value == "interview":
        # An interview's answers stand without quotation marks, so we cannot tell whose words they are.
        return Indeterminate(reason=Unknown.AMBIGUOUS)
    kind = None if isinstance(type, Indeterminate) or type.confidence < _SURE_TYPE else type.value
    voice = Voice(doc, cues)
    worded, arguments = judging_words(doc, cues, voice), len(voice.own(cues["argues"]))
    # Reports describe a win as "a superb goal", so there praise counts only beside an argument.
    words = sum(abs(balance) for balance in worded.values() if balance < 0 or arguments or kind not in _TELLS)
    needed = max(_MIN_JUDGING_WORDS, len(doc.sentences) / _SENTENCES_PER_JUDGING_WORD, len(voice.reported) / 2)
    if kind not in _TAKES_SIDES and words < needed:
        if type.value in _TAKES_SIDES:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        told = type if not isinstance(type, Indeterminate) and kind in _TELLS else None
        return _neutral(doc, cues, voice, len(worded) + arguments, told)
    if not worded and not arguments:
        # The model alone cannot tell bad news about someone from blame.
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    found = judgements(doc, worded, voice, encoder)
    origin = "model:portrayal-encoder" if encoder else "model:portrayal-words"
    if not any(judgement.target for judgement in found):
        origin = "rule:judging-words"
    return _side(found, origin, is_expected=kind in _TAKES_SIDES)


def _neutral(doc: Doc, cues: Cues, voice: Voice, views: int, told: FoundType | None) -> Stance | Indeterminate:
    """Neutral needs signs that the writer reports or explains. A lack of judgements is not enough."""
    reporting = voice.reported.union(doc.sentences_of(doc.unquoted(cues["happened"])))
    if told is None:
        views += len(voice.own(cues["i"]))
    needed = views if told else max(views * _REPORTS_PER_VIEW, len(doc.sentences) * _MIN_REPORTING_SHARE)
    explains = told is not None and told.value in ("reference", "how-to") and not views
    if len(reporting) < max(2, needed) and not explains:
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    signs = min(len(reporting), 8) - min(views, 4)
    return Stance(
        state="INFERRED",
        value="neutral",
        origin="rule:reports-without-judging",
        confidence=round(min(_MAX_CONFIDENCE, (0.55 if told else 0.45) + 0.03 * signs), 2),
        evidence=as_evidence(reporting or (told.evidence if told else ())),
    )


def _side(found: list[Judgement], origin: str, *, is_expected: bool) -> Stance | Indeterminate:
    praise = sum(judgement.weight for judgement in found if judgement.weight > 0)
    blame = -sum(judgement.weight for judgement in found if judgement.weight < 0)
    if praise + blame < _MIN_WEIGHT:
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    value: StanceValue = "supportive" if praise > blame else "critical"
    lead = max(praise, blame) / (praise + blame)
    if 1 - lead >= _MIXED_SHARE:
        if min(praise, blame) < _MIN_WEIGHT:
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        value = "mixed"
    signs = {"supportive": (1,), "critical": (-1,), "mixed": (1, -1)}[value]
    strongest = [sorted((j for j in found if j.weight * sign > 0), key=lambda j: -abs(j.weight)) for sign in signs]
    confidence = lead * min(0.4 + 0.04 * (praise + blame), 0.65) + (0.1 if is_expected else 0)
    return Stance(
        state="INFERRED",
        value=value,
        origin=origin,
        confidence=round(min(_MAX_CONFIDENCE, confidence), 2),
        evidence=as_evidence(j.sentence for side in strongest for j in side[: MAX_EVIDENCE // len(signs)]),
        targets=_targets(found, signs),
    )


def _targets(found: list[Judgement], signs: tuple[int, ...]) -> tuple[str, ...]:
    """Those whose own portrayal agrees with the stance, the most judged first."""
    weights: defaultdict[str, float] = defaultdict(float)
    for judgement in found:
        if judgement.target:
            weights[judgement.target] += max(judgement.weight * sign for sign in signs)
    ranked = sorted(weights, key=lambda name: -weights[name])
    return tuple(name for name in ranked if weights[name] >= _MIN_TARGET_WEIGHT)[:_MAX_TARGETS]
