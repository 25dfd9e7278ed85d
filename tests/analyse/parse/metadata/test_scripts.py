"""The headline is in the story's script and language."""

import pytest

from tests.support.metadata import HINDI, meta, news, read

OWN = "बारिश में कोर्वेन की जीत, टीम ने सही समय पर बदले टायर"
ENGLISH = "Corvane wins the rain-hit race after a timely tyre change"


def declaring(title):
    return f"<title>{title}</title>" + meta("og:title", title) + news(headline=title)


@pytest.mark.parametrize(
    "page",
    [
        {"head": declaring(ENGLISH), "h1": OWN},
        {"head": declaring(ENGLISH), "h1": "", "under": f"<h2>{OWN}</h2>"},
        {"head": declaring(ENGLISH), "h1": ENGLISH, "under": f"<h2>{OWN}</h2>"},
        {"head": declaring(ENGLISH) + meta("twitter:title", OWN), "h1": ""},
        {"head": declaring(f"{ENGLISH} | {OWN}"), "h1": ""},
        {"head": declaring(f"{OWN} - {ENGLISH}"), "h1": OWN},
        {"head": declaring(f"{OWN}, {ENGLISH.lower()}"), "h1": ""},
        {"head": declaring(f"{OWN} {ENGLISH}"), "h1": OWN},
        {"head": declaring(f"{OWN} {ENGLISH.lower()}"), "h1": OWN},
        {"head": declaring(f"{ENGLISH} {OWN}"), "h1": OWN},
        {"head": declaring(f"{ENGLISH}: {OWN}"), "h1": OWN},
        {"head": declaring(f"{OWN} ({ENGLISH})"), "h1": ""},
        {"head": declaring(ENGLISH), "h1": f"{OWN} | {ENGLISH}"},
    ],
)
def test_an_english_title_for_search_engines_is_left_out(page):
    assert read(story=HINDI, **page).title.value == OWN


@pytest.mark.parametrize(
    "headline",
    [
        f"GT Cup 2026: {OWN}",
        f"Lake Sarrin Six Hours Result: {OWN}",
        f"{OWN}, देखें Video",
        f"Corvane Racing GT Team {OWN}",
    ],
)
def test_latin_words_of_the_headline_itself_stay(headline):
    assert read(head=declaring(headline), h1=headline, story=HINDI).title.value == headline


def test_an_english_title_stays_if_there_is_no_other():
    assert read(head=declaring(ENGLISH), h1="", story=HINDI).title.value == ENGLISH


def test_a_heading_in_the_storys_language_beats_an_english_title_in_the_same_script():
    story = "Balapan sempat dihentikan karena hujan deras, tetapi Corvane menang setelah mengganti ban lebih awal."
    headline = "Corvane menang setelah balapan dihentikan hujan"
    assert read(head=declaring(ENGLISH), h1=headline, story=story).title.value == headline


def test_a_products_name_may_be_the_whole_headline():
    name = "Corvane GT Evo"
    assert read(f"<h2>{OWN}</h2>", head=declaring(name), h1=name, story=HINDI).title.value == name
