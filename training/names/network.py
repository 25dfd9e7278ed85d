"""The tagger's network in torch, and the arrays that the product reads it from."""

import random
from itertools import groupby
from typing import NamedTuple

import numpy as np
import torch

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names.features import (
    LEFT_OVER,
    PIECES,
    SPELLING_KEYS,
    Index,
    Keys,
    Lists,
    list_inputs,
    list_marks,
    pieces_of,
    word_keys,
)
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.names.tagger import KINDS, LAYERS, REACH
from parcferme.analyse.text.tokens import tokenise
from training.names.examples import Example
from training.names.pieces import Pieces

_TAGS = 1 + 2 * len(KINDS)
_NONE_OR_MISC, _OUTSIDE = _TAGS, _TAGS + 1
_ALLOWED = torch.cat([torch.eye(_TAGS), torch.eye(_TAGS)[[0, -2, -1]].sum(0, keepdim=True), torch.ones(1, _TAGS)])
"""For each label of a word, the tags that are right."""
_WIDTHS, _PIECE_WIDTH, _LIST_BITS = (64, 128, 96, _TAGS), 32, 64
_STRETCH, _BATCH, _TABLE_RATE = 48, 48, 0.06
_FORGET_SPELLING, _FORGET_AFFIX, _FORGET_LISTS, _FORGET_PIECES, _EDGE_SHARE = 0.2, 0.2, 0.1, 0.06, 0.15


class Words(NamedTuple):
    """Running text, with a row for each word."""

    keys: np.ndarray
    marks: np.ndarray
    pieces: np.ndarray
    left_over: np.ndarray
    labels: np.ndarray


def joined(parts: list[Words]) -> Words:
    return Words(*map(np.concatenate, zip(*parts, strict=True)))


def encoded(rows: list[Example], lists: Lists, pieces: Pieces, script: str) -> Words:
    """Sentences run on as in an article. Some paragraphs follow empty rows, as the first of a text does."""
    draw, parts, index = random.Random(0), [], Index(pieces.keys[pieces.in_script[script]])
    piece_rows = np.append(np.flatnonzero(pieces.in_script[script]), len(pieces.keys))
    rows = sorted(draw.sample(rows, len(rows)), key=lambda row: (row.language, row.marks_misc))
    for (language, marks_misc), group in groupby(rows, lambda row: (row.language, row.marks_misc)):
        texts, names, length = [], [], 0
        for row in group:
            runs_on = row.text[-1] in '.।۔?”"' and draw.random() < 0.6
            texts.append(row.text + (" " if runs_on else "\n\n"))
            names += [(start + length, end + length, kind) for start, end, kind in row.names]
            length += len(texts[-1])
        text = "".join(texts)
        words = name_rules(Language(language)).finer_tokens(text) or tokenise(text)
        distinct, spellings, uses, gaps, gap_uses = word_keys(words.written, words.folded, words.gaps, language)
        keys = np.column_stack([spellings[uses], gaps[gap_uses[:-1], 0], gaps[gap_uses[1:], 1]])
        labels = np.full(len(words), 0 if marks_misc else _NONE_OR_MISC)
        bounds = np.searchsorted(words.starts, [name[:2] for name in names])
        for (first, end), (_, _, kind) in zip(bounds.tolist(), names, strict=True):
            labels[first:end] = 2 + 2 * KINDS.index(kind)
            labels[first : min(first + 1, end)] -= 1
        found, left_over = pieces_of(distinct, index)
        edges = [at for at, gap in enumerate(words.gaps[:-1]) if "\n" in gap and draw.random() < _EDGE_SHARE]
        columns = keys, list_marks(keys[:, 0], lists), piece_rows[found[uses]], left_over[uses], labels
        places, blanks = np.repeat(np.array(edges, int), REACH), (0, 0, 0, 0, _OUTSIDE)
        parts.append(
            Words(*(np.insert(column, places, blank, axis=0) for column, blank in zip(columns, blanks, strict=True)))
        )
    return joined(parts)


