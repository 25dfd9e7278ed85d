"""The body model's features, for both training and extraction.

On a page's hundred blocks, numpy's time goes by the call and not by the number, so like features are made in one call.
"""

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.body.cues import CUES
from parcferme.analyse.parse.body.letters import Floats, Ints
from parcferme.analyse.parse.body.outline import HUGE_BLOCKS, Outline

Numbers = NDArray[Any]
Rows = Numbers | list[Numbers]

# A box with more of the page's prose than this wraps the page: "has-sidebar" on it says nothing of its text.
WRAPPER_SHARE = 0.8
# The same, where the prose far from the story was not read.
REGION_WRAPPER_SHARE = 0.9
# The edges of the windows before and after a block, in blocks from its start and from its end.
WINDOW_EDGES = np.array([[-3], [4], [-10], [11]])
_OWN_EDGES = np.array([[0], [1], [0], [1]])

_HEADINGS = CUES["<h1>"] | CUES["<h2>"] | CUES["<h3>"]
_NAME_CUES = list(CUES).index("<p>")
_ENDINGS = np.arange(1, 5)[:, None]
_KIN_ROWS = np.arange(4)[:, None]


class Features:
    """Each method gives a row for a feature and a column for a block."""

    def __init__(self, outline: Outline) -> None:
        self.outline = page = outline
        parent, box = page.parent, page.box
        self.length = np.minimum(page.letters.length, 3000, dtype=np.float64)
        self.links = page.marks[:, 0]
        self.prose = np.maximum(self.length * (1 - self.links) - 30, 0) + 1e-2
        self.place, self.own = np.arange(len(box)), np.arange(len(parent))
        self.size = page.end - page.start
        self.jumps = [parent]
        while np.count_nonzero(self.jumps[-1]):
            self.jumps.append(self.jumps[-1][self.jumps[-1]])
        self.holds_headline = (page.start <= page.headline) & (page.headline < page.end)
        self._box_prose, self._box_length = self.by_box(self.prose), self.by_box(self.length)
        wrapper_share = REGION_WRAPPER_SHARE if page.is_region else WRAPPER_SHARE
        self.telling = ~self.holds_headline & (self._box_prose < wrapper_share * self._box_prose[0])
        self.inherited = self.down(np.bitwise_or, page.cues * self.telling)[box]
        # Wrappers with nothing else in them are passed over, so that depth of markup does not matter.
        wider = parent[self.nearest(self.size[parent] > self.size)]
        first = np.where(self.size[box] > 1, box, wider[box])
        self.holders = np.array([first, wider[first], wider[wider[first]], self.nearest(self.holds_headline)[box]])
        """The three nearest boxes with more than the block in them, and the nearest that has the headline too."""
        element = np.where(page.cues[parent[box]] & CUES["<p>"], parent[box], box)
        above = page.signature[parent]
        path = page.signature + 3 * above + 7 * above[parent]
        self.kin = _numbered(np.array([first, path[element], page.signature[element], path[first]]) * 4 + _KIN_ROWS)
        """Numbers that blocks share if they have one holder, one make, like elements, or holders of one make."""
        self._edges = np.minimum(np.maximum(self.place + WINDOW_EDGES, 0), len(box)), self.place + _OWN_EDGES
        self._running_length = _running(self.length)
        self._window_lengths = self._windows(self._running_length) + 20
        self._kin_lengths = self._by_kin(self.length) - self.length + 20

    def by_box(self, values: Numbers) -> Numbers:
        running = _running(values)
        total: Numbers = running[self.outline.end] - running[self.outline.start]
        return total

    def nearest(self, wanted: Numbers) -> Ints:
        """For each box, itself or its nearest ancestor that is wanted; else the root."""
        found = np.where(wanted, self.own, self.outline.parent)
        for _ in self.jumps:
            found = found[found]
        return found

    def down(self, combine: np.ufunc, values: Numbers) -> Numbers:
        """Each box's value, combined with those of all its ancestors."""
        for jump in self.jumps:
            values = combine(values, values[jump])
        return values

    def fixed(self) -> Floats:
        """What the block is, and where it stands."""
        page = self.outline
        near = page.cues[page.box] | (page.cues * self.telling)[page.parent[page.box]]
        bits = _bits(self.inherited, len(CUES)), _bits(near, _NAME_CUES)
        return self._table(chain(self._fixed(), self._pooled(self.prose + 1e-3), bits))

    def learned(self, name_weights: Floats, word_weights: Floats) -> Floats:
        """The learned weights of the element names around the block, and of the words in it."""
        return self._table(self._learned(name_weights, word_weights))

    def context(self, probability: Floats) -> Floats:
        """The previous pass's probabilities for the block's neighbours, its boxes and blocks with like markup."""
        return self._table(chain(self._context(probability), self._pooled(probability * self.length + 1e-3)))

    def _table(self, parts: Iterator[Rows]) -> Floats:
        width = np.float32 if len(self.place) <= HUGE_BLOCKS else np.float16
        return np.concatenate([np.asarray(rows, width) for rows in parts])

    def _fixed(self) -> Iterator[Rows]:
        page, length, links = self.outline, self.length, self.links
        size, ending, has_headline = np.log1p(length) / 3, page.letters.ending == _ENDINGS, page.headline >= 0
        after, linked, unlinked = self.place - page.headline, links > 0.8, links < 0.5
        is_after = after > 0
        h1s = ((self.inherited & CUES["<h1>"] > 0) & is_after).cumsum()
        article = self.nearest(page.cues & CUES["<article>"])[page.box]
        in_article, prose = article > 0, self._box_prose[0]
        yield [size, np.minimum(length, 400) / 200, length < 25, linked]
        yield from (page.marks.T, np.sqrt(page.letters.shares.T) * 2, ending)
        yield [
            self.size[page.box] > 1, self.place / len(length), after == 0, is_after & has_headline,
            np.log1p(abs(after)) * (has_headline / 3), np.full(len(length), page.titled), h1s > 0,
            in_article, self.holds_headline[article] & in_article,
            np.log1p(self._box_prose[article] * (10 / prose)) * in_article, self.holders[3] == 0,
            np.full(len(length), np.log1p(prose) / 5),
        ]  # fmt: skip
        yield _by_turns(_beside(np.array([size, links, ending[0], self.inherited & _HEADINGS > 0, page.marks[:, 4]])))
        holders, first = self.holders[:3], self.holders[0]
        # What introduces the block's list or box, and whether the block is the first sentence after the headline.
        leads_in = np.concatenate(([False], ending[2] & unlinked & (length > 25)))
        sentences = ((length > 80) & unlinked & is_after).cumsum()
        yield np.array(_beside(first)) == first
        yield [leads_in[:-1], leads_in[page.start[first]], sentences == 1, np.log1p(sentences) / 3, ending[0] & linked]
        count = self.size[holders]
        yield _by_turns([
            np.log(count) / 3, (self.by_box(length * links) / self._box_length)[holders], self.holds_headline[holders],
            self.by_box(page.marks[:, 4])[holders] / count, np.minimum(self.by_box(page.marks[:, 5])[holders], 1),
            (self.place - page.start[holders]) / count, np.minimum(self.by_box(page.marks[:, 9])[holders], 4) / 2,
        ])  # fmt: skip

    def _learned(self, name_weights: Floats, word_weights: Floats) -> Iterator[Rows]:
        page, letters = self.outline, self.outline.letters
        names, words = name_weights.take(page.names), word_weights.take(letters.words)
        low, high = np.minimum.reduceat(names, page.name_starts), np.maximum.reduceat(names, page.name_starts)
        total = np.add.reduceat(words, letters.word_starts)
        count = np.concatenate((letters.word_starts[1:], [len(words)])) - letters.word_starts
        mean = 2 * total / count
        yield [
            self.down(np.minimum, low * self.telling)[page.box], self.down(np.maximum, high)[page.box],
            self.down(np.add, (low + high) * self.telling)[page.box] / 3, mean, total / np.sqrt(count),
            np.minimum.reduceat(words, letters.word_starts), words[letters.word_starts], *_beside(mean),
        ]  # fmt: skip
        boxes = np.array([page.box, page.parent[page.box], *self.holders[:2]])
        yield _by_turns([low[boxes], high[boxes]])

    def _context(self, probability: Floats) -> Iterator[Rows]:
        sure, holder = probability > 0.5, self.holders[0]
        before = np.maximum.accumulate(np.where(sure, self.place, -1))
        behind = np.minimum.accumulate(np.where(sure, self.place, len(sure))[::-1])[::-1]
        before, behind = np.concatenate(([-1], before[:-1])), np.concatenate((behind[1:], [len(sure)]))
        yield [probability, *_beside(probability), *_beside(probability, 2), before < 0, behind == len(sure)]
        yield np.log([self.place - before, behind - self.place]) / 2
        yield [holder[before] == holder, holder[behind % len(sure)] == holder]

    def _pooled(self, mass: Numbers) -> Iterator[Rows]:
        """Where the probable text lies relative to each block. `mass` is each block's characters of it."""
        page, holder = self.outline, self.holders[0]
        running, running_length, box_length = _running(mass), self._running_length, self._box_length
        box_mass, total = running[page.end] - running[page.start], running[-1]
        since_headline = running[:-1] - running[page.headline + 1]
        other_since_headline = running_length[:-1] - running_length[page.headline + 1] - since_headline
        yield [running[:-1] / total, since_headline / total]
        yield np.log1p(np.abs([since_headline, other_since_headline])) / 5
        yield _by_turns([(box_mass / total)[self.holders], (box_mass / box_length)[self.holders]])
        kin_mass = self._by_kin(mass)
        of_most = kin_mass / kin_mass.max(axis=1, keepdims=True)
        yield _by_turns([of_most, (kin_mass - mass) / self._kin_lengths, np.log1p(kin_mass) / 5])
        yield self._windows(running) / self._window_lengths
        # The core is the holder with the most text directly in it: nearly always the story, or a part of it.
        core = holder[kin_mass[0].argmax()]
        start, end = page.start[core], page.end[core]
        joint = self.nearest((page.start <= start) & (page.end >= end))[page.box]
        yield [
            self.place < start, self.place >= end, holder == core, box_length[core] / box_length[joint],
            self.holds_headline[joint], self.size[joint] > self.size[self.holders[3, start]],
        ]  # fmt: skip

    def _by_kin(self, values: Numbers) -> Numbers:
        return np.bincount(self.kin.ravel(), np.concatenate([values] * len(self.kin)))[self.kin]

    def _windows(self, running: Numbers) -> Numbers:
        """From running totals, the sums over the blocks just before and just after each block."""
        sums: Numbers = abs(running[self._edges[0]] - running[self._edges[1]])
        return sums


def _by_turns(tables: Sequence[Numbers]) -> Numbers:
    """The first row of each table, then the second of each, and so on."""
    return np.concatenate(tables, axis=1, dtype=np.float32).reshape(-1, tables[0].shape[1])


def _bits(values: Ints, count: int) -> Numbers:
    return np.unpackbits(values.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, count=count, bitorder="little").T


def _running(values: Numbers) -> Numbers:
    running = np.zeros(len(values) + 1)
    np.add.accumulate(values, out=running[1:], dtype=np.float64)
    return running


def _beside(values: Numbers, step: int = 1) -> tuple[Numbers, Numbers]:
    """The values of the blocks `step` before and `step` after."""
    padded = np.zeros((*values.shape[:-1], values.shape[-1] + 2 * step), values.dtype)
    padded[..., step:-step] = values
    return padded[..., : -2 * step], padded[..., 2 * step :]


def _numbered(keys: Ints) -> Ints:
    return np.sort(keys, axis=None).searchsorted(keys)
