"""Finds a wall's notice in a text by its wording alone."""

from collections.abc import Sequence

import numpy as np

from parcferme.analyse.parse.verdict.model import shipped_verdict
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.problems import LIKELY, REASONS_BY_KIND, WALLS_WITH_NOTICES, shortened
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

PLAIN_NOTICE = 0.95
"""The probability from which a single line is surely a notice."""


def whole_notice(lines: Sequence[str], threshold: float) -> Problem | None:
    """A text that is a wall's notice, with almost no reporting."""
    read, sizes = shipped_verdict().notices.probabilities(lines), np.array([len(line) for line in lines])
    means = dict(zip(NOTICES, (sizes @ read / sizes.sum()).tolist(), strict=True))
    kind = max(WALLS_WITH_NOTICES, key=means.__getitem__)
    if means[kind] < LIKELY or sum(means[each] for each in WALLS_WITH_NOTICES) < threshold:
        return None
    reason, description = REASONS_BY_KIND[kind]
    said = shortened(lines[int(read[:, NOTICES.index(kind)].argmax())])
    observed = [f'The text says "{said}".', f"Its {sizes.sum():,} characters score {means[kind]:.2f} as such a notice."]
    return Problem(reason, observed, [f"It is probably {description}."])


def closing_paywall_notice(ending: Sequence[str]) -> Problem | None:
    scores = shipped_verdict().notices.probabilities(ending)[:, NOTICES.index("paywall")]
    said = shortened(ending[int(scores.argmax())])
    observed = f'Where the text ends, it says "{said}". That scores {scores.max():.2f} as a paywall\'s notice.'
    teaser = Problem(Reason.PAYWALL, [observed], [f"It is probably {REASONS_BY_KIND['paywall'][1]}."])
    return teaser if scores.max() >= PLAIN_NOTICE else None