class Network(torch.nn.Module):
    def __init__(self, known: Keys, uses: np.ndarray, teacher_width: int) -> None:
        """`known` has the hashes that get a vector, and `uses` how often each occurs."""
        super().__init__()
        self.known, self.forgetting = known, np.append(0.15 + 2 / (2 + uses), 0)
        self.table, self.squares = torch.zeros(len(known) + 1, _WIDTHS[0]), torch.full((len(known) + 1, 1), 1e-9)
        self.narrow = torch.nn.Linear(teacher_width, _PIECE_WIDTH, bias=False)
        self.first = torch.nn.Linear(PIECES * (_PIECE_WIDTH + LEFT_OVER) + _LIST_BITS, _WIDTHS[0], bias=False)
        self.layers = torch.nn.ModuleList(
            torch.nn.Linear(len(offsets) * _WIDTHS[at], _WIDTHS[at + 1]) for at, offsets in enumerate(LAYERS)
        )

    def fit(self, words: Words, pieces: Pieces, *, steps: int, rate: float) -> None:
        """The table is large and a batch touches little of it, so its rows are updated apart, by Adagrad."""
        draw, rows = np.random.default_rng(0), Index(self.known).rows_of(words.keys)
        groups = [{"params": [self.narrow.weight]}, {"params": [*self.first.parameters(), *self.layers.parameters()]}]
        optimiser = torch.optim.AdamW(groups, weight_decay=0.1, fused=True)
        schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, [rate / 5, rate], total_steps=steps, pct_start=0.1)
        for step in range(steps):
            at = (draw.integers(len(rows), size=(_BATCH, 1)) + np.arange(_STRETCH + 2 * REACH)) % len(rows)
            used, places = np.unique(self._forgotten(rows[at], draw), return_inverse=True)
            vectors = self.table[used].requires_grad_()
            states = torch.nn.functional.embedding_bag(torch.from_numpy(places).flatten(0, 1), vectors, mode="sum")
            states = states.unflatten(0, at.shape) + self.first(self._inputs(words, at, pieces, draw))
            kept = (draw.random(states.shape, np.float32) > 0.2) & (words.labels[at] != _OUTSIDE)[..., None]
            shares = self._scores(states * torch.from_numpy(kept * np.float32(1.25))).softmax(-1)
            optimiser.zero_grad()
            (-((shares * _ALLOWED[words.labels[at[:, REACH:-REACH]]]).sum(-1) + 1e-9).log().mean()).backward()
            optimiser.step()
            schedule.step()
            self.squares[used] += vectors.grad.square().mean(1, keepdim=True)
            self.table[used] -= _TABLE_RATE * (1 - step / steps) * vectors.grad / self.squares[used].sqrt()
            self.table[-1] = 0

    def _forgotten(self, keys: np.ndarray, draw: np.random.Generator) -> np.ndarray:
        """Rare words are hidden most often, so that the network learns what to do with unknown ones."""
        roll, unknown = draw.random(keys.shape[:2]), len(self.known)
        keys[roll < self.forgetting[keys[..., 0]], 0] = unknown
        keys[roll < _FORGET_SPELLING, :SPELLING_KEYS] = unknown
        keys[..., 1:SPELLING_KEYS][draw.random((*roll.shape, SPELLING_KEYS - 1)) < _FORGET_AFFIX] = unknown
        return keys

    def _inputs(self, words: Words, at: np.ndarray, pieces: Pieces, draw: np.random.Generator) -> torch.Tensor:
        found = np.where(draw.random((*at.shape, 1)) > _FORGET_PIECES, words.pieces[at], len(pieces.keys))
        used, places = np.unique(found, return_inverse=True)
        vectors = torch.nn.functional.embedding(
            torch.from_numpy(places), self.narrow(torch.from_numpy(pieces.vectors[used]))
        )
        left_over = np.eye(LEFT_OVER, dtype=np.float32)[words.left_over[at]].reshape(*at.shape, -1)
        listed = list_inputs(words.marks[at] * (draw.random((*at.shape, 1)) > _FORGET_LISTS))
        return torch.cat([vectors.flatten(2), torch.from_numpy(left_over), torch.from_numpy(listed)], -1)

    def _scores(self, states: torch.Tensor) -> torch.Tensor:
        for offsets, layer in zip(LAYERS, self.layers, strict=True):
            side, length = max(offsets), states.shape[1]
            scores = layer(torch.cat([states[:, side + step : length - side + step] for step in offsets], -1))
            states = scores.relu()
        return scores

    @torch.no_grad()
    def arrays(self, words: Words, lists: Lists, pieces: Pieces, script: str) -> dict[str, np.ndarray]:
        """For one script: the hashes that occur in `words`, and its pieces. Vectors are rounded to save space."""
        kept, own = np.isin(self.known, words.keys), pieces.in_script[script]
        table = self.table.numpy()[np.append(kept, True)]
        vectors = (pieces.vectors @ self.narrow.weight.numpy().T)[np.append(own, True)]
        step, piece_steps = max(table.std() / 3, np.abs(table).max() / 127), vectors.std(axis=0) / 2.5
        from_pieces, left_over, from_lists = np.split(self.first.weight.numpy().T, [PIECES * _PIECE_WIDTH, -_LIST_BITS])
        arrays = {
            "keys": self.known[kept],
            "steps": np.round(table / step).astype(np.int8),
            "step": np.float32(step),
            "piece_keys": pieces.keys[own],
            "piece_vectors": np.round(vectors / piece_steps).astype(np.int8),
            "from_pieces": from_pieces * np.tile(piece_steps, PIECES)[:, None],
            "from_left_over": left_over.reshape(PIECES, LEFT_OVER, -1),
            "from_lists": from_lists,
            "list_keys": lists.keys,
            "list_bits": lists.bits,
        }
        for at, layer in enumerate(self.layers):
            arrays[f"weights{at}"], arrays[f"bias{at}"] = layer.weight.numpy().T, layer.bias.numpy()
        return arrays
