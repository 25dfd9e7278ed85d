"""Fits the model that reads notices, and the regression that it shares with the model of a page's words."""

from collections.abc import Sequence
from functools import cache
from random import Random

import numpy as np
from scipy import sparse

from parcferme.analyse.parse.verdict.notices import NOTICES, TOKEN_SLOTS, NoticeModel, line_features
from parcferme.analyse.text.vectors.static import Ids, Vectors
from parcferme.analyse.weights.probabilities import softmax
from training.verdict.examples import Example
from training.verdict.written import Notice

WRITTEN_WEIGHT = 8.0
"""Against a real article's line. Notices are far fewer."""
_SELDOM_WALLS = [NOTICES.index(kind) for kind in ("consent_wall", "js_shell", "login", "excerpt", "blurb")]
"""Whole articles have such lines around them too, so these are no examples of an appeal."""

Line = tuple[str, str, float]
"""Its text, kind and weight."""


@cache
def _features_of(line: str) -> tuple[Vectors, Ids]:
    dense, slots, _ = line_features([line])
    return dense[0], slots


def fit_notices(notices: Sequence[Notice], pages: Sequence[Example]) -> NoticeModel:
    """Only pages have labels, so a first model picks the lines that show a real wall's kind."""
    random, lines = Random(0), [line for notice in notices for line in _written_lines(notice)]
    articles = [page.evidence.lines for page in pages if page.kind == "article" and page.evidence.lines]
    for zones in articles:
        own = zones["text"][:-1] or [*zones["text"], *zones["ending"][:-1]]
        lines += [(line, "story", 2.0) for line in (*zones["headings"], *random.sample(own, min(4, len(own))))]
    first = _fit_lines(
        lines + [(line, "appeal", 0.3) for zones in articles for line in _around(zones) if len(line) < 30]
    )
    around = list(dict.fromkeys(line for zones in articles for line in _around(zones)))
    for line, found in zip(around, read_lines(first, around), strict=True):
        if found[_SELDOM_WALLS].sum() < 0.4 and found[0] < 0.5:
            lines.append((line, "appeal", 0.5))
    for page in pages:
        if page.kind == "product":
            lines += [(line, "blurb", 1.0) for line in page.evidence.lines.get("text", ())[:3] if len(line) > 60]
        elif page.kind in NOTICES and (own := sorted({line for zone in page.evidence.lines.values() for line in zone})):
            found = read_lines(first, own)[:, NOTICES.index(page.kind)]
            lines += [(own[at], page.kind, 3.0) for at in np.argsort(-found)[:3] if found[at] > 0.15]
    return _fit_lines(list(dict.fromkeys(lines)))


def read_lines(model: NoticeModel, lines: Sequence[str]) -> Vectors:
    """The same as `model.probabilities`, for many lines that are read again and again."""
    dense, slots = _line_table(lines)
    return softmax(dense @ model.weights + slots @ model.votes)


def sparse_rows(rows: Sequence[tuple[Ids, Vectors]], width: int) -> sparse.csr_matrix:
    """Each row is its slots and their values."""
    slots, values = zip(*rows, strict=True)
    starts = np.cumsum([0, *map(len, slots)])
    return sparse.csr_matrix((np.concatenate(values), np.concatenate(slots), starts), (len(rows), width), np.float32)


def fit_softmax(table: sparse.csr_matrix, truth: Vectors, weights: Vectors, penalty: float, steps: int = 80) -> Vectors:
    """Multinomial logistic regression by accelerated gradient descent. `truth` has a column for each class."""
    used = np.flatnonzero(table.getnnz(0))
    rows = table[:, used]
    columns = rows.T.tocsr()
    # A bound on the curvature for each feature, so that rare words move as fast as common ones.
    rate = 1 / (0.15 * abs(columns) @ (weights * np.asarray(abs(rows).sum(1)).ravel()) + penalty)[:, None]
    found = ahead = np.zeros((len(used), truth.shape[1]), np.float32)
    for step in range(steps):
        gradient = columns @ ((softmax(rows @ ahead) - truth) * weights[:, None]) + penalty * ahead
        found, before = ahead - rate * gradient, found
        ahead = found + step / (step + 3) * (found - before)
    full = np.zeros((table.shape[1], truth.shape[1]), np.float32)
    full[used] = found
    return full


def _around(zones: dict[str, list[str]]) -> list[str]:
    return [*zones["next"], *zones["box"], *zones["below"]]


def _written_lines(notice: Notice) -> list[Line]:
    kind = "blurb" if notice.kind == "goods" else notice.kind
    lines = [(line, kind, WRITTEN_WEIGHT) for line in (*notice.lines, " ".join(notice.lines)) if line]
    lines += [(part, kind, WRITTEN_WEIGHT / 3) for line in notice.lines if ". " in line for part in line.split(". ")]
    lines += [(notice.heading, kind, WRITTEN_WEIGHT / 2)] if notice.heading else []
    # As the page shows it: the whole box, which is read as one line.
    lines.append((" ".join(filter(None, (notice.heading, *notice.lines, *notice.controls))), kind, WRITTEN_WEIGHT / 2))
    is_bare = kind == "excerpt" or not notice.lines
    return lines + [(label, kind, WRITTEN_WEIGHT) for label in notice.controls if is_bare]


def _line_table(lines: Sequence[str]) -> tuple[Vectors, sparse.csr_matrix]:
    dense, slots = zip(*map(_features_of, lines), strict=True)
    return np.array(dense), sparse_rows(
        [(row, np.full(len(row), (len(row) or 1) ** -0.25)) for row in slots], TOKEN_SLOTS
    )


def _fit_lines(lines: Sequence[Line]) -> NoticeModel:
    texts, kinds, weights = zip(*lines, strict=True)
    dense, slots = _line_table(texts)
    truth = np.eye(len(NOTICES), dtype=np.float32)[[NOTICES.index(kind) for kind in kinds]]
    found = fit_softmax(sparse.hstack([dense, slots], "csr"), truth, np.float32(weights), 0.5, 160)
    return NoticeModel(found[: dense.shape[1]], found[dense.shape[1] :])
