"""A page and its extracted text, as the verdict reads them. Every measure is computed on demand."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import Any

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.body.body import Body
from parcferme.analyse.parse.body.letters import DENSE_CHAR_WEIGHT
from parcferme.analyse.parse.metadata.linked_data import described_by
from parcferme.analyse.parse.metadata.read import read_metadata
from parcferme.analyse.parse.page import JsonObject, Page, ancestry
from parcferme.analyse.parse.parsed import Metadata
from parcferme.analyse.text.tokens import LETTER, fold_case

MIN_PROSE_CHARS = 50
"""A shorter block is a label, a byline or a button."""
MAX_TEASER_CHARS = 450
"""The most text that a listing puts under one linked headline."""
MIN_HEADLINE_CHARS = 20
MIN_HEADLINE_WORDS = 4
"""A title with fewer words is the site's name, or a label."""
LINK_SHARE = 0.6
"""A block with more of its text in links is a link."""
FOLLOWING_BLOCKS = 8
FURNITURE_DEPTH = 12
"""How many of a block's ancestors are tested for being the site's frame."""

_FURNITURE = frozenset({"nav", "footer", "aside"})
_ARTICLE_TYPE = re.compile(r"Article|Posting|Report|Review|Recipe|HowTo")
_WORD = re.compile(f"{LETTER}{{3,}}")
_DENSE = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3]")


class View:
    """`body` is the text to be judged, from either extractor. `blocks` are all of the page's."""

    def __init__(self, page: Page, body: Body, blocks: tuple[Block, ...]) -> None:
        self.page = page
        self.body = body
        self.blocks = blocks
        self.text = body.text
        self._tags: dict[int, frozenset[str | None]] = {}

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
    def _boxes(self) -> tuple[list[LexborNode], LexborNode | None]:
        """The boxes around the middle of the text, up to the first that holds the headline too; and that one."""
        layout = {node.mem_id for node in ancestors(self.headline.node)} if self.headline else set()
        boxes = list(ancestors(self.blocks[self.chosen[len(self.chosen) // 2]].node)) if self.chosen else []
        own = [node for node in boxes if node.mem_id not in layout and node.tag not in ("body", "main")]
        return own, boxes[len(own)] if len(own) < len(boxes) else self.page.tree.body

    @property
    def frame(self) -> LexborNode | None:
        """The box that holds both the headline and the text."""
        return self._boxes[1]

    @cached_property
    def names_around(self) -> str:
        return " ".join(map(name_of, self._boxes[0]))

    @cached_property
    def articles(self) -> list[JsonObject]:
        return [item for item in described_by(self.page) if _ARTICLE_TYPE.search(str(item.get("@type")))]

    @cached_property
    def types(self) -> str:
        """Every type that the page's JSON-LD declares."""
        return " ".join(str(item.get("@type")) for item in self.page.json_ld)

    def declared(self, key: str) -> Any:
        return next((item[key] for item in self.articles if key in item), None)

    def meta(self, name: str) -> str:
        return next(iter(self.page.metas.get(name, ())), "")

    @cached_property
    def metadata(self) -> Metadata:
        return read_metadata(self.page, self.text, self.body.first, self.body.last)

    @cached_property
    def size(self) -> float:
        """The text's length, with a Chinese, Japanese or Korean character worth several Latin ones."""
        sample = self.text[:300]
        return len(self.text) * (1 + (DENSE_CHAR_WEIGHT - 1) * len(_DENSE.findall(sample)) / (len(sample) or 1))

    @cached_property
    def following(self) -> list[Block]:
        """The visible blocks right after the text or, if there is no text, after the headline."""
        last = self.chosen[-1] if self.chosen else self.blocks.index(self.headline) if self.headline else -1
        shown = (block for block in self.blocks[last + 1 : last + 1 + 2 * FOLLOWING_BLOCKS] if not block.hidden)
        return list(islice((block for block in shown if not self._is_site_frame(block)), FOLLOWING_BLOCKS))

    @cached_property
    def content(self) -> list[Block]:
        """The visible blocks that are neither links nor part of the site's frame."""
        return [
            block
            for block in self.blocks
            if not block.hidden and block.link_share < LINK_SHARE and (block.chosen or not self.is_furniture(block))
        ]

    @cached_property
    def teased(self) -> set[Block]:
        """The linked headlines, and the blurbs right under them."""
        found: set[Block] = set()
        for at, block in enumerate(self.blocks):
            if block.link_chars >= MIN_HEADLINE_CHARS and block.link_share >= LINK_SHARE and not _is_h1(block):
                found.update(each for each in self.blocks[at : at + 3] if len(each.text) <= MAX_TEASER_CHARS)
        return found

    def is_furniture(self, block: Block) -> bool:
        return not _FURNITURE.isdisjoint(self._tags_around(block))

    def _is_site_frame(self, block: Block) -> bool:
        """A paywall's box may be an `<aside>`, or an article's own `<footer>`."""
        tags = self._tags_around(block)
        return "nav" in tags or ("footer" in tags and "article" not in tags)

    def _tags_around(self, block: Block) -> frozenset[str | None]:
        """Siblings share one walk up the tree."""
        parent = block.node.parent or block.node
        if parent.mem_id not in self._tags:
            self._tags[parent.mem_id] = frozenset([node.tag for node in ancestors(parent)])
        return self._tags[parent.mem_id] | {block.node.tag}


def ancestors(start: LexborNode) -> Iterator[LexborNode]:
    """The element itself, and the nearest few around it."""
    return islice(ancestry(start), FURNITURE_DEPTH)


def name_of(node: LexborNode) -> str:
    """Its tag, class, id and role, in lower case."""
    attributes = node.attributes
    return " ".join([node.tag or "", *[(attributes.get(key) or "")[:200] for key in ("class", "id", "role")]]).lower()


def words_of(text: str) -> set[str]:
    return set(_WORD.findall(fold_case(text)))


def _is_h1(block: Block) -> bool:
    return block.kind == "heading" and block.node.tag == "h1"
