import random
import re
from datetime import date, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import parcferme
from parcferme.briefing.compose import compose_brief
from parcferme.briefing.formats import as_html, as_markdown
from parcferme.briefing.lines import Line, Link
from parcferme.store.queries.selection import Selection
from tests.support import pages
from tests.support.command import parcferme as command
from tests.support.ledger import Ledger

SECOND_REPORT = (
    "Rain and a well-timed stop gave Amara Okonde victory in the Lake Sarrin Grand Prix on Sunday.",
    "Nils Lindqvar led for most of the afternoon, but stayed out a lap too long and lost by 4.1 seconds.",
    '"I should have come in when Okonde did, and I have only myself to blame," Lindqvar said.',
    "It is the first win for Corvane since the team was sold, and it lifts them to third in the championship.",
)
HARBOUR = (
    "The port of Anselmouth closed its eastern harbour on Monday after a storm broke the sea wall in two places.",
    "Engineers expect the repairs to take eleven weeks, and 340 fishing boats must move to the river quays.",
    '"Nobody was hurt, which is a small miracle," harbour master Greta Vollan told the town council.',
    "Ferries to the islands will leave from the western terminal until the work is finished.",
)


def page(html):
    return LexborHTMLParser(html)


def texts(tree, selector):
    return [node.text() for node in tree.css(selector)]


@pytest.fixture
def desk(either_store):
    ledger = Ledger()
    ledger.add("https://harbour.example/wall", pages.article("Storm closes the harbour at Anselmouth", HARBOUR))
    ledger.add("https://one.example/race?id=7", pages.article())
    ledger.add("https://two.example/race", pages.article("Okonde beats Lindqvar at Lake Sarrin", SECOND_REPORT))
    ledger.add("https://three.example/race", "", title="Okonde wins the Lake Sarrin Grand Prix for Corvane")
    ledger.add("https://three.example/other", "")
    with ledger.store:
        yield ledger


def test_the_story_with_most_sources_leads_and_each_point_is_a_span_of_its_link(desk):
    tree = page(parcferme.brief(format="html"))
    first, second, last = texts(tree, "h2")
    assert ("Okonde" in first, second, last) == (True, "Storm closes the harbour at Anselmouth", "What is missing")
    articles = {record.url: record.article.text for record in parcferme.records(status="ok")}
    spans = [node for node in tree.css("li, blockquote") if (a := node.css_first("a")) and a.attrs["href"] in articles]
    assert len(tree.css("blockquote")) == 2 and 6 <= len(spans) <= 8
    for node in spans:
        assert node.child.text().removesuffix(" (").partition(" — ")[0] in articles[node.css_first("a").attrs["href"]]


def test_it_ends_with_the_lost_reports_and_the_stories_left_out(desk):
    missing = parcferme.brief(format="text", words=50).partition("What is missing")[2]
    assert re.search(r"• Okonde.*: three\.example https://three\.example/race +\(empty_body\)", missing)
    assert "• three.example: 2 empty_body" in missing
    assert missing.splitlines()[-1].startswith("1 story was left out")


def test_the_sources_that_were_read_are_not_listed_as_the_lost_ones(desk):
    assert re.search(r"2 reports: \[.*\)\. 1 more probably lost\.$", parcferme.brief(), re.MULTILINE)


def test_a_filter_on_words_does_not_hide_the_losses(desk):
    brief = parcferme.brief(entity="Greta Vollan")
    assert "## Okonde" not in brief and "2 reports could not be read, on any subject" in brief


def test_the_default_period_is_the_last_day_that_holds_anything(desk):
    desk.wait(days=30)
    desk.add("https://four.example/late", "")
    assert "0 stories" in (latest := parcferme.brief()) and "four.example" in latest and "three.example" not in latest
    assert "2 stories" in parcferme.brief(since=desk.now - timedelta(days=31))
    assert "2 stories" in parcferme.brief(until=date(2026, 5, 20))


def test_a_date_of_publication_leaves_out_the_losses_from_before_it(desk):
    desk.wait(days=30)
    desk.add("https://four.example/late", "")
    brief = parcferme.brief(published_since=desk.now - timedelta(days=1))
    assert "four.example: 1" in brief and "three.example" not in brief


def test_the_period_is_given_in_utc_whatever_zone_it_was_asked_in(desk):
    start = datetime(2026, 5, 1, 7, tzinfo=ZoneInfo("Asia/Kolkata"))
    assert "read since 2026-05-01 01:30 UTC" in as_markdown(compose_brief(desk.store, Selection(since=start)))


def quoted(*paragraphs, **filters):
    list(
        parcferme.run({"text": "\n\n".join(paragraphs), "title": "Storm closes the harbour", "published": "2019-03-04"})
    )
    return parcferme.brief(**filters)


def test_a_story_gives_its_days_so_that_an_old_one_is_not_taken_for_news():
    assert "2019-03-04. 1 independent source" in quoted(*HARBOUR)


def test_a_speakers_own_sentence_is_preferred_to_a_quoted_phrase_and_is_not_attributed_twice():
    phrase = 'Mayor Tomas Eriksen said the storm that closed the Anselmouth harbour was "a disaster" for the port.'
    assert f"> {HARBOUR[2]} (" in quoted(phrase, *HARBOUR)


