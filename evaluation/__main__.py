"""Measures each field of the sheet against people's labels, and the line's speed. The method is in docs/sheets.md."""

import argparse
import os
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

from evaluation.sets import SURE, Figure
from parcferme.analyse.text.vectors.encoder import encoder_for
from parcferme.analyse.text.vectors.location import fetch_encoder
from parcferme.model.problem import StageFailed
from parcferme.model.settings_sources import load_settings

PARTS = sorted(module.name for module in iter_modules([str(Path(__file__).parent / "parts")]))
COLUMNS = (
    *("field", "set", "measure", "rows", "result", "target", "met", "baseline", "coverage", "calibration error"),
    *("right when sure", "share sure", "sure met"),
)
MIN_SURE_SHARE = 0.3


def cells(figure: Figure) -> list[str]:
    def shown(*values: float | None) -> list[str]:
        return ["" if value is None else f"{value:.3f}" for value in values]

    met = sure_met = ""
    if figure.target is not None:
        # A target that is the baseline must be beaten, not tied.
        reached = figure.value > figure.target if figure.target == figure.baseline else figure.value >= figure.target
        met = "yes" if reached else "no"
    if figure.sure_coverage is not None:
        sure_met = "yes" if (figure.sure_accuracy or 0) >= SURE and figure.sure_coverage >= MIN_SURE_SHARE else "no"
    return [
        *(figure.field, figure.set, figure.measure, str(figure.rows), *shown(figure.value, figure.target), met),
        *shown(figure.baseline, figure.coverage, figure.calibration_error, figure.sure_accuracy, figure.sure_coverage),
        sure_met,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m evaluation", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder that holds text/ and pages/")
    parser.add_argument("--tier", choices=("default", "models"), default="default", help="default: %(default)s")
    parser.add_argument("--half", choices=("working", "reported"), default="reported", help="default: %(default)s")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="default: all")
    parser.add_argument("--sample", type=int, metavar="N", help="time only N pages, the same ones on each run")
    args = parser.parse_args()
    fields = [part for part in args.only if part != "speed"]
    if args.sample is not None and args.sample < 1:
        parser.error("--sample takes 1 or more")
    if fields and not any(args.corpus.glob("text/*/*.jsonl.gz")):
        parser.error(f"{args.corpus} has no labelled sets under text/")

    os.environ["PARCFERME_TIER"] = args.tier  # The library's functions and the command read their tier from here.
    settings = load_settings({})
    if args.tier == "models":
        fetch_encoder(settings.encoder)
    try:
        encoder = encoder_for(settings)
    except StageFailed as failure:
        parser.error(f"{failure} {failure.problem.advice}")

    print(f"Tier: {args.tier}. Half: {args.half}.\n")
    if fields:
        print("|", " | ".join(COLUMNS), "|\n" + "|---" * len(COLUMNS) + "|")
    for field in fields:
        for figure in import_module(f"evaluation.parts.{field}").figures(args.corpus, args.half, encoder):
            print("|", " | ".join(cells(figure)), "|", flush=True)


if __name__ == "__main__":
    main()
