"""Small made-up pages of the kinds that the corpus lacks, with class names that mean nothing.

A page is filled with the paragraphs of one real story and counts as that story's site, so folds stay apart.
"""

from dataclasses import replace
from html import escape
from random import Random

import numpy as np

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.page import Page
from training.body.examples import Example

MIN_DONOR_PARAGRAPHS = 10
BLOCK_WEIGHT = 0.025


def made_up_example(donor: Example, seed: int) -> Example:
    writer = _Writer(donor.story, Random(seed))
    page = Page(writer.page(), None)
    layout = read_layout(page)
    features = Features(read_outline(page, layout))
    labels = np.array([block.text in writer.body for block in layout.blocks], np.float32)
    weights = BLOCK_WEIGHT * np.where(features.links > 0.8, 0.2, np.where(features.length > 60, 1, 0.6))
    return replace(donor, features=features, fixed=features.fixed(), labels=labels, weights=weights, story=())


class _Writer:
    def __init__(self, story: tuple[str, ...], random: Random) -> None:
        self.random = random
        self.story = [" ".join(text.split()) for text in random.sample(story, len(story))]
        self.used = 0
        self.terse = random.random() < 0.5
        self.body: set[str] = set()

    def page(self) -> str:
        pick, title = self.random.choice, self.phrase(30, 80)
        head = f"<h1>{escape(title)}</h1>" + self.maybe(0.7, self.box(f"By {self.phrase(10, 18).title()}"))
        head += self.maybe(0.7, pick(["<time>{}</time>", "<div>Published {}</div>", "<p>{}</p>"]).format(self.date()))
        head += self.maybe(0.2, self.figure())
        story = pick([self.plain, self.plain, self.plain, self.split, self.live])(pick([head, self.box(head)]))
        tag = pick(["article", "div", "div", "main"])
        tag = "div" if "<article" in story else tag
        main = self.box(story, tag) + self.maybe(0.2, self.next_story(tag)) + self.maybe(0.25, self.comments())
        margin = self.box(
            self.box(self.maybe(0.5, self.heading()) + self.paragraphs(pick([1, 1, 2]))), pick(["div", "aside"])
        )
        main = pick([main, self.box(main)]) + self.maybe(0.35, margin) + self.maybe(0.3, self.teasers())
        dialog = f"{self.heading()}{self.paragraphs(pick([1, 2, 3]))}<button>Accept</button> <button>Settings</button>"
        dialog = self.box(f"<div{self.maybe(0.6, ' role=dialog')}>{self.box(dialog)}</div>")
        top = self.box(
            f"<a href=/>{escape(self.phrase(8, 16))}</a><nav>{self.menu()}</nav>{self.box(self.link(6, 18))}", "header"
        )
        foot = self.box(f"{self.menu()}<p>© 2025 {escape(self.phrase(30, 90))}.</p>", pick(["footer", "footer", "div"]))
        parts = [top, pick([main, self.box(main), self.box(main, "main")]), foot]
        parts.insert(pick([0, 1, 3]), self.maybe(0.25, dialog))
        return f"<title>{escape(title)} | {escape(self.phrase(8, 16))}</title><body>{''.join(parts)}"

    def plain(self, head: str) -> str:
        pick = self.random.choice
        if self.random.random() < 0.1:
            return head + self.box("<br><br>".join(self.keep(self.text()) for _ in range(pick([2, 4, 6]))))
        text = self.paragraphs(pick([1, 1, 2]), kept=True)
        for _ in range(pick([0, 1, 1, 2, 3])):
            text += self.maybe(0.75, self.insert()) + self.paragraphs(pick([1, 1, 2]), kept=True)
        text += self.maybe(0.25, f"<p>{self.keep(self.phrase(35, 70) + '.')}</p>") + self.maybe(0.15, self.insert())
        return head + pick([text, self.box(text), self.box(text), self.box(self.box(text))])

    def split(self, head: str) -> str:
        pick = self.random.choice
        names = [self.name() for _ in range(pick([1, 2, 3, 5]))]
        for _ in range(pick([2, 3, 4])):
            part = self.paragraphs(pick([1, 2, 2, 4]), kept=True)
            for depth, name in enumerate(names):
                part = f"<div class='{name}'>{part}</div>" + self.maybe(0.3 * (depth == 2), self.box("Advertisement"))
            form = f"<form><p>{escape(self.phrase(40, 100))}.</p><input><button>Sign up</button></form>"
            head += part + pick(["", self.box("Advertisement"), self.box(form), self.figure(), self.teasers()])
        return head

    def live(self, head: str) -> str:
        pick = self.random.choice
        opening, closing = pick(
            [("<li><article>", "</article></li>"), ("<article>", "</article>"), ("<div>", "</div>")]
        )
        level, tools = pick([0, 2, 3]), self.maybe(0.6, self.box(self.link(8, 25)))
        top_form = pick(["<header>{}</header>", "<div>{}</div>", "{}"])
        text_form = pick([self.box("{}"), "{}"])
        head += self.maybe(0.7, self.box(self.paragraphs(pick([1, 2]), kept=True)))
        entries = ""
        for hour in range(pick([4, 6, 9])):
            top = f"<time>{20 - hour}:{self.random.randrange(10, 60)}</time>"
            top += f"<h{level}>{self.keep(self.phrase(8, 35))}</h{level}>" if level else ""
            text = self.paragraphs(pick([1, 1, 2]), kept=True)
            entries += opening + top_form.format(top) + text_form.format(text) + tools + closing
        return pick([head, self.box(head), self.box(head, "article")]) + self.box(
            entries, "ol" if "li" in opening else "div"
        )

    def insert(self) -> str:
        pick, count = self.random.choice, self.random.randrange(3, 7)
        items = "".join(f"<li>{self.keep(self.phrase(15, 80))}</li>" for _ in range(count))
        rows = [[self.phrase(4, 12) for _ in range(3)]]
        rows += [[str(place), self.phrase(8, 22), str(self.random.randrange(200))] for place in range(1, 2 * count)]
        self.body.update(" | ".join(row) for row in rows)
        table = "".join("<tr>" + "".join(f"<td>{escape(cell)}</td>" for cell in row) + "</tr>" for row in rows)
        if self.random.random() < 0.25:
            return pick([self.linked_paragraph, self.list_of_links, self.post, self.headlines])()
        return pick([
            f"<h2>{self.keep(self.phrase(10, 45))}</h2><p>{self.keep(self.phrase(90, 200) + '.')}</p>",
            f"<ul>{items}</ul>", f"<ol>{items}</ol>",
            f"<table>{table}</table>", self.box(f"<table>{table}</table>"),
            f"<blockquote><p>{self.keep('“' + self.phrase(50, 160) + '.”')}</p></blockquote>",
            self.figure(), f"<p><b>{escape(self.phrase(6, 14))}:</b> {self.link(40, 80)}</p>", self.teasers(),
        ])  # fmt: skip

    def linked_paragraph(self) -> str:
        form = self.random.choice(["<a href=/a>{}</a>", "<a href=/a><strong>{}</strong></a>"])
        return f"<p>{form.format(self.keep(self.phrase(70, 180) + '.'))}</p>"

    def list_of_links(self) -> str:
        count = self.random.randrange(3, 9)
        items = "".join(f"<li><a href=/a>{self.keep(self.phrase(12, 35))}</a></li>" for _ in range(count))
        return f"<p>{self.keep(self.phrase(35, 120) + ':')}</p><ul>{items}</ul>"

    def headlines(self) -> str:
        label = self.random.choice(["<h3>{}</h3>", "<p><b>{}</b></p>", "<p>{}:</p>"]).format(escape(self.phrase(8, 20)))
        return label + "<ul>" + "".join(f"<li>{self.link(50, 90)}</li>" for _ in range(3)) + "</ul>"

    def post(self) -> str:
        name = self.random.choice(["twitter-tweet", "bluesky-embed", "instagram-media", "embed", self.name()])
        signature = self.keep(f"— {self.phrase(8, 18).title()} (@{self.name()}) {self.date()}")
        return f"<blockquote class='{name}'><p>{self.keep(self.phrase(60, 220))}</p>{signature}</blockquote>"

    def next_story(self, tag: str) -> str:
        level = self.random.choice([1, 1, 2])
        text = self.box(self.paragraphs(self.random.randrange(2, 6)))
        return self.box(
            f"<h{level}>{escape(self.phrase(30, 80))}</h{level}>{self.maybe(0.5, self.box(self.date()))}{text}", tag
        )

    def comments(self) -> str:
        name, reply, count = self.name(), self.maybe(0.6, "<a href=#r>Reply</a>"), self.random.randrange(2, 7)
        entries = ""
        for _ in range(count):
            signature = f"<div><b>{escape(self.phrase(6, 14))}</b> {self.date()}</div>"
            entries += f"<div class='{name}'>{signature}{self.paragraphs(1)}{reply}</div>"
        return self.box(
            f"<h2>{count} {self.random.choice(['comments', 'responses', 'टिप्पणियाँ'])}</h2>{entries}", "section"
        )

    def teasers(self) -> str:
        blurb = self.random.choice([0, 1])
        cards = (
            f"<li><h3>{self.link(30, 70)}</h3>{blurb * f'<p>{escape(self.phrase(60, 140))}.</p>'}</li>"
            for _ in range(3)
        )
        return self.box(f"{self.heading()}<ul>{''.join(cards)}</ul>", self.random.choice(["div", "aside", "section"]))

    def figure(self) -> str:
        forms = ["<figure><img src=a><figcaption>{}.</figcaption></figure>", "<div><img src=a><span>{}.</span></div>"]
        forms.append("<div><img src=a><p class=caption>{}.</p></div>")
        return self.random.choice(forms).format(escape(self.phrase(40, 140)))

    def menu(self) -> str:
        return "<ul>" + "".join(f"<li>{self.link(4, 14)}</li>" for _ in range(self.random.randrange(3, 8))) + "</ul>"

    def heading(self) -> str:
        return f"<h2>{escape(self.phrase(8, 24))}</h2>"

    def link(self, shortest: int, longest: int) -> str:
        return f"<a href=/a>{escape(self.phrase(shortest, longest))}</a>"

    def date(self) -> str:
        return f"{self.random.randrange(1, 29)} {self.random.choice(['March', 'May', 'October'])} 2025"

    def paragraphs(self, count: int, *, kept: bool = False) -> str:
        return "".join(f"<p>{(self.keep if kept else escape)(self.text())}</p>" for _ in range(count))

    def text(self) -> str:
        """A paragraph that differs from all before it, even once the story has been used up."""
        rounds, at = divmod(self.used, len(self.story))
        self.used += 1
        text = self.story[at][rounds:].strip()
        if self.terse and (cut := text.rfind(" ", 60, self.random.randrange(100, 220))) > 0:
            return text[:cut].rstrip(",.") + "."
        return text

    def phrase(self, shortest: int, longest: int) -> str:
        words = self.random.choice(self.story).split()
        text = " ".join(words[self.random.randrange(len(words) // 2 + 1) :])[: self.random.randint(shortest, longest)]
        return (text.rpartition(" ")[0] or text).strip(" .,").capitalize() or "A"

    def keep(self, text: str) -> str:
        self.body.add(text)
        return escape(text)

    def box(self, inner: str, tag: str = "div") -> str:
        return f"<{tag} class='{self.name()}'>{inner}</{tag}>"

    def name(self) -> str:
        common = ["row", "col", "wrap", "inner", "box", "block", "content", "text", "item", "band", "body", "story", ""]
        return self.random.choice(["".join(self.random.choices("bcdfgkqxz", k=4)), self.random.choice(common)])

    def maybe(self, chance: float, html: str) -> str:
        return html if self.random.random() < chance else ""
