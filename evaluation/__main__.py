"""Measures how often parcferme is right, on labelled pages and texts. docs/benchmarks.md defines the figures."""

import argparse
import json
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from evaluation.figures import Figure, table
from evaluation.peers import PEERS
from evaluation.selection import Selection
from parcferme.analyse.text.vectors.location import fetch_models
from parcferme.model.problem import StageFailed
from parcferme.settings.loading import load_settings

PARTS = sorted(module.name for module in iter_modules([str(Path(__file__).parent / "parts")]))
"""Each is a module with `figures(selection)`."""
MAX_ERROR_CHARS = 300


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m evaluation", description=__doc__)
    add = parser.add_argument
    add("corpus", type=Path, metavar="CORPUS", help="the folder that holds pages/, sheets/ and text/")
    add("--only", nargs="+", default=PARTS, metavar="PART[/SET]", help=f"as in pages/wild; parts: {', '.join(PARTS)}")
    add("--folds", type=Path, metavar="DIR", help="read each page with saved models that never saw its site")
    add("--sample", type=int, metavar="N", help="at most N rows of each set, the same ones on each run")
    add("--peers", nargs="+", choices=PEERS, default=(), help="score these extractors on the pages too")
    add("--errors", action="store_true", help="list the cases that went wrong")
    add("--json", type=Path, metavar="FILE", help="also write the figures to this file")
    add("--tier", choices=("default", "models"), default="default", help="default: %(default)s")
    add("--half", choices=("working", "reported"), default="reported", help="of each text set; default: %(default)s")
    return parser


def sets_by_part(only: Sequence[str]) -> dict[str, tuple[str, ...]]:
    """A part that is named alone gets no sets, which means all of them."""
    named = [name.partition("/")[::2] for name in only]
    return {
        part: () if part in only else tuple(set_name for other, set_name in named if other == part) for part, _ in named
    }


def show(part: str, figures: Sequence[Figure], *, errors: bool) -> None:
    print(f"\n## {part}\n\n{table(figures)}", flush=True)
    for figure in figures if errors else ():
        for error in figure.errors:
            print(figure.set, figure.name, " ".join(error.split())[:MAX_ERROR_CHARS], sep="\t")


def main(argv: Sequence[str] | None = None) -> None:
    parser = build_parser()
    args = parser.parse_args(argv)
    parts = sets_by_part(args.only)
    if unknown := parts.keys() - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; choose among {', '.join(PARTS)}")
    if args.sample is not None and args.sample < 1:
        parser.error("--sample takes 1 or more")
    if not args.corpus.is_dir():
        parser.error(f"{args.corpus} is not a folder")

    os.environ["PARCFERME_TIER"] = args.tier  # The library's functions read their tier from here.
    if args.tier == "models":
        fetch_models(load_settings({}))
    models = f"folds in {args.folds}" if args.folds else "as shipped, so pages that trained them score too high"
    print(f"Tier: {args.tier}. Half: {args.half}. Sample: {args.sample or 'none'}. Page models: {models}.")
    saved, missing = [], []
    for part, sets in parts.items():
        selection = Selection(args.corpus, sets, args.half, args.sample, args.folds, tuple(args.peers))
        figures: list[Figure] = list(import_module(f"evaluation.parts.{part}").figures(selection))
        measured = {figure.set.split()[0] for figure in figures}
        missing += [f"{part}/{name}" for name in sets if name not in measured] if figures or sets else [part]
        if figures:
            show(part, figures, errors=args.errors)
        saved += [
            {"part": part, "set": f.set, "figure": f.name, "cases": f.cases, "parcferme": f.value, **f.beside}
            for f in figures
        ]
        if args.json:  # It is written after each part, so a run that is stopped keeps what it measured.
            args.json.write_text(json.dumps(saved, indent=1) + "\n", encoding="utf-8")
    if missing:
        sys.exit(f"{args.corpus} has nothing to measure for {', '.join(missing)}.")


if __name__ == "__main__":
    try:
        main()
    except (FileNotFoundError, ModuleNotFoundError, StageFailed) as error:
        sys.exit(str(error))
