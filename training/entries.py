"""Writes the manifest's entries."""

import json
import platform
import subprocess
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any

from parcferme.analyse.weights.files import model_versions
from parcferme.analyse.weights.manifest import MANIFEST, read_manifest, sha256_of
from training.datasets import describe_set
from training.drift import feature_digest
from training.errors import CannotTrain
from training.recipes import SEED, Recipe, WeightFile
from training.teachers import LICENCES, REVISIONS

Entry = dict[str, Any]

_PARSING_PACKAGES = ("numpy", "regex", "selectolax", "sentencex", "trafilatura")


def describe_run(recipe: Recipe, corpus: Path) -> Entry:
    """The facts that are known before training starts."""
    try:
        packages = {name: version(name) for name in sorted((*_PARSING_PACKAGES, *recipe.packages))}
    except PackageNotFoundError as error:
        raise CannotTrain(f"{error.name} is missing; run pip install -c constraints.txt -e '.[train]'") from error
    return {
        "command": f"python -m training {recipe.name} CORPUS WORK",
        "commit": _commit(),
        "seed": SEED,
        "packages": {"python": platform.python_version()} | packages,
        "data": [describe_set(corpus, name) for name in recipe.data],
        "teachers": [
            {"name": name, "revision": REVISIONS[name], "licence": LICENCES[name]} for name in recipe.teachers
        ],
        "reads": {name: model_versions()[name] for name in recipe.reads},
    }


def describe(file: WeightFile, folder: Path, run: Entry, scores: dict[str, float]) -> Entry:
    """Call it with the new weights in use, because some features are worked out with them."""
    path = folder / f"{file.name}.npz"
    return {
        "sha256": sha256_of(path),
        "bytes": path.stat().st_size,
        "licence": file.licence,
        "languages": file.languages,
        "labels": file.labels,
        **run,
        "scores": {name: round(score, 3) for name, score in scores.items()},
        "features": feature_digest(file.name),
    }


def write_entry(name: str, entry: Entry) -> None:
    entries = dict(sorted((read_manifest() | {name: entry}).items()))
    MANIFEST.write_text(json.dumps(entries, indent=1, ensure_ascii=False) + "\n", encoding="utf-8", newline="\n")


def _commit() -> str:
    """It ends in `-dirty` if there are uncommitted changes. Weights from an earlier recipe do not count."""
    changes = _git("status", "--porcelain", "--untracked-files=no", ":/", ":/!*.npz", ":/!*/manifest.json")
    return _git("rev-parse", "--short=12", "HEAD") + ("-dirty" if changes else "")


def _git(*arguments: str) -> str:
    found = subprocess.run(["git", *arguments], cwd=Path(__file__).parent, capture_output=True, text=True, check=False)
    if found.returncode:
        raise CannotTrain(f"the manifest names a commit, so training needs a git checkout: {found.stderr.strip()}")
    return found.stdout.strip()
