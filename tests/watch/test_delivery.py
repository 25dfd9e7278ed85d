import asyncio
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from aiohttp import web

from parcferme.sources.base.names import url_input
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.watch.delivery import Delivery
from tests.support import pages
from tests.support.command import LOOPBACK, parcferme, start, wait_until
from tests.support.feeds import atom, item, rss
from tests.support.ledger import Ledger

OUT = Path("out.jsonl")
FLAGS = ("--workers", 1, "--no-render", *LOOPBACK)
DIES_WHILE_WRITING = """
import asyncio, os, sys
from pathlib import Path
from parcferme.settings.loading import load_settings
from parcferme.store.store import open_store
from parcferme.watch import delivery

def append(descriptor, lines):
    os.write(descriptor, lines[: round(len(lines) * float(sys.argv[1]))])
    os.kill(os.getpid(), 9)

delivery.append = append
asyncio.run(delivery.Delivery(open_store(load_settings({})), ["feed"], Path("out.jsonl")).deliver())
"""


def story(number):
    return f"https://news.example/{number}"


def numbers(*paths):
    lines = [line for path in paths or [OUT] for line in Path(path).read_text("utf-8").splitlines()]
    return [int(json.loads(line)["input"].rpartition("/")[2]) for line in lines]


class Watch:
    def __init__(self, ledger, output=OUT, source="feed"):
        self.ledger, self.delivery = ledger, Delivery(ledger.store, [source], output)
        self.delivery.open()

    def lists(self, *listed):
        store = self.ledger.store
        run = runs.start_run(store)
        admitted = admit(store, run, [url_input(story(number), story(number)) for number in listed])
        self.delivery.follow(store, [each.seq for each in admitted])
        runs.end_run(store, run)
        return self

    def reads(self, *listed):
        self.lists(*listed)
        for number in listed:
            self.ledger.add(story(number), pages.numbered(number))
        return self

    def deliver(self):
        asyncio.run(self.delivery.deliver())


@pytest.fixture
def ledger(either_store):
    ledger = Ledger()
    with ledger.store:
        yield ledger


@pytest.mark.parametrize(
    ("share", "rotate"),
    [(0, None), (0.5, None), (1, None), (0.5, "mv out.jsonl old"), (1, "cp out.jsonl out.jsonl.1; : >out.jsonl")],
)
def test_a_kill_during_a_write_neither_loses_nor_doubles_nor_cuts_a_line(ledger, share, rotate):
    Watch(ledger).reads(1).deliver()
    Watch(ledger).reads(2, 3, 4)
    assert subprocess.run([sys.executable, "-c", DIES_WHILE_WRITING, str(share)], check=False).returncode == -9
    subprocess.run(["sh", "-c", rotate or ":"], check=True)
    Watch(ledger).reads(5).deliver()
    assert numbers(*filter(os.path.exists, ["old", "out.jsonl.1", OUT])) == [1, 2, 3, 4, 5]


def test_records_wait_while_the_disk_is_full(ledger):
    OUT.symlink_to("/dev/full")
    with pytest.raises(OSError, match=r"out\.jsonl cannot be written: No space left"):
        Watch(ledger).reads(1, 2).deliver()
    OUT.unlink()
    Watch(ledger).deliver()
    assert numbers() == [1, 2]


@pytest.mark.parametrize("change", [OUT.unlink, lambda: OUT.rename("old"), lambda: OUT.write_text("")])
def test_a_deleted_rotated_or_truncated_file_gets_only_what_is_new(ledger, change):
    watch = Watch(ledger)
    watch.reads(1, 2).deliver()
    change()
    watch.lists(1, 2).reads(3).deliver()
    assert numbers() == [3]


def test_a_new_version_is_delivered_and_a_failed_refetch_is_not(ledger):
    watch = Watch(ledger)
    watch.reads(1, 2, 3).deliver()
    ledger.add(story(1), pages.shell())
    ledger.add(story(2), pages.numbered(20))
    ledger.add(story(3), pages.numbered(30), replayed=True)
    watch.deliver()
    assert numbers() == [1, 2, 3, 2, 3]


