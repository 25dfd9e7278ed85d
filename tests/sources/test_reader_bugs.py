"""A bug in a reader is one input's `internal_error`, and the rest goes on."""

from pathlib import Path

import pytest

import parcferme
from parcferme.model.inputs import Input
from parcferme.settings.schema import Settings
from parcferme.sources.read import read_inputs
from tests.support import pages
from tests.support.feeds import item, rss


def bug(*_, **__):
    raise KeyError("planted")


def bug_on_feeds(head):
    return bug() if "<rss" in head else None  # The canary is spared.


@pytest.mark.parametrize(("place", "broken"), [("feeds.read._entry", bug), ("remote.syndication_kind", bug_on_feeds)])
def test_a_run_outlives_a_bug_in_reading_a_fetched_feed(site, monkeypatch, place, broken):
    monkeypatch.setattr(f"parcferme.sources.{place}", broken)
    feed = site.serve("/feed", rss(item("/story")))
    with parcferme.run([feed, {"id": "row", "html": pages.numbered(1)}], allow_private=True, delay=0) as running:
        records = {record.input: record for record in running}
    assert (records["row"].status, records[feed].fault.reason) == ("OK", "internal_error")
    assert "Traceback" in records[feed].fault.observed[1]


@pytest.mark.parametrize("place", ["feeds.read._entry", "read.refuse_oversize"])
def test_a_list_goes_on_past_a_file_that_meets_a_bug(monkeypatch, place):
    monkeypatch.setattr(f"parcferme.sources.{place}", bug)
    Path("feed.xml").write_text(rss(item("https://a.example/1")))
    Path("list.txt").write_text("https://a.example/2\nfeed.xml\nhttps://a.example/3\n")
    entries = list(read_inputs(["list.txt"], Settings()))
    assert [each.problem.reason for each in entries if getattr(each, "problem", None)] == ["internal_error"]
    assert [each.url[-1] for each in entries if isinstance(each, Input) and each.url] == ["2", "3"]


def test_a_bug_in_a_row_fails_it_but_the_callers_own_error_is_raised(monkeypatch):
    def given():
        yield {"url": "https://a.example/1"}
        raise LookupError("the caller's")

    monkeypatch.setattr("parcferme.sources.read.row_inputs", bug)
    entries = read_inputs(given(), Settings())
    assert next(entries).problem.reason == "internal_error"
    with pytest.raises(LookupError, match="the caller's"):
        next(entries)
