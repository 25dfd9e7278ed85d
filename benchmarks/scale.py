"""Whether CPU time grows faster than the page: `python -m benchmarks.scale`.

Each shape in `benchmarks/shapes.py` is read at one size and at ten times it, in a process of its own with a cap on time
and memory, after an untimed reading of the smaller page. Exits 1 if a shape fails. Needs Linux.
"""

import argparse
import multiprocessing
import resource
import sys
import time
from multiprocessing.connection import Connection
from typing import NamedTuple

import parcferme
from benchmarks.processes import load_note, need_linux
from benchmarks.shapes import SHAPES, Shape
from parcferme.analyse.parse.body.second_opinion import second_opinion
from parcferme.analyse.parse.page import Page

TOOLS = ("deconstruct", "extract", "trafilatura")
GROWTH = 10
MAX_RATIO = 20
_MEMORY_BYTES = 4 * 1024**3
_WARM_UP_REPEATS = 20


class Reading(NamedTuple):
    kilobytes: float
    seconds: float
    peak_megabytes: float
    outcome: str


def read(tool: str, html: bytes, url: str) -> str:
    if tool == "trafilatura":
        import trafilatura

        return f"{len(trafilatura.extract(html, url, with_metadata=True) or ''):,} characters"
    if tool == "extract":
        article = parcferme.extract(html, url)
        return article.reason if isinstance(article, parcferme.Failure) else f"{len(article.text):,} characters"
    record = parcferme.deconstruct(html, url)
    return f"{record.counts.text_chars:,} characters" + (f", {record.fault.reason}" if record.fault else "")


def _measure_here(tool: str, shape: Shape, count: int, cap: int, results: Connection) -> None:
    resource.setrlimit(resource.RLIMIT_CPU, (cap, cap))
    resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))
    # A new fork pays to copy each memory page that it touches, which would inflate the small size and lower the ratio.
    read(tool, *shape.page(count))
    readings = []
    for size in (count, GROWTH * count):
        html, url = shape.page(size)
        start = time.process_time()
        outcome = read(tool, html, url)
        seconds = time.process_time() - start
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        readings.append(Reading((len(html) + len(url)) / 1000, seconds, peak, outcome))
    results.send(readings)


def measure(tool: str, shape: Shape, count: int, cap: int) -> list[Reading]:
    """Empty if the process passed a cap or crashed."""
    forking = multiprocessing.get_context("fork")
    ours, theirs = forking.Pipe(duplex=False)
    process = forking.Process(target=_measure_here, args=(tool, shape, count, cap, theirs))
    process.start()
    process.join()
    readings: list[Reading] = ours.recv() if ours.poll() else []
    return readings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--tool", choices=TOOLS, default=TOOLS[0])
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=SHAPES, metavar="SHAPE")
    parser.add_argument("--times", type=float, default=1, help="multiplies both sizes (default: 1)")
    parser.add_argument("--cap", type=int, default=30, help="CPU seconds for each shape (default: 30)")
    args = parser.parse_args()
    need_linux()
    for name in ("speakers", "Hindi speakers", "Chinese speakers"):
        read(args.tool, *SHAPES[name].page(_WARM_UP_REPEATS))
    if args.tool != "trafilatura":
        second_opinion(Page("<p>Our second extractor is loaded only for a doubtful page.", None))
    print(f"{'shape':<27}{'KB':>6}{'CPU s':>7}{'at 10x':>7}{'ratio':>6}{'MB':>5}  outcome at 10x", flush=True)
    failed = []
    for name in args.shapes:
        shape = SHAPES[name]
        if not (readings := measure(args.tool, shape, round(shape.count * args.times), args.cap)):
            failed.append(name)
            print(f"{name:<27}crashed, or was stopped after {args.cap} s", flush=True)
            continue
        small, large = readings
        ratio = large.seconds / small.seconds
        if ratio > MAX_RATIO or "internal_error" in large.outcome:
            failed.append(name)
        figures = f"{small.kilobytes:6.0f}{small.seconds:7.3f}{large.seconds:7.2f}{ratio:6.1f}"
        print(f"{name:<27}{figures}{large.peak_megabytes:5.0f}  {large.outcome}", flush=True)
    print(f"{len(args.shapes)} shapes; {load_note()}")
    if failed:
        sys.exit(f"Over {MAX_RATIO} times the CPU, or broken: {', '.join(failed)}")


if __name__ == "__main__":
    main()
