"""What a whole run costs beside bare analysis, and beside trafilatura: `python -m benchmarks.throughput CORPUS`.

Each way of working is started twice, with a new store: on a tenth of the pages, then on all. The difference in CPU
time, over the whole process tree, gives the cost of a page without start-up. Ways with one worker are held to one CPU.
A shared machine drifts by a tenth or more, so the ways take turns for some rounds, and a figure is their median.
Run it in a clone: the Dask rows use the tests' servers, and need the cluster extra and PostgreSQL.
"""

import argparse
import json
import random
import re
import shutil
import sys
from collections import defaultdict
from collections.abc import Callable, Sequence
from compileall import compile_dir
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.loads import serving, write_warc
from benchmarks.processes import PARCFERME, Cost, cost_of, cpu_so_far, load_note, need_linux
from evaluation.pages import page_bytes
from evaluation.peers import trafilatura_note

PARTS = ("start", "archive", "dask", "http")
_HOSTS = 200
_STARTS = 25
_PEER = shutil.which("trafilatura", path=Path(sys.executable).parent) or "trafilatura"
_BARE = """
import pathlib, sys, parcferme
for line in pathlib.Path(sys.argv[1]).read_text().splitlines()[int(sys.argv[2]) :: int(sys.argv[3])]:
    path, url = line.split("\\t")
    parcferme.deconstruct(pathlib.Path(path).read_bytes(), url)
"""

Page = tuple[str, bytes]
_FAILING_PAGE = ("https://news.example/empty", b"<html><body></body></html>")
"""A run's first failure sends the canary. With this page in both loads, that counts as start-up."""


@dataclass(frozen=True)
class Load:
    """The same pages as a gzipped WARC, and as files with a list of their addresses."""

    count: int
    warc: Path
    listing: Path


def sample(corpus: Path, count: int, sets: Sequence[str] = ()) -> list[Page]:
    rows = [
        json.loads(line) | {"set": truth.parent.name}
        for truth in sorted(corpus.glob("*/truth.jsonl"))
        if not sets or truth.parent.name in sets
        for line in truth.read_bytes().splitlines()
    ]
    articles = list({row["url"]: row for row in rows if row["kind"] == "article" and row["url"]}.values())
    if len(articles) < count:
        sys.exit(f"{corpus} has {len(articles)} articles with an address; --pages asks for {count}.")
    return [(row["url"], page_bytes(corpus, row)) for row in random.Random(0).sample(articles, count)]


def load_of(pages: list[Page], work: Path) -> Load:
    folder = Path(mkdtemp(dir=work))
    for number, (_, body) in enumerate(pages):
        (folder / str(number)).write_bytes(body)
    (folder / "list").write_text("".join(f"{folder / str(n)}\t{url}\n" for n, (url, _) in enumerate(pages)))
    return Load(len(pages), write_warc(folder / "pages.warc.gz", pages), folder / "list")


def bare(load: Load, processes: int) -> Cost:
    commands = [(sys.executable, "-c", _BARE, load.listing, share, processes) for share in range(processes)]
    cost = cost_of(commands, load.warc.with_name("log"), one_cpu=processes == 1)
    return Cost(cost.wall, 0, cost.cpu)


def run(source: Path, count: int, *flags: str | int, one_cpu: bool = False, **variables: str) -> tuple[Cost, Path]:
    """With a new store, in the folder that is returned."""
    folder = Path(mkdtemp(dir=source.parent))
    command = (*PARCFERME, "run", source, "-o", folder / "records.jsonl", *flags)
    cost = cost_of([command], folder / "log", one_cpu=one_cpu, **variables)
    if (records := len((folder / "records.jsonl").read_bytes().splitlines())) != count:
        sys.exit(f"{records} records came of {count} pages:\n{(folder / 'log').read_text()[-2000:]}")
    return cost, folder


def per_page(measure: Callable[[Load], Cost], few: Load, many: Load) -> Cost:
    short, long, pages = measure(few), measure(many), many.count - few.count
    return Cost(*((getattr(long, part) - getattr(short, part)) / pages for part in ("wall", "own_cpu", "others_cpu")))


