"""Feeds, sitemaps, OPML and home pages, fetched or saved."""

import base64
import gzip
import json
from dataclasses import replace
from datetime import UTC, date, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.model.capture import Capture, Step
from parcferme.model.inputs import Input, Listed
from parcferme.settings.schema import Settings
from parcferme.sources.base.fan_out import FanOut
from parcferme.sources.read import read_inputs
from parcferme.sources.remote import container_kind, read_fetched
from tests.support.feeds import atom, content, item, rss, sitemap

HOME = "https://paper.example"
A, B = f"{HOME}/a?x=1&y=2", f"{HOME}/b"
TWO = rss(item(A.replace("&", "&amp;")), item(B))
JSON_FEED = json.dumps({"version": "https://jsonfeed.org/version/1.1", "items": [{"url": A}, {"id": B}]})
LONG = ["The council met on Monday and voted to mend the bridge before the rains come. " * 4] * 3
DEFAULTS = Settings()


def reply(body, path="/news/feed", expects="source", content_type=None):
    raw = body.encode() if isinstance(body, str) else body
    capture = Capture(raw, Step.FETCH, datetime(2026, 3, 14, tzinfo=UTC), HOME + path, http_status=200)
    capture = replace(capture, content_type=content_type)
    return Input("parent", "feed", url=HOME + path, expects=expects), capture


def read(body, settings=DEFAULTS, **where):
    parent, capture = reply(body, **where)
    *children, closed = read_fetched(parent, capture, container_kind(parent, capture), settings, FanOut())
    assert all(child.container == "parent" and child.path is None for child in children)
    return children, closed


def outcome(body, **options):
    children, closed = read(body, **options)
    return [child.url for child in children], closed.problem and closed.problem.reason


