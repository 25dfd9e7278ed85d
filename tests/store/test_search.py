import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.model.record import Status
from parcferme.store.queries.listing import BadCursor, record_page, waiting_page
from parcferme.store.queries.records import selected_records
from parcferme.store.queries.search import catch_up, index_some, not_indexed
from parcferme.store.queries.selection import Selection
from parcferme.store.queries.words import words_of
from tests.support.command import parcferme
from tests.support.pages import PARAGRAPHS, article

MIXED = "Sergio Pérez said that the ज़रूरी किताब on 東京都 was in the pit lane on Monday."


def found(ledger, **parts):
    return [item.id for item in record_page(ledger.store, Selection(**parts)).items]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("\u095bरूरी", "ज\u093cरूरी"),
        ("ज़रूरी", "जरूरी"),
        ("शिक्\u200dषा", "शिक्षा"),
        ("गाँव।", "गांव"),
        ("२०२६", "2026"),
        ("STRAẞE Ørsted İzmir Việt", "strasse orsted izmir viet"),
        ("Ｆ１ ｶﾞｽ", "f1 ガス"),
    ],
)
def test_spellings_of_one_word_are_folded_together(one, other):
    assert words_of(one) == words_of(other) != []


@pytest.mark.parametrize(("one", "other"), [("काम", "कम"), ("दिन", "दीन"), ("мой", "мои"), ("ガス", "カス")])
def test_different_words_stay_apart(one, other):
    assert words_of(one) != words_of(other)


def test_words_phrases_and_entities_find_their_record_and_any_query_is_safe(ledger):
    wanted = ledger.add("https://a.example/1", article(paragraphs=[*PARAGRAPHS, MIXED]))
    ledger.add("https://a.example/2", article())
    assert record_page(ledger.store, Selection(text="perez")).not_indexed == 2
    catch_up(ledger.store)
    assert not_indexed(ledger.store) == index_some(ledger.store) == 0
    for query in ("PEREZ", "किताब जरूरी", "東京", '"was in the pit lane" perez', "“sergio pérez”"):
        assert found(ledger, text=query) == [wanted], query
    for query in ("कताब", "京東", '"perez sergio"', "perez OR nothing", "per*", "!"):
        assert found(ledger, text=query) == [], query
    (record,) = selected_records(ledger.store, Selection(text="perez"))
    assert wanted in found(ledger, entities=(record.assessment.entities.value[0].name.upper(),))
    assert found(ledger, entities=("Nobody At All",)) == []

    @settings(derandomize=True, max_examples=60, deadline=None)
    @given(st.text(st.sampled_from("\"'\\\0\ud800*:&|!()^ a¶") | st.characters()))
    def narrows(query):
        assert set(found(ledger, text=f"perez {query}")) <= {wanted}

    narrows()


def test_a_replaced_text_is_not_found_and_a_late_commit_is_not_missed(ledger):
    first = ledger.add("https://a.example/1", article(paragraphs=[*PARAGRAPHS, MIXED]))
    ledger.add("https://a.example/2", article())
    ledger.sql("UPDATE outcomes SET indexed_at = decided_at WHERE seq = 1")
    catch_up(ledger.store)
    ledger.sql("UPDATE outcomes SET indexed_at = NULL WHERE seq = 1")
    catch_up(ledger.store)
    assert found(ledger, text="perez") == [first]
    ledger.add("https://a.example/1", article())
    catch_up(ledger.store)
    assert found(ledger, text="perez") == []


def test_a_phrase_is_found_anywhere_in_a_long_text(ledger):
    filler = [f"The council met on day {day} and the members voted on the plan for the town." for day in range(1200)]
    wanted = ledger.add("https://a.example/1", article(paragraphs=[*PARAGRAPHS, *filler, MIXED]))
    catch_up(ledger.store)
    assert found(ledger, text='"that the जरूरी" council') == [wanted]


def test_pages_hold_each_record_once_and_every_number_leads_to_its_records(ledger):
    sound = [ledger.add(f"https://a.example/{number}", article()) for number in range(4)]
    copy = ledger.add("https://b.example/copy", article(), duplicate_of=sound[0])
    lost, waiting = ledger.add("https://b.example/lost", "<html></html>"), ledger.add("https://b.example/later")
    quiet, broken = ledger.poll("quiet", "<rss/>"), ledger.poll("broken", "", fails=True)
    first = record_page(ledger.store, Selection(), limit=4)
    second = record_page(ledger.store, Selection(), limit=4, cursor=first.next_cursor)
    assert [item.id for item in first.items + second.items] == [broken, lost, copy, *reversed(sound)]
    assert (first.total, second.total, second.next_cursor) == (7, 7, None)
    assert found(ledger, kind="container") == [broken, quiet]
    assert found(ledger, duplicate=True) == [copy]
    assert found(ledger, zero="text_chars", kind="article") == [lost]
    assert [item.id for item in waiting_page(ledger.store, Selection(sources=("b.example",))).items] == [waiting]
    assert waiting_page(ledger.store, Selection(statuses=(Status.OK,))).total == 0
    with pytest.raises(BadCursor):
        record_page(ledger.store, Selection(), cursor="c" + "f" * 30)


def test_a_command_indexes_before_it_searches(ledger):
    wanted = ledger.add("https://a.example/1", article(paragraphs=[*PARAGRAPHS, MIXED]))
    ledger.add("https://a.example/2", article())
    assert [record.id for record in parcferme("export", "--search", "किताब").records] == [wanted]
