"""The forms that JSON-LD, microdata, RDFa and Dublin Core allow, and the limits on what they declare."""

from itertools import product
from string import ascii_lowercase

import pytest

from parcferme.analyse.parse.metadata.authors import MAX_AUTHORS
from parcferme.analyse.parse.metadata.strings import MAX_CHARS
from tests.support.metadata import linked, meta, news, read

ASHA = {"@type": "Person", "name": "Asha Rao"}
DAY = "2025-07-12"


@pytest.mark.parametrize(
    "head",
    [
        news(author={"@type": "Role", "roleName": "writer", "author": ASHA}, datePublished=DAY),
        news(author={"@list": [ASHA]}, datePublished={"@value": DAY, "@type": "Date"}),
        news(
            author={"name": [{"@value": "Asha Rao", "@language": "en"}, {"@value": "आशा राव", "@language": "hi"}]},
            datePublished=DAY,
        ),
        linked({"@type": "schema:NewsArticle", "schema:author": ASHA, "schema:datePublished": DAY}),
        linked(
            {
                "@type": ["https://schema.org/NewsArticle"],
                "https://schema.org/author": [{"https://schema.org/name": [{"@value": "Asha Rao"}]}],
                "https://schema.org/datePublished": [{"@value": DAY}],
            }
        ),
        linked([{"type": "Article", "author": {"id": "#a"}, "datePublished": DAY}, {"id": "#a", **ASHA}]),
        news(author={"@id": "#a"}, datePublished=DAY) + linked({"@id": "#a", "givenName": "Asha", "familyName": "Rao"}),
        linked({"@type": "Review", "author": "Hester Lowndes", "datePublished": "2020-01-05"})
        + news(author=ASHA, datePublished=DAY),
        linked(
            {
                "@type": "LiveBlogPosting",
                "author": ASHA,
                "coverageStartTime": DAY,
                "liveBlogUpdate": [{"@type": "BlogPosting", "datePublished": "2025-07-15"}],
            }
        ),
        meta("DC.creator", "Rao, Asha") + meta("DCTERMS.available", DAY),
        meta("dc:creator", "Asha Rao") + meta("dc:date", DAY),
    ],
)
def test_every_declared_form_gives_the_same_author_and_day(head):
    found = read(head=head)
    assert (found.authors.value, str(found.published.value)) == (("Asha Rao",), DAY)


@pytest.mark.parametrize(
    "under",
    [
        f'<p><span property="dc:creator">Asha Rao</span> <span property="dc:date" content="{DAY}">Sat</span></p>',
        '<div itemscope itemtype="https://schema.org/NewsArticle"><span itemprop="author" itemscope>'
        f'<meta itemprop="name" content="Asha Rao"></span><data itemprop="datePublished" value="{DAY}">.</data></div>',
    ],
)
def test_rdfa_and_microdata_are_read(under):
    found = read(under)
    assert (found.authors.value, str(found.published.value)) == (("Asha Rao",), DAY)


@pytest.mark.parametrize(
    ("declared", "names"),
    [
        ("Rao, Asha K.", ("Asha K. Rao",)),
        ("van der Berg, Jan", ("Jan van der Berg",)),
        ("Asha Rao PhD", ("Asha Rao",)),
        ("Reuters, AFP", ("Reuters", "AFP")),
        ("Centre for Policy and Research", ("Centre for Policy and Research",)),
    ],
)
def test_declared_name_is_kept_whole(declared, names):
    assert read(head=news(author=declared)).authors.value == names


def test_long_list_of_authors_is_whole_or_undecided():
    names = [f"Asha Ko{a}{b}" for a, b in product(ascii_lowercase, repeat=2)]
    assert len(read(head=news(author=names[:MAX_AUTHORS])).authors.value) == MAX_AUTHORS
    assert read(head=news(author=names[: MAX_AUTHORS + 1])).authors.reason == "ambiguous"


def test_cut_description_says_so_and_a_cut_address_is_not_given():
    long = "x" * (MAX_CHARS + 1)
    declared = read(head=meta("description", long) + meta("og:image", f"/{long}")).declared
    assert declared.description.endswith("…")
    assert declared.image is None
