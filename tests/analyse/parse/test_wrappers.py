"""A page gives the same result however it was saved, or a failure that names the cause."""

import codecs
import json
import plistlib
import quopri
from html import escape

import pytest

import parcferme
from parcferme.analyse.parse.document import open_document
from tests.support.parsing import HINDI_STORY, STORY, URL, capture, story_page

PAGE = story_page([*STORY, *HINDI_STORY])


def mhtml(page):
    part = "--b\r\nContent-Type: text/html\r\nContent-Transfer-Encoding: quoted-printable\r\n\r\n{}\r\n"
    parts = [part.format(quopri.encodestring(each.encode()).decode()) for each in (page, "<p>A frame.</p>")]
    head = "From: <Saved by Blink>\r\nSubject: A long\r\n title\r\nMIME-Version: 1.0\r\n"
    return f'{head}Content-Type: multipart/related;\r\n\tboundary="b"\r\n\r\n{"".join(parts)}--b--\r\n'.encode()


def web_archive(page):
    main = {
        "WebResourceData": page.encode("utf-16-le"),
        "WebResourceMIMEType": "text/html",
        "WebResourceTextEncodingName": "UTF-16LE",
    }
    return plistlib.dumps({"WebMainResource": main}, fmt=plistlib.FMT_BINARY)


def reply(page, status="200 OK"):
    return f"HTTP/1.1 301 Moved\r\nLocation: /a\r\n\r\nHTTP/2 {status}\r\ncontent-type: text/html\r\n\r\n{page}"


def chrome_source_view(page):
    cells = (f'<td class="line-number"></td><td class="line-content">{escape(line)}</td>' for line in page.splitlines())
    return f'<html><body><div class="line-gutter-backdrop"></div><table><tr>{"<tr>".join(cells)}</table></body></html>'


TOOLBAR = (
    '<div id="wm-ipp-base"><a href="/web/">14 captures</a><table><tr><td>2025</td><td>2026</td></tr></table>'
    f"<p>{'These pages were copied by volunteers, and are kept for anybody who wants to study them. ' * 4}</p></div>"
)
SAVED = {
    "marked.mhtml": codecs.BOM_UTF8 + mhtml(PAGE),
    "powershell.html": reply(PAGE).encode("utf-16"),
    "notepad.html": PAGE.encode("utf-16"),
    "wayback.html": PAGE.replace("<body>", f"<body>{TOOLBAR}").encode(),
    "single-file.html": PAGE.replace("</p>", "").replace("</body></html>", "").encode(),
    "shadow-root.html": PAGE.replace("<article>", '<x-story><template shadowrootmode="open"><article>')
    .replace("</article>", "</article></template></x-story>")
    .encode(),
    "chrome-source.html": chrome_source_view(PAGE.replace("><", ">\n<")).encode(),
    "firefox-source.html": f'<html><body id="viewsource"><pre>{escape(PAGE)}</pre></body></html>'.encode(),
    "page.mhtml": mhtml(PAGE),
    "page.webarchive": web_archive(PAGE),
    "reply.html": reply(PAGE).encode(),
    "page.xhtml": f'<?xml version="1.0"?>{PAGE}'.replace("</head>", '<script src="/a.js"/></head>').encode(),
}


@pytest.mark.parametrize("name", SAVED)
def test_saved_page_is_the_page(name):
    assert parcferme.extract(SAVED[name], URL) == parcferme.extract(PAGE, URL)


def test_saved_pages_are_found_in_a_folder(tmp_path):
    (tmp_path / "saved").mkdir()
    for name, content in SAVED.items():
        (tmp_path / "saved" / name).write_bytes(content)
    records = list(parcferme.run(tmp_path / "saved", store=tmp_path / "store", workers=1))
    assert [record.article.text for record in records] == [parcferme.extract(PAGE).text] * len(SAVED)


@pytest.mark.parametrize(
    ("saved", "reason", "cause"),
    [
        (reply(PAGE, "404 Not Found"), "not_found", "HTTP 404"),
        (web_archive(PAGE)[:-40], "truncated", "Safari"),
        (plistlib.dumps([1], fmt=plistlib.FMT_BINARY), "unsupported_type", "property list"),
        (b"MIME-Version: 1.0\nContent-Type: image/png\n\nabc", "unsupported_type", "MIME"),
        (b"MIME-Version: 1.0\n" + b"Content-Type: message/rfc822\n\n" * 5000, "too_large", "5,000 parts"),
        (f"<label>Line wrap</label><pre>{escape(PAGE)}</pre>", "unsupported_type", "markup of another page"),
        (f"<pre>{escape('<!-- built today -->' + PAGE)}</pre>", "unsupported_type", "markup of another page"),
        (reply(PAGE, "404 Not Found").encode("utf-16"), "not_found", "HTTP 404"),
        (str(PAGE.encode()), "unsupported_type", "quotation marks"),
        (json.dumps(PAGE), "unsupported_type", "quotation marks"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "saved",
)
def test_wrapper_without_a_page_names_the_cause(saved, reason, cause):
    failure = parcferme.extract(saved)
    assert failure.reason == reason
    assert cause in failure.observed[0]


def test_archive_that_is_cut_off_in_the_story_is_doubted():
    saved = mhtml(story_page())
    assert parcferme.extract(saved[: saved.index(b"Shopkeepers") + 20]).suspect == "truncated"


def test_line_of_source_within_a_line_is_read_once():
    nested = '<div class="line-gutter-backdrop"></div>' + f'<table><tr><td class="line-content">{STORY[0]} ' * 3
    page = open_document(capture(nested), max_bytes=10_000)
    assert page.html.count(STORY[0]) == 3