SPELLINGS = {
    "rss": TWO,
    "blank lines and a mark": "\ufeff\r\n\n " + TWO,
    "utf-16": TWO.encode("utf-16"),
    "utf-16, no mark": TWO.encode("utf-16-be"),
    "utf-32": TWO.encode("utf-32"),
    "utf-32, big end first": ("\ufeff" + TWO).encode("utf-32-be"),
    "sitemap without loc": f"<sitemapindex><sitemap>\n{A}\n</sitemap><sitemap>{B}<lastmod>2026</lastmod></sitemap>"
    "</sitemapindex>",
    "gzip": gzip.compress(TWO.encode()),
    "sloppy": rss(item(A, title="R&D &nbsp;&odd; 1 < 2 \x0b&#11;"), item(f"\n <![CDATA[{B}]]>")) + "cached in 2 s<br>",
    "php warning": "<br />\n<b>Warning</b>:  Undefined index in <b>/www/feed.php</b> on line <b>9</b><br />\n" + TWO,
    "php notice, plain": "\nDeprecated: a < b & c in /www/feed.php on line 9\n" + sitemap(A, B),
    "doctype": TWO.replace("<rss", '<!DOCTYPE rss SYSTEM "rss-0.91.dtd"><!-- <item> --><rss'),
    "html's entities, declared": TWO.replace(
        "<rss",
        '<!DOCTYPE rss [<!ENTITY nbsp "&#160;">\n<!ENTITY % HTMLlat1 PUBLIC "-//W3C//ENTITIES Latin 1 for XHTML//EN"'
        ' "xhtml-lat1.ent"> %HTMLlat1;]><rss',
    ),
    "atom's rarer links": atom(
        f'<link rel="http://www.iana.org/assignments/relation/alternate" href="{A}"/>',
        f'<id>{HOME}/ids/2</id><content type="text/html" src="{B}"/>',
    ),
    "relative": rss(item("../a?x=1&amp;y=2"), item("//paper.example/b")),
    "guid and origLink": rss(
        f"<item><guid>{A}</guid></item>", item("/p", f"<feedburner:origLink>{B}</feedburner:origLink>")
    ),
    "inner items": rss(item(A, "<related><item>x</item></related>"), item(B, "<x:item/>")),
    "rdf": '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">'
    f'<channel/>{item(A)}<item rdf:about="{B}"/></rdf:RDF>',
    "atom": atom(
        f'<link rel="enclosure" href="x.mp3"/><link href="{A}"/>',
        '<link xml:base="../" href="b"/>',
        attributes='xml:base="/deep/"',
    ),
    "prefixed": f'<feed xmlns:a="http://www.w3.org/2005/Atom"><a:entry><a:link href="{A}"/></a:entry>'
    f"<a:entry><a:id>{B}</a:id></a:entry></feed>",
    "json": JSON_FEED,
    "sitemap": sitemap(f"<loc>{A}</loc><image:image><image:loc>/i.png</image:loc></image:image>", B),
    "opml": f'<opml><body><outline text="News"><outline XMLURL="{A}"/></outline>'
    f'<outline xmlUrl="feed:{B}"/></body></opml>',
    "list": f"# stories\r\n{A}\r\n\r\n{B}",
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_every_spelling_gives_the_same_links(name):
    assert outcome(SPELLINGS[name]) == ([A, B], None)


@pytest.mark.parametrize("name", sorted(SPELLINGS.keys() - {"relative", "atom"}))
def test_a_saved_copy_reads_the_same(name, tmp_path):
    (tmp_path / "saved").write_bytes(reply(SPELLINGS[name])[1].body)
    _, *children, closed = read_inputs([tmp_path / "saved"], DEFAULTS)
    assert ([child.url for child in children], closed.problem) == ([A, B], None)


@pytest.mark.parametrize("whole", [TWO.strip(), JSON_FEED, sitemap(A, B)], ids=["rss", "json", "sitemap"])
def test_a_cut_anywhere_is_named_and_admits_no_part_of_a_link(whole):
    for size in range(70, len(whole)):
        urls, reason = outcome(whole[:size])
        assert (urls, reason) == ([A, B][: len(urls)], "truncated"), whole[:size]
    assert urls == [A, B]


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.sampled_from([TWO, JSON_FEED, sitemap(A, B), SPELLINGS["opml"]]),
    st.integers(0, 250),
    st.text('<>/&"]!-{\0:x', max_size=5),
)
def test_damage_never_raises(whole, at, noise):
    assert read(whole[:at] + noise + whole[at + 1 :])[1].id == "parent"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (rss(), ([], None)),
        ("", ([], "empty_body")),
        ("<html><body>Moved</body></html>", ([], "unsupported_type")),
        (rss(item(B, "<description>a<br>b</description>"), item(A)), ([B, A], "invalid_input")),
        (rss(item(A, "<x:y/>" * 300), item(B, "<i>")), ([A, B], "invalid_input")),
        (rss(item(A)) + rss(item(B)), ([A], "invalid_input")),
        ('<!DOCTYPE rss [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', ([], "invalid_input")),
        ('<!DOCTYPE x [<!ENTITY a SYSTEM "notes.txt">]><rss>&a;</rss>', ([], "invalid_input")),
        ("<rss>" + "<a>" * 5000, ([], "too_large")),
        (rss(item("file:///notes.txt"), "<item><title>Only this</title></item>"), ([None, None], None)),
    ],
    ids=range(10),
)
def test_faults_are_named(body, expected):
    assert outcome(body) == expected


def test_a_compression_bomb_admits_nothing(tmp_path):
    bomb = gzip.compress(b"<urlset>") + gzip.compress(b"<url><loc>https://a.example/</loc></url>" * 30_000) * 60
    assert outcome(bomb) == ([], "too_large")
    (tmp_path / "map.xml.gz").write_bytes(bomb)
    assert [entry.problem.reason for entry in read_inputs([tmp_path / "map.xml.gz"], DEFAULTS)] == ["too_large"]


def test_what_the_feed_says_is_kept():
    more = "<media:title>Photo</media:title><pubDate>Fri, 13 Mar 2026 09:00:00 +05:30</pubDate><category>F1</category>"
    feed = rss(item(B, more, "Café &amp;#8216;wins&amp;#8217;")).replace("UTF-8", "ISO-8859-1").encode("latin-1")
    when, day = datetime(2026, 3, 13, 3, 30, tzinfo=UTC), date(2026, 3, 13)
    assert read(feed)[0][0].listed == Listed("Café ‘wins’", when, ("F1",), updated=when)
    news = "<n:news><n:title>जीत</n:title><n:publication_date>2026-03-13</n:publication_date></n:news>"
    assert read(sitemap(f"<loc>{B}</loc>{news}"))[0][0].listed == Listed("जीत", day, updated=day)


