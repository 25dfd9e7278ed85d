"""Small pages with little markup, filled with real stories and notices.

The corpus has few. Without them, a short report with no date, author or address would look like an error page.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from random import Random

from parcferme.analyse.parse.bare_text import trails_off
from parcferme.analyse.parse.page import Page
from training.verdict.written import Notice

WALLS = ("consent_wall", "bot_challenge", "access_denied", "not_found", "server_error", "js_shell", "login", "parked")
SHARES = {"article": 40, "paywall": 11, "excerpt": 2, "section": 2, "home": 2, "product": 2, "media": 2, "no_story": 5}
SHARES |= dict.fromkeys(WALLS[:4], 3) | {"js_shell": 3, "server_error": 1, "login": 1, "parked": 1}
_SCRIPT = '<script src="/main.js"></script>'
_SITES = ("Courier", "The Evening Post", "Tagblatt", "Le Relais", "Daily Wire Service", "news.example")
_PLAYERS = ('<video controls src="/1.mp4"></video>', '<iframe src="https://player.example/embed/1"></iframe>')
_PRICES = ("${}.99", "€{},00", "£{}", "{} €", "₹{}", "From ${}.00")
_GATE_NAMES = ("paywall", "regwall", "subscriber-only", "article-locked", "piano-offer")
_UNFILLED = (
    '<div class="entry-content"></div>',
    '<section id="story-text"></section>',
    '<div data-url="/v2/articles/81"></div>',
    '<div id="root"></div>',
    '<div class="shimmer"></div>',
)
_INSERTS = (
    "",
    "<h2>{0}</h2>",
    "<div><time>14:05</time><h3>{0}</h3></div>",
    '<blockquote><p>{0}</p><a href="https://social.example/1">Ana Reyes @areyes</a></blockquote>',
    '<div><a href="https://social.example/a">Ana Reyes</a><p>{0} {1}</p>'
    '<a href="https://social.example/1">2 March</a></div>',
    '<ul><li><a href="/1">{0}</a></li><li><a href="/2">{1}</a></li><li><a href="/3">{2}</a></li></ul>',
    "<ul><li>{0}</li><li>{1}</li><li>{2}</li></ul>",
    '<p><a href="/earlier">{0} {1}</a></p>',
    '<figure><img src="/1.jpg"><figcaption>{0}</figcaption></figure>',
    "<table><tr><td>{0}</td><td>12</td></tr><tr><td>{1}</td><td>€4.50</td></tr></table>",
)


@dataclass(frozen=True, slots=True)
class Story:
    title: str
    paragraphs: Sequence[str]
    url: str | None = None


class PlainPages:
    def __init__(self, stories: Sequence[Story], notices: Sequence[Notice], random: Random) -> None:
        self._stories, self._notices, self._random = stories, notices, random

    def page(self, kind: str) -> Page:
        random = self._random
        story, site = random.choice(self._stories), random.choice(_SITES)
        if kind == "article" and random.random() < 0.15:
            written = self._notice("story")
            story = Story(written.heading, written.lines, story.url)
        if kind in WALLS:
            title, head, main = self._wall(kind, story, site)
        elif kind == "product" and random.random() < 0.7:
            title, head, main = self._product()
        elif kind in ("section", "home", "product"):
            title, head, main = self._listing(kind, story, site)
        else:
            title, head, main = self._story(kind, story)
        url = random.choice([None, story.url, story.url, "https://news.example/a", "http://127.0.0.1:8000/news/12"])
        if random.random() < (0.5 if kind == "home" else 0.04):
            url = "https://news.example/"
        window = self._maybe(0.92, f"<title>{escape(title)}{self._maybe(0.5, f' | {site}')}</title>")
        head += self._maybe(0.4, f'<meta property="og:site_name" content="{site}">')
        head += self._maybe(0.4, f'<meta property="og:title" content="{escape(title)}">')
        head += self._maybe(0.3 * (kind in WALLS[1:]), '<meta name="robots" content="noindex">')
        head += self._maybe(0.4, '<meta name="viewport" content="width=device-width">')
        return Page(f"<html><head>{window}{head}</head><body>{self._framed(main, site)}</body></html>", url)

    def _story(self, kind: str, story: Story) -> tuple[str, str, str]:
        random, maybe = self._random, self._maybe
        lines = list(
            story.paragraphs[: random.choice([1, 2, 3, 3, 4, *((4, 5, 6, 7, 9) if kind == "article" else (2, 2, 5))])]
        )
        if random.random() < 0.3:
            lines = [line.partition(". ")[0].rstrip(".") + "." if ". " in line[50:] else line for line in lines]
        if kind in ("paywall", "excerpt") and random.random() < 0.35:
            lines[-1] = lines[-1][: len(lines[-1]) * 3 // 4] + random.choice(["...", "…", " […]"])
        text, below, declared = _paragraphs(lines), "", {"@type": "NewsArticle", "headline": story.title}
        if kind == "article":
            text = self._story_text(lines)
            below = maybe(0.4, self._box("appeal")) + maybe(0.08, self._box("blurb")) + maybe(0.1, self._box("appeal"))
        elif kind == "excerpt":
            text = _paragraphs(lines[-3:]) + (maybe(0.5, self._box(kind)) if trails_off(lines[-1]) else self._box(kind))
        elif kind == "paywall":
            below = self._box(kind)
            if random.random() < 0.3:
                below = f'<div class="{random.choice(_GATE_NAMES)}">{maybe(0.8, below)}</div>'
            text = maybe(0.93, text)
        elif kind == "media":
            text = random.choice(_PLAYERS) + _paragraphs([lines[0][: random.randrange(50, 130)]])
            declared["@type"] = "VideoObject"
        else:
            text, below = self._without_story(lines[0])
        if random.random() < 0.5:
            text, below = text + below, ""
        if random.random() < (0.3 if kind == "paywall" else 0.08 if len(lines) > 2 else 0):
            declared["isAccessibleForFree"] = "False"
        title = story.title if random.random() < 0.85 else " ".join(story.title.split()[: random.randrange(1, 4)])
        byline = maybe(0.4, 'By <a rel="author" href="/by/1">Ana Reyes</a> ')
        byline += maybe(0.5, '<time datetime="2025-03-02">2 March 2025</time>')
        main = maybe(0.9, f"<h1>{escape(title)}</h1>") + maybe(0.8, f"<div>{byline}</div>")
        main += random.choice(["{}", "<div>{}</div>", '<div class="story-body">{}</div>']).format(text)
        main = f"<article>{main}</article>" if random.random() < 0.7 else main
        return title, self._article_head(declared), main + below + maybe(0.2, f"<aside>{self._teasers(4)}</aside>")

    def _without_story(self, lead: str) -> tuple[str, str]:
        """What is left when the story fails to load: its standfirst above an unfilled box, a blurb, or nothing."""
        form, unfilled = self._random.random(), self._random.choice(_UNFILLED)
        if form < 0.2:
            return _paragraphs([lead[:250]]), unfilled + _SCRIPT
        left = self._box(self._random.choice(["blurb", "blurb", "blurb", "appeal"])) if form < 0.85 else ""
        return self._maybe(0.3, unfilled), left + self._maybe(0.5, _SCRIPT) + self._maybe(0.2, self._teasers(4))

    def _product(self) -> tuple[str, str, str]:
        random, maybe = self._random, self._maybe
        goods = random.choice([notice for notice in self._notices if notice.kind == "goods"])
        price = f"<div>{random.choice(_PRICES).format(random.randrange(5, 400))}</div>"
        parts = [price, _paragraphs(goods.lines)][:: random.choice([1, 1, -1])]
        main = f"<h1>{escape(goods.heading)}</h1>{''.join(parts)}{maybe(0.5, '<button>Add to basket</button>')}"
        return goods.heading, maybe(0.3, '<meta property="og:type" content="product">'), main

    def _story_text(self, lines: list[str]) -> str:
        """Mostly paragraphs; sometimes a slide show, a numbered list, or a story with inserts or under a player."""
        form = self._random.random()
        if form < 0.08 and len(lines) > 3:
            slide = '<div><img src="/{0}.jpg"><span>{0} / {1}</span><p>{2}</p></div>'
            return "".join(slide.format(n, len(lines), escape(line)) for n, line in enumerate(lines, 1))
        if form < 0.16 and len(lines) > 3:
            items = (f"<h2>{n}. {escape(line[-40:])}</h2><p>{escape(line)}</p>" for n, line in enumerate(lines[1:], 1))
            return _paragraphs(lines[:1]) + "".join(items)
        if form < 0.3 and len(lines) > 3:
            return _paragraphs(lines[:2]) + self._box("excerpt") + _paragraphs(lines[2:])
        if form < 0.65 and len(lines) > 2:
            shorts = [escape(line[: self._random.randrange(20, 70)]) for line in self._random.choices(lines, k=3)]
            inserts = [self._random.choice(_INSERTS).format(*shorts) for _ in range(2)]
            return _paragraphs(lines[:1]) + inserts[0] + _paragraphs(lines[1:-1]) + inserts[1] + _paragraphs(lines[-1:])
        return self._maybe(0.1 * (len(lines) > 2), self._random.choice(_PLAYERS)) + _paragraphs(lines)

    def _wall(self, kind: str, story: Story, site: str) -> tuple[str, str, str]:
        random, notice = self._random, self._notice(kind)
        main = notice.html(random, random.choice(["h1", "h1", "h2"]))
        for _ in range(random.choice([0, 0, 0, 1, 2])):
            main += self._notice(kind).html(random, "h2")
        if kind == "js_shell":
            main = random.choice(["{}", "<noscript>{}</noscript>", '<div id="app"></div>{}']).format(main)
            if random.random() < 0.25:
                main = '<div id="app"></div>' + self._maybe(0.6, self._box("blurb")) + _SCRIPT
            main = self._maybe(0.3, f"<h1>{escape(story.title)}</h1>") + main
        main = random.choice(["{}", "<div>{}</div>", "<article>{}</article>"]).format(main)
        main += self._maybe(0.7 * (kind in ("js_shell", "bot_challenge")), _SCRIPT)
        main += self._maybe(0.6 * (kind == "not_found"), self._teasers(random.randrange(3, 9)))
        title = random.choice([notice.heading or site, site, story.title, story.title])
        return title, self._article_head({"@type": "NewsArticle"}) if title == story.title else "", main

    def _listing(self, kind: str, story: Story, site: str) -> tuple[str, str, str]:
        random = self._random
        title = site if kind == "home" else " ".join(story.title.split()[: random.randrange(1, 6)])
        extra = "<b>$24.00</b><button>Add to cart</button>" if kind == "product" else ""
        main = self._maybe(0.8, f"<h1>{escape(title)}</h1>") + self._maybe(0.4, _paragraphs(story.paragraphs[:1]))
        head = self._maybe(0.5 * (kind == "home"), '<link rel="canonical" href="https://news.example/">')
        head += self._maybe(0.4, f'<meta property="og:type" content="{random.choice(["website", "article"])}">')
        return title, head, main + self._teasers(random.randrange(5, 14), extra)

    def _article_head(self, declared: dict[str, str]) -> str:
        dated = self._maybe(0.25, '<meta property="article:published_time" content="2025-03-02T08:00:00Z">')
        data = self._maybe(0.35, f'<script type="application/ld+json">{json.dumps(declared)}</script>')
        return dated + data + self._maybe(0.45, '<meta property="og:type" content="article">')

    def _framed(self, main: str, site: str) -> str:
        maybe, dialog = self._maybe, ""
        if self._random.random() < 0.2 and "<p>" in main:
            names = self._random.choice(["", ' role="dialog"', ' class="cookie-banner"'])
            dialog = f"<div{names}>{self._notice('consent_wall').html(self._random)}</div>"
        main += maybe(0.2, _SCRIPT) + maybe(0.06, f"<noscript>{self._notice('js_shell').lines[0]}</noscript>")
        if self._random.random() < 0.65:
            labels = ["Home", "News", "Sport", "Opinion", "Sign in", "Subscribe", "About"][: self._random.randrange(8)]
            menu = "".join(f'<li><a href="/{label}">{label}</a></li>' for label in labels)
            footer = maybe(0.7, f"<footer><ul>{menu}</ul><p>© 2025 {site}. All rights reserved.</p></footer>")
            main = f'<header><a href="/">{site}</a><nav><ul>{menu}</ul></nav></header><main>{main}</main>{footer}'
        return self._random.choice([dialog + main, main + dialog])

    def _teasers(self, count: int, extra: str = "") -> str:
        form = self._random.choice(
            [
                '<h3><a href="/news/{0}">{1}</a></h3><p>{2}</p>{3}',
                '<div><h2><a href="/news/{0}">{1}</a></h2><p>{2}</p><time>1 March 2025</time>{3}</div>',
                '<article><h2>{1}</h2><p>{2}</p><a href="/news/{0}">More</a>{3}</article>',
                '<a href="/news/{0}"><h2>{1}</h2><p>{2}</p>{3}</a>',
                '<li><a href="/news/{0}">{1}</a> {2}{3}</li>',
            ]
        )
        others = enumerate(self._random.choices(self._stories, k=count))
        return "".join(form.format(n, escape(s.title), escape(s.paragraphs[0][:220]), extra) for n, s in others)

    def _notice(self, kind: str) -> Notice:
        return self._random.choice([notice for notice in self._notices if notice.kind == kind])

    def _box(self, kind: str) -> str:
        return f"<div>{self._notice(kind).html(self._random)}</div>"

    def _maybe(self, share: float, html: str) -> str:
        return html if self._random.random() < share else ""


def _paragraphs(lines: Sequence[str]) -> str:
    return "".join(f"<p>{escape(line)}</p>" for line in lines)
