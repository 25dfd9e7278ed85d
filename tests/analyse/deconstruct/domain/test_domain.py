import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.deconstruct.domain.declared import domain_hint
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy, read_labels
from tests.support.labelled import HINDI_RACE, RACE, article, declared, sheet_of


def test_a_folder_gives_an_observed_hint():
    hint = domain_hint("http://127.0.0.1:8000/f1/some-race", declared())
    assert (hint.state, hint.origin, hint.path) == ("OBSERVED", "url", ("sport", "motorsport", "f1"))


@pytest.mark.parametrize(
    ("url", "label"),
    [
        ("https://example.com/Sport/Formula_1/a-race.html", "f1"),
        ("https://cricket.example.co.in/a-match", "cricket"),
        ("https://example.in/khel/cricket-news/a-match", "cricket"),
        ("https://example.in/%E0%A4%96%E0%A5%87%E0%A4%B2/123", "sport"),
        ("https://example.de/auto/formel-1/rennen", "f1"),
        ("https://example.com/f1/visa-cash-app-team-signs-driver", "f1"),
        ("https://example.co.uk/football/a-match", "football"),
        ("https://example.com/sport/football/a-match", "football"),
        ("https://example.com/sports/football/a-game", "sport"),
        ("https://example.com/sports/football/nfl/a-game", "american-football"),
        ("https://example.com/cricket/tennis/a-story", "sport"),
        ("https://example.com/visa/f1/how-to-apply", "immigration"),
        ("https://example.com/f1/new-f1-visa-rules", None),
        ("https://example.com/news/office-space-war-over-health", None),
        ("https://sport.co.uk/a-story", None),
        ("https://example.com/author/art/a-story?section=f1", None),
        ("https://example.com/politics/cricket/a-story", None),
        ("http://[broken/f1/a", None),
        (None, None),
    ],
)
def test_addresses(url, label):
    assert domain_hint(url, declared()).value == label


def test_keywords_sharpen_a_section_but_never_leave_it():
    assert domain_hint(None, declared(sections=["Home > Sport"], keywords=["MotoGP", "Politics"])).value == "motogp"
    assert domain_hint(None, declared(sections=["Business"], keywords=["MotoGP"])).value == "business"


def test_a_headline_among_the_breadcrumbs_is_not_a_section():
    assert domain_hint(None, declared(sections=["Business", "Space: the last cheap flat"])).value == "business"


@given(st.text(), st.text())
@settings(derandomize=True, deadline=None)
def test_any_address_gives_a_known_label_or_a_reason(host, path):
    hint = domain_hint(f"https://{host}/{path}", declared(sections=[path]))
    assert hint.value in default_taxonomy().labels or hint.reason in ("not_stated", "conflicting")


@pytest.mark.parametrize(("text", "language"), [(RACE, "en"), (HINDI_RACE, "hi")], ids=["en", "hi"])
def test_text_sharpens_a_section(text, language):
    domain = sheet_of(article(text, language=language, sections=["Sport"])).domain
    assert (domain.value, domain.state) == ("f1", "INFERRED")
    assert domain.evidence


def test_each_top_level_has_an_iptc_code():
    codes = {label.iptc for label in default_taxonomy().labels.values() if label.parent is None}
    assert len(codes - {None}) == 13


def test_users_add_labels():
    taxonomy = default_taxonomy().extended(read_labels('[kabaddi]\nparent = "sport"\nnames = ["PKL"]'))
    assert domain_hint("https://example.in/pkl/final", declared(), taxonomy=taxonomy).path == ("sport", "kabaddi")


@pytest.mark.parametrize(
    ("toml", "cause"),
    [('[a]\nparent = "b"', "not a label"), ('[a]\nparent = "a"', "own ancestor"), ('[a]\nnme = "b"', "unknown field")],
)
def test_a_bad_label_names_its_fault(toml, cause):
    with pytest.raises(ValueError, match=cause):
        default_taxonomy().extended(read_labels(toml))


@pytest.mark.parametrize(
    ("host", "label"),
    [("sport.example.co.uk", "sport"), ("sport.com.au", None), ("sport.gob.mx", None), ("sport.blogspot.com", None)],
)
def test_a_subdomain_is_a_section_but_a_sites_own_name_is_not(host, label):
    assert domain_hint(f"https://{host}/a-story", declared()).value == label