@pytest.mark.parametrize(
    ("more", "is_whole"),
    [
        (content(LONG), True),
        (content(LONG[:1]), False),
        (content([*LONG, "It then [&#8230;]", "The post appeared first on The Paper."]), False),
        (content([*LONG, '<a href="/b">Continue reading</a>']), False),
        (f"<description>{' '.join(LONG)}</description>", False),
        (f'<content type="application/pdf">{"JVBERi0x" * 99}</content>', False),
    ],
    ids=range(6),
)
def test_only_a_whole_story_is_full_text(more, is_whole):
    assert bool(read(rss(item(B, more)))[0][0].listed.full_text) is is_whole


def test_since_skips_only_what_is_dated_before_it():
    dates = ["Mon, 02 Mar 2026 09:00:00 GMT", "2026-03-13T09:00:00Z", "soon", "Thu, 01 Jan 1970 00:00:00 GMT"]
    feed = rss(*(item(f"/{number}", f"<pubDate>{when}</pubDate>") for number, when in enumerate(dates)))
    children, closed = read(feed, Settings(since="2d"))
    assert ([child.url[-1] for child in children], closed.skipped) == (["1", "2", "3"], {"before_since": 1})
    index = sitemap("<loc>/old.xml</loc><lastmod>2025-01-01</lastmod>", index=True)
    assert outcome(index, settings=Settings(since="2d")) == ([], None)


def test_a_home_page_gives_its_feeds_or_its_sitemap():
    link = '<link rel="alternate" type="application/rss+xml" href="{}">'.format
    page = f"<html>{link('/comment/rss')}{link('/comments/feed/')}<!--{link('/old')}--></html>"
    assert outcome(page, path="/", expects=None) == ([f"{HOME}/comment/rss"], None)
    assert outcome("<html></html>", path="/") == ([f"{HOME}/robots.txt"], None)
    assert outcome("<html></html>", path="/sport") == ([], "unsupported_type")
    assert outcome(page, path="/", expects="feed") == ([], "unsupported_type")
    assert [container_kind(*reply(page, path, None)) for path in ("/story", "/?p=7")] == [None, None]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Sat, 12 Jul 2025 10:15:00 IST", "2025-07-12"),
        ("2025-07-12 10:15:00 IST", "2025-07-12"),
        ("2025-07-12 10:15:00 UTC", "2025-07-12T10:15:00+00:00"),
        ("2025-07-12T10:15:00-04:00", "2025-07-12T10:15:00-04:00"),
        ("Saturday, July 12, 2025, 10:15 GMT +5:30", "2025-07-12T10:15:00+05:30"),
        ("Sat Jul 12 2025 10:15:00 GMT+0530 (India Standard Time)", "2025-07-12T10:15:00+05:30"),
        ("Sat, 12 Jul 2025 10:15 pm EDT", "2025-07-12T22:15:00-04:00"),
        ("Sat, 12 Jul 2025 12:15:00 AM -0000", "2025-07-12T00:15:00+00:00"),
        ("12 Sept 2025", "2025-09-12"),
        ("Sat, 07/12/2025 - 10:15", None),
    ],
)
def test_dates_as_publishers_write_them(written, meant):
    [child], _ = read(rss(item(B, f"<pubDate>{written}</pubDate>")))
    assert (child.listed.published and child.listed.published.isoformat()) == meant


def test_a_title_is_lent_as_it_was_meant_or_not_at_all():
    def title(body):
        return read(body)[0][0].listed.title

    assert title(rss(item(B, title="Tips&amp;notes&nbsp;&amp;#8211; R&D"))) == "Tips&notes – R&D"
    accented = rss(item(B, title="Café"))
    assert title(accented.encode("cp1252")) is None
    assert title(("Notice: x " * 40 + accented.replace("UTF-8", "windows-1252")).encode("cp1252")) == "Café"


