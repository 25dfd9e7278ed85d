import pytest

from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.page import Page

TITLE = "Harbour ferry returns after a winter of repairs"
STORY = [
    "The Eddering ferry carried its first passengers of the year on Monday, five months after a storm split its hull.",
    "Shipwrights replaced a third of the planking and fitted a new engine, at a cost that the council put at £410,000.",
    "Islanders had been making a two-hour detour by road, and the school had moved its lessons to start an hour later.",
    "The summer timetable begins on 1 June, when the boat will cross every forty minutes until ten in the evening.",
]
OTHER = (
    "<p>A bakery that has stood on the market square since 1911 is to close, its owners told their customers on Friday."
    "<p>They blamed the price of flour and of power, and said that nobody in the family wanted to take over the bakery."
    "<p>The bakery has been sold to a firm of architects, which plans to keep the tiled front and the painted sign."
)
WORDS = "We have sailed on one engine since the autumn, because the spare gearbox was sold."
PIERS = ["Aldermoor Pier", "Brackwell Quay", "Cotterby Slip", "Dunmere Harbour"]
LINKS = "".join(f"<li><a href=/piers/{at}>{pier}</a></li>" for at, pier in enumerate(PIERS))
HEADLINES = "".join(
    f"<li><a href=/{at}>Bakery on the market square is to close after {at} years</a>" for at in range(3)
)
BYLINE = "<div class=byline>By Ida Marsh, 3 March 2026</div>"


def text_of(amid="", end="", after="", tag="article"):
    first, second = ("".join(f"<p>{text}</p>" for text in half) for half in (STORY[:2], STORY[2:]))
    html = (
        f"<title>{TITLE} | Coast Post</title><header><a href=/>Coast Post</a></header><main><{tag} class='item post-1'>"
        f"<h1>{TITLE}</h1>{BYLINE}<div class=copy>{first}{amid}{second}{end}</div></{tag}>{after}</main>"
        "<footer>© Coast Post</footer>"
    )
    return extract_body(Page(html, "https://coast.example/ferry")).text


@pytest.mark.parametrize(
    "amid",
    [
        f"<p><a href=/earlier>{WORDS}</a></p>",
        f"<p><strong><a href=/earlier>{WORDS}</a></strong></p>",
        "<blockquote class=twitter-tweet>"
        f"<p>{WORDS}</p>— Mirela (@mv) <a href=//x.example/mv/status/1>1 May</a></blockquote>",
        f"<figure class=wp-block-embed><div><blockquote class=bluesky-embed><p>{WORDS}</p></blockquote></div></figure>",
        "<blockquote class=instagram-media><div><a href=/p>View this post on Instagram</a><p>"
        f"<a href=/p>{WORDS}</a></div></blockquote>",
        f"<div class=tweet><a href=/s><div><img src=a>Mirela @mv</div><span>{WORDS}</span></a>"
        "<div>412 Likes</div></div>",
        f"<a href=//x.example/mv/status/1><div class=k1><div><img src=a>Mirela @mv</div><div>{WORDS}</div></div></a>",
        f"<div class=comment-embed><a href=/note/1><div><img src=a>Mirela</div><div>{WORDS}</div></a></div>",
        f"<aside class=social-embed><blockquote class=mastodon-embed><p>{WORDS}</p></blockquote></aside>",
    ],
)
def test_a_linked_paragraph_or_an_embedded_post_is_kept(amid):
    text = text_of(amid)
    assert all(part in text for part in [*STORY, WORDS])
    assert "Likes" not in text
    assert "View this post" not in text


@pytest.mark.parametrize(
    "where",
    [
        {"amid": f"<p>The boat will call at these piers:</p><ul>{LINKS}</ul>"},
        {"amid": f"<p>The boat will call at these piers:</p><div class=k2><ol>{LINKS}</ol></div>"},
        {"amid": f"<p>It calls at:</p><ul>{LINKS}</ul>"},
        {"amid": f"<h2>Where it calls</h2><ul>{LINKS}</ul>"},
        {"end": f"<p>The boat will call at these piers:</p><ul>{LINKS}</ul>"},
    ],
)
def test_a_list_of_links_that_the_story_gives_is_kept(where):
    text = text_of(**where)
    assert all(part in text for part in [*STORY, *PIERS])


@pytest.mark.parametrize(
    "amid",
    [
        f"<p>Read more:</p><ul>{HEADLINES}</ul>",
        f"<h3>In other news</h3><ul>{HEADLINES}</ul>",
        "<p><a href=/b>Bakery on the market square is to close after more than a century</a></p>",
        "<div class=popover><p>Bakery workers are people who bake bread, mostly at night and for low pay.</p></div>",
    ],
)
def test_links_to_other_stories_and_pop_ups_are_left_out(amid):
    assert text_of(amid) == "\n\n".join(STORY)


@pytest.mark.parametrize(
    ("tag", "after"),
    [
        ("article", f"<article class='item n2'><h2>Bakery to close</h2><div class=copy>{OTHER}</div></article>" * 2),
        (
            "article",
            f"<div><article class='item n2'><h2>Bakery to close</h2><div class=copy>{OTHER}</div></article></div>",
        ),
        ("div", f"<div class='item n2'><h2>Bakery to close</h2>{BYLINE}<div class=copy>{OTHER}</div></div>"),
        ("div", f"<div class='item n2'><h1>Bakery to close</h1><div class=copy>{OTHER}</div></div>"),
        ("div", f"<div class='item n2'><h2>Bakery to close</h2><div class=copy>{OTHER}</div></div>"),
        ("article", f"<article class='more post-2'>{OTHER}</article>"),
        ("div", f"<section class=infinite-scroll><h2>Bakery to close</h2><div class=copy>{OTHER}</div></section>"),
        ("div", f"<div class=next-story><h3>Bakery to close</h3><div class=copy>{OTHER}</div></div>"),
    ],
)
def test_the_next_story_of_an_endless_page_is_left_out(tag, after):
    assert text_of(after=after, tag=tag) == "\n\n".join(STORY)
