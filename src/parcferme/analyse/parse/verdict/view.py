"""A page and its extracted text, as the verdict's rules read them. Every measure is computed on demand."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import dropwhile, islice, takewhile
from typing import Any

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.body.body import Body
from parcferme.analyse.parse.metadata.linked_data import described_by
from parcferme.analyse.parse.page import JsonObject, Page, ancestry
from parcferme.analyse.text.tokens import LETTER, fold_case
from parcferme.formats.addresses import host_of

MIN_PROSE_CHARS = 50
"""A shorter block is a label, a byline or a button."""
MAX_TEASER_CHARS = 450
"""The most text that a listing puts under one linked headline."""
MIN_HEADLINE_CHARS = 20
MIN_HEADLINE_WORDS = 4
"""A title with fewer is the site's name, or a label."""
LINK_SHARE = 0.6
"""A block with more of its text in links is a link."""
DATELINE_REACH = 4
"""How many blocks under the headline its date may stand."""
FURNITURE_DEPTH = 12
"""How many of a block's ancestors are tested for being the site's frame."""

_FURNITURE = frozenset({"nav", "footer", "aside"})
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review|Recipe|HowTo")
_WORD = re.compile(f"{LETTER}{{3,}}")
_YEAR = re.compile(r"[^©]{0,80}\b20\d\d(?:\b|[年년]).{0,40}$")


class View:
    """`body` is the text to be judged, from either extractor. `blocks` are all of the page's."""

    def __init__(self, page: Page, body: Body, blocks: tuple[Block, ...]) -> None:
        self.page = page
        self.body = body
        self.blocks = blocks
        self.text = body.text

    @cached_property
    def paragraphs(self) -> list[str]:
        return [self.text[paragraph.start : paragraph.end] for paragraph in self.body.paragraphs]

    @cached_property
    def chosen(self) -> list[int]:
        """The places in `blocks` of the text's paragraphs."""
        if self.body.blocks:
            return [at for at, block in enumerate(self.blocks) if block.chosen]
        paragraphs = set(self.paragraphs)
        return [at for at, block in enumerate(self.blocks) if block.text in paragraphs]

    @cached_property
    def title(self) -> str:
        node = self.page.tree.head.css_first("title") if self.page.tree.head else None
        return " ".join(node.text().split())[:300] if node else ""

    @cached_property
    def headline(self) -> Block | None:
        """The `<h1>` nearest above the text, else the page's first."""
        above = self.blocks[: self.chosen[0] + 1][::-1] if self.chosen else ()
        return next((block for block in (*above, *self.blocks) if _is_h1(block)), None)

    @cached_property
    def heading(self) -> str:
        return self.headline.text[:300] if self.headline else ""

    @cached_property
    def articles(self) -> list[JsonObject]:
        return [item for item in described_by(self.page) if _ARTICLE_TYPE.search(str(item.get("@type")))]

    @cached_property
    def types(self) -> str:
        """Every type that the page's JSON-LD declares."""
        return " ".join(str(item.get("@type")) for item in self.page.json_ld)

    def declared(self, key: str) -> Any:
        return next((item[key] for item in self.articles if key in item), None)

    @cached_property
    def is_headlined(self) -> bool:
        """Whether the page shows the headline that it declares. A wall keeps the story's title, but not its `<h1>`."""
        shown = words_of(self.heading)
        declared = words_of(" ".join([self.title, *self.page.metas.get("og:title", ())]))
        return len(shown) >= MIN_HEADLINE_WORDS and len(shown & declared) > len(shown) / 2

    @cached_property
    def is_on_topic(self) -> bool:
        """Whether the heading or the text matches the headline that the page declares."""
        return self.is_headlined or self.is_echoed

    @cached_property
    def is_echoed(self) -> bool:
        """Whether the text alone has half of that headline's words."""
        promised = words_of(next(iter(self.page.metas.get("og:title", ())), self.title))
        own = words_of(" ".join(line for line in self.paragraphs if line not in self.teaser_texts))
        return len(promised) >= MIN_HEADLINE_WORDS and len(promised & own) >= len(promised) / 2

    @cached_property
    def is_dated(self) -> bool:
        declared = self.declared("datePublished") or "article:published_time" in self.page.metas
        return bool(declared) or any(_YEAR.match(block.text) for block in self.content)

    @cached_property
    def is_signed(self) -> bool:
        """Whether the page dates itself as a story does: in its data, or right under its headline."""
        if self.declared("datePublished") or "article:published_time" in self.page.metas:
            return True
        under = dropwhile(lambda block: not _is_h1(block), self.blocks[: self.chosen[0] + 1] if self.chosen else ())
        lines = takewhile(lambda block: block.kind != "heading", islice(under, 1, 1 + DATELINE_REACH))
        return any(_YEAR.match(block.text) for block in lines)

    @cached_property
    def content(self) -> list[Block]:
        """The visible blocks that are neither links nor part of the site's frame."""
        return [
            block
            for block in self.blocks
            if not block.hidden and block.link_share < LINK_SHARE and (block.chosen or not is_furniture(block))
        ]

    @cached_property
    def teasers(self) -> list[list[Block]]:
        """Short runs of text that each stand under a linked headline of this site."""
        runs: list[list[Block]] = []
        room = 0
        for block in self.blocks:
            if block.link_chars and len(block.text) >= MIN_HEADLINE_CHARS and self._is_linked_headline(block):
                runs.append([block])
                room = MAX_TEASER_CHARS
            elif room and block.kind == "heading":
                room = 0
            elif room and len(block.text) < room:
                runs[-1].append(block)
                room -= len(block.text)
            elif room:
                # More text follows than a teaser has. Its first lines are kept only if a box of their own ends there.
                if runs[-1][-1].node.parent == block.node.parent:
                    del runs[-1][1:]
                room = 0
        return runs

    @cached_property
    def teaser_texts(self) -> set[str]:
        return {block.text for run in self.teasers for block in run}

    @cached_property
    def prose(self) -> list[str]:
        """The page's own running text, whether or not the extractor chose it."""
        return [
            block.text
            for block in self.content
            if len(block.text) >= MIN_PROSE_CHARS
            and block.kind != "heading"
            and block.node.tag != "noscript"
            and block.text not in self.teaser_texts
        ]

    def _is_linked_headline(self, block: Block) -> bool:
        if block.link_share < LINK_SHARE or len(block.anchors) > 2:
            return False
        return not (_is_h1(block) or (block.kind != "heading" and block.chosen)) and self.leads_within(block)

    def leads_within(self, block: Block) -> bool:
        """Whether the block's first link is to another page of this site."""
        link = link_of(block)
        href = (link.attributes.get("href") if link else None) or "#"
        return "#" not in href and ("//" not in href or self._host in href)

    @cached_property
    def _host(self) -> str:
        return (host_of(self.page.url or "") or "").removeprefix("www.")


def ancestors(start: LexborNode) -> Iterator[LexborNode]:
    """The element itself, and the nearest few around it."""
    return islice(ancestry(start), FURNITURE_DEPTH)


def is_furniture(block: Block) -> bool:
    return any(node.tag in _FURNITURE for node in ancestors(block.node))


def link_of(block: Block) -> LexborNode | None:
    """Its first link, or the one around it: a card is often one link, with its heading and blurb inside."""
    if block.anchors:
        return block.anchors[0]
    return next((node for node in ancestors(block.node) if node.tag == "a"), None) if block.link_chars else None


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(fold_case(text)))


def _is_h1(block: Block) -> bool:
    return block.kind == "heading" and block.node.tag == "h1"