def test_a_page_under_a_php_warning_is_no_feed():
    page = "<b>Warning</b>: x<html><body><rss version='2.0'>"
    assert outcome(page, expects="feed") == ([], "unsupported_type")


def test_a_remark_on_another_page_is_not_lent_to_that_page():
    remark = {"title": "Worth reading", "content_text": " ".join(LONG), "external_url": A}
    feed = json.loads(JSON_FEED) | {"items": [remark | {"id": "1"}, remark | {"id": B}]}
    theirs, ours = read(json.dumps(feed))[0]
    assert (theirs.url, theirs.listed) == (A, Listed(guid="1"))
    assert (ours.url, ours.listed.title) == (B, "Worth reading")


def test_a_numeric_id_keeps_an_edited_item_the_same_input():
    feeds = (json.loads(JSON_FEED) | {"items": [{"id": 7, "content_text": " ".join(LONG * n)}]} for n in (1, 2))
    first, edited = (read(json.dumps(feed))[0][0] for feed in feeds)
    assert first.id == edited.id


def test_a_news_sitemap_lends_its_title_as_a_feed_does():
    news = f"<loc>{B}</loc><n:news><n:title>Tips&amp;notes &amp;#8211; café</n:title></n:news>"
    assert read(sitemap(news))[0][0].listed.title == "Tips&notes – café"
    assert read(sitemap(news).encode("cp1252"))[0][0].listed.title == "Tips&notes – café"


def test_a_broken_tag_in_a_story_is_the_feeds_fault():
    entry = f'<link href="{B}"/><content type="xhtml"><div><p:>A</p:></div></content>'
    assert outcome(atom(entry, f'<link href="{A}"/>'))[0] == [B, A]


def test_a_json_feed_with_a_wrong_checksum_fails():
    packed = gzip.compress(JSON_FEED.encode(), 0).replace(b"/b", b"/c")
    assert outcome(packed)[1] == "invalid_input"


