"""A failure or doubt as a stage reports it. It later becomes the record's fault."""

from collections.abc import Sequence
from dataclasses import dataclass

from parcferme.model.capture import Capture
from parcferme.model.reasons import REASONS, Reason, Stage


@dataclass(frozen=True, slots=True)
class Problem:
    reason: Reason
    observed: Sequence[str]
    """What was seen, with its numbers."""
    inferred: Sequence[str] = ()
    """What we conclude from that."""
    stage: Stage | None = None
    """Needed only where it is not the reason's usual stage."""
    advice: str | None = None
    """Needed only where the reason's usual advice would mislead."""

    @property
    def at(self) -> Stage:
        return self.stage or REASONS[self.reason].stages[0]


class StageFailed(Exception):
    """A stage cannot go on with this input. `capture` holds whatever bytes had arrived."""

    def __init__(self, problem: Problem, capture: Capture | None = None) -> None:
        super().__init__(problem, capture)
        self.problem = problem
        self.capture = capture

    def __str__(self) -> str:
        return f"{self.problem.reason}: {' '.join(self.problem.observed)}"
