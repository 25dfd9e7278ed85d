import pytest

from tests.support.metadata import HEADLINE, meta, news, read


@pytest.mark.parametrize(
    ("head", "h1", "title"),
    [
        ("<title>Okonde - the last interview - Gridline</title>", "", "Okonde - the last interview"),
        ("<title>Okonde - the last interview - Gridline</title>", "Okonde - the last interview", None),
        (meta("og:title", "Okonde wins at last - and then retires"), "Okonde wins at last - and then retires", None),
        ("<title>Gridline | Wind-tunnel time is cut</title>", "", "Wind-tunnel time is cut"),
        ("<title>Wind-tunnel time is cut | GT | Race Weekly</title>", "", "Wind-tunnel time is cut"),
        ("<title>Wind-tunnel time is cut - Gridline Magazine</title>", "Gridline", "Wind-tunnel time is cut"),
        ("<title>Wind-tunnel time is cut</title>", "Sport", "Wind-tunnel time is cut"),
        (meta("og:title", "Gridline"), HEADLINE, None),
        (meta("og:title", HEADLINE), f"<span>Endurance</span><span>{HEADLINE}</span>", HEADLINE),
        (news(headline="Brask &amp;amp; Sons <i>sold</i>\0\ud800"), "", "Brask & Sons sold"),
    ],
)
def test_title_is_the_whole_headline_and_no_more(head, h1, title):
    assert read(head=head, h1=h1).title.value == (title or h1)


def test_site_name_alone_is_no_title():
    assert read(head="<title>Gridline</title>", h1="Gridline").title.reason == "not_stated"


def test_logo_heading_is_passed_over():
    logo = '<h1><a href="/">All the racing that is fit to print</a></h1>'
    head = f"<title>{HEADLINE} - All the racing that is fit to print</title>"
    assert read(head=head, before=logo).title.value == HEADLINE


def test_agreement_raises_confidence():
    assert read(head=meta("og:title", HEADLINE)).title.confidence > read().title.confidence


@pytest.mark.parametrize(
    ("head", "name", "origin"),
    [
        (meta("og:site_name", "Gridline - racing, daily"), "Gridline", "meta"),
        (news(publisher={"name": "Gridline Media"}), "Gridline Media", "json-ld"),
        (meta("og:site_name", "gridline.example") + news(publisher="Gridline"), "Gridline", "json-ld"),
        (f"<title>{HEADLINE} | Race Weekly</title>", "Race Weekly", "page"),
        (f"<title>{HEADLINE}</title>", "gridline.example", "url"),
    ],
)
def test_site_name_is_declared_or_the_suffix_or_the_host(head, name, origin):
    found = read(head=head).site_name
    assert (found.value, found.origin) == (name, origin)


def test_last_breadcrumb_is_not_the_headline():
    trail = "<nav><ol><li>Sport</li><li><h1>Lake Sarrin result and standings</h1></li></ol></nav>"
    head = "<title>Lake Sarrin result and standings</title>" + news(headline=HEADLINE)
    assert read(f"<h2>{HEADLINE}</h2>", head=head, h1="", before=trail).title.value == HEADLINE


REWORDED = "Lake Sarrin Six Hours: Corvane wins in the rain"


@pytest.mark.parametrize(
    ("head", "title"),
    [
        (news(headline=REWORDED) + meta("og:title", REWORDED), REWORDED),
        (news(headline=REWORDED) + f"<title>{REWORDED}</title>", REWORDED),
        (news(headline=REWORDED) + f"<title>{REWORDED}</title>" + meta("og:title", HEADLINE), HEADLINE),
        (
            news(headline="Motor sport today") + meta("og:title", "Motor sport today") + f"<title>{HEADLINE}</title>",
            HEADLINE,
        ),
    ],
)
def test_headline_declared_twice_wins_only_if_it_is_this_storys(head, title):
    assert read(head=head).title.value == title


def test_sound_copy_of_a_wrongly_decoded_heading_is_taken():
    sound = "Corvane siegt für Österreich"
    found = read(head=news(headline=sound), h1=sound.encode().decode("cp1252")).title
    assert (found.value, found.origin) == (sound, "json-ld")


@pytest.mark.parametrize("joint", [": ", " - ", " | "])
@pytest.mark.parametrize("declare", [lambda title: news(headline=title), lambda title: meta("og:title", title)])
def test_kicker_that_belongs_to_the_declared_title_keeps_its_punctuation(declare, joint):
    title = f"Endurance{joint}{HEADLINE}"
    assert read(head=declare(title), h1=f"<span>Endurance</span><span>{HEADLINE}</span>").title.value == title


ENGLISH = "Corvane wins the rain-hit race at Lake Sarrin after long delay"
GERMAN = "Das Rennen wurde wegen des Regens für eine Stunde unterbrochen, und Corvane gewinnt am Ende knapp vor Brask."
VIETNAMESE = "Cuộc đua bị dừng một giờ vì mưa lớn và đội Corvane đã giành chiến thắng tại hồ Sarrin."


@pytest.mark.parametrize(
    ("story", "h1", "title"),
    [
        (GERMAN, "Knapp gewonnen im Regen", None),
        (VIETNAMESE, "Corvane giành chiến thắng tại hồ Sarrin", None),
        (GERMAN, "Unsere Partner im Überblick", ENGLISH),
    ],
)
@pytest.mark.parametrize("head", [meta("og:title", ENGLISH), news(headline=ENGLISH) + meta("og:title", ENGLISH)])
def test_headline_in_latin_letters_beats_its_declared_english_version(head, story, h1, title):
    assert read(head=head, h1=h1, story=story).title.value == (title or h1)
