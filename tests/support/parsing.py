"""Small pages of our own, and a short way to parse them."""

import json
from datetime import UTC, datetime
from itertools import count

from parcferme.analyse.parse.parsed import Rejected
from parcferme.analyse.parse.stage import parse
from parcferme.model.capture import Capture, Step
from parcferme.settings.schema import Settings

URL = "https://harbour.example/news/ferry-returns"
HEADLINE = "Island ferry returns after a winter of repairs"
STORY = [
    "The island ferry carried its first passengers in five months on Monday, after a refit costing 2.4 million euros.",
    "Engineers replaced both propeller shafts and forty square metres of the hull, which had worn far too thin.",
    "Harbour master Ilse Varga said the crossing would take six minutes less than before, and burn a fifth less fuel.",
    "Shopkeepers on the island lost about a third of their trade while the only link was a twelve-seat launch.",
    "The council will decide in June whether to order a second vessel, or to lease one for the summer season.",
]
HINDI_STORY = [
    "नगर निगम ने सोमवार को पुराने पुल की मरम्मत के लिए 12 करोड़ रुपये मंज़ूर किए और काम अगले महीने शुरू होगा।",
    "अधिकारियों के अनुसार पुल छह महीने तक भारी वाहनों के लिए बंद रहेगा और बसें नए बाईपास से होकर जाएंगी।",
]


def paragraphs(lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def linked_data(**fields):
    declared = json.dumps({"@type": "NewsArticle", "headline": HEADLINE, **fields})
    return f'<script type="application/ld+json">{declared}</script>'


def site_page(main, *, head="", title=HEADLINE, after=""):
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title} | Harbour Post</title>'
        f'<meta property="og:title" content="{title}">{head}</head><body>'
        '<header><a href="/">Harbour Post</a><nav><a href="/news">News</a> <a href="/sport">Sport</a></nav>'
        '<div><a href="/login">Sign in</a> <a href="/offers">Subscribe</a></div></header>'
        f'<main>{main}</main>{after}<footer><a href="/about">About</a> <a href="/cookies">Cookie choices</a>'
        "<p>© 2026 Harbour Post. Nothing here may be republished without written permission.</p></footer></body></html>"
    )


def story_page(lines=STORY, *, heading=HEADLINE, below="", **frame):
    return site_page(f"<article><h1>{heading}</h1><div>{paragraphs(lines)}</div>{below}</article>", **frame)


def capture(body, *, url=URL, **circumstances):
    data = body.encode() if isinstance(body, str) else body
    return Capture(data, Step.FETCH, datetime(2026, 5, 1, tzinfo=UTC), url, **circumstances)


def parse_all(*captures, title=None, **settings):
    return parse(captures, title=title, settings=Settings(**settings), timer=count().__next__)


def parse_one(body, *, title=None, **circumstances):
    return parse_all(capture(body, **circumstances), title=title)


def verdict(result):
    """The reason for a rejection, `doubt:REASON`, or `article`."""
    if isinstance(result, Rejected):
        return result.problem.reason
    return f"doubt:{result.doubt.reason}" if result.doubt else "article"
