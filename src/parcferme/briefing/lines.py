"""The lines of a brief, which each format writes in its own way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from parcferme.formats.addresses import web_address
from parcferme.model.record import Record
from parcferme.model.stored import StoredRecord

_WORD = re.compile(r"[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+")  # Chinese and Japanese have no spaces.


class BadBrief(ValueError):
    """The brief that was asked for cannot be made."""


@dataclass(frozen=True, slots=True)
class Link:
    label: str
    url: str | None
    """An http or https address, if there is one."""


@dataclass(frozen=True, slots=True)
class Line:
    kind: Literal["title", "heading", "note", "warning", "item", "quotation"]
    parts: tuple[str | Link, ...]
    """Plain text, with no markup of any format."""


def link_to(report: Record) -> Link:
    """Named by its publisher, else by its site. A saved page links to the address that it declares."""
    address = web_address(report.url or report.canonical_url or "")
    publisher = report.sheet.source.value if report.sheet else None
    return Link(publisher or StoredRecord.alone(report).site or report.input, address.href if address else None)


def count_words(lines: Iterable[Line]) -> int:
    """With one for each line's mark, such as a bullet."""
    texts = ("".join(part if isinstance(part, str) else part.label for part in line.parts) for line in lines)
    return sum(1 + len(_WORD.findall(text)) for text in texts)
