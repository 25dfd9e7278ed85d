"""Everything that the model reads of a page: measures, words, and the lines in which a notice may stand."""

import re
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from parcferme.analyse.parse.verdict.address import address_signals, path_of
from parcferme.analyse.parse.verdict.signals import LABEL_CHARS, MAX_TEASER_CHARS, names_around, page_signals
from parcferme.analyse.parse.verdict.view import LINK_SHARE, View
from parcferme.analyse.text.tokens import LETTER
from parcferme.analyse.text.vectors.static import Ids, Vectors

WORD_SLOTS = 1 << 16
TEXT_WEIGHT = 2
READ_CHARS = 1_500
"""The part of the text whose words are read."""
THIN_CHARS = 600
"""With less text, the extractor may have passed over a notice, so the rest of the page is read too."""
MAX_LINES = 16
"""In each zone."""
ZONES = ("headings", "text", "ending", "next", "below", "elsewhere")

_WORD = re.compile(rf"[\u3040-\u30ff\u3400-\u9fff]{{1,2}}|{LETTER}+")
_NAME = re.compile(r"[a-z]{3,}")


@dataclass(frozen=True, slots=True)
class Evidence:
    signals: dict[str, float]
    words: dict[str, list[str]]
    """By the part of the page in which they stand."""
    lines: dict[str, list[str]]
    """By zone. A long text has none."""

    def at(self, url: str | None) -> "Evidence":
        """The same page at this address."""
        path = _NAME.findall(path_of(url))
        return Evidence(self.signals | address_signals(url), self.words | {"path": path}, self.lines)

    def word_slots(self) -> tuple[Ids, Vectors]:
        """The slots of its words, and their values. A short part, such as the path, counts as much as a long one."""
        slots: list[int] = []
        values: list[float] = []
        for part, words in self.words.items():
            seed, distinct = crc32(part.encode()), dict.fromkeys(words)
            slots += [crc32(word.encode(errors="replace"), seed) % WORD_SLOTS for word in distinct]
            values += [(TEXT_WEIGHT if part == "text" else 1) / (len(distinct) or 1) ** 0.5] * len(distinct)
        return np.array(slots, np.intp), np.array(values, np.float32)


def evidence_of(view: View) -> Evidence:
    page = view.page
    below = " ".join([block.text[:200] for block in view.following])
    first = view.chosen[0] if view.chosen else 0
    above = " ".join([block.text[:LABEL_CHARS] for block in view.blocks[max(0, first - 6) : first]])
    shown = view.text or " ".join([block.text[:200] for block in view.content[:40]])
    parts = {"title": f"{view.title} {view.heading}", "text": shown[:READ_CHARS], "above": above, "below": below}
    words = {part: _WORD.findall(text.lower()) for part, text in parts.items()}
    body = page.tree.body
    names = f"{names_around(view)} {(body.attributes.get('class') or '')[:300] if body else ''}"
    words["names"] = _NAME.findall(names.lower())
    words["declared"] = [
        *_NAME.findall(f"{view.types[:500]} {view.meta('og:type')[:50]}".lower()),
        *list(page.metas)[:80],
    ]
    lines = _lines(view) if view.size <= MAX_TEASER_CHARS else {}
    return Evidence(page_signals(view), words, lines).at(page.url or page.rels.get("canonical") or view.meta("og:url"))


def _lines(view: View) -> dict[str, list[str]]:
    below = [block.text for block in view.following if block.link_share < LINK_SHARE]
    rest = [block for block in view.content if not block.chosen] if view.size <= THIN_CHARS else []
    return {
        "headings": [line for line in (view.title, view.heading) if line],
        "text": view.paragraphs[:MAX_LINES],
        "ending": view.paragraphs[1:][-2:],
        "next": [block.text for block in view.following[:2]],
        "below": below,
        "elsewhere": [block.text for block in rest if len(block.text) > 8 and block not in view.teased][:MAX_LINES],
    }
