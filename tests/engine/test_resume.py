import asyncio
import os
import signal
import sqlite3
import subprocess
import sys
import threading
from collections import Counter
from pathlib import Path

import psutil
import pytest
from aiohttp import web

import parcferme as library
from tests.support.command import LOOPBACK, parcferme, start, wait_until
from tests.support.pages import article, numbered


@pytest.fixture
def stalled(site):
    """A list of 20 stories, of which the last 10 hang until `go_on` is set."""
    go_on = threading.Event()

    async def story(request):
        number = int(request.path.rpartition("/")[2])
        while number >= 10 and not go_on.is_set():
            await asyncio.sleep(0.02)
        return web.Response(text=numbered(number), content_type="text/html")

    urls = [site.handle(f"/story/{n}", story) for n in range(20)]
    Path("urls.txt").write_text("\n".join(urls))
    return urls, go_on


def is_gone(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_after_sigkill_each_input_has_exactly_one_outcome(site, stalled):
    urls, go_on = stalled
    with start("run", "urls.txt", *LOOPBACK) as process:
        for _ in range(10):
            process.stdout.readline()
        children = psutil.Process(process.pid).children()
        process.kill()
    wait_until(lambda: all(map(is_gone, children)))
    go_on.set()

    again = parcferme("run", "urls.txt", *LOOPBACK)
    assert (again.code, Counter(record.input for record in again.records)) == (0, Counter(urls))
    assert [site.count(f"/story/{n}") for n in range(10)] == [1] * 10
    with sqlite3.connect("parcferme-store/ledger.sqlite") as ledger:
        assert ledger.execute("SELECT count(*) FROM outcomes WHERE is_article").fetchone() == (20,)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupt_stops_cleanly_and_says_how_to_go_on(stalled, stop):
    with start("run", "urls.txt", "-", *LOOPBACK) as process:
        for _ in range(10):
            process.stdout.readline()
        process.send_signal(stop)
        process.wait(60)
        err = process.stderr.read()
    assert process.returncode == 130
    assert "Run the same command again" in err
    assert "20 admitted = " in err
    assert "Traceback" not in err


def test_two_runs_on_one_store_share_the_work(site, stalled):
    urls, go_on = stalled
    with start("run", "urls.txt", *LOOPBACK) as first, start("run", "urls.txt", *LOOPBACK) as second:
        firsts = [[process.stdout.readline() for _ in range(10)] for process in (first, second)]
        go_on.set()
        lines = [
            len(early + process.stdout.readlines()) for early, process in zip(firsts, (first, second), strict=True)
        ]
    assert lines == [len(urls)] * 2
    assert [site.count(f"/story/{n}") for n in range(20)] == [1] * 20


def test_a_failure_is_not_fetched_again_but_is_reported_again(site):
    url = site.serve("/gone", status=404)
    first, second = (list(library.run(url, allow_private=True, delay=0)) for _ in range(2))
    assert first == second
    assert site.count("/gone") == 1


def test_a_changed_file_is_read_again_under_the_same_id():
    page = Path("page.html")
    page.write_text(article())
    (before,) = library.run(page)
    page.write_text(article("A corrected headline for the race report"))
    os.utime(page, (0, 1_000_000))
    (after,) = library.run(page)
    assert (after.id, after.sheet.title.value) == (before.id, "A corrected headline for the race report")


def test_new_columns_reach_a_stored_record(site):
    url = site.serve("/story", article())
    for desk in ("sport", "night"):
        (record,) = library.run([{"url": url, "desk": desk}], allow_private=True, delay=0)
        assert record.extra == {"desk": desk}
    assert site.count("/story") == 1


def test_repeats_are_counted_and_done_once():
    Path("page.html").write_text(article())
    running = library.run(["page.html", "./page.html"])
    assert (len(list(running)), running.accounts.repeats) == (1, 1)


def test_an_input_that_was_in_hand_at_too_many_deaths_fails_by_name():
    Path("page.html").write_text(article())
    list(library.run("page.html"))
    with sqlite3.connect("parcferme-store/ledger.sqlite") as ledger:
        ledger.execute("UPDATE inputs SET state = 'waiting', outcome = NULL, open_claims = 5")
    (record,) = library.run("page.html")
    assert record.fault.reason == "worker_crashed"


def test_leaving_python_with_a_run_open_is_not_held_against_its_inputs(stalled):
    script = "import parcferme; run = parcferme.run('urls.txt', allow_private=True, delay=0); next(run)"
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=90, check=True)
    assert done.stderr == ""
    with sqlite3.connect("parcferme-store/ledger.sqlite") as ledger:
        assert ledger.execute("SELECT count(*), max(open_claims) FROM inputs WHERE url IS NOT NULL").fetchone() == (
            20,
            0,
        )
