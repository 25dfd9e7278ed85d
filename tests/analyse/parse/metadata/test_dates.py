from datetime import date

import pytest

from tests.support.metadata import HEADLINE, HINDI, STORY, meta, news, read


@pytest.mark.parametrize(
    ("shown", "moment"),
    [
        ("Published 3 February 2026", "2026-02-03"),
        ("Tuesday, Feb. 3rd, 2026", "2026-02-03"),
        ("Feb 3, 2026, 9:05 PM EST", "2026-02-03T21:05:00-05:00"),
        ("3 Feb 2026 12:10 a.m. GMT+5:30", "2026-02-03T00:10:00+05:30"),
        ("3 February 2026 09:05", "2026-02-03"),
        ("प्रकाशित: ३ फ़रवरी २०२६", "2026-02-03"),
        ("3. Februar 2026", "2026-02-03"),
        ("3 de febrero de 2026", "2026-02-03"),
        ("3 февраля 2026", "2026-02-03"),
        ("2026年2月3日", "2026-02-03"),
        ("03.02.2026", "2026-02-03"),
        ("23/02/2026", "2026-02-23"),
        ("02/23/2026", "2026-02-23"),
        ('<time datetime="2026-02-03T00:00:00+01:00">two days ago</time>', "2026-02-03T00:00:00+01:00"),
        ("Updated 9 February 2026 | Published 3 February 2026", "2026-02-03"),
    ],
)
def test_dateline_is_read_as_precisely_as_it_is_stated(shown, moment):
    assert read(f"<div>{shown}</div>").published.value.isoformat() == moment


@pytest.mark.parametrize(
    "page",
    [
        {"head": news(datePublished="2026")},
        {"head": news(datePublished="2026-02")},
        {"head": news(datePublished="2026-01-01T00:00:00Z")},
        {"head": meta("article:published_time", "1970-01-01T01:00:00+01:00")},
        {"under": "<div>February 2026</div>"},
        {"under": "<div>2 hours ago</div>"},
        {"under": "<div>31 February 2026</div>"},
        {"under": "<figure><figcaption>The start, 12 April 2024</figcaption></figure>"},
        {"under": '<ul><li><a href="/a">Bridge is to close for resurfacing</a> <time>3 May 2026</time></li></ul>'},
        {"story": "The first application was turned down on 12 April 2024."},
        {"before": '<header><span class="date">Thursday 19 November 2026</span></header>'},
        {"before": '<div><span class="date">Thursday 19 November 2026</span></div>'},
        {"after": '<aside><time datetime="2026-11-19">19 November 2026</time></aside>'},
        {"after": '<div><p><a href="/a">Bridge to close on Monday</a> <time>3 May 2026</time></p></div>'},
        {"after": '<div id="comments"><time datetime="2026-11-19">19 November 2026</time></div>'},
        {"after": "<footer>Page generated 19 November 2026</footer>"},
        {"url": "https://gridline.example/2026/02/win"},
    ],
)
def test_no_date_is_invented_or_borrowed(page):
    assert read(**page).published.value is None


def test_swappable_day_and_month_need_evidence():
    shown = "<div>01/02/2026</div>"
    assert read(shown).published.reason == "ambiguous"
    assert read(shown, story=HINDI).published.value == date(2026, 2, 1)
    assert read(shown, url="https://gridline.example/2026/01/02/win").published.value == date(2026, 1, 2)


def test_indian_time_is_known_on_a_hindi_page():
    found = read("<div>17 मई 2026, 10:15 AM IST</div>", story=HINDI).published
    assert found.value.isoformat() == "2026-05-17T10:15:00+05:30"


@pytest.mark.parametrize(
    "below",
    [
        "<p>By Edric Maudsley ⋅ Founder and chief motor sport writer ⋅ 3 February 2026</p>",
        "<p>By</p><p>Edric Maudsley</p><p>Writer</p><p>Follow</p><p>Share</p><p>Print</p><p>3 February 2026</p>",
    ],
)
def test_dateline_below_the_standfirst_is_read(below):
    assert read(story=f"A wet race ends in the dark</p>{below}<p>It rained.").published.value == date(2026, 2, 3)


def test_address_may_spell_the_month_out():
    assert read(url="https://gridline.example/2026/february/03/win").published.value == date(2026, 2, 3)


@pytest.mark.parametrize(
    ("shown", "day"),
    [
        ("<div>3 February 2019</div>", date(2019, 2, 3)),
        ("<div>3 June 2026</div>", date(2026, 5, 9)),
        ("<div>Draft posted 3 February 2019</div><div>Published 9 May 2026</div>", date(2026, 5, 9)),
    ],
)
def test_older_dateline_outranks_a_lone_later_stamp(shown, day):
    assert read(shown, head=meta("article:published_time", "2026-05-09")).published.value == day


@pytest.mark.parametrize(
    ("after", "state"),
    [
        ("<p>Published on 3 February 2026</p>", "OBSERVED"),
        ("<p>Last updated: 3 February 2026</p>", "INDETERMINATE"),
        ("<p>3 February 2026</p>", "INDETERMINATE"),
        ('<div id="comments">Posted 3 February 2026</div>', "INDETERMINATE"),
        ('<div><a href="/a">Bridge to close on Monday</a><p>Posted 3 February 2026</p></div>', "INDETERMINATE"),
    ],
)
def test_date_under_the_story_counts_only_with_a_label(after, state):
    found = read(after=after).published
    assert (found.state, found.value) == (state, None if state == "INDETERMINATE" else date(2026, 2, 3))


def test_h1_amid_the_story_does_not_hide_the_dateline():
    page = {"head": f"<title>{HEADLINE}</title>", "h1": "", "story": f"{STORY}</p><h1>Tyres</h1><p>{STORY}"}
    assert read("<div>3 February 2026</div>", **page).published.value == date(2026, 2, 3)


MARATHI = "पावसामुळे शर्यत उशिरा सुरू झाली आणि योग्य वेळी टायर बदलल्यामुळे हा विजय मिळाला आहे, असे त्यांनी सांगितले."


@pytest.mark.parametrize(
    ("shown", "published", "modified"),
    [
        ("मंगळवार, ३ फेब्रुवारी २०२६", "2026-02-03", None),
        ("३ आॅक्टोबर २०२५", "2025-10-03", None),
        ("३ एप्रील २०२५", "2025-04-03", None),
        ("३ ऑगस्ट २०२५ रोजी 18:30 IST", "2025-08-03T18:30:00+05:30", None),
        ("शेवटचा बदल: ९ मार्च २०२६ | प्रसिद्धी: ३ मार्च २०२६", "2026-03-03", "2026-03-09"),
    ],
)
def test_marathi_dates_are_read_from_its_folder(shown, published, modified):
    metadata = read(f"<div>{shown}</div>", story=MARATHI)
    assert metadata.published.value.isoformat() == published
    assert metadata.modified.value == (modified and date.fromisoformat(modified))


def test_dateline_beats_a_declared_publication_that_follows_the_last_update():
    head = news(datePublished="2025-06-12", dateModified="2025-06-10")
    assert read("<p>November 2, 2022</p>", head=head).published.value == date(2022, 11, 2)
