"""Turn a capture's bytes into HTML, JSON, bare text or a PDF, or say why they are none of these."""

import json
import re
from codecs import BOM_UTF8
from dataclasses import dataclass

from w3lib.encoding import html_to_unicode

from parcferme.analyse.parse.nesting import nesting_problem
from parcferme.analyse.parse.page import Page
from parcferme.formats.pdf import is_pdf
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason, Stage

SNIFFED_CHARS = 2048
MAX_CONTROL_SHARE = 0.04
"""Of the opening characters. Random bytes hold 10% control characters, text next to none."""

_SIGNATURES = {
    b"\x89PNG": "a PNG image",
    b"\xff\xd8\xff": "a JPEG image",
    b"GIF87a": "a GIF image",
    b"GIF89a": "a GIF image",
    b"PK\x03\x04": "a ZIP archive or office document",
    b"\xd0\xcf\x11\xe0": "an office document",
    b"\x1f\x8b": "a gzip archive",
    b"{\\rtf": "an RTF document",
    b"%!PS": "a PostScript document",
}
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_XML_ROOT = re.compile(
    r"\s*+(?:(?:<\?[^>]*+>|<!--[^>]*+>)\s*+)*+<(rss|feed|rdf:RDF|urlset|sitemapindex|opml|svg)[\s>]", re.IGNORECASE
)
_XML_KINDS = {"urlset": "a sitemap", "sitemapindex": "a sitemap", "opml": "a list of feeds", "svg": "an SVG image"}
_HTML_START = re.compile(r"\s*+<(?:!doctype html|html|head|body)[\s>]", re.IGNORECASE)
# In XHTML these may close themselves; an HTML parser would take the rest of the page for their text.
_SELF_CLOSED = re.compile(r"<(script|style|title|textarea|iframe|noscript)\b[^<>]*+(?<=/)>")
# A browser shows such a template's content in place. Under any other name, the parser does so too.
_SHADOW_ROOT = re.compile(r"<template(?=\s[^<>]{0,200}?\bshadowroot(?:mode)?=)")
_SOURCE_VIEW = re.compile(r"""class=["']?line-gutter-backdrop|<body id=["']?viewsource""")
# From the body down, so that no line holds another and the work stays linear.
_SOURCE_LINES = "body > table > tbody > tr > td.line-content, body#viewsource > pre"
_STRING_LITERAL = re.compile(r"""\s*+b?["'](?:\s|\\[nrt])*+<(?:!doctype|html)""", re.IGNORECASE)
_JSON_START = re.compile(r'\s*+(?:\{\s*+["}]|\[\s*+[\[\]{"])')
_READABLE_TYPE = re.compile(r"html|json|xml|^text/plain$|octet-stream|^$")


@dataclass(frozen=True, slots=True)
class JsonReply:
    value: object


@dataclass(frozen=True, slots=True)
class BareText:
    text: str
    content_language: str


@dataclass(frozen=True, slots=True)
class PdfFile:
    body: bytes


Document = Page | JsonReply | BareText | PdfFile


def open_document(capture: Capture, *, max_bytes: int) -> Document | Problem:
    body = capture.body
    if len(body) > max_bytes:
        return Problem(Reason.TOO_LARGE, [f"The body has {len(body):,} bytes; the limit is {max_bytes:,}."])
    if is_pdf(body):
        return PdfFile(body)
    for signature, kind in _SIGNATURES.items():
        if body.startswith(signature):
            return Problem(Reason.UNSUPPORTED_TYPE, [f"The {len(body):,} bytes begin like {kind}."])
    encoding, text = html_to_unicode(capture.content_type, body, url=capture.url)
    if not text or text.isspace():
        return Problem(Reason.EMPTY_BODY, [f"The body has {len(body):,} bytes and no visible character."])
    opening = text[:SNIFFED_CHARS]
    media_type = (capture.content_type or "").partition(";")[0].strip().lower()
    if opening.lstrip().startswith("<?xml") or media_type == "application/xhtml+xml":
        text, markup = _SELF_CLOSED.sub(r"\g<0></\1>", text), None
    else:
        # Sound UTF-8 need not be encoded again for the parser.
        markup = body.removeprefix(BOM_UTF8) if encoding == "utf-8" and "\ufffd" not in text else None
    if _SOURCE_VIEW.search(opening):
        return _from_source_view(text, capture.url)
    language = capture.headers.get("content-language", "")
    if _HTML_START.match(opening):
        return open_page(text, capture.url, language, markup)
    if problem := _type_problem(opening, media_type):
        return problem
    if _JSON_START.match(opening) and (reply := _json_reply(text, declared="json" in media_type)):
        return reply
    return BareText(text, language) if media_type == "text/plain" else open_page(text, capture.url, language, markup)


def open_page(html: str, url: str | None, content_language: str = "", markup: bytes | None = None) -> Page | Problem:
    """`markup` is `html` in UTF-8, if the caller has it already."""
    markup = markup or html.encode(errors="ignore")
    page = nesting_problem(markup) or Page(html, url, content_language, markup)
    if isinstance(page, Page) and page.tree.tags("template"):
        shown, shadow_roots = _SHADOW_ROOT.subn("<shadow-root", html)
        return open_page(shown, url, content_language) if shadow_roots else page
    return page


def _from_source_view(html: str, url: str | None) -> Page | Problem:
    """Chrome's or Firefox's view of a page's source, saved in the page's place."""
    view = open_page(html, url)
    lines = view.tree.css(_SOURCE_LINES) if isinstance(view, Page) else ()
    return open_page("\n".join(line.text() for line in lines), url) if lines else view


def _type_problem(opening: str, media_type: str) -> Problem | None:
    controls = len(_CONTROL.findall(opening))
    if controls > MAX_CONTROL_SHARE * len(opening):
        observed = f"{controls} of the first {len(opening)} characters are control codes."
        inferred = "The bytes are binary data, or UTF-16 without a byte-order mark."
        return Problem(Reason.UNSUPPORTED_TYPE, [observed], [inferred])
    if _STRING_LITERAL.match(opening):
        observed = "The page stands in quotation marks, as a string of Python or JSON."
        return Problem(Reason.UNSUPPORTED_TYPE, [observed], advice="Save the page's own bytes, not their printed form.")
    if root := _XML_ROOT.match(opening):
        kind = _XML_KINDS.get(root[1].lower(), "a feed")
        observed = f"The document is {kind}: its root element is <{root[1]}>."
        return Problem(Reason.UNSUPPORTED_TYPE, [observed], advice="Supply the addresses of single stories.")
    if not _READABLE_TYPE.search(media_type):
        return Problem(Reason.UNSUPPORTED_TYPE, [f"The declared type is {media_type[:80]}."])
    return None


def _json_reply(text: str, *, declared: bool) -> JsonReply | Problem | None:
    try:
        return JsonReply(json.loads(text, strict=False))
    except RecursionError:
        return Problem(Reason.TOO_LARGE, ["The JSON is nested deeper than the decoder's limit."], stage=Stage.PARSE)
    except ValueError as error:
        if not text.rstrip().endswith(("}", "]")) and (declared or text.lstrip().startswith("{")):
            return Problem(Reason.TRUNCATED, [f"The JSON does not end: {error}."], ["The reply was cut off."])
        return Problem(Reason.EXTRACTOR_MISSED, [f"The JSON is not valid: {error}."]) if declared else None
