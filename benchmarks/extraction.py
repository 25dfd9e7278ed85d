"""Speed and memory on news pages, beside trafilatura in the same run: `python -m benchmarks.extraction CORPUS`."""

import argparse
import multiprocessing
import subprocess
import sys
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import parcferme
from evaluation.pages import page_bytes
from evaluation.peers import PEERS, trafilatura_note
from evaluation.selection import Selection
from evaluation.sets import Row

NEWS_SETS = ("zyte", "fundus", "fresh")
YARDSTICK = "trafilatura"
WARM_UP_PAGES = 20
"""Read by everyone before the clock starts, so that imports and first-use tables are not timed."""
COMMAND_RUNS = 3

Reader = Callable[[bytes, str | None], object]


def cpu_seconds(folder: Path, rows: Sequence[Row], readers: Mapping[str, Reader]) -> dict[str, float]:
    """The readers take turns on each page, in a shuffled order, so that a busy machine slows them all alike."""
    seconds = dict.fromkeys(readers, 0.0)
    random = Random(0)
    for row in rows:
        html = page_bytes(folder, row)
        for name in random.sample(list(readers), len(readers)):
            start = time.process_time()
            result = readers[name](html, row.get("url"))
            seconds[name] += time.process_time() - start
            fault = result.fault if isinstance(result, parcferme.Record) else None
            if fault and fault.reason == "internal_error":
                raise RuntimeError(f"{row['id']} hit a bug, so its time means nothing: {fault.observed}")
    return seconds


def peak_megabytes(folder: Path, rows: Sequence[Row]) -> float | None:
    """Of the calling process, which should be a new one. `getrusage` would count its parent's peak as well."""
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    for row in rows:
        parcferme.deconstruct(page_bytes(folder, row), row.get("url"))
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def command_seconds(html: bytes) -> float:
    """The median wall time of `parcferme run` on one saved page, each run with a new store."""
    seconds = []
    for _ in range(COMMAND_RUNS):
        with TemporaryDirectory() as folder:
            saved = Path(folder, "page.html")
            saved.write_bytes(html)
            command = [sys.executable, "-m", "parcferme", "run", str(saved), "--store", f"{folder}/store"]
            start = time.perf_counter()
            subprocess.run([*command, "--tolerate", "1"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            seconds.append(time.perf_counter() - start)
    return median(seconds)


def print_speed(name: str, pages: int, seconds: Mapping[str, float]) -> None:
    speeds = (f"{pages / spent:.1f} ({seconds[YARDSTICK] / spent:.2f}x)" for spent in seconds.values())
    print("|", " | ".join([name, str(pages), *speeds]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.extraction", description=__doc__)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="the folder that holds pages/")
    parser.add_argument("--sample", type=int, metavar="N", help="at most N pages of each set, the same on each run")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=(), help=f"to time as well as {YARDSTICK}")
    args = parser.parse_args()
    if args.sample is not None and args.sample < 1:
        parser.error("--sample takes 1 or more")
    folder, sets = args.corpus / "pages", Selection(args.corpus, NEWS_SETS, sample=args.sample).page_sets()
    if not sets:
        parser.error(f"{folder} has none of the sets {', '.join(NEWS_SETS)}")
    readers: dict[str, Reader] = {"extract": parcferme.extract, "deconstruct": parcferme.deconstruct}
    readers |= {peer: PEERS[peer] for peer in (YARDSTICK, *args.peers)}
    pages = [row for rows in sets.values() for row in rows]
    cpu_seconds(folder, pages[:: max(1, len(pages) // WARM_UP_PAGES)], readers)

    print(f"Pages per CPU second, and as a ratio to {YARDSTICK}. {trafilatura_note()}\n")
    print("| set | pages |", " | ".join(readers), "|\n" + "|---" * (len(readers) + 2) + "|")
    timed = []
    for name, rows in sets.items():
        timed.append(cpu_seconds(folder, rows, readers))
        print_speed(name, len(rows), timed[-1])
    print_speed("all", len(pages), {reader: sum(seconds[reader] for seconds in timed) for reader in readers})
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as alone:
        megabytes = alone.submit(peak_megabytes, folder, pages).result()
    print("\nPeak memory of `deconstruct`:", "measured on Linux only." if megabytes is None else f"{megabytes:.0f} MB.")
    print(f"`parcferme run` on one saved page: {command_seconds(page_bytes(folder, pages[0])):.2f} s.")


if __name__ == "__main__":
    main()
