"""Times each page and list route, and the command `brief`, over a large store while a run writes to it.

python -m benchmarks.web [--records 100000] [--store DIR] [--idle]
"""

import argparse
import json
import os
import random
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import timedelta
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import quote
from uuid import uuid4

import psutil

from benchmarks.stories import events, report_of
from parcferme import deconstruct
from parcferme.engine.stories import group_stories
from parcferme.formats.times import utc_now
from parcferme.model.capture import Capture, Step
from parcferme.model.evidence import amended
from parcferme.model.outcome import Outcome
from parcferme.model.record import Status
from parcferme.settings.schema import Settings
from parcferme.sources.base.names import url_input
from parcferme.store.queries.listing import record_page
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.search import catch_up
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import list_stories
from parcferme.store.store import Store, open_store
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.claims import claim
from parcferme.store.writes.commits import commit
from tests.support.pages import PARAGRAPHS, article

TARGET_MS, DESK_TARGET_MS = 300, 1000
DESK = re.compile(r"/$|/(api/v1/)?(stories|brief|people|quotations)")
SITES, DAYS, BATCH = 503, 30, 500
COMMAND = (sys.executable, "-m", "parcferme")


def page(number: int | str) -> str:
    more = f"The holder of ticket{number} said on Monday that the किताब had been found on the table in the end."
    return article(paragraphs=[*PARAGRAPHS, more])


def samples() -> list[Outcome]:
    """Eighteen sheets and two failures, which the store's records repeat."""
    bodies = [each.encode() for each in (*map(page, range(18)), "<html></html>", "<p>Access denied</p>")]
    captures = [(Capture(body, Step.FETCH, utc_now(), content_type="text/html"),) for body in bodies]
    return [Outcome(deconstruct(each[0].body), each, each) for each in captures]


def fill(store: Store, records: int) -> None:
    held, outcomes, began = record_page(store, Selection()).total, samples(), utc_now() - timedelta(days=DAYS)
    chance = random.Random(held)
    stream = events(chance)
    for start in range(held, records, BATCH):
        dated = replace(store, clock=lambda start=start: began + timedelta(days=DAYS * start / records))
        numbers = range(start, min(start + BATCH, records))
        items = [url_input(url, url) for url in (f"https://site{n % SITES}.example/story/{n}" for n in numbers)]
        run = runs.start_run(store)
        tickets = [admission.ticket for admission in admit(dated, run, items)]
        claim(dated, run, tickets)
        batch = []
        for number, item, ticket in zip(numbers, items, tickets, strict=True):
            sample = outcomes[number % len(outcomes)]
            record = amended(sample.record, id=item.id, input=item.name, url=item.url)
            # The texts repeat, so without a profile of its own each record would join one story.
            profile = report_of(next(stream), record, dated.clock(), chance).profile if record.sheet else None
            batch.append((ticket.seq, replace(sample, record=record, profile=profile)))
        commit(dated, run, batch)
        runs.end_run(store, run)
    catch_up(store)
    group_stories(store)


def routes(store: Store) -> list[tuple[str, str]]:
    site = "site7.example"
    ok = next(selected_records(store, Selection(sources=(site,), statuses=(Status.OK,))))
    failed = next(selected_records(store, Selection(statuses=(Status.FAILED,))))
    values = {
        "ok": ok.id,
        "failed": failed.id,
        "source": site,
        "entity": ok.assessment.entities.value[0].name,
        "speaker": next(point.speaker for point in ok.sheet.information_points if point.speaker),
        "story": list_stories(store, Selection(), limit=1)[0].id,
        "cursor": record_page(store, Selection(until=utc_now() - timedelta(days=DAYS / 2))).next_cursor,
    }
    lines = Path(__file__).with_name("web_routes.txt").read_text("utf-8").splitlines()
    return [(line, quote(line.format(**values), safe="/?&=:")) for line in lines if line.startswith("/")]


