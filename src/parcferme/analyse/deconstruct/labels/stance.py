"""The writer's own stance, from judging words outside quotations and reported speech."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from typing import Literal

from parcferme.analyse.deconstruct.labels.genre import declared_types
from parcferme.analyse.deconstruct.labels.genre_cues import CUES
from parcferme.analyse.deconstruct.labels.names import spot_names
from parcferme.analyse.deconstruct.labels.voice import Voice
from parcferme.analyse.deconstruct.labels.words import as_evidence, find_cues, words_of
from parcferme.analyse.deconstruct.sentences import Sentence
from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate, Span, Stance, Unknown

# Set by judgement.
_MIN_JUDGEMENTS = 3
_WORDS_PER_JUDGEMENT = 200
_MIXED_SHARE = 1 / 3
_NEGATION_REACH = 15
"""Characters between "not" and the word that it takes back."""
_MAX_TARGETS = 3


def find_stance(parsed: Parsed, sentences: Sequence[Sentence]) -> Stance | Indeterminate:
    cues = find_cues(parsed, CUES)
    if isinstance(cues, Indeterminate):
        return cues
    voice = Voice(parsed, sentences, cues["said"])
    negated = {end + step for _, end in cues["not"] for step in range(_NEGATION_REACH)}
    praise, blame = ([cue for cue in voice.own(cues[name]) if cue[0] not in negated] for name in ("praise", "blame"))
    judgements = len(praise) + len(blame)
    if judgements >= max(_MIN_JUDGEMENTS, len(words_of(parsed.text)) / _WORDS_PER_JUDGEMENT, len(voice.reported) / 2):
        value: Literal["supportive", "critical", "mixed"] = "supportive" if len(praise) > len(blame) else "critical"
        if min(len(praise), len(blame)) >= judgements * _MIXED_SHARE:
            value = "mixed"
        judging = voice.sentences_of({"supportive": praise, "critical": blame, "mixed": praise + blame}[value])
        return Stance(
            state="INFERRED",
            value=value,
            origin="rule:judging-words",
            confidence=round(min(0.7, 0.35 + 0.05 * judgements), 2),
            evidence=as_evidence(judging),
            targets=_targets(parsed, judging),
        )
    # Neutral needs a sign that the writer reports: a word list that finds nothing is not one.
    reporting = {*voice.reported, *voice.sentences_of(voice.unquoted(cues["happened"]))}
    views = judgements + len(voice.own(cues["opinion"])) + len(voice.own(cues["i"]))
    takes_sides = any(found.value in ("opinion", "review", "promotion") for found in declared_types(parsed))
    if takes_sides or len(reporting) < 2 * max(1, views):
        return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
    return Stance(
        state="INFERRED",
        value="neutral",
        origin="rule:reports-without-judging",
        confidence=round(min(0.75, 0.4 + 0.05 * (len(reporting) - views)), 2),
        evidence=as_evidence(reporting),
    )


def _targets(parsed: Parsed, judging: list[Span]) -> tuple[str, ...]:
    """The names that the judging sentences speak of most."""
    names = spot_names(parsed)
    if isinstance(names, Indeterminate):
        return ()
    starts = [name.start for name in names]
    counts = Counter(
        parsed.text[name.start : name.end]
        for start, end in judging
        for name in names[bisect_left(starts, start) : bisect_left(starts, end)]
        if name.kind != "place"
    )
    common = [name for name, _ in counts.most_common(2 * _MAX_TARGETS)]
    return tuple(name for name in common if not any(other.endswith(f" {name}") for other in common))[:_MAX_TARGETS]
