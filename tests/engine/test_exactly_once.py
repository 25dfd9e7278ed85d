"""Seeded tables, lists and feeds change between runs that are killed and restarted. Nothing is lost or doubled."""

import json
import signal
from collections import Counter
from itertools import islice
from pathlib import Path
from random import Random

import pytest

from parcferme.model.inputs import ContainerClosed
from parcferme.model.outcome import ContainerOutcome
from parcferme.settings.loading import load_settings
from parcferme.sources.read import read_inputs
from parcferme.store.ledger.tables import SUPERSEDED, inputs
from parcferme.store.store import open_store
from parcferme.store.writes import runs
from parcferme.store.writes.admission import admit
from parcferme.store.writes.commits import commit_container
from tests.support.command import LOOPBACK, parcferme, start, wait_until
from tests.support.feeds import atom
from tests.support.pages import article


class Table:
    """Its rows are sorted, mended, added and removed, but no link leaves it."""

    def __init__(self, name, links, random):
        self.name, self.links, self.random = name, links, random
        self.rows = [self.new_row(random.choice(links)) for _ in range(4)]

    def new_row(self, link):
        return link, f"{self.name}-{self.random.getrandbits(32)}"

    def change(self):
        random, rows = self.random, self.rows
        random.shuffle(rows)
        rows[0] = self.new_row(rows[0][0])
        rows.insert(random.randrange(len(rows)), self.new_row(random.choice(self.links)))
        if random.random() < 0.5 and any(link == rows[-1][0] for link, _ in rows[:-1]):
            rows.pop()
        separator = random.choice(",;\t")
        Path(self.name).write_text("".join(f"{separator.join(row)}\n" for row in [("url", "note"), *rows]))


def rows_of(tables):
    return Counter(row for table in tables for row in table.rows)


def admit_some(store, names, random, most=None):
    """As a run does, in batches of any size. With `most`, it stops there as if killed."""
    run, entries = runs.start_run(store), list(islice(read_inputs(names, load_settings({})), most))
    seqs = {}
    while entries:
        size = random.randint(1, 6)
        batch, entries = entries[:size], entries[size:]
        if new := [entry for entry in batch if not isinstance(entry, ContainerClosed)]:
            seqs |= {entry.id: admission.seq for entry, admission in zip(new, admit(store, run, new), strict=True)}
        for closed in (entry for entry in batch if isinstance(entry, ContainerClosed)):
            commit_container(store, run, seqs[closed.id], ContainerOutcome("table", 0, 0, 0, {}))
    runs.end_run(store, run)


@pytest.mark.parametrize("seed", range(12))
def test_the_ledger_holds_each_row_once(seed):
    random = Random(seed)
    tables = [Table(f"{name}.csv", [f"https://news.example/{n}" for n in range(3)], random) for name in "abc"]
    with open_store(load_settings({}), create=True) as store:
        for _ in range(5):
            names = [table.name for table in random.sample(tables, 3)]
            for table in tables:
                table.change()
            admit_some(store, names, random, most=random.randrange(20))
            for group in random.choice([[names], [[name] for name in names]]):
                admit_some(store, group, random)
            with store.database.reading() as connection:
                held = connection.execute(inputs.select().where(inputs.c.kind == "article")).all()
            live = [(row.url, row.details["extra"]["note"]) for row in held if row.state != SUPERSEDED]
            assert Counter(live) == rows_of(tables)


def killed_then_run(site, random, *arguments):
    hits = len(site.hits) + random.randint(2, 5)
    with start(*arguments) as doomed:
        wait_until(lambda: len(site.hits) >= hits or doomed.poll() is not None)
        doomed.send_signal(random.choice([signal.SIGKILL, signal.SIGTERM]))
        doomed.communicate()
    ran = parcferme(*arguments)
    assert ran.code == 0, ran.err


def lines_of(name):
    return [json.loads(line) for line in Path(name).read_text("utf-8").splitlines()]


def test_the_output_holds_each_row_and_each_entrys_latest_version_once(site, either_store):
    random, flags = Random(either_store), (*LOOPBACK, "--workers", "1")
    links = [site.serve(f"/row-{n}", article(f"Row {n} wins")) for n in range(8)]
    tables = [Table(f"{name}.csv", links[:3], random) for name in "ab"]
    versions = {}
    for day in range(1, 4):
        for table in tables:
            table.change()
        listed = random.sample(links[3 : 5 + day], 2 + day)
        Path("list.txt").write_text("".join(f"#{n} {link}\n" for n, link in enumerate(listed, 1)))
        killed_then_run(site, random, "run", "a.csv", "list.txt", "b.csv", "-o", "rows.jsonl", *flags)
        rows = rows_of(tables) + Counter((link, None) for link in listed)
        assert Counter((line["url"], line["extra"].get("note")) for line in lines_of("rows.jsonl")) == rows

        for story in [*random.sample(sorted(versions), len(versions) // 2), *range(3 * day, 3 * day + 3)]:
            guid = day if story not in versions or random.random() < 0.5 else versions[story][0]
            versions[story] = (guid, day)
            site.serve(f"/story-{story}", article(f"Story {story} as of day {day}"))
        entries = (
            f'<id>{story}-{guid}</id><link href="/story-{story}"/><updated>2026-05-0{updated}T10:00:00Z</updated>'
            for story, (guid, updated) in versions.items()
        )
        feed = site.serve("/feed", atom(*entries), content_type="application/atom+xml")
        killed_then_run(site, random, "watch", feed, "--once", "-o", "news.jsonl", *flags)
        titles = [(line["url"], line["sheet"]["title"]["value"]) for line in lines_of("news.jsonl")]
        latest = {site.url(f"/story-{story}"): f"Story {story} as of day {at}" for story, (_, at) in versions.items()}
        assert (dict(titles), len(titles)) == (latest, len(set(titles)))

    exported = Counter((record.url, record.extra.get("note")) for record in parcferme("export").records)
    assert exported == rows + Counter((link, None) for link in latest)
    assert parcferme("verify").code == 0
