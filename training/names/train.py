"""Trains one script's tagger, from what `lists`, `teach` and `transfer` wrote to the work folder."""

import json
import random
from pathlib import Path

import numpy as np
import torch
from torch.nn import functional

from parcferme.analyse.text.names.features import (
    SPELLING_KEYS,
    Index,
    Lists,
    list_inputs,
    list_marks,
    word_keys,
)
from parcferme.analyse.text.names.tagger import KINDS, LAYERS, REACH
from training.names.examples import Example, examples
from training.names.lists import compiled, in_script, own
from training.plain_text import doc_of_lines

_LISTS = "Unicode CLDR (Unicode License v3), GeoNames (CC BY 4.0) and Faker (MIT)"
LICENCES = {
    "devanagari": f"CC BY-SA 4.0. Trained on HiNER (Murthy et al., CFILT; CC BY-SA 4.0). Hashed lists from {_LISTS}.",
    "latin": "CC BY-SA 4.0. Taught by dslim/bert-base-NER (MIT) and bert-base-multilingual-cased (Google; Apache-2.0) "
    f"on sentences of web pages and NewsMTSC (Hamborg and Donnay; MIT). Hashed lists from {_LISTS}.",
}
WIDTHS = (48, 112, 80, 1 + 2 * len(KINDS))
_STRETCH, _BATCH, _MIN_USES = 48, 32, 2
_FORGET_SPELLING, _FORGET_AFFIX, _FORGET_LISTS, _EDGE_SHARE = 0.04, 0.15, 0.1, 0.15


def encoded(rows: list[Example], lists: Lists) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keys, list marks and tags, word by word. Sentences run on as in an article; a tag of -1 is outside any text."""
    draw, parts = random.Random(0), []
    for language in sorted({row.language for row in rows}):
        pieces, names, length = [], [], 0
        for row in (row for row in rows if row.language == language):
            runs_on = row.text[-1] in '.।?”"' and draw.random() < 0.6
            pieces.append(row.text + (" " if runs_on else "\n\n"))
            names += [(start + length, end + length, kind) for start, end, kind in row.names]
            length += len(pieces[-1])
        words = doc_of_lines("".join(pieces), language).tokens
        spellings, uses, gaps, gap_uses = word_keys(words.written, words.folded, words.gaps, language)
        keys = np.column_stack([spellings[uses], gaps[gap_uses[:-1], 0], gaps[gap_uses[1:], 1]])
        tags = np.zeros(len(words), np.int64)
        bounds = np.searchsorted(words.starts, [name[:2] for name in names])
        for (first, end), (_, _, kind) in zip(bounds.tolist(), names, strict=True):
            tags[first:end] = 2 + 2 * KINDS.index(kind)
            tags[first : min(first + 1, end)] -= 1
        edges = [at for at, gap in enumerate(words.gaps[:-1]) if "\n" in gap and draw.random() < _EDGE_SHARE]
        columns = (keys, 0), (list_marks(keys[:, 0], lists), 0), (tags, -1)
        parts.append(
            [np.insert(column, np.repeat(np.array(edges, int), REACH), blank, axis=0) for column, blank in columns]
        )
    return tuple(np.concatenate(column) for column in zip(*parts, strict=True))


def fitted(rows: np.ndarray, marks: np.ndarray, tags: np.ndarray, uses: np.ndarray, rounds: int) -> dict:
    """Rare words are hidden most often, so that the network learns what to do with unknown ones."""
    known, forgetting = len(uses), np.append(0.08 + 1 / (1 + uses), 0)
    table = torch.nn.EmbeddingBag(known + 1, WIDTHS[0], mode="sum", padding_idx=known)
    torch.nn.init.normal_(table.weight[:known], std=0.02)
    from_lists = torch.nn.Linear(list_inputs(marks[:1]).shape[-1], WIDTHS[0], bias=False)
    layers = [torch.nn.Linear(len(offsets) * WIDTHS[at], WIDTHS[at + 1]) for at, offsets in enumerate(LAYERS)]
    dense = [weight for layer in (from_lists, *layers) for weight in layer.parameters()]
    optimiser = torch.optim.AdamW([table.weight, *dense], weight_decay=0.05, fused=True)
    steps, draw = rounds * len(tags) // (_STRETCH * _BATCH), np.random.default_rng(0)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 6e-3, total_steps=steps, pct_start=0.1)
    order = np.concatenate([draw.permutation(len(tags) // _STRETCH) for _ in range(rounds)]) * _STRETCH
    for starts in order[: steps * _BATCH - _BATCH].reshape(-1, _BATCH):
        at = (starts[:, None] + draw.integers(_STRETCH) + np.arange(_STRETCH + 2 * REACH)) % len(tags)
        keys, roll = rows[at], draw.random(at.shape)
        keys[roll < forgetting[keys[..., 0]], 0] = known
        keys[roll < _FORGET_SPELLING, :SPELLING_KEYS] = known
        keys[..., 1:SPELLING_KEYS][draw.random((*at.shape, SPELLING_KEYS - 1)) < _FORGET_AFFIX] = known
        listed = list_inputs(marks[at] * (draw.random((*at.shape, 1)) > _FORGET_LISTS))
        states = table(torch.from_numpy(keys).flatten(0, 1)).unflatten(0, at.shape)
        states = states + from_lists(torch.from_numpy(listed))
        states = states * torch.from_numpy((draw.random(states.shape, np.float32) > 0.2) * np.float32(1.25))
        for offsets, layer in zip(LAYERS, layers, strict=True):
            side, length = max(offsets), states.shape[1]
            scores = layer(torch.cat([states[:, side + step : length - side + step] for step in offsets], -1))
            states = scores.relu()
        wanted = torch.from_numpy(tags[at[:, REACH:-REACH]])
        optimiser.zero_grad()
        functional.cross_entropy(scores.flatten(0, 1), wanted.flatten(), ignore_index=-1).backward()
        optimiser.step()
        schedule.step()
    vectors = table.weight.detach().numpy()
    step = np.abs(vectors).max() / 63
    arrays = {"steps": np.round(vectors / step).astype(np.int8), "step": np.float32(step)}
    for at, layer in enumerate(layers):
        arrays[f"weights{at}"], arrays[f"bias{at}"] = layer.weight.detach().numpy().T, layer.bias.detach().numpy()
    return arrays | {"from_lists": from_lists.weight.detach().numpy().T}


def train_tagger(corpus: Path, work: Path, script: str, rounds: int, out: Path) -> None:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    groups = own(script)
    for group, entries in json.loads((work / "lists.json").read_bytes()).items():
        groups[group] += [entry for entry in entries if in_script(entry, script)]
    leanings = json.loads((work / "word-kinds.json").read_bytes()) if script == "latin" else {}
    lists = compiled(groups, leanings)
    labelled, varied = examples(corpus, work, script, groups)
    keys, marks, tags = encoded(labelled + varied, lists)
    plain = encoded(labelled, lists)[0]
    distinct, counts = np.unique(plain, return_counts=True)
    kept = ((counts >= _MIN_USES) | np.isin(distinct, plain[:, 0])) & (distinct > 0)
    known = distinct[kept]
    np.savez_compressed(
        out / f"{script}.npz",
        **fitted(Index(known).rows_of(keys), marks, tags, counts[kept], rounds),
        keys=known,
        list_keys=lists.keys,
        list_bits=lists.bits,
        leaning_keys=lists.leaning_keys,
        leanings=lists.leanings,
        licence=LICENCES[script],
    )
