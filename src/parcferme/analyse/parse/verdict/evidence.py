"""Everything that the model reads of a page: measures, words, and the lines in which a notice may stand."""

import re
from dataclasses import dataclass
from zlib import crc32

import numpy as np

from parcferme.analyse.parse.verdict.address import address_signals, path_of
from parcferme.analyse.parse.verdict.notices import line_vectors
from parcferme.analyse.parse.verdict.signals import MAX_TEASER_CHARS, MAX_WALL_CHARS, page_signals
from parcferme.analyse.parse.verdict.view import View
from parcferme.analyse.text.tokens import LETTER
from parcferme.analyse.text.vectors.static import Ids, Vectors

WORD_SLOTS = 1 << 16
TEXT_WEIGHT = 2
READ_CHARS = 800
"""The part of the text whose words are read."""
THIN_CHARS = 600
"""With less text, the extractor may have passed over a notice, so the rest of the page is read too."""
MAX_LINES = 8
"""The most lines that are read in each zone."""
LONG_TEXT_CLOSENESS = 0.6
"""The `on_topic` signal of a long text, which is not measured: about the mean of articles."""
MAX_BELOW = 5
MIN_NOTICE_BYTES = 16
"""A shorter line, such as "Continue", means little without its box."""
BOX_BLOCKS = 4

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
    below = " ".join([block.text[:100] for block in view.following[:BOX_BLOCKS]])
    shown = view.text or " ".join([block.text[:200] for block in view.content[:40]])
    parts = {"title": f"{view.title} {view.heading}", "text": shown[:READ_CHARS], "below": below}
    words = {part: _WORD.findall(text.lower()) for part, text in parts.items()}
    body = page.tree.body
    names = f"{view.names_around} {(body.attributes.get('class') or '')[:300] if body else ''}"
    words["names"] = _NAME.findall(names.lower())
    words["declared"] = [
        *_NAME.findall(f"{view.types[:500]} {view.meta('og:type')[:50]}".lower()),
        *list(page.metas)[:80],
    ]
    lines = _lines(view) if view.size <= MAX_TEASER_CHARS else {}
    signals = page_signals(view) | {"on_topic": _on_topic(view)}
    return Evidence(signals, words, lines).at(page.url or page.rels.get("canonical") or view.meta("og:url"))


def _on_topic(view: View) -> float:
    """How close a thin text is in meaning to its headline. A writer's note or a site's blurb is far from it."""
    if view.size > THIN_CHARS:
        return LONG_TEXT_CLOSENESS
    title, text = line_vectors([view.heading or view.title, view.text])[0]
    return float(title @ text)


def _lines(view: View) -> dict[str, list[str]]:
    """A text of some length is no notice itself, so only its end and what follows it are read."""
    after = [block.text for block in view.following if not (block.kind == "heading" and block.link_chars)]
    below = [line for line in after if len(line.encode(errors="replace")) >= MIN_NOTICE_BYTES]
    box = " ".join(after[:BOX_BLOCKS])
    rest = [block for block in view.content if not block.chosen] if view.size <= THIN_CHARS else []
    is_thin = view.size <= MAX_WALL_CHARS
    return {
        "headings": [line for line in (view.title, view.heading) if line and is_thin],
        "text": view.paragraphs[: MAX_LINES if is_thin else 1],
        "ending": view.paragraphs[1:][-2:],
        "next": after[:2],
        "box": [box] if box and is_thin else [],
        "below": below[:MAX_BELOW],
        "elsewhere": [block.text for block in rest if len(block.text) > 8 and block not in view.teased][:MAX_LINES],
    }
