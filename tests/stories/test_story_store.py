"""How stories follow the ledger, in both databases."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

from parcferme.engine import stories as engine
from parcferme.engine.stories import group_some, group_stories
from parcferme.model.record import Status
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.stories import (
    changes_of,
    count_stories,
    find_story,
    list_stories,
    lost_reports,
    not_grouped,
    story_ids,
)
from parcferme.store.stories.pending import Reach
from parcferme.store.upkeep.story_faults import story_faults
from tests.support.events import BOTH, COMET, FERRY, FERRY_ABROAD, LOST_TITLE, STRIKE, row

FERRY_IDS, STRIKE_IDS = ["ferry-1", "ferry-2", "ferry-3"], ["strike-1", "strike-2"]
RESCUE = row(
    "rescue",
    "Lifeboats bring 214 passengers to Veskby",
    "Coastguard lifeboats brought 214 passengers to the harbour of Veskby on Tuesday. | Nobody was hurt.",
    "rescue.example",
)
INQUIRY = row(
    "inquiry",
    "Maribel's captain Ingrid Halvorsen blames steering",
    "Captain Ingrid Halvorsen told investigators that the steering of the Maribel had failed in thick fog. | A report"
    " is due.",
    "inquiry.example",
)


def test_copies_and_reports_from_one_site_count_once(desk):
    copies = [FERRY[0] | {"id": f"copy-{n}", "source": f"copy{n}.example"} for n in range(2)]
    desk.put(FERRY[0], copies[0], FERRY[1])
    assert desk.stories()[0].independent_sources == 2
    desk.put(copies[1], FERRY[2] | {"source": FERRY[1]["source"]})
    (story,) = desk.stories()
    assert (len(story.articles), len(story.sources), story.independent_sources) == (5, 4, 2)
    desk.put({"id": "ferry-1"})
    (story,) = desk.stories()
    assert (len(story.articles), story.independent_sources) == (4, 2)


def test_a_merge_and_a_split_are_recorded_and_old_ids_still_answer(desk):
    desk.put(RESCUE, INQUIRY)
    before = {story.articles[0]: story.id for story in desk.stories()}
    desk.put(FERRY[0], FERRY[1], FERRY[2])
    (story,) = desk.stories()
    (merge,) = changes_of(desk.store, story.id)
    assert (merge.kind, merge.story, {merge.story, merge.other}) == ("merge", story.id, set(before.values()))
    assert find_story(desk.store, merge.other) == story
    assert len(list(selected_records(desk.store, Selection(stories=(merge.other,))))) == 5

    desk.put(*({"id": name} for name in FERRY_IDS))
    assert desk.groups() == [["inquiry"], ["rescue"]]
    split = changes_of(desk.store, story.id)[-1]
    assert (split.kind, {split.story, split.other}) == ("split", {each.id for each in desk.stories()})
    assert split.story == story.id


def test_a_round_up_does_not_join_two_events(desk):
    desk.put(*FERRY, *STRIKE, BOTH)
    assert [[name for name in group if name != "both"] for group in desk.groups() if group != ["both"]] in (
        [FERRY_IDS, STRIKE_IDS],
        [STRIKE_IDS, FERRY_IDS],
    )


def test_a_corrected_article_keeps_its_story_and_a_replaced_one_moves(desk):
    desk.put(*FERRY, *STRIKE, COMET)
    ferry, strike, comet = (story.id for story in desk.stories())
    desk.put(*(each | {"text": f"{each['text']} This report was corrected."} for each in (FERRY[0], COMET)))
    assert [story.id for story in desk.stories()] == [ferry, strike, comet]
    desk.put(STRIKE[1] | {"id": "ferry-1"})
    group_stories(desk.store)
    assert story_ids(desk.store, ["ferry-1", "ferry-2", "unknown"]) == {"ferry-1": strike, "ferry-2": ferry}
    assert changes_of(desk.store, ferry) == []


@pytest.mark.parametrize("comes_first", [True, False])
def test_a_failure_is_lost_from_its_story_until_it_is_recovered(desk, comes_first):
    failed = {"id": "ferry-3", "title": LOST_TITLE, "source": "post.example"}
    for rows in ([failed], [*FERRY[:2], *STRIKE])[:: 1 if comes_first else -1]:
        desk.put(*rows)
        group_stories(desk.store)
    (story,) = list_stories(desk.store, Selection(statuses=(Status.FAILED,)))
    assert (story.articles, story.lost, story.independent_sources) == (("ferry-1", "ferry-2"), ("ferry-3",), 2)
    assert [(each.title, each.site) for each in lost_reports(desk.store, story.id)] == [(LOST_TITLE, "post.example")]
    desk.put(FERRY[2])
    now = desk.stories()[0]
    assert (now.id, sorted(now.articles), now.lost) == (story.id, FERRY_IDS, ())


def test_a_story_that_loses_its_last_article_is_gone_until_that_returns(desk):
    desk.put(FERRY[0], {"id": "lost", "title": LOST_TITLE})
    (story,) = desk.stories()
    desk.put({"id": "ferry-1"})
    assert (desk.stories(), find_story(desk.store, story.id), story_ids(desk.store, ["lost"])) == ([], None, {})
    desk.put(FERRY[0])
    assert desk.stories() == [story]


def test_a_run_does_not_group_past_an_input_that_is_still_waiting(desk):
    desk.put(FERRY[0])
    desk.add("https://slow.example/story")
    desk.put(FERRY[1])
    assert (group_some(desk.store, Reach(overtaking=False)), not_grouped(desk.store)) == (1, 1)


def test_two_processes_grouping_at_once_make_one_story_of_an_event(desk, monkeypatch):
    monkeypatch.setattr(engine, "_STEP_INPUTS", 1)
    desk.put(*FERRY, *STRIKE, profiled=False)
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(group_stories, [desk.store] * 4))
    assert desk.groups() == [FERRY_IDS, STRIKE_IDS]


def test_verify_names_an_article_that_is_in_no_story(desk):
    desk.put(*FERRY)
    (story,) = desk.stories()
    desk.sql("DELETE FROM story_members WHERE input = 1")
    assert list(story_faults(desk.store)) == [
        ("ferry-1", "It is OK, but is not an article of any story."),
        (None, f"Story {story.id} counts 3 articles, which is not how many it holds."),
    ]


def random_row(chance, name):
    content = chance.choice([*FERRY, *FERRY_ABROAD, *STRIKE, BOTH, COMET, RESCUE, INQUIRY])
    changed = content | {"id": name, "source": f"site{sum(name.encode()) % 4}.example"}
    return {key: value for key, value in changed.items() if key != "text" or chance.random() < 0.7}


@pytest.mark.parametrize("seed", range(4))
def test_the_invariants_hold_after_any_changes(desk, seed):
    chance, seen = random.Random(seed), set()
    for _ in range(15):
        rows = [random_row(chance, f"r{number}") for number in chance.sample(range(10), chance.randint(1, 4))]
        desk.put(*rows, profiled=chance.random() < 0.8)
        stories = desk.stories()
        records = {record.id: record for record in selected_records(desk.store, Selection())}
        articles = [name for story in stories for name in story.articles]
        lost = [name for story in stories for name in story.lost]
        assert sorted(articles) == sorted(name for name, record in records.items() if record.sheet)
        assert len(set(lost)) == len(lost)
        assert all(records[name].status is Status.FAILED for name in lost)
        assert count_stories(desk.store, Selection()) == len(stories)
        assert list(story_faults(desk.store)) == []
        for story in stories:
            assert story.title in [records[name].sheet.title.value for name in story.articles]
            texts = {records[name].duplicate_of or name for name in story.articles}
            assert 1 <= story.independent_sources <= min(len(story.sources), len(texts))
            assert story.first <= story.last
        seen |= {story.id for story in stories}
        assert all(find_story(desk.store, name) in (None, *stories) for name in seen)


@pytest.mark.parametrize("seed", range(3))
def test_stories_do_not_depend_on_how_the_work_is_cut_into_steps(local_desk, monkeypatch, seed):
    chance = random.Random(seed)
    rows = [random_row(chance, f"r{number}") for number in range(25)]
    local_desk.put(*rows)
    at_once = local_desk.stories()
    monkeypatch.setenv("PARCFERME_STORE", "other")
    monkeypatch.setattr(engine, "_STEP_INPUTS", seed + 1)
    other = type(local_desk)()
    with other.store:
        other.put(*rows, profiled=False)
        assert other.stories() == at_once
