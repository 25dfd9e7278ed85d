"""One long `parcferme run`, watched for leaks: `python -m benchmarks.soak --inputs 100000`.

Of each 100 inputs, 3 are fetched over loopback HTTP and 2 are lost on purpose; one in 2,500 needs the browser. The
rest are rows and the pages of a WARC. With `--archive-mb`, the input is one WARC of pages padded to 1 MB.
Exits with 1 if an input has no record, a process outlives the run, or memory or open files grow.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from benchmarks.loads import serving, story, story_page, write_warc
from benchmarks.processes import PARCFERME, cpu_so_far, family, load_note, need_linux, start

_HOSTS = 20
_MB = 1024 * 1024
_MOST_GROWTH = 1.15  # From the first tenth to any later one.
_SPARE_FILES = 100  # Connections and blobs that happen to be open.
_LOOK_SECONDS = 1


@dataclass(frozen=True, slots=True)
class Sample:
    coordinator_mb: float = 0
    workers_mb: float = 0
    browser_mb: float = 0
    files: int = 0
    children: int = 0

    @property
    def own_mb(self) -> float:
        return self.coordinator_mb + self.workers_mb


def page_at(path: str) -> bytes | None:
    kind, _, number = path.strip("/").partition("/story-")
    if kind == "news":
        return story_page(int(number)).encode()
    if kind == "app":
        title, paragraphs = story(int(number))
        built = json.dumps(f"<article><h1>{title}</h1>{paragraphs}</article>"[::-1])
        script = f"document.getElementById('root').innerHTML = [...{built}].reverse().join('')"
        return f'<!doctype html><title>{title}</title><div id="root"></div><script>{script}</script>'.encode()
    return None


def row_of(number: int, roots: list[str]) -> dict[str, str]:
    root = roots[number // 100 % len(roots)]
    if number % 2500 == 5:
        return {"url": f"{root}/app/story-{number}"}
    if number % 100 < 4:
        return {"url": f"{root}/{'news' if number % 100 else 'gone'}/story-{number}"}
    return {"url": own_address(number), "html": "<html></html>" if number % 100 == 4 else story_page(number)}


def own_address(number: int) -> str:
    return f"https://news{number % 500}.example/local/story-{number}"


def mixed_inputs(folder: Path, count: int, roots: list[str]) -> Iterator[Path]:
    """Rows and a WARC for each tenth."""
    for tenth in range(10):
        numbers = range(count * tenth // 10, count * (tenth + 1) // 10)
        rows = folder / f"{tenth}.jsonl"
        rows.write_text("".join(json.dumps(row_of(n, roots)) + "\n" for n in numbers if n % 100 < 50))
        yield rows
        archived = ((own_address(n), story_page(n).encode()) for n in numbers if n % 100 >= 50)
        yield write_warc(folder / f"{tenth}.warc", archived)


def padded_archive(folder: Path, count: int) -> Path:
    def padded(number: int) -> bytes:
        return story_page(number, f"<!-- {random.Random(number).randbytes(_MB // 2).hex()} -->").encode()

    return write_warc(folder / "padded.warc", ((own_address(n), padded(n)) for n in range(count)))


def sample_of(pid: int) -> Sample:
    """Resident memory; the browser's is its proportional share, as its processes have most of theirs in common."""
    coordinator = workers = browser = 0.0
    files, processes = 0, list(family(pid))
    for process in processes:
        with suppress(psutil.NoSuchProcess):  # A page's renderer has just closed.
            if process.pid == pid:
                coordinator, files = process.memory_info().rss / _MB, files + process.num_fds()
            elif process.exe() == processes[0].exe():
                workers, files = workers + process.memory_info().rss / _MB, files + process.num_fds()
            else:
                browser += process.memory_full_info().pss / _MB
    return Sample(coordinator, workers, browser, files, len(processes) - 1)


def soak(inputs: list[Path], count: int, folder: Path) -> list[str]:
    """Returns what is wrong."""
    log = folder / "log"
    flags = ("--store", folder / "store", "--allow-private", "--delay", "0.05", "--tolerate", "0.03")
    run = start((*PARCFERME, "run", *inputs, *flags), log, stdout=subprocess.PIPE)
    assert run.stdout
    endings: Counter[str] = Counter()
    samples: list[Sample] = []
    seen: set[psutil.Process] = set()
    looked = 0.0
    print(" records  coordinator MB  workers MB  browser MB  open files  children  CPU s")
    # The last sample comes a little early, while the run is sure to be at work.
    marks = {count * tenth // 10 for tenth in range(1, 10)} | {count - min(200, count // 12)}
    for done, line in enumerate(run.stdout, 1):
        record = json.loads(line)
        endings[f"{record['status']} by {record['attempts'][-1]['step']}"] += 1
        if time.monotonic() - looked > _LOOK_SECONDS:
            looked = time.monotonic()
            seen.update(family(run.pid))
        if done in marks:
            samples.append(now := sample_of(run.pid))
            memory = f"{now.coordinator_mb:16.0f}{now.workers_mb:12.0f}{now.browser_mb:12.0f}"
            print(f"{done:8,}{memory}{now.files:12}{now.children:10}{cpu_so_far(run.pid):7.0f}", flush=True)
    code = run.wait()
    _, left = psutil.wait_procs(seen, timeout=2)
    left = [process for process in left if process.status() != psutil.STATUS_ZOMBIE]
    print(f"{log.read_text()[-2000:]}{dict(endings)}\n{len(left)} of {len(seen)} processes are left; {load_note()}")
    if code or endings.total() != count:
        return [f"The run ended with code {code} and {endings.total():,} records of {count:,}."]
    growth = max(sample.own_mb for sample in samples) / samples[0].own_mb
    print(f"Memory of coordinator and workers, highest tenth over the first: {growth:.2f}")
    checks = {
        f"Processes outlived the run: {left}": bool(left),
        "Memory grew.": growth > _MOST_GROWTH,
        "Open files grew.": samples[-1].files > samples[0].files + _SPARE_FILES,
    }
    return [complaint for complaint, applies in checks.items() if applies]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--inputs", type=int, default=100_000)
    parser.add_argument("--archive-mb", type=int)
    args = parser.parse_args()
    need_linux()
    count = args.inputs if args.archive_mb is None else args.archive_mb
    if count < 1000:
        parser.error("a soak needs at least 1,000 inputs, or megabytes")
    with TemporaryDirectory() as name, serving(_HOSTS, page_at) as (roots, _):
        folder = Path(name)
        inputs = [padded_archive(folder, count)] if args.archive_mb else list(mixed_inputs(folder, count, roots))
        complaints = soak(inputs, count, folder)
    sys.exit("\n".join(complaints) or None)


if __name__ == "__main__":
    main()
