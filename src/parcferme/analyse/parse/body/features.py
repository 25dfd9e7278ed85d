"""The body model's features, for both training and extraction."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.body.cues import CUES
from parcferme.analyse.parse.body.letters import Floats, Ints
from parcferme.analyse.parse.body.outline import HUGE_BLOCKS, Outline

Numbers = NDArray[Any]

_NAME_CUES = list(CUES).index("<p>")
# A box with more of the page's prose than this wraps the page: "has-sidebar" on it says nothing of its text.
WRAPPER_SHARE = 0.8
WINDOW_BLOCKS = (3, 10)


class Features:
    """Each method gives a row for a feature and a column for a block."""

    def __init__(self, outline: Outline) -> None:
        self.outline = page = outline
        self.length = np.minimum(page.letters.length, 3000).astype(np.float64)
        self.links = page.marks[:, 0]
        self.prose = np.maximum(self.length * (1 - self.links) - 30, 0) + 1e-2
        self.place = np.arange(len(page.box), dtype=page.box.dtype)
        self.size = page.end - page.start
        self.own = np.arange(len(page.parent), dtype=page.parent.dtype)
        self.jumps = [page.parent]
        while self.jumps[-1].any():
            self.jumps.append(self.jumps[-1][self.jumps[-1]])
        self.holds_headline = (page.start <= page.headline) & (page.headline < page.end)
        self.prose_share = self.by_box(self.prose) / self.prose.sum()
        self.telling = ~self.holds_headline & (self.prose_share < WRAPPER_SHARE)
        # Wrappers with nothing else in them are passed over, so that depth of markup does not matter.
        wider = self.nearest(self.size[page.parent] > self.size)
        first = np.where(self.size[page.box] > 1, page.box, page.parent[wider[page.box]])
        second = page.parent[wider[first]]
        self.holders = (first, second, page.parent[wider[second]])
        self.shared = self.nearest(self.holds_headline)[page.box]
        self.article = self.nearest(page.cues & CUES["<article>"] > 0)[page.box]
        self.inherited = self.down(np.bitwise_or, page.cues * self.telling)[page.box]
        element = np.where(page.cues[page.parent[page.box]] & CUES["<p>"] > 0, page.parent[page.box], page.box)
        path = page.signature + 3 * page.signature[page.parent] + 7 * page.signature[page.parent[page.parent]]
        self.kin = (first, _numbered(path[element]), _numbered(page.signature[element]), _numbered(path[first]))
        self._running_length, self._box_length = _running(self.length), self.by_box(self.length)
        self._context_rows = -1
        self._window_lengths = [(window + 20).astype(np.float32) for window in _windows(self._running_length)]
        others = (np.bincount(kin, self.length)[kin] - self.length for kin in self.kin)
        self._kin_lengths = [(length + 20).astype(np.float32) for length in others]

    def by_box(self, values: Numbers) -> Numbers:
        running = _running(values)
        total: Numbers = running[self.outline.end] - running[self.outline.start]
        return total

    def nearest(self, wanted: Numbers) -> Ints:
        """For each box, itself or its nearest ancestor that is wanted; else the root."""
        if not wanted.any():
            return np.zeros_like(self.own)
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
        return np.concatenate(self.fixed_parts())

    def fixed_parts(self) -> list[Numbers]:
        """The same rows in a few tables, those of bits at a byte each."""
        page = self.outline
        near = page.cues[page.box] | (page.cues * self.telling)[page.parent[page.box]]
        numbers = self._table(chain(self._fixed(), self._pooled(self.prose / self.length)))
        return [numbers, _bits(self.inherited, len(CUES)), _bits(near, _NAME_CUES)]

    def learned(self, name_weights: Floats, word_weights: Floats) -> Floats:
        """The learned weights of the element names around the block, and of the words in it."""
        return self._table(self._learned(name_weights, word_weights))

    def context(self, probability: Floats) -> Floats:
        """The previous pass's probabilities for the block's neighbours, its boxes and blocks with like markup."""
        table = self._table(chain(self._context(probability), self._pooled(probability)), self._context_rows)
        self._context_rows = len(table)
        return table

    def _table(self, rows: Iterator[Numbers], count: int = -1) -> Floats:
        """With the count of rows known, a huge table is not copied as it grows."""
        if len(self.place) <= HUGE_BLOCKS:
            return np.array(list(rows), np.float32)
        return np.fromiter(rows, np.dtype((np.float16, len(self.place))), count)

    def _fixed(self) -> Iterator[Numbers]:
        page, length, links = self.outline, self.length, self.links
        size, ends_sentence = np.log1p(length) / 3, page.letters.ending == 1
        heading = self.inherited & (CUES["<h1>"] | CUES["<h2>"] | CUES["<h3>"]) > 0
        after = self.place - page.headline
        h1s = np.cumsum((self.inherited & CUES["<h1>"] > 0) & (after > 0))
        yield from [
            size, np.minimum(length, 400) / 200, length < 25, links > 0.8, *page.marks.T,
            *np.sqrt(page.letters.shares.T) * 2, *(page.letters.ending == np.arange(1, 5)[:, None]),
        ]  # fmt: skip
        yield from [
            self.size[page.box] > 1, self.place / len(length), after == 0, (after > 0) & (page.headline >= 0),
            np.log1p(np.abs(after)) / 3 * (page.headline >= 0), np.full(len(length), page.titled), h1s > 0,
            self.article > 0, self.holds_headline[self.article] & (self.article > 0),
            np.log1p(self.prose_share[self.article] * 10) * (self.article > 0), self.shared == 0,
            np.full(len(length), np.log1p(self.prose.sum()) / 5),
        ]  # fmt: skip
        for values in (size, links, ends_sentence, heading, page.marks[:, 4]):
            yield from _beside(values, 1)
        yield from [holder == self.kin[0] for holder in _beside(self.kin[0], 1)]
        # What introduces the block's list or box, and whether the block is the first sentence after the headline.
        leads_in = np.append(False, (page.letters.ending == 3) & (links < 0.5) & (length > 25))
        sentences = np.cumsum((length > 80) & (links < 0.5) & (after > 0))
        yield from [leads_in[:-1], leads_in[page.start[self.kin[0]]], sentences == 1, np.log1p(sentences) / 3]
        yield ends_sentence & (links > 0.8)
        link_share = self.by_box(length * links) / self._box_length
        pictures, controls = self.by_box(page.marks[:, 4]), self.by_box(page.marks[:, 5])
        times = self.by_box(page.marks[:, 9])
        for holder in self.holders:
            count = self.size[holder]
            yield from [
                np.log(count) / 3, link_share[holder], self.holds_headline[holder], pictures[holder] / count,
                np.minimum(controls[holder], 1), (self.place - page.start[holder]) / count,
                np.minimum(times[holder], 4) / 2,
            ]  # fmt: skip

    def _learned(self, name_weights: Floats, word_weights: Floats) -> Iterator[Numbers]:
        page, letters = self.outline, self.outline.letters
        names, words = name_weights[page.names], word_weights[letters.words]
        low, high = np.minimum.reduceat(names, page.name_starts), np.maximum.reduceat(names, page.name_starts)
        total = np.add.reduceat(words, letters.word_starts)
        count = np.diff(letters.word_starts, append=len(words))
        yield from [
            self.down(np.minimum, low * self.telling)[page.box], self.down(np.maximum, high)[page.box],
            self.down(np.add, (low + high) * self.telling)[page.box] / 3, 2 * total / count, total / np.sqrt(count),
            np.minimum.reduceat(words, letters.word_starts), words[letters.word_starts], *_beside(2 * total / count, 1),
        ]  # fmt: skip
        for box in (page.box, page.parent[page.box], *self.holders[:2]):
            yield from [low[box], high[box]]

    def _context(self, probability: Floats) -> Iterator[Numbers]:
        sure = probability > 0.5
        before = np.maximum.accumulate(np.where(sure, self.place, -1))
        behind = np.minimum.accumulate(np.where(sure, self.place, len(sure))[::-1])[::-1]
        before, behind = np.append(-1, before[:-1]), np.append(behind[1:], len(sure))
        yield from [
            probability, *_beside(probability, 1), *_beside(probability, 2), before < 0, behind == len(sure),
            np.log(self.place - before) / 2, np.log(behind - self.place) / 2,
            self.kin[0][before] == self.kin[0], self.kin[0][behind % len(sure)] == self.kin[0],
        ]  # fmt: skip

    def _pooled(self, belief: Numbers) -> Iterator[Numbers]:
        """Where the probable text lies relative to each block. `belief` weights the blocks."""
        page, length = self.outline, self.length
        mass = belief * length + 1e-3
        running, running_length = _running(mass), self._running_length
        total = running[-1]
        box_mass, box_length = running[page.end] - running[page.start], self._box_length
        since_headline = running[:-1] - running[page.headline + 1]
        yield from [running[:-1] / total, since_headline / total, np.log1p(np.abs(since_headline)) / 5]
        yield np.log1p(np.abs(running_length[:-1] - running_length[page.headline + 1] - since_headline)) / 5
        share, density = box_mass / total, box_mass / box_length
        for holder in (*self.holders, self.shared):
            yield from [share[holder], density[holder]]
        for kin, others_length in zip(self.kin, self._kin_lengths, strict=True):
            kin_mass = np.bincount(kin, mass)[kin]
            others = (kin_mass - mass) / others_length
            yield from [kin_mass / kin_mass.max(), others, np.log1p(kin_mass) / 5]
        yield from map(np.divide, _windows(running), self._window_lengths)
        # The core is the holder with the most text directly in it: nearly always the story, or a part of it.
        core = np.bincount(self.kin[0], mass).argmax()
        around_core = (page.start <= page.start[core]) & (page.end >= page.end[core])
        joint = self.nearest(around_core)[page.box]
        yield from [self.place < page.start[core], self.place >= page.end[core], self.kin[0] == core]
        yield from [box_length[core] / box_length[joint], self.holds_headline[joint]]
        yield self.size[joint] > self.size[self.shared[page.start[core]]]


def _bits(values: Ints, count: int) -> Numbers:
    return np.unpackbits(values.astype("<i8").view(np.uint8).reshape(-1, 8), axis=1, count=count, bitorder="little").T


def _running(values: Numbers) -> Numbers:
    running = np.zeros(len(values) + 1)
    values.cumsum(out=running[1:], dtype=np.float64)
    return running


def _windows(running: Numbers) -> Iterator[Numbers]:
    """From running totals, the sums over the blocks just before and just after each block, for each reach."""
    count, widest = len(running) - 1, max(WINDOW_BLOCKS)
    padded = np.zeros(len(running) + 2 * widest)
    padded[widest:-widest], padded[-widest:] = running, running[-1]
    for reach in WINDOW_BLOCKS:
        yield running[:-1] - padded[widest - reach : widest - reach + count]
        yield padded[widest + 1 + reach : widest + 1 + reach + count] - running[1:]


def _beside(values: Numbers, step: int) -> list[Numbers]:
    """The values of the blocks `step` before and `step` after."""
    padded = np.zeros(len(values) + 2 * step, values.dtype)
    padded[step:-step] = values
    return [padded[: len(values)], padded[2 * step :]]


def _numbered(keys: Ints) -> Ints:
    numbers = np.searchsorted(np.sort(keys), keys)
    return numbers.astype(np.int32) if len(keys) > HUGE_BLOCKS else numbers
