"""What a whole run costs beside bare analysis, and beside trafilatura: `python -m benchmarks.throughput CORPUS`.

Each way of working is started twice, with a new store: on a fifth of the pages, then on all. The difference in CPU
time, over the whole process tree, gives the cost of a page without start-up. Ways with one worker are held to one CPU.
Run it in a clone: the Dask rows use the tests' servers, and need the cluster extra and PostgreSQL.
"""

import argparse
import json
import random
import re
import shutil
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from benchmarks.corpus import page_bytes
from benchmarks.loads import serving, story_page, write_warc
from benchmarks.processes import PARCFERME, Cost, cost_of, cpu_so_far, load_note, need_linux

PARTS = ("start", "archive", "dask", "http")
_HOSTS = 200
_STARTS = 5
_BARE = """
import pathlib, sys, parcferme
for line in pathlib.Path(sys.argv[1]).read_text().splitlines()[int(sys.argv[2]) :: int(sys.argv[3])]:
    path, url = line.split("\\t")
    parcferme.deconstruct(pathlib.Path(path).read_bytes(), url)
"""

Page = tuple[str, bytes]


@dataclass(frozen=True)
class Load:
    """The same pages as a gzipped WARC, and as files with a list of their addresses."""

    count: int
    warc: Path
    listing: Path


def sample(corpus: Path, count: int) -> list[Page]:
    rows = [
        json.loads(line) | {"set": truth.parent.name}
        for truth in sorted(corpus.glob("*/truth.jsonl"))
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


def per_page(name: str, measure: Callable[[Load], Cost], few: Load, many: Load) -> Cost:
    short, long, pages = measure(few), measure(many), many.count - few.count
    page = Cost(*((getattr(long, part) - getattr(short, part)) / pages for part in ("wall", "own_cpu", "others_cpu")))
    figures = f"{page.cpu * 1000:8.1f}{page.own_cpu * 1000:13.1f}{1 / page.wall:9.1f}{long.cpu:13.1f}"
    print(f"{name:<28}{figures}", flush=True)
    return page


def start_up(work: Path) -> None:
    (page := work / "page.html").write_text(story_page(0))
    costs = sorted((run(page, 1)[0] for _ in range(_STARTS)), key=lambda cost: cost.wall)
    median = costs[_STARTS // 2]
    print(f"One saved page, new store: {median.wall:.2f} s (target 2), {median.cpu:.2f} s of CPU; median of {_STARTS}")


def archives(pages: list[Page], work: Path, *, with_dask: bool) -> None:
    few, many = load_of(pages[: len(pages) // 5], work), load_of(pages, work)
    folders = []

    def local(load: Load, workers: int) -> Cost:
        cost, folder = run(load.warc, load.count, "--workers", workers, one_cpu=workers == 1)
        folders.append(folder / "parcferme-store")
        return cost

    print(f"{'':<28}  CPU ms  coordinator  pages/s  whole, CPU s")
    bare_one = per_page("deconstruct, 1 process", lambda load: bare(load, 1), few, many)
    one = per_page("run, 1 worker", lambda load: local(load, 1), few, many)
    bare_two = per_page("deconstruct, 2 processes", lambda load: bare(load, 2), few, many)
    two = per_page("run, 2 workers", lambda load: local(load, 2), few, many)
    if with_dask:
        on_dask(few, many, two)
    print(f"Run over bare, by CPU: {bare_one.cpu / one.cpu:.0%} with one, {bare_two.cpu / two.cpu:.0%} with two (75%)")
    print(f"From one to two: run {two.cpu / one.cpu - 1:+.0%} (+15%), bare {bare_two.cpu / bare_one.cpu - 1:+.0%}")
    sizes = {
        "raw": sum(len(body) for _, body in pages),
        "blobs": sum(blob.stat().st_size for blob in folders[-1].rglob("*.zst")),
        "ledger": (folders[-1] / "ledger.sqlite").stat().st_size,
    }
    print("KB a page:", ", ".join(f"{name} {size / len(pages) / 1000:.1f}" for name, size in sizes.items()))


def on_dask(few: Load, many: Load, local: Cost) -> None:
    import psycopg

    from tests.support.servers import Cluster, Postgres

    spent: dict[str, list[float]] = {}

    def measure(load: Load) -> Cost:
        address = database.new_database()
        with Cluster(workers=2) as cluster:
            parts = {
                "scheduler": [cluster.scheduler.pid],
                "workers": [worker.pid for worker in cluster.workers],
                "PostgreSQL": [int((database.folder / "data" / "postmaster.pid").read_text().split()[0])],
            }
            before = sum(map(cpu_so_far, parts["PostgreSQL"]))
            flags = ("--cluster", cluster.address, "--store", address, "--blobs", mkdtemp(dir=load.warc.parent))
            cost, _ = run(load.warc, load.count, *flags, "--workers", 1)
            now = {name: sum(map(cpu_so_far, pids)) for name, pids in parts.items()}
        now["PostgreSQL"] -= before
        with psycopg.connect(address) as connection:
            (size,) = connection.execute("SELECT pg_database_size(current_database())").fetchall()[0]
        for name, figure in (now | {"database KB": size / 1e6}).items():
            spent.setdefault(name, []).append(figure)
        return Cost(cost.wall, cost.own_cpu, cost.others_cpu + sum(now.values()))

    with Postgres() as database:
        dask = per_page("Dask, 2 workers, PostgreSQL", measure, few, many)
    pages = many.count - few.count
    print("  of which", ", ".join(f"{name} {(b - a) / pages * 1000:.1f}" for name, (a, b) in spent.items()))
    print(f"Dask over the local runner: {local.cpu / dask.cpu:.0%} by CPU, {local.wall / dask.wall:.0%} by clock (85%)")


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
    peer = shutil.which("trafilatura", path=Path(sys.executable).parent) or "trafilatura"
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
        theirs = cost_of([(peer, "-i", listing, "-o", texts, *flags)], work / "log")
        report(
            "trafilatura", theirs, sum(bool(json.loads(text.read_bytes())["text"]) for text in texts.rglob("*.json"))
        )
    print(f"Over HTTP from {_HOSTS} hosts, our time over trafilatura's: {ours.wall / theirs.wall:.2f} (under 1)")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path, metavar="CORPUS", help="a folder of sets with truth.jsonl and pages/")
    parser.add_argument("--pages", type=int, default=600)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS, help="dask includes archive")
    parser.add_argument("--delay", type=float, default=1, help="seconds between requests to a host, for both tools")
    parser.add_argument("--concurrency", type=int, default=128, help="addresses in hand, for both tools")
    args = parser.parse_args()
    need_linux()
    if args.pages < 100:
        parser.error("fewer than 100 pages would measure only start-up")
    pages = sample(args.corpus, args.pages)
    print(f"{len(pages)} pages; {load_note()}; targets in brackets", flush=True)
    with TemporaryDirectory() as name:
        if "start" in args.parts:
            start_up(Path(name))
        if {"archive", "dask"} & set(args.parts):
            archives(pages, Path(name), with_dask="dask" in args.parts)
        if "http" in args.parts:
            over_http(pages, Path(name), args.delay, args.concurrency)
    print(load_note())


if __name__ == "__main__":
    main()
