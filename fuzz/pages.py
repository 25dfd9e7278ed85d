"""Fuzz `parcferme.extract` with atheris: `python fuzz/pages.py -max_total_time=120 -timeout=10`.

No page may end as `internal_error`, or take long. Most inputs are put where a page's data would stand, since random
bytes seldom find their way there.
"""

import json
import plistlib
import sys
from typing import Any

import atheris

with atheris.instrument_imports(include=["parcferme"]):
    import parcferme
    import parcferme.analyse.article

URL = "https://harbour.example/news/ferry-returns"
HEADLINE = "Island ferry returns after a winter of repairs"
PROSE = (
    "The island ferry carried its first passengers in five months on Monday, after a refit costing two million euros. "
)
MAX_DEPTH = 5
KEYS = (
    "@type", "@graph", "headline", "title", "articleBody", "body", "content", "text", "html", "children", "type", "url",
    "slug", "author", "name", "datePublished", "dateModified", "wordCount", "isAccessibleForFree", "hasPart",
    "cssSelector", "timeRequired", "image", "publisher", "description", "keywords", "mainEntity",
)  # fmt: skip
TAGS = ("p", "div", "h1", "h2", "ul", "li", "table", "tr", "td", "nav", "a", "figure", "blockquote", "pre")
VALUES = (HEADLINE, PROSE * 2, f"<p>{PROSE}</p>" * 3, URL, "NewsArticle", "paragraph", "2026-04-07", "Ref", "$1", ".a")
DATA_FRAMES = (
    '<script type="application/ld+json">{}</script>',
    '<script type="application/json">{}</script>',
    '<script type="application/json" id="__NUXT_DATA__">{}</script>',
    "<script>window.state = {};</script>",
    "<script>window.state = JSON.parse('{}');</script>",
)
MARKUP = (
    *(f"<{end}{tag}>" for end in ("", "/") for tag in TAGS),
    *(f'<a href="{href}">' for href in ("/other", "?page=2", "#", "//[", URL)),
    *('<div class="paywall">', "<div hidden>", '<input type="password">', "<button>", "<br>", "<img>", PROSE, HEADLINE),
    *("<aside>", "<article>", '<div aria-hidden="true">', '<template shadowrootmode="open">', "Log in", "your support"),
    *(
        "Reply",
        "3 comments",
        "Next page",
        "Page 2 of 3",
        "1/3",
        "Subscribe",
        "£4",
        "…",
        "By Ilse Varga",
        "7 April 2026",
    ),
)
WRAPPERS = (
    b"",
    b"HTTP/1.1 200 OK\r\n",
    b"MIME-Version: 1.0\r\nContent-Type: text/html; charset=",
    b"<?xml ",
    b"\xff\xfe",
    b'<body id="viewsource"><pre>',
)
WEB_ARCHIVE = plistlib.dumps({"WebMainResource": {"WebResourceData": b"<p>"}}, fmt=plistlib.FMT_BINARY)


def json_value(source: Any, depth: int = 0) -> object:
    members = range(source.ConsumeIntInRange(0, 5))
    match source.ConsumeIntInRange(0, 5 if depth < MAX_DEPTH else 3):
        case 0:
            return source.PickValueInList([None, True, False, 1e999, -1, 0, 1, 2, 3, 10**30])
        case 1:
            return source.ConsumeUnicode(12)
        case 2 | 3:
            return source.PickValueInList(list(VALUES))
        case 4:
            return [json_value(source, depth + 1) for _ in members]
    return {source.PickValueInList(list(KEYS)): json_value(source, depth + 1) for _ in members}


def page_from(source: Any) -> bytes | str:
    kind = source.ConsumeIntInRange(0, 6)
    if kind == 0:
        return source.PickValueInList(list(WRAPPERS)) + source.ConsumeBytes(4096)
    if kind == 1:
        patch, at = source.ConsumeBytes(8), source.ConsumeIntInRange(8, len(WEB_ARCHIVE))
        return WEB_ARCHIVE[:at] + patch + WEB_ARCHIVE[at + len(patch) :]
    story = {"@type": "NewsArticle", "headline": HEADLINE, source.PickValueInList(list(KEYS)): json_value(source)}
    data = json.dumps(story if source.ConsumeBool() else json_value(source))
    if kind == 2:
        return data
    if kind == 3:
        script = f"<script>self.__next_f.push({json.dumps([1, f'{source.ConsumeUnicode(12)}1:{data}'])})</script>"
    else:
        script = source.PickValueInList(list(DATA_FRAMES)).format(data)
    body = "".join(source.PickValueInList(list(MARKUP)) for _ in range(min(80, source.remaining_bytes())))
    return f"<html><head><title>{HEADLINE}</title>{script}</head><body>{body}</body></html>"


def check(data: bytes) -> None:
    result = parcferme.extract(page_from(atheris.FuzzedDataProvider(data)), URL)
    if isinstance(result, parcferme.Failure) and result.reason == "internal_error":
        raise AssertionError("\n".join(result.observed))


if __name__ == "__main__":
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
