"""The whole line's speed against trafilatura's extraction, its peak memory, and the command's wall time."""

import gzip
import json
import multiprocessing
import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

import parcferme
from parcferme.model.reasons import Reason
from parcferme.model.record import Record

WARM_UP_PAGES = 20
"""Read by both sides before the clock starts, so that imports and first-use tables are not timed."""
COMMAND_RUNS = 3


@dataclass(frozen=True, slots=True)
class Page:
    file: Path
    url: str | None
    is_article: bool

    def read(self) -> bytes:
        return gzip.decompress(self.file.read_bytes())


def corpus_pages(corpus: Path, sample: int | None) -> list[Page]:
    """Every page of every set, or the same sample on each run."""
    pages = [
        Page(truth.parent / "pages" / f"{row['id']}.html.gz", row.get("url"), row["kind"] == "article")
        for truth in sorted(corpus.glob("pages/*/truth.jsonl"))
        for row in map(json.loads, truth.read_bytes().splitlines())
    ]
    Random(0).shuffle(pages)
    return pages[:sample]


def speed_line(pages: Sequence[Page]) -> str:
    ours, theirs = pages_per_cpu_second(pages)
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as alone:
        megabytes = alone.submit(peak_megabytes, pages).result()
    memory = "not measured on this system" if megabytes is None else f"{megabytes:.0f} MB (target: under 400)"
    seconds = command_seconds(next((page for page in pages if page.is_article), pages[0]))
    return (
        f"Speed on {len(pages)} pages: {ours:.1f} per CPU second against trafilatura's {theirs:.1f}, "
        f"{ours / theirs:.2f} times as many (target: 1.5). Peak memory: {memory}. "
        f"`parcferme run` on one saved page: {seconds:.2f} s (target: 2)."
    )


def pages_per_cpu_second(pages: Sequence[Page]) -> tuple[float, float]:
    """Ours and trafilatura's. They take turns on each page, and turns at going first."""
    from trafilatura import bare_extraction

    def peer(html: bytes, url: str | None) -> object:
        return bare_extraction(html, url=url, with_metadata=True, include_comments=False)

    sides: list[Callable[[bytes, str | None], object]] = [parcferme.deconstruct, peer]
    for page in pages[:WARM_UP_PAGES]:
        for side in sides:
            side(page.read(), page.url)
    seconds = [0.0, 0.0]
    for number, page in enumerate(pages):
        html = page.read()
        for turn in (number % 2, 1 - number % 2):
            start = time.process_time()
            result = sides[turn](html, page.url)
            seconds[turn] += time.process_time() - start
            if isinstance(result, Record) and result.fault and result.fault.reason == Reason.INTERNAL_ERROR:
                raise RuntimeError(f"{page.file} breaks the line, so its time means nothing: {result.fault.observed}")
    return len(pages) / seconds[0], len(pages) / seconds[1]


def peak_megabytes(pages: Sequence[Page]) -> float | None:
    """Of the calling process, which should be a new one. `getrusage` would count its parent's peak as well."""
    status = Path("/proc/self/status")
    if not status.exists():
        return None
    for page in pages:
        parcferme.deconstruct(page.read(), page.url)
    return int(status.read_text().partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


def command_seconds(page: Page) -> float:
    """The median wall time, each run with a new store."""
    seconds = []
    for _ in range(COMMAND_RUNS):
        with TemporaryDirectory() as folder:
            saved = Path(folder, "page.html")
            saved.write_bytes(page.read())
            command = [sys.executable, "-m", "parcferme", "run", os.fspath(saved), "--store", f"{folder}/store"]
            start = time.perf_counter()
            subprocess.run([*command, "--tolerate", "1"], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
            seconds.append(time.perf_counter() - start)
    return median(seconds)
