from datetime import date
from pathlib import Path

import pytest

import parcferme
from parcferme import Reason, SettingsError, Status
from tests.support.pages import PARAGRAPHS, article

URL = "https://sport.gridline.example/f1/okonde-wins"
ASIDE = "The paddock club reopened on Friday with room for four hundred guests, the circuit said."
ODD = f"""<aside class="z1"><p>{ASIDE}</p><p class="z2">Tickets for next season went on sale this morning.</p></aside>
<footer><i class="z3">Paddock club reopens</i><b class="z4">By Ruth Adeyemi and Nils Berg</b>
<u class="z5">3 फ़रवरी 2026</u></footer>"""
PAGE = article(after=ODD)


def site(lines, name='"gridline.example"'):
    Path("parcferme.toml").write_text(f"[sites.{name}]\n{lines}", encoding="utf-8")


@pytest.mark.parametrize("name", ['"gridline.example"', "gridline.example", '"https://WWW.Gridline.example/"'])
def test_selectors_choose_each_part_on_the_site_and_its_subdomains(name):
    site('body = ".z1, .z1 p"\nTitle = ".z3"\nauthor = ".z4"\ndrop = ".z2"', name)
    found = parcferme.extract(PAGE, URL)
    assert (found.text, found.title, found.suspect) == (ASIDE, "Paddock club reopens", None)
    assert found.authors == ["Ruth Adeyemi", "Nils Berg"]
    assert parcferme.extract(PAGE, "https://notgridline.example/a").text.startswith(PARAGRAPHS[0])


def test_a_date_selector_reads_an_attribute_or_words():
    site('date = ".z5"')
    for markup in ('<u class="z5">Posted 3 February 2026</u>', '<time class="z5" datetime="2026-02-03">today</time>'):
        assert parcferme.extract(article(after=markup), URL).published == date(2026, 2, 3)


def test_a_body_selector_that_stops_matching_fails_by_name():
    site('body = ".story-v1"')
    record = parcferme.deconstruct(PAGE, URL)
    assert (record.status, record.fault.stage, record.fault.reason) == (Status.FAILED, "parse", "extractor_missed")
    assert "'.story-v1'" in record.fault.observed[0]


@pytest.mark.parametrize("field", ["title", "date", "author"])
def test_so_does_any_other_but_the_text_is_kept(field):
    site(f'{field} = ".gone"')
    record = parcferme.deconstruct(PAGE, URL)
    assert (record.status, record.fault.reason) == (Status.SUSPECT, Reason.EXTRACTOR_MISSED)


def test_a_wall_is_still_a_wall():
    wall = "<div><p>Subscribe to continue reading. This story is for subscribers only.</p></div>"
    for selector in ("article > p", ".gone"):
        site(f'body = "{selector}"')
        assert parcferme.extract(article(paragraphs=[PARAGRAPHS[0] + ".."], after=wall), URL).reason is Reason.PAYWALL


def test_dropping_works_without_a_body_selector_and_on_a_saved_page():
    site('drop = ["article > p:nth-of-type(2)", ".not-on-this-page"]')
    found = parcferme.extract(article(head=f'<link rel="canonical" href="{URL}">'))
    assert found.text == "\n\n".join(PARAGRAPHS[:1] + PARAGRAPHS[2:])


@pytest.mark.parametrize(("line", "complaint"), [('body = "div["', "not a CSS selector"), ('bdy = "p"', "bdy")])
def test_a_mistake_is_refused_when_the_settings_load(line, complaint):
    site(line)
    with pytest.raises(SettingsError, match=complaint):
        parcferme.extract(PAGE, URL)