def start_up(pages: list[Page], work: Path) -> None:
    """Each page is given once to each command. Their bytecode is cached, as it is after `pip install`."""
    compile_dir(str(files("parcferme")), quiet=1)
    ours, theirs = [], []
    for number, (_, body) in enumerate(pages[:_STARTS]):
        (page := work / f"page-{number}.html").write_bytes(body)
        ours.append(run(page, 1)[0])
        theirs.append(cost_of([("sh", "-c", 'exec "$0" --json --with-metadata < "$1"', _PEER, page)], work / "log"))
    for name, costs in (("parcferme run, new store", ours), ("trafilatura", theirs)):
        wall, cpu = (median(getattr(cost, part) for cost in costs) for part in ("wall", "cpu"))
        print(f"One saved page, {name}: {wall:.2f} s, {cpu:.2f} s of CPU; median of {_STARTS} pages")
    ratios = sorted(our.cpu / their.cpu for our, their in zip(ours, theirs, strict=True))
    print(f"Our CPU time over trafilatura's (1.4): {median(ratios):.2f}; from {ratios[0]:.2f} to {ratios[-1]:.2f}")
    print(trafilatura_note())


def archives(pages: list[Page], work: Path, rounds: int, *, with_dask: bool) -> None:
    pages = [_FAILING_PAGE, *pages]
    few, many = load_of(pages[: len(pages) // 10], work), load_of(pages, work)
    folders = []
    dask_parts: defaultdict[str, list[float]] = defaultdict(list)

    def local(load: Load, workers: int) -> Cost:
        cost, folder = run(load.warc, load.count, "--workers", workers, one_cpu=workers == 1)
        folders.append(folder / "parcferme-store")
        return cost

    ways = {
        "deconstruct, 1 process": partial(bare, processes=1),
        "run, 1 worker": partial(local, workers=1),
        "deconstruct, 2 processes": partial(bare, processes=2),
        "run, 2 workers": partial(local, workers=2),
    } | ({"Dask, 2 workers": partial(on_dask, parts=dask_parts)} if with_dask else {})
    taken = [[per_page(measure, few, many) for measure in ways.values()] for _ in range(rounds)]
    print(f"{'':<26}  CPU ms  coordinator  pages/s")
    for name, costs in zip(ways, zip(*taken, strict=True), strict=True):
        cpu, own, wall = (median(getattr(cost, part) for cost in costs) for part in ("cpu", "own_cpu", "wall"))
        print(f"{name:<26}{cpu * 1000:8.1f}{own * 1000:13.1f}{1 / wall:9.1f}")
    for name, figures in dask_parts.items():
        spent = median(long - short for short, long in zip(figures[::2], figures[1::2], strict=True))
        print(f"  of which {name} {spent / (many.count - few.count) * 1000:.1f}")

    def ratio(name: str, above: int, below: int, part: str = "cpu", of_part: str | None = None) -> None:
        each = [getattr(costs[above], part) / getattr(costs[below], of_part or part) for costs in taken]
        print(f"{name}: {median(each):.0%}; the rounds gave {', '.join(f'{one:.0%}' for one in each)}")

    ratio("A run's rate over bare analysis, one worker (75%)", 0, 1)
    ratio("A run's rate over bare analysis, two workers (75%)", 2, 3)
    for workers, alone, whole in (("one worker", 0, 1), ("two workers", 2, 3)):
        ratio(f"The coordinator's CPU over bare analysis, {workers} (at most 25%)", whole, alone, "own_cpu", "cpu")
    ratio("CPU a page with two workers, over one (115%)", 3, 1)
    ratio("The same for bare analysis", 2, 0)
    if with_dask:
        ratio("Dask's rate over the local runner's, by the clock (85%)", 3, 4, "wall")
        ratio("The same by CPU, scheduler and database included", 3, 4)
    sizes = {
        "raw": sum(len(body) for _, body in pages),
        "blobs": sum(blob.stat().st_size for blob in folders[-1].rglob("*.zst")),
        "ledger": (folders[-1] / "ledger.sqlite").stat().st_size,
    }
    print("KB a page:", ", ".join(f"{name} {size / len(pages) / 1000:.1f}" for name, size in sizes.items()))


def on_dask(load: Load, parts: defaultdict[str, list[float]]) -> Cost:
    """Adds to `parts` the CPU seconds of each server, and the database's megabytes."""
    import psycopg

    from tests.support.servers import Cluster, Postgres

    with Postgres() as database, Cluster(workers=2) as cluster:
        address = database.new_database()
        servers = {
            "scheduler": [cluster.scheduler.pid],
            "workers": [worker.pid for worker in cluster.workers],
            "PostgreSQL": [int((database.folder / "data" / "postmaster.pid").read_text().split()[0])],
        }
        flags = ("--cluster", cluster.address, "--store", address, "--blobs", mkdtemp(dir=load.warc.parent))
        cost, _ = run(load.warc, load.count, *flags, "--workers", 1)
        spent = {name: sum(map(cpu_so_far, pids)) for name, pids in servers.items()}
        with psycopg.connect(address) as connection:
            (size,) = connection.execute("SELECT pg_database_size(current_database())").fetchall()[0]
    for name, figure in (spent | {"database KB": size / 1e6}).items():
        parts[name].append(figure)
    return Cost(cost.wall, cost.own_cpu, cost.others_cpu + sum(spent.values()))


def over_http(pages: list[Page], work: Path, delay: float, concurrency: int) -> None:
    # Neither tool may leave loopback, so the pages lose what a run would follow: AMP links, refreshes, next pages.
    bodies = {
        f"/news/story-{number}": re.sub(rb"(?i)amphtml|http-equiv", b"inert", body)
        for number, (_, body) in enumerate(pages)
    }
    limits = {"PARCFERME_CONCURRENCY": str(concurrency), "PARCFERME_MAX_PAGES": "1", "PARCFERME_RETRIES": "0"}
    listing, config, texts = work / "urls.txt", work / "trafilatura.cfg", work / "texts"
    usual = files("trafilatura").joinpath("settings.cfg").read_text()
    paced = re.sub(r"(?m)^SLEEP_TIME.*", f"SLEEP_TIME = {delay}", usual)
    config.write_text(re.sub(r"(?m)^SSRF_PROTECTION.*", "SSRF_PROTECTION = off", paced))  # Our --allow-private.
    flags = ("--config-file", config, "--parallel", concurrency, "--json", "--with-metadata", "--no-comments")

    def report(name: str, cost: Cost, extracted: int) -> None:
        print(f"{name:<12}{cost.wall:6.1f} s{cost.cpu:6.1f} s of CPU, fetched {len(served)}, extracted {extracted}")
        if len(served) != len(pages) or extracted < 0.8 * len(pages):
            sys.exit(f"{name} did not do the work, so there is nothing to compare.")
        served.clear()

    with serving(_HOSTS, bodies.get) as (roots, served):
        listing.write_text("".join(f"{roots[n % _HOSTS]}{path}\n" for n, path in enumerate(bodies)))
        ours, folder = run(listing, len(pages), "--allow-private", "--no-render", "--delay", str(delay), **limits)
        records = map(json.loads, (folder / "records.jsonl").read_bytes().splitlines())
        report("parcferme", ours, sum(bool(record["sheet"]) for record in records))
        theirs = cost_of([(_PEER, "-i", listing, "-o", texts, *flags)], work / "log")
        report(
            "trafilatura", theirs, sum(bool(json.loads(text.read_bytes())["text"]) for text in texts.rglob("*.json"))
        )
    print(f"Over HTTP from {_HOSTS} hosts, our time over trafilatura's: {ours.wall / theirs.wall:.2f} (under 1)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a folder of sets with truth.jsonl and pages/")
    parser.add_argument("--pages", type=int, default=600)
    parser.add_argument("--sets", nargs="+", default=(), metavar="SET", help="take pages from these sets only")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="dask includes archive")
    parser.add_argument("--delay", type=float, default=1, help="seconds between requests to a host, for both tools")
    parser.add_argument("--concurrency", type=int, default=128, help="addresses in hand, for both tools")
    args = parser.parse_args()
    need_linux()
    if args.pages < 100:
        parser.error("fewer than 100 pages would measure only start-up")
    pages = sample(args.corpus, args.pages, args.sets)
    print(f"{len(pages)} pages; {load_note()}; targets in brackets", flush=True)
    with TemporaryDirectory() as name:
        if "start" in args.parts:
            start_up(pages, Path(name))
        if {"archive", "dask"} & set(args.parts):
            archives(pages, Path(name), args.rounds, with_dask="dask" in args.parts)
        if "http" in args.parts:
            over_http(pages, Path(name), args.delay, args.concurrency)
    print(load_note())


if __name__ == "__main__":
    main()
