"""Links are found as people paste them, and an article that holds links stays an article."""

import pytest

from parcferme.cli.accounting import account_lines
from parcferme.model.outcome import Accounts
from parcferme.settings.schema import Settings
from parcferme.sources.rows.written_links import links_in
from parcferme.sources.upload import read_pasted
from tests.support.pages import PARAGRAPHS

A, B, C = "https://news.example/a", "https://news.example/b?x=1", "https://news.example/wiki/Turin_(city)"
HEADLINES = [
    "Duarte wins the sprint",
    "Duarte wins the sprint in Turin after a late crash, and takes the lead from Okafor",
    "Duarte wins the sprint in Turin after a late crash takes out half of the field.",
    'Duarte: "I never saw the crash" | Gridline',
    "Duarte wins " + "and wins again " * 14 + "in Turin",
    "दुआर्ते ने आख़िरी चक्कर में हुई टक्कर के बाद ट्यूरिन की दौड़ जीती",
    "杜阿尔特赢得冲刺赛",
]
FORMS = [
    "{link} {headline}\n",
    "{headline} {link}\n",
    "{link}, {headline}\n",
    "{headline}\n{link}\n\n",
    "{link}\n{headline}\n",
    "{headline}\nGridline Daily, 3 hours ago\n{link}\n",
    "#1 {headline} - {link}\n",
    "- [{headline}]({link}) (Gridline)\n",
    "2. {headline} ({link})\n",
    "{headline} <{link}>\r\n",
]


def pasted(text):
    _, *inputs, closed = read_pasted(text, Settings())
    return inputs, closed


@pytest.mark.parametrize("headline", HEADLINES)
@pytest.mark.parametrize("form", FORMS)
def test_links_with_their_headlines_are_fetched(form, headline):
    for links in ([A, B], [A, B, C]):
        inputs, _ = pasted("".join(form.format(link=link, headline=headline) for link in links))
        assert [(item.url, item.problem) for item in inputs] == [(link, None) for link in links]


def test_headlines_with_different_numbers_of_commas_are_no_table():
    assert [item.url for item in pasted(f"Duarte wins,{A}\nOkafor, second, again,{B}\n")[0]] == [A, B]


def test_one_sentence_below_a_link_is_its_caption():
    assert [item.url for item in pasted(f"{A}\n{HEADLINES[2]}")[0]] == [A]


@pytest.mark.parametrize("form", FORMS)
def test_one_link_with_its_headline_is_fetched(form):
    assert [item.url for item in pasted(form.format(link=A, headline=HEADLINES[1]))[0]] == [A]


@pytest.mark.parametrize(
    "text",
    [
        "\n\n".join([*PARAGRAPHS, A, B]),
        "\n".join([A, "Duarte wins", *PARAGRAPHS]),
        "\n".join([*PARAGRAPHS, *(f"Related: {HEADLINES[1]} {link}" for link in (A, B, C))]),
        "\n".join(f"The stewards published their ruling at {link} late on Sunday." for link in (A, B, C)),
        "\n".join(f"Duarte won [the sprint]({link}) after a crash took out half the field." for link in (A, B, C)),
        "\n".join(f"{' '.join(PARAGRAPHS)} {link}" for link in (A, B, C)),
        "\n".join([" ".join(PARAGRAPHS), *(f"Related: {HEADLINES[0]} {link}" for link in (A, B, C))]),
        f"Duarte wins\n{HEADLINES[2]}\n{A}\n{B}",
        "Duarte won the sprint in Turin on Sunday after a late crash took out\n"
        f"half of the field, according to {A} and to the\n"
        "stewards, who met for two hours and found nobody to be at fault for\n"
        "what happened in the last corner of the race.",
    ],
)
def test_an_article_that_holds_links_stays_an_article(text):
    ((item,), _) = pasted(text)
    assert item.capture.body.decode() == text


@pytest.mark.parametrize(
    ("text", "links"),
    [
        *((f"{A}{between}{B}", (A, B)) for between in (" ", ",", ", ", ";", "|", " | ", "\n", " and ")),
        (f"See {C}.", (C,)),
        (f"[{A}]({A}), {A}", (A,)),
        (f"杜阿尔特{A}。", (A,)),
        ("Duarte wins example.com/a", ("example.com/a",)),
        (f"https://web.archive.org/web/2026/{A}", (f"https://web.archive.org/web/2026/{A}",)),
        (f"{A}?both={A},{B}", (f"{A}?both={A},{B}",)),
        ("Talks on U.S./China trade and Node.js/Deno", ()),
    ],
)
def test_where_a_link_begins_and_ends(text, links):
    assert links_in(text).links == links


@pytest.mark.parametrize("line", [f"{A} report", f"{A}/my race report.html", f"{A} htp://news.example/b"])
def test_a_link_whose_end_cannot_be_told_fails_with_advice(line):
    (bad, good), _ = pasted(f"{line}\n{B}\n")
    assert (bad.url, good.url) == (None, B)
    assert "is not one address" in bad.problem.observed[0]


def test_skipped_lines_are_shown_with_their_place():
    inputs, closed = pasted(f"Print only\n#1 {A}\n# {B}\nDuarte wins\x1b again\n\n{C}\n")
    assert [item.url for item in inputs] == [A, C]
    assert closed.skipped_lines == (
        "pasted text:1: skipped header: Print only",
        f"pasted text:3: skipped comment: # {B}",
        "pasted text:4: skipped caption: Duarte wins  again",
    )
    printed = [line.strip() for line in account_lines(Accounts(skipped_lines=list(closed.skipped_lines)))]
    assert printed[-3:] == list(closed.skipped_lines)


def test_skipped_lines_are_cut_and_capped_but_all_counted():
    _, closed = pasted(f"{A}\n" + f"# https://me:secret@news.example/{'x' * 300}\n" * 150)
    assert (closed.skipped, len(closed.skipped_lines)) == ({"comment": 150}, 100)
    assert "secret" not in closed.skipped_lines[0] and len(closed.skipped_lines[0]) < 250
