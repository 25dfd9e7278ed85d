"""Rebuilds a weight file, scores it, installs it in the package and writes its entry in the manifest."""

import argparse
import json
import shutil
from importlib import import_module
from pathlib import Path

from threadpoolctl import threadpool_limits

from parcferme.analyse.weights.files import using_weights
from parcferme.analyse.weights.manifest import FOLDER
from training.datasets import path_of
from training.entries import describe, describe_run, write_entry
from training.errors import CannotTrain
from training.recipes import RECIPES, Recipe


def rebuild(recipe: Recipe, corpus: Path, work: Path, *, install: bool) -> None:
    if missing := [str(path) for name in recipe.data if not (path := path_of(corpus, name)).exists()]:
        raise CannotTrain(f"the corpus lacks {', '.join(missing)}")
    run = describe_run(recipe, corpus)
    build = import_module(recipe.module).build
    out = work / recipe.name
    out.mkdir(parents=True, exist_ok=True)
    # The order of a sum depends on the number of threads, and so would the weights.
    with threadpool_limits(1):
        scores = build(corpus, work, out)
    with using_weights(out):
        entries = {
            file.name: describe(file, out, run, file.scoring.scores(corpus) if file.scoring else scores)
            for file in recipe.files
        }
    print(json.dumps(entries, indent=1, ensure_ascii=False))
    if install:
        for name, entry in entries.items():
            shutil.copyfile(out / f"{name}.npz", FOLDER / f"{name}.npz")
            write_entry(name, entry)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training", description=__doc__)
    parser.add_argument("name", choices=RECIPES, metavar="NAME", help=", ".join(RECIPES))
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder that holds pages/ and text/")
    parser.add_argument("work", type=Path, metavar="WORK", help="keeps the folds and the results of slow steps")
    parser.add_argument("--no-install", action="store_true", help="leave the new weights in WORK/NAME")
    args = parser.parse_args()
    try:
        rebuild(RECIPES[args.name], args.corpus, args.work, install=not args.no_install)
    except CannotTrain as error:
        parser.error(str(error))


if __name__ == "__main__":
    main()
