"""Swaps the shipped body and verdict models for saved ones that were trained without a page's site."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from unittest.mock import patch

from evaluation.folds import fold_of
from parcferme.analyse.parse.body import extract
from parcferme.analyse.parse.body.model import BodyModel
from parcferme.analyse.parse.verdict import odds


@cache
def read_folds(folder: Path) -> list[tuple[BodyModel, odds.VerdictModel]]:
    """Training writes `fold-K.npz` and `verdict-K.npz` for each fold K, and there are at least two."""
    return [
        (
            BodyModel.from_bytes((folder / f"fold-{fold}.npz").read_bytes()),
            odds.VerdictModel.from_bytes((folder / f"verdict-{fold}.npz").read_bytes()),
        )
        for fold in range(max(2, len(list(folder.glob("fold-*.npz")))))
    ]


@contextmanager
def models_without(site: str, folder: Path | None) -> Iterator[None]:
    """Without a folder, the shipped models stay."""
    if folder is None:
        yield
        return
    folds = read_folds(folder)
    body, verdict = folds[fold_of(site, len(folds))]
    with patch.object(extract, "shipped_model", lambda: body), patch.object(odds, "shipped_verdict", lambda: verdict):
        yield
