from datetime import date, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from tests.support.labelled import HINDI_RACE, NOW, RACE, article, assessed, sheet_of

RUMOUR = "The team will reportedly drop its driver before the end of the year, sources said. " * 10
DEVELOPING = f"{RACE}\n\nThis is a developing story."


@pytest.mark.parametrize(
    ("text", "language", "name"), [(RACE, "en", "Max Verstappen"), (HINDI_RACE, "hi", "मैक्स वेरस्टैपेन")], ids=["en", "hi"]
)
def test_a_race_report(text, language, name):
    result = assessed(article(text, language=language, authors=("A Writer",), published=date(2026, 9, 6)))
    winner = result.entities.value[0]
    assert (winner.name, winner.kind, len(winner.mentions)) == (name, "person", 3)
    assert result.time_sensitivity.value == "days"
    assert result.source_quality.value == {"en": "high", "hi": "medium"}[language]  # three sources, and two


@pytest.mark.parametrize(
    ("published", "level"),
    [
        (NOW - timedelta(hours=2), "breaking"),
        (NOW.replace(tzinfo=None), "breaking"),
        (NOW.date(), "breaking"),
        (NOW - timedelta(days=3), "days"),
        (NOW - timedelta(days=900), "weeks"),
        (NOW + timedelta(days=9), None),
        (None, None),
    ],
)
def test_news_cools_with_age(published, level):
    assert assessed(article(DEVELOPING, published=published)).time_sensitivity.value == level


def test_a_guide_is_evergreen_without_a_date():
    guide = article("Turn the valve to the left and wait for the water. " * 8, title="How to bleed a radiator")
    assert assessed(guide).time_sensitivity.value == "evergreen"


def test_anonymous_sourcing_is_low_even_with_a_byline_and_date():
    quality = assessed(article(RUMOUR, authors=("A Writer",), published=NOW)).source_quality
    assert quality.value == "low"
    assert "anonymous_sources:10" in quality.signals


def test_a_doubted_text_is_never_low():
    doubted = article(RUMOUR, doubt=Problem(Reason.LOW_CONFIDENCE, ["Two extractors disagree."]))
    assert assessed(doubted).source_quality.reason == "depends_on_indeterminate"


def test_only_links_to_other_sites_count():
    links = (
        "https://m.example.com/a",
        "https://example.org/",
        "https://example.net/share?u=1",
        "https://example.edu/a",
    )
    quality = assessed(article(RACE, url="https://www.example.com/b", links=links)).source_quality
    assert "outside_links:1" in quality.signals


def test_a_teaser_is_indeterminate():
    result = assessed(article("The team will drop its driver.", published=NOW))
    assert {field.reason for field in vars(result).values()} == {"too_little_text"}


def test_an_uncovered_language_is_indeterminate():
    result = assessed(article("Watu wengi walifika sokoni asubuhi. " * 40, language="sw", published=NOW))
    assert {field.reason for field in vars(result).values()} == {"language_not_covered"}


def test_an_empty_list_means_that_nobody_is_named():
    assert assessed(article(RUMOUR)).entities.value == ()


PIECES = [*RACE.split(), *HINDI_RACE.split(), "Mr.", "U.S.", "I", "of", "de", "Jr", "(", ")", "'s", "“", "?\n\nQ:", "ͅ"]


@given(
    st.lists(st.sampled_from(PIECES) | st.text(st.characters(exclude_categories=["C", "Z"]), min_size=1), min_size=1),
    st.sampled_from(["en", "hi", "fr", "de", None]),
)
@settings(derandomize=True, deadline=None, max_examples=150)
def test_every_span_lies_in_the_text_and_no_mention_is_shared(pieces, language):
    parsed = article(" ".join(pieces * 8), language=language, published=NOW, title=pieces[0])
    result = assessed(parsed)
    mentions = [span for entity in result.entities.value or () for span in entity.mentions]
    fields = [*vars(result).values(), *vars(sheet_of(parsed)).values()]
    spans = [*mentions, *(span for field in fields for span in getattr(field, "evidence", ()))]
    assert all(0 <= start < end <= len(parsed.text) for start, end in spans)
    assert len(mentions) == len(set(mentions))
