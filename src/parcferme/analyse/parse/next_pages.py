"""A story spread over several pages: finding the next one, and joining them."""

import re
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from urllib.parse import parse_qsl

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.body.body import PARAGRAPH_BREAK, Body
from parcferme.analyse.parse.parsed import Trail
from parcferme.analyse.parse.verdict.view import View
from parcferme.analyse.parse.verdict.wording import phrase, search
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.tokens import fold_case
from parcferme.formats.addresses import web_address
from parcferme.formats.markdown import ParagraphKind
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

PAGER_REACH = 10
"""How many blocks after the text its pager may stand."""
MAX_PAGER_CHARS = 120
MAX_PAGE_NUMBER = 99
"""A higher number in an address is a story's id."""

_FOLLOW_BY_HAND = "Follow the link; if the story goes on there, run that address too."
_PAGE_KEYS = frozenset(MARKUP["addresses"]["page_keys"])
_SUFFIX = re.compile(r"(?:\.(?:s?html?|php|aspx?|cms|ece))?/?$")
_NAMED_NUMBER = re.compile(MARKUP["addresses"]["page_number"])
_BARE_NUMBER = re.compile(r"[/_,-](\d{1,2})$")
_DIGIT = re.compile(r"\d")


def next_page(view: View, *, first_url: str | None, number: int) -> tuple[str | None, Problem | None]:
    """The address of the page after page `number`, and a problem if a page is missing."""
    here = _place(view.page.url) if view.page.url else None
    number = max(number, here[1] if here else 0)
    pager = list(_pager(view))
    count = _page_count(pager)
    if count and count[0] >= count[1]:
        return None, None
    number = count[0] if count else number
    for address, label in _candidates(view, pager, number + 1):
        own = (_place(url) for url in (first_url, view.page.url, view.page.rels.get("canonical")) if url)
        stories = {place[0] for place in own if place}
        if _continues(address, stories, number + 1) or (count and _is_next_label(label) and address != view.page.url):
            return address, _incomplete(f"Page {number} links to a further page, {address}.")
    if count:
        return None, _incomplete(f"The page says that it is page {count[0]} of {count[1]}.")
    return None, _unplaced_page(pager)


def earlier_pages(view: View) -> Problem | None:
    """A problem if this is not the story's first page."""
    pager = list(_pager(view))
    count, here = _page_count(pager), _place(view.page.url) if view.page.url else None
    number = count[0] if count else 0
    if here and here[1] > max(1, number):
        links = (view.page.resolve(anchor.attributes.get("href")) for block in pager for anchor in _anchors(block))
        places = filter(None, (_place(link) for link in links if link))
        number = here[1] if any(story == here[0] and page < here[1] for story, page in places) else number
    if number <= 1:
        return None
    observed = f"This is page {number} of the story; the pages before it were not read."
    return Problem(Reason.TRUNCATED, [observed], advice="Run the address of the story's first page.")


def pieces_of(body: Body, *, without: Container[str] = ()) -> list[tuple[str, ParagraphKind]]:
    """A later page is joined `without` the headline, standfirst or anything else that it repeats."""
    return [(text, each.kind) for each in body.paragraphs if (text := body.text[each.start : each.end]) not in without]


def trail_after(trail: Trail, pieces: Sequence[tuple[str, ParagraphKind]]) -> Trail:
    texts = [text for text, _ in pieces]
    added = sum(len(PARAGRAPH_BREAK) + len(text) for text in texts)
    return Trail(trail.first_url, trail.pages + 1, trail.text_chars + added, trail.seen.union(texts))


def _incomplete(observed: str) -> Problem:
    advice = "Run the story's address, so that its further pages are fetched."
    return Problem(Reason.TRUNCATED, [observed], ["The story goes on beyond the pages that were read."], advice=advice)


