"""Finds where a source's articles stopped being like its earlier ones. Pure functions of its history.

Each measure becomes a mark that an article has or lacks, such as "paywall" or "under 900 characters". A change is
the split of the history at which the marked share rises most surely, by the log of the likelihood ratio.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log
from statistics import median

from parcferme.model.reasons import Reason, Stage
from parcferme.store.queries.history import Observation
from parcferme.store.writes.alerts import Baseline, Kind, Symptom

HISTORY_ARTICLES = 300
EXAMPLES = 3
# These were chosen on the healthy and broken sources of tests/watch/test_drift.py.
_FEWEST_BEFORE = 15  # articles
_FEWEST_MARKED = 5  # articles
_LEAST_RISE = 0.25  # share of articles
_EVIDENCE_OF_CHANGE = 14.0  # log likelihood ratio
_EVIDENCE_OF_RECOVERY = 6.0  # log likelihood ratio
_FEWEST_BROKEN, _BROKEN_SHARE = 10, 0.9  # articles with a fault, and their share, at a source that has no past
_WORKING_SHARE = 0.25  # share of articles with a fault that stands in for such a source's usual one
_LENGTH_FACTORS = (1.5, 2.5)  # times the usual length, either way
_UNDECIDED_RISES = (0.05, 0.17)  # share of fields: one more than usual, and three more

_ANY_FAULT, _SHORTER, _LONGER, _UNDECIDED = "any_fault", "shorter", "longer", "undecided"
_KINDS = {_SHORTER: Kind.TEXT_LENGTH, _LONGER: Kind.TEXT_LENGTH, _UNDECIDED: Kind.INDETERMINATE}


@dataclass(frozen=True, slots=True)
class _Change:
    evidence: float
    baseline: Baseline
    after: Sequence[Observation]
    has_past: bool = True


def drifts(history: Sequence[Observation]) -> list[Symptom]:
    """At most one of each kind, faults first."""
    best: dict[Kind, _Change] = {}
    for mark, limit in _marks(history):
        kind = _KINDS.get(mark, Kind.FAULTS)
        change = _change(_measured(history, mark), mark, limit)
        if change and (kind not in best or change.evidence > best[kind].evidence):
            best[kind] = change
    if Kind.FAULTS not in best and (change := _never_worked(_measured(history, _ANY_FAULT))):
        best = {Kind.FAULTS: change, **best}
    return [_symptom(kind, change) for kind, change in best.items()]


def has_recovered(symptom: Symptom, history: Sequence[Observation]) -> bool:
    """Whether the latest articles are surely more like those before the incident than halfway into it."""
    baseline = symptom.baseline
    assert baseline, "every drift has one"
    during = [seen for seen in _measured(history, baseline.mark) if seen.at >= symptom.since]
    flags = [_is_marked(seen, baseline.mark, baseline.limit) for seen in during]
    if len(flags) >= _FEWEST_MARKED and not any(flags):
        return True  # Retries have mended them all.
    usual, halfway = baseline.usual_share, (baseline.usual_share + baseline.incident_share) / 2
    evidence = 0.0
    for marked in flags:
        evidence = max(0.0, evidence + (log(usual / halfway) if marked else log((1 - usual) / (1 - halfway))))
    return evidence >= _EVIDENCE_OF_RECOVERY


def _marks(history: Sequence[Observation]) -> Iterator[tuple[str, float]]:
    yield _ANY_FAULT, 0
    yield from ((reason, 0) for reason in sorted({seen.reason for seen in history if seen.reason}))
    sheets = _measured(history, _SHORTER)
    if older := sheets[: max(_FEWEST_BEFORE, len(sheets) // 3)]:
        length = median(seen.text_chars for seen in older)
        for factor in _LENGTH_FACTORS:
            yield from ((_SHORTER, length / factor), (_LONGER, length * factor))
        undecided = median(seen.indeterminate_share or 0 for seen in older)
        yield from ((_UNDECIDED, undecided + rise) for rise in _UNDECIDED_RISES)


def _measured(history: Sequence[Observation], mark: str) -> list[Observation]:
    """A failure has no length, and our own bugs say nothing of the source."""
    if mark in _KINDS:
        return [seen for seen in history if seen.indeterminate_share is not None]
    return [seen for seen in history if seen.reason != Reason.INTERNAL_ERROR]


def _is_marked(seen: Observation, mark: str, limit: float) -> bool:
    if mark == _UNDECIDED:
        return (seen.indeterminate_share or 0) > limit
    if mark in _KINDS:
        return seen.text_chars < limit if mark == _SHORTER else seen.text_chars > limit
    return seen.reason is not None if mark == _ANY_FAULT else seen.reason == mark


def _change(history: Sequence[Observation], mark: str, limit: float) -> _Change | None:
    flags = [_is_marked(seen, mark, limit) for seen in history]
    if not any(flags[-_FEWEST_MARKED:]):
        return None  # The latest articles are normal.
    in_all, marked = sum(flags), 0
    best, most = None, _EVIDENCE_OF_CHANGE
    for before in range(len(flags) - 1, _FEWEST_BEFORE - 1, -1):
        marked += flags[before]
        after, earlier = len(flags) - before, in_all - marked
        if flags[before] and marked >= _FEWEST_MARKED and marked / after - earlier / before >= _LEAST_RISE:
            evidence = _fit(earlier, before) + _fit(marked, after) - _fit(in_all, len(flags))
            if evidence >= most:
                shares = (earlier + 0.5) / (before + 1), (marked + 0.5) / (after + 1)  # Never quite 0 or 1.
                best, most = _Change(evidence, Baseline(mark, limit, *shares), history[before:]), evidence
    return best


def _never_worked(history: Sequence[Observation]) -> _Change | None:
    """Detect a source that has failed from the start, and so has no baseline."""
    first = next((at for at, seen in enumerate(history[:_FEWEST_BEFORE]) if seen.reason), len(history))
    after = history[first:]
    marked = sum(seen.reason is not None for seen in after)
    if marked < max(_FEWEST_BROKEN, _BROKEN_SHARE * len(after)) or not all(s.reason for s in after[-_FEWEST_MARKED:]):
        return None
    baseline = Baseline(_ANY_FAULT, 0, _WORKING_SHARE, (marked + 0.5) / (len(after) + 1))
    return _Change(0, baseline, after, has_past=False)


def _fit(marked: int, count: int) -> float:
    """The log likelihood of `marked` among `count`, at their own share."""
    return sum(part * log(part / count) for part in (marked, count - marked) if part)


def _symptom(kind: Kind, change: _Change) -> Symptom:
    baseline = change.baseline
    marked = [seen for seen in change.after if _is_marked(seen, baseline.mark, baseline.limit)]
    if kind is Kind.FAULTS:
        faults = Counter((seen.stage, seen.reason) for seen in marked).most_common(EXAMPLES)
        stage, what = str(faults[0][0][0]), "ended in " + ", ".join(f"{why} ({count})" for (_, why), count in faults)
    elif kind is Kind.TEXT_LENGTH:
        side = "under" if baseline.mark == _SHORTER else "over"
        stage, what = Stage.PARSE, f"have {side} {baseline.limit:,.0f} characters of text"
    else:
        stage, what = Stage.DECONSTRUCT, f"have over {baseline.limit:.0%} of their fields indeterminate"
    usual = f"about {baseline.usual_share:.0%} is usual" if change.has_past else "it has been so from the start"
    summary = f"{len(marked)} of the last {len(change.after)} articles {what}; {usual}."
    examples = tuple(seen.name for seen in marked[-EXAMPLES:])
    return Symptom(kind, marked[0].source, stage, marked[0].at, summary, examples, baseline=baseline)
