"""Stories that change, share a link, or are taken down."""

import pytest

import parcferme
from parcferme.settings.loading import load_settings
from parcferme.store.store import open_store
from parcferme.store.upkeep.retention import prune
from parcferme.store.upkeep.verify import verify
from tests.support.command import parcferme as command
from tests.support.feeds import atom, content, item, rss
from tests.support.pages import PARAGRAPHS, article, numbered


def run(*inputs, **settings):
    return list(parcferme.run(inputs, allow_private=True, delay=0, workers=1, retries=0, render=False, **settings))


def titles(records):
    return sorted(record.sheet.title.value for record in records)


def entry(link, guid="one", day=1):
    return f'<id>{guid}</id><link href="{link}"/><updated>2026-05-{day:02}T10:00:00Z</updated>'


@pytest.fixture
def feed(site):
    return lambda body, path="/feed": site.serve(path, body, content_type="application/xml")


@pytest.mark.parametrize("change", [{"day": 2}, {"guid": "two"}], ids=["updated", "new guid"])
def test_a_changed_entry_is_read_again_once(site, feed, change):
    link = site.serve("/a", article("Four are hurt"))
    (before,) = run(feed(atom(entry(link))))
    site.serve("/a", article("Five are hurt"))
    assert titles(run(site.url("/feed"))) == ["Four are hurt"]

    (after,) = run(feed(atom(entry(link, **change))))
    assert (after.id, after.sheet.title.value) == (before.id, "Five are hurt")
    run(feed(atom(entry(link))))  # A stale cache.
    run(feed(atom(entry(link, **change))))
    assert site.count("/a") == 2
    with open_store(load_settings({})) as store:
        assert verify(store).records == 2


def test_a_change_is_not_lost_to_a_passing_failure(site, feed, either_store):
    link = site.serve("/a", article("Four are hurt"))
    run(feed(atom(entry(link))))
    site.serve("/a", "", status=503)
    assert titles(run(feed(atom(entry(link, day=2))))) == ["Four are hurt"]
    site.serve("/a", article("Five are hurt"))
    assert titles(run(site.url("/feed"))) == ["Five are hurt"]


def test_two_feeds_with_their_own_guids_do_not_keep_a_story_changing(site, feed):
    link = site.serve("/a", article("Four are hurt"))
    for _ in range(2):
        run(feed(atom(entry(link, "x")), "/x"), feed(atom(entry(link, "y")), "/y"))
    assert site.count("/a") == 1
    site.serve("/a", article("Five are hurt"))
    assert titles(run(site.url("/x"), feed(atom(entry(link, "y", 2)), "/y")))[0] == "Five are hurt"


@pytest.mark.parametrize("fragments", [True, False])
def test_entries_that_only_share_a_link_stay_apart_as_the_feed_rolls(site, feed, fragments):
    link = site.serve("/live", article("Live from Lake Sarrin"))

    def posts(*numbers):
        texts = {n: content([f"Post {n}: {text}" for text in PARAGRAPHS * 2]) for n in numbers}
        links = {n: f"{link}#post-{n}" if fragments else link for n in numbers}
        return feed(rss(*(item(links[n], f"<guid>g{n}</guid>{texts[n]}", f"Post {n}") for n in numbers)))

    first = {record.sheet.title.value: record.id for record in run(posts(3, 2, 1))}
    later = {record.sheet.title.value: record.id for record in run(posts(4, 3))}
    (last,) = run(posts(5))
    assert sorted(first) == ["Post 1", "Post 2", "Post 3"]
    assert later["Post 3"] == first["Post 3"]
    assert len({*first.values(), *later.values(), last.id}) == 5


@pytest.mark.parametrize("status", [404, 410])
def test_a_story_that_is_taken_down_keeps_its_sheet_and_is_marked(site, status):
    link = site.serve("/a", numbered(1))
    (before,) = run(link)
    site.serve("/a", "", status=503)
    assert run(link, refresh="0s")[0].withdrawn is None

    site.serve("/a", "Gone", status=status)
    (after,) = run(link, refresh="0s")
    assert (after.status, after.sheet, after.withdrawn.http_status) == ("OK", before.sheet, status)
    assert run(link, refresh="0s") == run(link) == command("replay", "-o", "-").records == [after]

    site.serve("/a", numbered(1))
    assert run(link, refresh="0s")[0].withdrawn is None


def test_withdrawing_a_story_whose_bytes_were_pruned_leaves_the_store_clean(site, either_store):
    link = site.serve("/a", numbered(1))
    run(link)
    settings = load_settings({"keep_raw": "0s"})
    with open_store(settings) as store:
        while not prune(store, settings):
            pass  # A bucket dates to the second, and this second's blobs stay.
    site.serve("/a", "Gone", status=410)
    assert run(link, refresh="0s")[0].withdrawn
    with open_store(settings) as store:
        assert verify(store).clean