def test_a_link_in_opml_is_a_story_unless_it_is_a_home_page():
    outlines = "".join(f'<outline type="link" url="{url}"/>' for url in (B, HOME))
    assert [child.expects for child in read(f"<opml><body>{outlines}</body></opml>")[0]] == [None, "source"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_text_sitemap_is_known_by_its_content(pack):
    links = [f"{B}/{number}" for number in range(999)]
    assert outcome(pack("\r\n".join(links).encode()), expects=None) == (links, None)
    assert container_kind(*reply(pack(f"{B}\nHe won.".encode()), expects=None)) is None


def test_a_bracket_in_a_password_is_no_bug():
    parent, capture = reply("<html></html>", expects=None)
    assert container_kind(replace(parent, url="https://me:a[b@paper.example/story"), capture) is None


@pytest.mark.parametrize("wrap", ["{}", "<![CDATA[{}]]>"])
def test_a_text_past_the_xml_librarys_own_limit_is_read(wrap):
    long = wrap.format("a" * 11_000_000)
    assert outcome(rss(item(A, f"<comments>{long}</comments>"), item(B))) == ([A, B], None)


def test_a_long_text_is_mended_in_pieces_that_split_no_reference():
    [child], closed = read(rss(item(B, title="a &amp; b < c &eacute; " * 20_000)))
    assert (child.listed.title, closed.problem) == (("a & b < c é " * 20_000).strip(), None)


@pytest.mark.parametrize(("count", "expected"), [(200, ([B], None)), (201, ([], "too_large"))])
def test_an_element_has_a_limit_of_attributes(count, expected):
    others = " ".join(f'a{number}=""' for number in range(count - 1))
    assert outcome(f'<opml><outline xmlUrl="{B}" {others}/></opml>') == expected


@pytest.mark.parametrize("form", ["```json\n%s\n```\n", "<!-- cached -->\n%s", "// mine\n%s", "/* a\nb */ %s"])
def test_a_json_feed_is_read_inside_a_fence_or_below_a_comment(tmp_path, form):
    children, closed = read(form % JSON_FEED, expects=None)
    assert ([child.url for child in children], closed.problem) == ([A, B], None)
    (saved := tmp_path / "feed.json").write_text(form % JSON_FEED)
    assert [entry.url for entry in read_inputs([saved], DEFAULTS) if isinstance(entry, Input)] == [A, B]


def test_an_entry_says_which_it_is_and_when_it_changed():
    dates = "<published>2026-03-01T09:00:00Z</published><updated>2026-03-02 10:30:00 IST</updated>"
    posted = {"id": 7, "url": B, "date_published": "2026-03-01T09:00:00Z", "date_modified": "2026-03-02T10:30:00Z"}
    for body, guid in [
        (atom(f'<id>tag:7</id><link href="{B}"/>{dates}'), "tag:7"),
        (json.dumps(json.loads(JSON_FEED) | {"items": [posted]}), "7"),
        (sitemap(f"<loc>{B}</loc><lastmod>2026-03-02T10:30:00Z</lastmod>"), ""),
    ]:
        [child], _ = read(body)
        assert (child.listed.guid, child.listed.updated) == (guid, datetime(2026, 3, 2, 10, 30, tzinfo=UTC))


def post(number, link=B, guid="{}", title="Live", text=""):
    more = f"<guid isPermaLink='false'>{guid}</guid>{text}"
    return item(link, more, title).format(*[number] * 4)


POST = (
    "At stop {} the leader came in for new tyres, and went out again in fourth place, just behind both of the red cars."
)
SHARED = {
    "anchors": ({"link": B + "#post-{}"}, False),
    "anchors, no guids": ({"link": B + "#post-{}", "guid": ""}, False),
    "anchors, one guid": ({"link": B + "#post-{}", "guid": "live"}, False),
    "titles": ({"title": "Lap {}"}, False),
    "titles, the link as guid": ({"title": "Lap {}", "guid": B}, False),
    "texts": ({"text": content([POST])}, True),
    "texts alone": ({"text": content([POST]), "guid": ""}, True),
    "short posts": ({"link": B + "#post-{}", "text": f"<description>{POST}</description>"}, True),
    "teasers": ({"text": f"<description>{POST}</description>"}, False),
    "excerpts": ({"link": B + "#post-{}", "text": content([POST, "He then […]"])}, False),
    "one text for all": ({"link": B + "#post-{}", "text": content(LONG)}, False),
}


@pytest.mark.parametrize("name", SHARED)
def test_stories_that_share_a_link_are_told_apart(name):
    form, is_the_article = SHARED[name]
    other, *posts = read(rss(item(A), *(post(number, **form) for number in (1, 2, 3, 1))))[0]
    assert [child.listed.shares_link for child in (other, *posts)] == [False, True, True, True, True]
    guids = [child.listed.guid for child in posts]
    assert (len(set(guids)), guids[3]) == (3, guids[0])
    assert [child.listed.guid for child in read(rss(*(post(n, **form) for n in (4, 2, 3))))[0][1:]] == guids[1:3]
    assert posts[1].url == form.get("link", B).format(2)
    assert (b"At stop 2" in posts[1].capture.body) if is_the_article else posts[1].capture is None


@pytest.mark.parametrize(
    "form",
    [{"guid": ""}, {}, {"link": B + "?utm_source={}#xtor=RSS-{}"}, {"guid": "7", "title": "Version {}"}],
    ids=["the same", "a guid for each section", "tracking", "edited"],
)
def test_a_repeated_entry_is_one_story_in_its_latest_version(form):
    first, second = read(rss(*(post(day, text="<pubDate>2026-03-0{}</pubDate>", **form) for day in (1, 2))))[0]
    assert first == second
    assert (first.listed.shares_link, first.listed.updated) == (False, date(2026, 3, 2))


def test_stories_before_a_cut_are_told_apart():
    children, closed = read(rss(*(post(number, B + "#p{}") for number in (1, 2, 3)))[:-40])
    assert ([child.listed.shares_link for child in children], closed.problem.reason) == ([True, True], "truncated")


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "header"),
    [
        ("Pérez wins", "utf-8", "ISO-8859-1", "utf-8"),
        ("Победа в Сочи", "cp1251", "UTF-8", "windows-1251"),
        ("Pérez wins", "utf-8-sig", "ISO-8859-1", "ISO-8859-1"),
        ("Pérez wins", "utf-8", "UTF-16", None),
        ("Pérez wins", "cp1252", None, None),
        ("Гонка в Сочи закончилась победой новичка", "koi8-r", None, None),
        ("鈴鹿で新人が初めての優勝を飾りました", "shift_jis", None, None),
        ("刘䶮赢得 €5", "gb18030", "gb2312", None),
        ("刘䶮赢得 €5", "gb18030", None, "gb2312"),
    ],
)
@pytest.mark.parametrize("above", ["", "\n\n"])
def test_the_mark_then_the_header_then_the_declaration_give_the_encoding(title, encoding, declared, header, above):
    feed = rss(item(A, f"<comments>{'x ' * 50_000}</comments>"), item(B, title=title))
    feed = above + feed.replace(' encoding="UTF-8"', f' encoding="{declared}"' if declared else "")
    children, closed = read(feed.encode(encoding), content_type=header and f"text/xml; charset={header}")
    assert (children[1].listed.title, closed.problem) == (title, None)


