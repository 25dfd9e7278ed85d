"""Swaps the shipped body and verdict models for saved ones that were trained without a page's site."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from evaluation.folds import fold_of
from parcferme.analyse.weights.files import using_weights


def read_folds(folder: Path) -> list[Path]:
    """Training writes `fold-K/body.npz` and `fold-K/verdict.npz` for each fold K, and there are at least two."""
    folds = [folder / f"fold-{fold}" for fold in range(max(2, len(list(folder.glob("fold-*/")))))]
    for file in (fold / name for fold in folds for name in ("body.npz", "verdict.npz")):
        if not file.exists():
            raise FileNotFoundError(f"{file} is missing; run `python -m training {file.stem} CORPUS {folder}`")
    return folds


@contextmanager
def models_without(site: str, folder: Path | None) -> Iterator[None]:
    """Without a folder, the shipped models stay."""
    if folder is None:
        yield
        return
    folds = read_folds(folder)
    with using_weights(folds[fold_of(site, len(folds))]):
        yield
