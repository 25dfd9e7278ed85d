import html
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from parcferme.settings.schema import Settings
from parcferme.store.upkeep.verify import verify
from parcferme.watch.explain import explain
from parcferme.watch.explain_phrase import EmptyPhrase, raw_holds
from tests.support.ledger import Ledger, prune
from tests.support.pages import PARAGRAPHS, TITLE, article, numbered, shell

URL = "https://a.example/story"


@pytest.fixture
def ledger(either_store):
    made = Ledger()
    with made.store:
        yield made


def test_it_tells_the_chain_and_every_outcome(ledger):
    ledger.poll("feed", "reply", container=ledger.poll("opml", "list", container="feed"))
    for page in (article(), shell(), numbered(1)):
        ledger.add(URL, page, container="feed")
    ledger.add(URL, shell(), replayed=True)
    report = explain(ledger.store, URL)
    assert [each.name for each in report.history.came_from] == ["feed", "opml"]
    assert [each.kind for each in report.history.outcomes] == ["first", "worse_refetch", "revision", "replay"]
    assert report.history.outcomes[1].attempts[0].counts.raw_bytes == len(shell())
    assert (report.answer, report.summary) == ("failed", "Failed at ingest: js_shell.")
    assert report.command == ("retry", report.history.id, "--render")


def test_repeats_redirects_copies_and_waiting_are_answers(ledger):
    first = ledger.add(URL, article(), final="https://b.example/moved?p=1")
    ledger.add("https://c.example/wire", article(), duplicate_of=first)
    waiting = ledger.add("https://c.example/later")
    assert explain(ledger.store, first).summary == "OK: it has a sheet."
    assert explain(ledger.store, "HTTPS://A.example:443/story#top").summary.startswith(f"A repeat of {URL}.")
    assert explain(ledger.store, "https://b.example/moved?p=1").redirected_from.id == first
    assert explain(ledger.store, "https://b.example/moved?p=2").answer == "never_seen"
    assert explain(ledger.store, "https://c.example/wire").summary.startswith(f"A copy of {URL}.")
    report = explain(ledger.store, "https://c.example/later", "words")
    assert (report.answer, report.command, report.expected.verdict) == ("waiting", ("retry", waiting), "cannot_tell")


def test_tracking_parameters_make_a_repeat(ledger):
    first = ledger.add(URL, article())
    assert explain(ledger.store, f"{URL}?utm_source=mail").repeat_of.id == first


def test_never_seen_says_what_is_known_of_the_sites_feeds(ledger):
    ledger.add(URL, article(), container=ledger.poll("dead", "reply"))
    ledger.add(f"{URL}-2", container=ledger.poll("filtered", "reply", skipped={"before_since": 4}))
    for _ in range(2):
        ledger.wait(1)
        ledger.poll("dead", shell(), fails=True)
    report = explain(ledger.store, "http://www.a.example/story/")
    assert (report.answer, [each.name for each in report.also]) == ("never_seen", [URL])
    assert "last tried at 2026-05-19 12:00 UTC, and has been failing since 2026-05-18" in " ".join(report.observed)
    assert "skipped 4 before_since" in " ".join(report.observed)


def test_expect_names_the_stage(ledger):
    page = article(paragraphs=(*PARAGRAPHS, "What comes next?")).replace("Home", "Paddock <b>pass</b>es")
    ledger.add(URL, page)

    def verdicts():
        phrases = ("LATE  stop for wet", TITLE, "what comes next", "paddock passes", "a red flag")
        return [explain(ledger.store, URL, phrase).expected.verdict for phrase in phrases]

    assert verdicts() == ["present", "present", "deconstruct", "parse", "ingest"]
    prune(ledger.store, Settings(keep_raw="0"))
    assert verify(ledger.store).blobs == 0
    assert verdicts() == ["present", "present", "deconstruct", "cannot_tell", "cannot_tell"]
    with pytest.raises(EmptyPhrase):
        explain(ledger.store, URL, ' "" ')


@pytest.mark.parametrize(
    ("page", "charset", "phrase"),
    [
        ("It&rsquo;s&nbsp;<a title='a>b'>a\n<!-- -->CAF&#xC9;</a>", "utf-8", "it's a cafe\u0301"),
        (json.dumps(json.dumps('<p>वह "जीत" <i>गई</i> 🏁</p>').replace("<", r"\u003c")), "utf-8", "वह “जीत” गई 🏁"),
        ("\u095bरूर", "utf-16", "\u091c\u093cरूर"),
        ("<p>東京で<b>優勝</b></p>", "shift_jis", "東京で優勝"),
        ("<p>Stra\xdfe 3\u20134, Grand\xadprix</p>", "cp1252", "STRASSE 3-4, grandprix"),
    ],
)
def test_the_match_sees_through_spelling(page, charset, phrase):
    body, content_type = page.encode(charset), f"text/html; charset={charset}"
    assert raw_holds(body, content_type, phrase)
    assert not raw_holds(body, content_type, f"{phrase} not")


@given(st.text("abÉß&<>\"' /जीत🏁", min_size=1).map("x{}".format))
def test_any_phrase_is_found_in_markup_inside_json(phrase):
    markup = "".join(f"<i>{html.escape(letter)}</i>" for letter in phrase)
    assert raw_holds(json.dumps({"body": markup}).encode(), "application/json", phrase)


@pytest.mark.parametrize("unit", ["<a ", "<a '", "<!--", "&#9", "9", "\\", "\u0301\u0316"])
def test_hostile_pages_are_searched_to_their_end(unit):
    assert raw_holds(f"&#{unit * 50_000} the end".encode(), "text/html; charset=utf-8", "the end")
