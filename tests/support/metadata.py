"""Small pages for the tests of metadata."""

import json

from parcferme.analyse.parse.metadata.read import read_metadata
from parcferme.analyse.parse.page import Page

HEADLINE = "Corvane wins at Lake Sarrin"
STORY = "The race was stopped for an hour by the rain, and it was dark when the last of the cars came in to the pits."
HINDI = "बारिश के कारण रेस देर से शुरू हुई और टीम ने कहा कि सही समय पर टायर बदलने से ही यह जीत मिली है।"


def linked(value):
    return f'<script type="application/ld+json">{json.dumps(value)}</script>'


def news(**fields):
    return linked({"@type": "NewsArticle", **fields})


def meta(name, content):
    return f'<meta property="{name}" content="{content}">'


def read(under="", *, head="", h1=HEADLINE, before="", after="", story=STORY, url="https://gridline.example/gt/win"):
    heading = f"<h1>{h1}</h1>" if h1 else ""
    article = f'<article>{heading}{under}<div><p id="first">{story}</p></div></article>'
    page = Page(f"<html lang=en><head>{head}</head><body>{before}<main>{article}{after}</main></body></html>", url)
    first = page.tree.css_first("#first")
    return read_metadata(page, story, first, first)