@contextmanager
def started(*arguments: str, **pipes: object) -> Iterator[subprocess.Popen]:
    process = subprocess.Popen([*COMMAND, *arguments], **pipes)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def feed(run: subprocess.Popen) -> None:
    fresh = uuid4().hex
    with suppress(BrokenPipeError):  # The run is ended when the timing is over.
        for number in count():
            run.stdin.write(json.dumps({"html": page(f"{fresh}{number}")}).encode() + b"\n")
            time.sleep(0.02)


def timed(port: int, server: psutil.Process, path: str, repeats: int) -> tuple[float, float, float]:
    """Milliseconds, after one request that is not counted: the median, the slowest, and the server's CPU for each."""
    waits, cpu = [], 0.0
    connection = HTTPConnection("127.0.0.1", port, timeout=120)  # Kept open, as by a browser.
    for number in range(repeats + 1):
        cpu = sum(server.cpu_times()[:2]) if number == 1 else cpu
        began = time.perf_counter()
        connection.request("GET", path)
        reply = connection.getresponse()
        body = reply.read()
        waits.append(1000 * (time.perf_counter() - began))
        if reply.status != 200:
            sys.exit(f"{path} gave {reply.status}: {body[:200]!r}")
    connection.close()
    return statistics.median(waits[1:]), max(waits[1:]), 1000 * (sum(server.cpu_times()[:2]) - cpu) / repeats


def timed_brief(place: str, repeats: int) -> tuple[float, float, float]:
    """As `timed`, for the whole command with its start."""
    waits, cpu = [], sum(os.times()[2:4])
    for _ in range(repeats):
        began = time.perf_counter()
        subprocess.run([*COMMAND, "brief", "--store", place], check=True, capture_output=True)
        waits.append(1000 * (time.perf_counter() - began))
    return statistics.median(waits), max(waits), 1000 * (sum(os.times()[2:4]) - cpu) / repeats


def measure(store: Store, place: str, repeats: int, idle: bool) -> bool:
    paths, held = routes(store), record_page(store, Selection()).total
    common, quiet = ("--store", place, "--workers", "1"), subprocess.DEVNULL
    with (
        started("serve", "--port", "0", *common, stderr=subprocess.PIPE, text=True) as server,
        started("run", "-", *common, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, bufsize=0) as run,
    ):
        port = int(re.search(r":(\d+)/ until", server.stderr.readline())[1])
        if not idle:
            threading.Thread(target=feed, args=(run,), daemon=True).start()
        while (before := record_page(store, Selection()).total) == held and run.poll() is None and not idle:
            time.sleep(0.5)
        print(f"{before:,} records. Milliseconds:\n{'median':>8}{'slowest':>8}{'CPU':>8}")
        over = 0
        for name, path in paths:
            median, slowest, cpu = timed(port, psutil.Process(server.pid), path, repeats)
            over += median >= (DESK_TARGET_MS if DESK.match(name) else TARGET_MS)
            print(f"{median:8.0f}{slowest:8.0f}{cpu:8.0f}  {name}", flush=True)
        median, slowest, cpu = timed_brief(place, repeats)
        over += median >= DESK_TARGET_MS
        print(f"{median:8.0f}{slowest:8.0f}{cpu:8.0f}  parcferme brief")
        written = record_page(store, Selection()).total - before
        if not idle and (run.poll() is not None or not written):
            sys.exit("The run was not writing throughout, so these figures do not count.")
    print(f"The run wrote {written:,} records meanwhile. {over} of {len(paths) + 1} medians miss their target.")
    return not over


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--store", help="Fill this store and keep it, so that the next measurement starts at once.")
    parser.add_argument("--idle", action="store_true", help="Write nothing, so that CPU is the requests' alone.")
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        place = asked.store or scratch
        with open_store(Settings(store=place), create=True) as store:
            fill(store, asked.records)
            sys.exit(0 if measure(store, place, asked.repeats, asked.idle) else 1)


if __name__ == "__main__":
    main()