def test_each_watch_gets_the_stories_that_its_sources_list_whoever_reads_them(ledger):
    first, second = Watch(ledger), Watch(ledger, Path("other.jsonl"), "other")
    first.reads(1, 2).deliver()
    second.reads(3).deliver()
    second.lists(2).deliver()
    first.deliver()
    assert (numbers(), numbers("other.jsonl")) == ([1, 2], [3, 2])


def test_what_the_store_held_before_the_output_is_not_written(ledger):
    ledger.add(story(1), pages.numbered(1))
    Watch(ledger).lists(1).reads(2).deliver()
    assert numbers() == [2]


def test_a_file_with_a_new_name_takes_over_what_the_last_one_was_owed(ledger):
    Watch(ledger, Path("monday")).reads(1).deliver()
    Watch(ledger, Path("monday")).reads(2)
    Watch(ledger, Path("tuesday")).lists(1).reads(3).deliver()
    Watch(ledger, Path("wednesday")).lists(1, 2, 3).deliver()
    assert [numbers(day) for day in ("monday", "tuesday", "wednesday")] == [[1], [2, 3], []]


def test_a_stream_gets_next_time_what_it_did_not_take(ledger):
    taken = []

    def take_one(record):
        if taken:
            raise BrokenPipeError
        taken.append(record)

    with pytest.raises(BrokenPipeError):
        Watch(ledger, take_one).reads(1, 2, 3).deliver()
    Watch(ledger, taken.append).deliver()
    assert [record.input for record in taken] == [story(1), story(2), story(3)]


def feed_of(site, count):
    return site.serve("/feed", rss(*(item(site.serve(f"/{n}", pages.numbered(n))) for n in range(count))))


def test_overlapping_polls_write_each_record_once(site, either_store):
    def slow(number):
        async def reply(request):
            while site.count("/feed") < 2:
                await asyncio.sleep(0.05)
            return web.Response(text=pages.numbered(number), content_type="text/html")

        return site.handle(f"/{number}", reply)

    command = ("watch", site.serve("/feed", rss(*(item(slow(n)) for n in range(5)))), "--once", "-o", OUT, *FLAGS)
    with start(*command) as first:
        wait_until(lambda: site.count("/0"))
        assert parcferme(*command).code == 0
        first.communicate()
    assert (first.returncode, sorted(numbers())) == (0, [0, 1, 2, 3, 4])


def test_a_watch_outlives_a_full_disk_and_says_so(site):
    OUT.symlink_to("/dev/full")
    with start("watch", feed_of(site, 10), "-o", OUT, "--every", "0.3s", *FLAGS) as watch:
        try:
            assert any("ALERT the output" in line for line in watch.stderr)
            OUT.unlink()
            wait_until(lambda: OUT.exists() and OUT.read_bytes().count(b"\n") == 10)
        finally:
            watch.terminate()
        watch.communicate()
    assert (watch.returncode, sorted(numbers())) == (0, list(range(10)))


def test_a_watch_stops_though_nobody_reads_its_pipe_and_the_next_writes_the_rest(site):
    feed = feed_of(site, 30)
    with start("watch", feed, *FLAGS) as watch:
        assert any("Polled" in line for line in watch.stderr)
        watch.terminate()
        assert watch.wait(60) == 0
        *whole, _ = watch.stdout.read().split("\n")
    OUT.write_text("\n".join([*whole, parcferme("watch", feed, "--once", *FLAGS).out]), "utf-8")
    assert len(whole) < 30
    assert sorted(numbers()) == list(range(30))


def test_an_update_and_a_withdrawal_are_each_one_more_line(site):
    for day, status in ((1, 200), (2, 200), (3, 410), (3, 410)):
        link = site.serve("/1", pages.numbered(day), status=status)
        entry = f'<id>one</id><link href="{link}"/><updated>2026-03-0{day}T12:00:00Z</updated>'
        parcferme("watch", site.serve("/feed", atom(entry)), "--once", "-o", OUT, *FLAGS)
    records = [json.loads(line) for line in OUT.read_text("utf-8").splitlines()]
    assert [bool(record["withdrawn"]) for record in records] == [False, False, True]
    assert records[0]["article"] != records[1]["article"] == records[2]["article"]
