"""The null gate: only a draft that holds something becomes a sheet."""

from dataclasses import replace

from parcferme.analyse.parse.parsed import Parsed
from parcferme.model.evidence import Indeterminate
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.record import Draft, Sheet


def pass_gate(draft: Draft, parsed: Parsed) -> Sheet:
    if not draft.information_points:
        observed = [f"{len(parsed.text)} characters of text gave 0 information points."]
        if doubt := parsed.doubt:
            # The earlier cause explains the empty draft: garbled or half-found text is not pointless text.
            raise StageFailed(replace(doubt, observed=[*doubt.observed, *observed]))
        raise StageFailed(Problem(Reason.NO_INFORMATION_POINTS, observed))
    astray = [point for point in draft.information_points if parsed.text[point.start : point.end] != point.text]
    if astray:
        observed = [f"{len(astray)} of {len(draft.information_points)} points are not the text at their spans."]
        raise StageFailed(Problem(Reason.SCHEMA_MISMATCH, observed))
    return Sheet(**vars(draft))


def doubt_about(parsed: Parsed) -> Problem | None:
    """What makes an article SUSPECT, if anything does."""
    if parsed.doubt:
        return parsed.doubt
    if isinstance(parsed.metadata.title, Indeterminate):
        return Problem(Reason.NO_TITLE, [f"{len(parsed.text)} characters of text were found, but no title."])
    return None