def test_the_quotation_is_the_chosen_speakers_under_any_alias(tmp_path):
    (aliases := tmp_path / "aliases.csv").write_text("Tomas Eriksen,टोमस एरिक्सन\n", "utf-8")
    reported = "Mayor Tomas Eriksen said that the council would pay for the repairs."
    assert f"> {reported}" in quoted(*HARBOUR, reported, speaker="टोमस एरिक्सन", aliases=aliases)


def test_a_changed_text_is_marked_but_not_the_same_text_in_other_bytes(desk):
    desk.add("https://one.example/race?id=7", pages.article(head="<!-- another advert -->"))
    assert "Corrected" not in parcferme.brief()
    desk.add("https://one.example/race?id=7", pages.article().replace("4.1 seconds", "5.1 seconds"))
    assert "Corrected: [Gridline](https://one.example/race?id=7) changed its text" in parcferme.brief()


@pytest.mark.parametrize(
    ("paragraph", "is_marked"),
    [("Correction: the margin was given wrongly at first.", True), ("Corrections officers attended the race.", False)],
)
def test_a_notice_of_correction_is_marked(paragraph, is_marked):
    list(parcferme.run({"text": "\n\n".join((*pages.PARAGRAPHS, paragraph)), "title": pages.TITLE}))
    assert ("Corrected" in parcferme.brief()) is is_marked


def test_a_withdrawal_is_marked(site):
    url, own = site.serve("/race", pages.article()), {"allow_private": True, "delay": 0, "render": False}
    list(parcferme.run(url, **own))
    site.serve("/race", "Gone", status=410)
    list(parcferme.run(url, refresh="0s", **own))
    assert f"**Withdrawn: [Gridline]({url}), HTTP 410" in parcferme.brief()


def test_many_stories_fit_the_length_and_the_rest_are_counted():
    rng, ledger = random.Random(1), Ledger()
    for number in range(40):
        made = ["".join(rng.choices("bdklmnrst", k=1)) + "".join(rng.choices("aelnorsu", k=7)) for _ in range(4)]
        text = " ".join(HARBOUR).replace("Anselmouth", made[0].title()).replace("Greta Vollan", made[1].title())
        head = f'<meta property="article:published_time" content="{2010 + number // 4}-0{1 + 2 * (number % 4)}-14">'
        ledger.add(f"https://site{number}.example/", pages.article(f"{made[2]} {made[3]}", text.split(". "), head))
    brief = parcferme.brief(since="2020")
    assert 850 <= len(brief.split()) <= 1050
    shown = brief.count("\n## ") - 1
    assert f"{len(parcferme.stories()) - shown} stories were left out" in brief


@pytest.mark.parametrize("write", [as_html, lambda lines: MarkdownIt().render(as_markdown(lines))])
@pytest.mark.parametrize("kind", ["heading", "note", "item", "quotation", "warning"])
@pytest.mark.parametrize("text", ["<img src=x> [a](//b.example) *c* `d` &amp; #", "1. > - one", "# two"])
def test_fetched_text_stays_text(write, kind, text):
    url = "https://a.example/x_(y)?a=1&b=2"
    body = page(write([Line(kind, (text, " ", Link(text, url), "."))])).body
    assert body.text().strip() == f"{text} {text}."
    assert [link.attrs["href"].replace("%28", "(").replace("%29", ")") for link in body.css("a")] == [url]
    assert not body.css("img, em, code, ol, h1")


def test_the_command_writes_the_format_of_the_files_name(desk):
    assert command("brief").out == parcferme.brief()
    assert command("brief", "-o", "brief.HTML").code == 0
    assert Path("brief.HTML").read_text() == parcferme.brief(format="html")
    refused = command("brief", "-o", "brief.pdf")
    assert (refused.code, "'.pdf'" in refused.err, Path("brief.pdf").exists()) == (2, True, False)


def test_the_library_reads_stories_people_and_quotations(desk):
    race, harbour = parcferme.stories()
    assert (set(race.sources), len(race.lost), harbour.lost) == ({"one.example", "two.example"}, 1, ())
    assert [record.id for record in parcferme.records(story=harbour.id)] == list(harbour.articles)
    assert {"Amara Okonde": 2}.items() <= {each["name"]: each["articles"] for each in parcferme.people()}.items()
    assert [each["site"] for each in parcferme.quotations("Lindqvar")] == ["two.example"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ({"speeker": "x"}, "speeker"),
        ({"since": "soon"}, "since"),
        ({"search": ["a"]}, "search"),
        ({"words": 0}, "words"),
    ],
)
def test_a_wrong_argument_is_named(arguments, named):
    Ledger()
    with pytest.raises((TypeError, ValueError), match=named):
        parcferme.brief(**arguments)


def test_the_aliases_file_is_read_only_when_a_name_is_asked_for(desk):
    Path("aliases.toml").write_text("not toml")
    assert parcferme.stories(aliases="aliases.toml") == parcferme.stories()
    assert list(parcferme.records(aliases="aliases.toml")) == list(parcferme.records())
    for asks in (parcferme.people, lambda **filters: parcferme.stories(entity="Lindqvar", **filters)):
        with pytest.raises(parcferme.SettingsError, match=r"aliases\.toml"):
            asks(aliases="aliases.toml")
