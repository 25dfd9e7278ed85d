"""`parcferme run`, then `parcferme stories`."""

import shutil
from pathlib import Path

import pytest

from parcferme.settings.loading import load_settings
from parcferme.store.queries.stories import not_grouped
from parcferme.store.store import open_store
from tests.support.command import LOOPBACK, parcferme, start
from tests.support.events import COMET, FERRY, LOST_TITLE, STRIKE, printed_stories, write_rows
from tests.support.feeds import item, rss
from tests.support.servers import Cluster

ROWS = (FERRY[0], STRIKE[0], COMET, FERRY[1], STRIKE[1], FERRY[2])


def wall(title, words):
    return f"<!DOCTYPE html><html><head><title>{title}</title></head><body><p>{words}</p></body></html>"


def shape(stories):
    return [(story["id"], story["title"], story["independent_sources"], sorted(story["articles"])) for story in stories]


def test_a_run_groups_its_articles_and_the_failures_that_have_a_title(site):
    site.serve("/robots.txt", status=404)
    feed = rss(item(site.serve("/in-feed", status=404), title=LOST_TITLE))
    inputs = (
        site.serve("/feed", feed, content_type="application/rss+xml"),
        site.serve("/wall", wall(f"{LOST_TITLE} | The Paper", "Subscribe to continue reading."), status=402),
        site.serve("/check", wall("Just a moment...", "Checking your browser before you continue."), status=403),
        write_rows([{"id": "in-row", "url": site.serve("/in-row", status=404), "title": LOST_TITLE}, *ROWS]),
    )
    ran = parcferme("run", *inputs, *LOOPBACK, "--no-render")
    names = {record.id: record.input.rpartition("/")[2] for record in ran.records}
    assert len(names) == 10, ran.err
    with open_store(load_settings({})) as store:
        assert not_grouped(store) == 0
    ferry, strike, _ = printed_stories()
    assert sorted(names[name] for name in ferry["articles"]) == ["ferry-1", "ferry-2", "ferry-3"]
    assert sorted(names[name] for name in ferry["lost"]) == ["in-feed", "in-row", "wall"]
    assert (sorted(strike["sources"]), strike["lost"]) == (["coast.example", "herald.example"], [])
    assert printed_stories("--search", "bakers") == [strike]
    assert printed_stories("--story", ferry["id"]) == [ferry]
    assert f"{strike['id']}  {strike['title']}" in parcferme("stories", "--readable").out
    assert parcferme("copy", "--to", "copied").code == 0
    assert printed_stories("--store", "copied") == printed_stories()


def test_a_superseded_row_leaves_its_story():
    parcferme("run", write_rows([FERRY[0], {"id": "bad", "url": "no address", "title": LOST_TITLE}]))
    assert len(printed_stories()[0]["lost"]) == 1
    parcferme("run", write_rows(FERRY[:2]))
    (story,) = printed_stories()
    assert (len(story["articles"]), story["lost"]) == (2, [])


def test_two_runs_at_once_and_a_cluster_give_the_stories_of_one_local_run(postgres, s3):
    rows = write_rows(ROWS)
    parcferme("run", rows)
    expected = shape(printed_stories())
    assert [len(articles) for *_, articles in expected] == [3, 2, 1]

    shared = ("--store", postgres.new_database(), "--blobs", s3.new_prefix())
    for run in [start("run", rows, *shared) for _ in range(2)]:
        assert "6 OK" in run.communicate()[1]
    assert shape(printed_stories(*shared[:2])) == expected

    shared = ("--store", postgres.new_database(), "--blobs", s3.new_prefix())
    with Cluster() as cluster:
        assert parcferme("run", rows, "--cluster", cluster.address, *shared).code == 0
    assert shape(printed_stories(*shared[:2])) == expected


@pytest.mark.parametrize("schema", ["0001", "0002"])
def test_a_store_from_before_stories_is_grouped_when_they_are_first_read(schema, monkeypatch):
    shutil.unpack_archive(Path(__file__).parents[1] / "released" / f"schema-{schema}.zip")
    monkeypatch.setenv("PARCFERME_STORE", "store")
    grouped = [name for story in printed_stories() for name in story["articles"]]
    assert sorted(grouped) == sorted(record.id for record in parcferme("export").records if record.sheet) != []
    assert parcferme("verify").code == 0
