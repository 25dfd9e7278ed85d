"""Bylines and datelines as newsrooms in India and elsewhere lay them out."""

import pytest

from parcferme.analyse.parse.metadata.read import read_metadata
from parcferme.analyse.parse.page import Page
from tests.support.metadata import HEADLINE, HINDI, STORY, meta, news, read

ASHA = ("Asha Rao",)
AASHA = ("आशा राव",)


def read_article(inner, story=STORY):
    page = Page(f"<title>{HEADLINE}</title><main>{inner}</main>", "https://khel.example/gt/win")
    return read_metadata(page, story, page.tree.css_first("#first"), page.tree.css_first("#last"))


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Asha Rao / TNN / Updated: Jul 12, 2025, 10:15 IST", ASHA),
        ("New Delhi | PTI | Updated: 12 Jul 2025", ("PTI",)),
        ("By Asha Rao, Navi Mumbai", ASHA),
        ("By Asha Rao, Head of Marketing", ASHA),
        ("By Asha Rao Sat, 12 Jul 2025", ASHA),
        ("By Sat Pal Sharma", ("Sat Pal Sharma",)),
        ("By Asha Rao With Inputs From Agencies", ASHA),
        ("Posted On: 12 JUL 2025 5:15PM by Asha Rao", ASHA),
        ("Por José Ortega y Vidal", ("José Ortega y Vidal",)),
        ("लेखकः आशा राव", AASHA),
        ("आशा राव द्वारा लिखित", AASHA),
        ("पटना से आशा राव की रिपोर्ट", AASHA),
        ("By आशा राव व रवि जैन", ("आशा राव", "रवि जैन")),
        ("<p>आशा राव</p><p>वरिष्ठ संवाददाता</p><p>12 जुलाई 2025</p>", AASHA),
        ("पुलिस द्वारा जांच शुरू", None),
        ("आयोग की रिपोर्ट में बड़ा खुलासा", None),
        ("रिपोर्ट: देश में महंगाई बढ़ी", None),
        ('<p class="author">Artikel von:</p>', None),
        ('<button class="follow-author">Folgen</button>', None),
    ],
)
def test_byline_is_told_from_what_stands_around_it(byline, names):
    assert read(f"<div>{byline}</div>", story=HINDI).authors.value == names


def test_date_beside_an_editor_is_no_update():
    found = read("<p>Edited by Asha Rao | 12 Jul 2025</p>")
    assert (found.published.state, found.modified.value) == ("OBSERVED", None)


@pytest.mark.parametrize(
    ("note", "names"),
    [("(Reporting by Asha Rao; Editing by Ravi Jain)", ASHA), ("(रिपोर्ट: आशा राव)", AASHA), ("By Ravi Jain", None)],
)
def test_sign_off_credits_the_writer(note, names):
    paragraphs = f"<p id=first>{STORY}</p>" + f"<p>{STORY}</p>" * 12 + f"<p id=last>{STORY}</p>"
    assert read_article(f"<h1>{HEADLINE}</h1><div>{paragraphs}<p>{note}</p></div>").authors.value == names


def test_byline_is_found_beyond_the_box_of_headline_and_standfirst():
    found = read_article(
        f"<header><h1>{HEADLINE}</h1><p id=first>{STORY}</p></header>"
        f"<div class=with-rail-sidebar><p>By Asha Rao | 12 July 2025</p><p id=last>{STORY}</p></div>"
    )
    assert (found.authors.value, str(found.published.value)) == (ASHA, "2025-07-12")


def test_label_above_the_headline_keeps_its_name():
    above = "<div><p>Motor Sport</p><p>By</p><p>Asha Rao</p></div>"
    assert read_article(f"<article>{above}<h1>{HEADLINE}</h1><p id=first>{STORY}</p></article>").authors.value == ASHA


@pytest.mark.parametrize(
    "shown",
    [
        "12 अक्\u200dटूबर 2025",
        "१२ अक्टू. २०२५",
        "12 ਅਕਤੂਬਰ 2025",
        "12 ಅಕ್ಟೋಬರ್ 2025",
        "12 ઓક્ટોબર 2025",
        "12 EKİM 2025",
        "12 pazdziernika 2025",
        "Ngày 12 tháng 10 năm 2025",
        "12 Oct '25",
        "12-Oct-25",
        "12/10/2025 10:15 IST",
        "Sun Oct 12 10:15:00 IST 2025",
        "October 12, 2025 10:15-11:30 pm",
        "2025-10-12T10:15:00Z+05:30",
    ],
)
def test_spelling_gives_the_day_and_invents_no_zone(shown):
    assert str(read(f"<p>{shown}</p>").published.value) == "2025-10-12"


def test_thai_year_is_of_the_buddhist_era():
    story = "การแข่งขันหยุดไปหนึ่งชั่วโมงเพราะฝนตกหนัก และรถคันสุดท้ายเข้าเส้นชัยตอนค่ำ"
    assert str(read("<p>12 ตุลาคม 2568</p>", story=story).published.value) == "2025-10-12"


def test_locale_says_which_ist_is_meant():
    found = read("<p>12 October 2025 10:15 IST</p>", head=meta("og:locale", "en_IN"))
    assert found.published.value.isoformat() == "2025-10-12T10:15:00+05:30"


LONG = "Corvane wins at Lake Sarrin after the rain stops the race for an hour and the leaders run out of fuel"


@pytest.mark.parametrize(
    ("head", "h1", "title"),
    [
        (news(headline=LONG[:70]) + meta("og:title", LONG[:70]), LONG, LONG),
        (meta("og:title", HEADLINE), f"<small>Endurance</small><br>{HEADLINE}", HEADLINE),
        ("", "Corvane wins<span>What comes next</span>", "Corvane wins What comes next"),
        (f"<title>{LONG}</title>" + meta("og:site_name", LONG), LONG, LONG),
    ],
)
def test_heading_is_read_whole_and_alone(head, h1, title):
    assert read(head=head, h1=h1).title.value == title


def test_marked_headline_beats_an_unrelated_title_for_sharing():
    heading = f'<h1 class="entry-title">{HEADLINE}</h1>'
    assert read(heading, h1="", head=meta("og:title", "You must see this finish")).title.value == HEADLINE