def _unplaced_page(pager: Sequence[Block]) -> Problem | None:
    """A problem if a "next page" link has an address that may be another story's. It is not followed."""
    for block in pager:
        for anchor in _anchors(block) if search("page", block.text) else ():
            label, href = anchor.text().strip(), anchor.attributes.get("href") or "#"
            leads_on = not (href.startswith("#") or _is_for_comments(href) or _DIGIT.search(label))
            if leads_on and _is_next_label(label) and search("page", label):
                observed = f'A link under the text says "{label}", but its address does not continue this one.'
                return Problem(Reason.TRUNCATED, [observed], ["The story may go on there."], advice=_FOLLOW_BY_HAND)
    return None


def _pager(view: View) -> Iterator[Block]:
    """The short blocks that close the story, up to the comments or the next story."""
    if not view.chosen:
        return
    for block in view.blocks[max(0, view.chosen[-1] - 1) : view.chosen[-1] + 1 + PAGER_REACH]:
        if len(block.text) > MAX_PAGER_CHARS:
            continue
        if block.kind == "heading" and not block.chosen and search("other_story", block.text):
            return
        yield block


def _anchors(block: Block) -> Sequence[LexborNode]:
    return block.node.css("a") if block.node.tag == "nav" else block.anchors


def _page_count(pager: Sequence[Block]) -> tuple[int, int] | None:
    for text in (block.text for block in pager):
        if _DIGIT.search(text) and (found := search("page_count", text)) and not search("other_story", text):
            number, total = (int(group) for group in found.groups() if group)
            if total <= MAX_PAGE_NUMBER:
                return number, total
    return None


def _candidates(view: View, pager: Sequence[Block], number: int) -> Iterator[tuple[str, str]]:
    numbered = re.compile(rf"(?<![\d%]){number}(?!\d)")
    for block in pager:
        for anchor in _anchors(block):
            href = anchor.attributes.get("href") or ""
            likely = numbered.search(href) or "next" in (anchor.attributes.get("rel") or "")
            if likely and not _is_for_comments(href) and (address := view.page.resolve(href)):
                yield address.partition("#")[0], anchor.text()
    declared = view.page.rels.get("next", "")
    if numbered.search(declared) and not (_is_for_comments(declared) or _pages_comments(view, declared)):
        yield declared, ""


def _is_for_comments(href: str) -> bool:
    return re.search(r"comments?(?:[-_]?page|[/=]|$)|cpage=", href, re.IGNORECASE) is not None


def _pages_comments(view: View, address: str) -> bool:
    """Whether the page's own link to `address` stands under a heading for comments."""
    in_comments = False
    for block in view.blocks[view.chosen[-1] + 1 if view.chosen else 0 :]:
        in_comments = in_comments or (block.kind == "heading" and search("other_story", block.text) is not None)
        links = (view.page.resolve(anchor.attributes.get("href")) or "" for anchor in _anchors(block))
        if any(link.partition("#")[0] == address for link in links):
            return in_comments or search("other_story", block.text) is not None
    return False


def _is_next_label(label: str) -> bool:
    bare = label.strip(" \n\t›»>→")
    return bool(bare) and phrase("next_page", bare) == fold_case(bare)


def _continues(address: str, stories: set[str], number: int) -> bool:
    place = _place(address)
    if place is None:
        return False
    story, named = place
    if named:
        return named == number and story in stories
    path, _, query = story.partition("?")
    bare = _BARE_NUMBER.search(path)
    return bare is not None and int(bare[1]) == number and f"{path[: bare.start()]}?{query}" in stories


@lru_cache(maxsize=16)
def _place(url: str) -> tuple[str, int] | None:
    """The story that an address names, and the page number that it spells out, or 0."""
    address = web_address(url)
    if address is None:
        return None
    path, number, rest = _SUFFIX.sub("", address.pathname, count=1), 0, []
    if named := _NAMED_NUMBER.search(path):
        path, number = _SUFFIX.sub("", path[: named.start()], count=1), int(named[1])
    for key, value in parse_qsl(address.search[1:]):
        if key.lower() in _PAGE_KEYS and value.isdecimal() and len(value) <= 2 and (path or key != "p"):
            number = int(value)
        elif not key.startswith("utm_"):
            rest.append(f"{key}={value}")
    return f"{address.hostname.removeprefix('www.')}{path}?{'&'.join(sorted(rest))}", number