def test_a_fault_is_placed_by_the_lines_of_the_file():
    assert "at line 5:" in read("\nNotice: x\n" + rss(item(B, "<a></b>")))[1].problem.observed[0]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ('<title mode="base64">\n QSA8Yj5i\n PC9iPg==</title>', "A <b>b</b>"),
        ('<title type="application/octet-stream">QSA8Yj5iPC9iPg==</title>', "A <b>b</b>"),
        ('<title type="text/html" mode="base64">QSA8Yj5iPC9iPg==</title>', "A b"),
        ('<title mode="base64">Café wins</title>', "Café wins"),
        ('<title type="application/xhtml+xml"><div>The &lt;b&gt; <i>tag</i></div></title>', "The <b> tag"),
        ('<title type="application/xhtml+xml" mode="escaped">A &lt;b&gt;b&lt;/b&gt;</title>', "A b"),
        ('<title type="text/plain">The &lt;/b&gt; tag</title>', "The </b> tag"),
        ("<media:title>A clip</media:title>", "A clip"),
        ('<media:content url="a.jpg"/><media:title>A caption</media:title>', None),
    ],
)
def test_a_title_is_read_as_its_type_says(written, meant):
    assert read(atom(f'<link href="{B}"/>{written}'))[0][0].listed.title == meant


def test_a_story_in_base64_is_decoded():
    encoded = base64.encodebytes(f"<p>{''.join(LONG)}</p>".encode()).decode()
    [child], _ = read(atom(f'<link href="{B}"/><content type="text/html" mode="base64">{encoded}</content>'))
    assert LONG[0].encode() in child.listed.full_text.body


def test_categories_of_each_vocabulary_hold_only_their_own_text():
    more = "<category>F1<image><url>/a.png</url></image></category><category><name>Cars</name></category>"
    more += '<m:category xmlns:m="http://search.yahoo.com/mrss/" label="Sport">s/1</m:category>'
    assert read(rss(item(B, more)))[0][0].listed.categories == ("F1", "Cars", "Sport")


@pytest.mark.parametrize(
    ("body", "paths"),
    [
        (
            f"\ufeffSitemap: {HOME}/a.xml\r\nUser-agent: *\r\nsitemap:/b.xml # news\r\nSITEMAP: /a.xml",
            ["/a.xml", "/b.xml"],
        ),
        ("User-agent: *\n# Sitemap: /old.xml\nSitemap:\n", ["/sitemap.xml"]),
        ("", ["/sitemap.xml"]),
        ("<html><body>Not here</body></html>", ["/sitemap.xml"]),
    ],
)
def test_robots_txt_gives_the_sitemaps_that_it_names_or_the_usual_one(body, paths):
    assert outcome(body, path="/robots.txt", expects="robots") == ([HOME + path for path in paths], None)
