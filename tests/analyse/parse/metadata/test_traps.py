"""Layouts that mislead: Indian bylines and datelines, logos, kickers and site names."""

import pytest

from tests.support.metadata import HEADLINE, HINDI, meta, news, read

VIVEK = ("विवेक त्रिपाठिया",)
EDRIC = ("Edric Maudsley",)


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("Written by: विवेक त्रिपाठिया Edited by: रेवती नांबिकर", VIVEK),
        ("Written By <a>विवेक त्रिपाठिया</a> | Edited By <a>रेवती नांबिकर</a>", VIVEK),
        ("Edited by: रेवती नांबिकर | Written by: विवेक त्रिपाठिया", VIVEK),
        ("Reported by:विवेक त्रिपाठिया", VIVEK),
        ("Published by: विवेक त्रिपाठिया Updated Sat, 12 Jul 2025 10:15 AM IST", VIVEK),
        ("न्यूज डेस्क, खेलपथ, नई दिल्ली Published by: <a>विवेक त्रिपाठिया</a> Updated Sat, 12 Jul 2025", VIVEK),
        ("<p>Published by: रेवती नांबिकर</p><p>Written by: विवेक त्रिपाठिया</p>", VIVEK),
        ("By विवेक त्रिपाठिया Edited By: रेवती नांबिकर Updated: Sat, 12 Jul 2025", VIVEK),
        ("By: विवेक त्रिपाठिया | Updated at : 12 Jul 2025 10:15 AM (IST)", VIVEK),
        ("Edited by: विवेक त्रिपाठिया | Updated: 12 Jul 2025", None),
        ("Authored byविवेक त्रिपाठिया | खेलपथ", VIVEK),
        ("लेखक : विवेक त्रिपाठिया", VIVEK),
        ("रिपोर्ट- विवेक त्रिपाठिया", VIVEK),
        ("संवाददाता: विवेक त्रिपाठिया", VIVEK),
        ('<a class="author">खेलपथ ब्यूरो</a>', None),
        ('<a class="author">नई दिल्ली</a>', None),
        ('<p class="byline">विवेक त्रिपाठिया, खेलपथ ब्यूरो, लखनऊ</p>', VIVEK),
        ("फोटो: रेवती नांबिकर", None),
    ],
)
def test_indian_byline_gives_the_writer(byline, names):
    assert read(f"<div>{byline}</div>", story=HINDI).authors.value == names


@pytest.mark.parametrize(
    ("shown", "moment"),
    [
        ("Sat, 12 Jul 2025 10:15 AM IST", "2025-07-12T10:15:00+05:30"),
        ("Published at : 12 Jul 2025 10:15 PM (IST)", "2025-07-12T22:15:00+05:30"),
        ("First Published: July 12, 2025, 10:15 IST", "2025-07-12T10:15:00+05:30"),
        ("प्रकाशित: १२ जुलाई २०२५, १०:१५ IST", "2025-07-12T10:15:00+05:30"),
        ("शनिवार, १२ जुलाई, २०२५", "2025-07-12"),
        ("जुलाई 12, 2025 10:15 pm IST", "2025-07-12T22:15:00+05:30"),
        ("12 जुलाई 2025, शाम 6:15 बजे IST", "2025-07-12T18:15:00+05:30"),
        ("१२/०७/२०२५", "2025-07-12"),
        ("नई दिल्ली, 12 जुलाई 2025, (अपडेटेड 14 जुलाई 2025, 10:15 AM IST)", "2025-07-12"),
        ("12 सितम्बर 2025", "2025-09-12"),
        ("12 Sept 2025 23:30 +0530", "2025-09-12T23:30:00+05:30"),
        ("12 July 2025 at 11.30 pm GMT", "2025-07-12T23:30:00+00:00"),
        ("10:15 PM EDT, Sat July 12, 2025", "2025-07-12"),
    ],
)
def test_dateline_keeps_its_day_and_zone(shown, moment):
    assert read(f"<div>{shown}</div>", story=HINDI).published.value.isoformat() == moment


@pytest.mark.parametrize(
    ("head", "h1", "title"),
    [
        ("<title>Gridline: Wind-tunnel time is cut</title>", "", "Wind-tunnel time is cut"),
        ("<title>Wind-tunnel time is cut : Gridline</title>", "", "Wind-tunnel time is cut"),
        ("<title>Okonde: why I left - Gridline</title>", "", "Okonde: why I left"),
        ("<title>Gridline: our year in review</title>", "Gridline: our year in review", None),
        ("<title>Corvane 2 - 1 Brask - Gridline</title>", "Corvane 2 - 1 Brask", None),
        ("<title>Gridline » Blog Archive » Wind-tunnel time is cut</title>", "", "Wind-tunnel time is cut"),
        (f"<title>{HEADLINE}</title>", '<img alt="Gridline">', HEADLINE),
        ("<title>Race Weekly</title>" + meta("og:site_name", "Race Weekly"), HEADLINE, None),
        (meta("og:site_name", f"{HEADLINE} | Gridline") + meta("og:title", HEADLINE), HEADLINE, None),
        (meta("og:title", f"Rain: {HEADLINE}"), f"<span>Endurance</span> <span>{HEADLINE}</span>", HEADLINE),
        (
            news(headline="Corvane wins at a wet Lake Sarrin"),
            f'<span class="kicker">Endurance</span> {HEADLINE}',
            HEADLINE,
        ),
        ("", f'{HEADLINE}<a class="headerlink" href="#top">¶</a>', HEADLINE),
        ("", "Corvane <span>wins at Lake Sarrin</span>", HEADLINE),
        (meta("og:title", HEADLINE), "Corvane <span>wins at Lake Sarrin</span>", HEADLINE),
        (meta("og:title", "Wet race: wins at Lake Sarrin"), "Corvane <em>wins at Lake Sarrin</em>", HEADLINE),
    ],
)
def test_title_has_no_site_name_or_kicker(head, h1, title):
    assert read(head=head, h1=h1).title.value == (title or h1)


@pytest.mark.parametrize(
    "after",
    [
        '<div class="sidebar"><p class="byline">By Hester Lowndes</p><p>Updated 9 May 2026</p></div>',
        '<aside><h3>Written by Hester Lowndes</h3><time datetime="2026-05-09">Updated 9 May 2026</time></aside>',
        '<div class="related"><p class="author">Hester Lowndes</p><p class="date">9 May 2026</p></div>',
    ],
)
def test_sidebar_lends_neither_author_nor_date(after):
    found = read(after=after)
    assert (found.authors.value, found.published.value) == (None, None)


@pytest.mark.parametrize(
    ("under", "names"),
    [
        ('<p class="date-author">Feb. 3, 2026 · Edric Maudsley on behalf of the stewards</p>', EDRIC),
        ("<p>3 February 2026 • <a>Motor Sport</a></p>", None),
        ("<p>By Edric Maudsley</p><p>Edited by Hester Lowndes</p>", EDRIC),
    ],
)
def test_name_after_the_date_needs_a_sign_of_authorship(under, names):
    assert read(under).authors.value == names
