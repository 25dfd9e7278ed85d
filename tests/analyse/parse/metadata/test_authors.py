import pytest

from tests.support.metadata import linked, meta, news, read

ONE = ("Edric Maudsley",)
TWO = ("Edric Maudsley", "Ana de Brask")


@pytest.mark.parametrize(
    ("byline", "names"),
    [
        ("By Edric Maudsley", ONE),
        ('by <a rel="author">maudsley</a>', ("maudsley",)),
        ('<div class="byline"><p>Motor Sport</p><p>By Edric Maudsley</p></div>', ONE),
        ("By Edric Maudsley, Chief Reporter, Vale Observer", ONE),
        ("By Edric Maudsley, Vale News", ONE),
        ("By Edric Maudsley in Lake Sarrin | 3 February 2026", ONE),
        ("By Edric Maudsley 3 February 2026", ONE),
        ("By <a>Edric Maudsley</a> <span>Motor Sport</span>", ONE),
        ("Posted on 3 February 2026 by <a>Edric Maudsley</a>", ONE),
        ("By Edric Maudsley and Ana de Brask", TWO),
        ("Von <a>Edric Maudsley</a>, <a>Ana de Brask</a>", TWO),
        ('<a rel="author">Edric Maudsley</a> &amp; <a rel="author">Ana de Brask</a>', TWO),
        ('<p class="author">Edric Maudsley</p><p class="author">Ana de Brask</p>', TWO),
        ("<p>Written by</p><p>Edric Maudsley</p>", ONE),
        ("<p>Edric Maudsley</p><p>Senior writer</p><p>3 February 2026</p>", ONE),
        ("लेखक: विवेक त्रिपाठिया, नई दिल्ली", ("विवेक त्रिपाठिया",)),
        ("विवेक त्रिपाठिया द्वारा", ("विवेक त्रिपाठिया",)),
        ("रिपोर्ट: विवेक त्रिपाठिया और रेवती नांबिकर | १७ मई २०२६", ("विवेक त्रिपाठिया", "रेवती नांबिकर")),
        ("खेल डेस्क Published by: विवेक त्रिपाठिया Updated Sun, 17 May 2026", ("विवेक त्रिपाठिया",)),
    ],
)
def test_byline_gives_names_and_nothing_else(byline, names):
    assert read(f"<div>{byline}</div>").authors.value == names


@pytest.mark.parametrize(
    "page",
    [
        {"head": news(author={"@type": "Person", "name": "admin"})},
        {"head": news(author={"@id": "https://gridline.example/#nobody"})},
        {"head": news(author="Gridline")},
        {"head": meta("article:author", "https://social.example/gridline")},
        {"under": '<p class="byline">By Staff Reporter</p>'},
        {"under": "<p>Photo by Hester Lowndes</p>"},
        {"under": "<p>Reviewed by</p><p class=author>Hester Lowndes</p>"},
        {"story": "By March, Corvane had sold the last of its cars."},
        {"after": '<aside><a rel="author">Hester Lowndes</a></aside>'},
        {"after": '<div class="x"><a href="/a">Why the rules must change now</a><p>By Hester Lowndes</p></div>'},
        {"after": '<div class="comments"><p class="author">Hester Lowndes</p></div>'},
    ],
)
def test_what_is_not_the_author_is_not_given(page):
    assert read(**page).authors.value is None


def test_reference_to_a_person_is_followed():
    graph = [{"@type": "Article", "author": {"@id": "#e"}}, {"@type": "Person", "@id": "#e", "name": ONE[0]}]
    found = read(head=linked({"@graph": graph})).authors
    assert (found.value, found.origin) == (ONE, "json-ld")


def test_byline_beats_an_account_name():
    assert read("<p>By Edric Maudsley</p>", head=news(author="emaudsley")).authors.value == ONE


def test_blog_may_name_itself_but_a_template_may_not():
    post = linked({"@type": "BlogPosting", "author": {"@type": "Organization", "name": "Gridline"}})
    assert read(head=post).authors.value == ("Gridline",)
    assert read(head=meta("author", "Gridline")).authors.value is None


@pytest.mark.parametrize(
    ("page", "names"),
    [
        ({"under": "<p>By Ana Roe and Li Wen</p>", "head": news(author="Ana Roe")}, ("Ana Roe", "Li Wen")),
        ({"under": "<p>By Ana Roe, Edited by Li Wen</p>", "head": news(author="Ana Roe")}, ("Ana Roe",)),
        ({"under": "<p>By Ana Roe, Gridline US</p>", "head": news(author="Ana Roe")}, ("Ana Roe",)),
        ({"under": "<p>By Ana Roe [Edited by: Li Wen]</p>"}, ("Ana Roe",)),
        ({"under": "<p>By Centre for Road Safety</p>"}, ("Centre for Road Safety",)),
        ({"under": "<p>โดย สมชาย ใจดี</p>"}, ("สมชาย ใจดี",)),
        ({"under": "<p>نویسنده: سارا احمدی</p>"}, ("سارا احمدی",)),
        ({"under": "<p>文／王小明</p>"}, ("王小明",)),
        ({"under": "<p>山田太郎 記者</p>"}, ("山田太郎",)),
        ({"under": "<p>Eine Kolumne von Ana Roe</p>"}, ("Ana Roe",)),
        ({"after": "<div><h3>Written by Ana Roe</h3></div>"}, ("Ana Roe",)),
        (
            {"head": meta("og:site_name", "Inkpot") + meta("author", "Ana Roe"), "url": "https://anaroe.example/a"},
            ("Ana Roe",),
        ),
    ],
)
def test_the_writers_are_named_in_full(page, names):
    assert read(**page).authors.value == names
