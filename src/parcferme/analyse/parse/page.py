"""A parsed page and its shared lookups. The tree must not be changed."""

import json
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.streams import place_streamed_parts
from parcferme.analyse.parse.tree import parse_html
from parcferme.formats.addresses import web_address

JsonObject = dict[str, Any]

_WANTED_LINKS = frozenset({"canonical", "amphtml", "next"})


class Page:
    def __init__(self, html: str, url: str | None, content_language: str = "", markup: bytes | None = None) -> None:
        """`markup` is `html` in UTF-8, if the caller has it already."""
        self.html = html
        self.url = url
        self.content_language = content_language
        self.tree = parse_html(markup or html)
        place_streamed_parts(self.tree)
        self.elements = {tag: self.tree.tags(tag) for tag in ("h1", "link", "meta", "script")}
        """By tag. They are collected straight after parsing, while the tree is in the processor's cache."""
        self._resolved: dict[str | None, str | None] = {}

    @cached_property
    def metas(self) -> dict[str, list[str]]:
        """The contents of `<meta>` tags by lower-case property, name or itemprop."""
        found: dict[str, list[str]] = {}
        for node in self.elements["meta"]:
            attributes = node.attributes
            if content := (attributes.get("content") or "").strip():
                names = [""]
                for key in ("property", "name", "itemprop"):
                    if key in attributes and (name := (attributes[key] or "").strip().lower()) not in names:
                        names.append(name)
                        found.setdefault(name, []).append(content)
        return found

    @cached_property
    def language_tags(self) -> list[str]:
        """What `<html lang>`, og:locale and Content-Language declare, such as `ne-NP`."""
        root, head = self.tree.root, self.tree.head
        meta = head.css_first('meta[http-equiv="content-language" i]') if head else None
        tags = [root.attributes.get("lang") if root else None, *self.metas.get("og:locale", [])[:1]]
        tags += [meta.attributes.get("content") if meta else None, self.content_language]
        return " ".join(filter(None, tags)).replace(",", " ").split()

    @cached_property
    def rels(self) -> dict[str, str]:
        """The first absolute address of each kind of `<link>` that we follow."""
        found: dict[str, str] = {}
        for node in self.elements["link"]:
            wanted = _WANTED_LINKS.intersection(node.attrs.sget("rel").lower().split())
            if wanted and (address := self.resolve(node.attrs.get("href"))):
                found = dict.fromkeys(wanted, address) | found
        return found

    @cached_property
    def json_ld(self) -> list[JsonObject]:
        """The top-level JSON-LD objects, with lists and `@graph` unpacked."""
        return self._linked_data[0]

    @property
    def broken_json_ld(self) -> list[str]:
        """The sources of the JSON-LD scripts that are not JSON."""
        return self._linked_data[1]

    @cached_property
    def _linked_data(self) -> tuple[list[JsonObject], list[str]]:
        found: list[JsonObject] = []
        broken = []
        for source in [node.text() for node in self.elements["script"] if "ld+json" in node.attrs.sget("type").lower()]:
            try:
                found.extend(_top_level(json.loads(source, strict=False)))
            except (ValueError, RecursionError):
                broken.append(source)
        return found, broken

    def resolve(self, href: str | None) -> str | None:
        if href not in self._resolved:
            address = web_address(href, self.url) if href else None
            self._resolved[href] = address.href if address else None
        return self._resolved[href]


def ancestry(node: LexborNode | None, top: LexborNode | None = None) -> Iterator[LexborNode]:
    """The node, its parent and so on, up to but not including `top` or `<html>`."""
    stop = top.mem_id if top else None
    while node is not None and node.mem_id != stop and node.tag != "html":
        yield node
        node = node.parent


def _top_level(value: object) -> Iterator[JsonObject]:
    if isinstance(value, list):
        for item in value:
            yield from _top_level(item)
    elif isinstance(value, dict):
        yield value
        yield from _top_level(value.get("@graph"))
