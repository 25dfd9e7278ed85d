"""Turns an unexpected exception into a problem that a record can hold."""

import traceback

from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage


def problem_of(error: Exception, stage: Stage) -> Problem:
    if isinstance(error, MemoryError):
        return Problem(Reason.TOO_LARGE, [f"Stage {stage} ran out of memory on this input."], stage=stage)
    return Problem(
        Reason.INTERNAL_ERROR,
        [f"Stage {stage} raised {type(error).__name__}: {error}", "".join(traceback.format_exception(error))],
        ["This is a bug in parcferme, not a fault of the page."],
        stage,
    )
