"""Short stories on bare pages. The corpus has few, and without them a short text with no metadata looks like a shop."""

from html import escape
from random import Random

from parcferme.analyse.parse.page import Page

MIN_DONOR_PARAGRAPHS = 8


def plain_page(story: list[str], random: Random) -> tuple[Page, str]:
    """A page filled with a real story's paragraphs, and the body that it should give."""

    def maybe(share: float, html: str) -> str:
        return html if random.random() < share else ""

    def links(form: str, count: int, size: int) -> str:
        return "".join(form.format(number, escape(random.choice(story)[:size])) for number in range(count))

    body, spare = story[: random.choice([1, 2, 2, 3, 4, 6])], escape(story[-1])
    title = escape(random.choice([body[0], story[-2]])[: random.randrange(25, 80)])
    head = f"<title>{title}</title>" + maybe(0.4, '<meta property="og:type" content="article">')
    head += maybe(0.25, '<script type="application/ld+json">{"@type": "NewsArticle"}</script>')
    text = f"<h1>{title}</h1>" + maybe(0.5, "<div>2 March 2025</div>") + "".join(f"<p>{escape(p)}</p>" for p in body)
    menu = links('<li><a href="/{}">{}</a></li>', random.randrange(9), 8)
    teasers = links('<h3><a href="/news/{0}">{1}</a></h3>' + maybe(0.5, "<p>{1}, and so on.</p>"), 4, 50)
    around = maybe(0.4, f"<aside>{teasers}</aside>") + maybe(0.4, f"<div><p>{spare}</p><button>OK</button></div>")
    html = f"{head}<body><nav><ul>{menu}</ul></nav><article>{text}</article>{around}<footer><ul>{menu}</ul></footer>"
    url = random.choice([None, "https://news.example/a", "https://news.example/news/a-short-story-of-today"])
    return Page(html, url), "\n".join(body)
