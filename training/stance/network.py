"""The portrayal network in torch. `deconstruct/stance/portrayal.py` runs the same sums in numpy."""

import random
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import torch
from torch import nn
from torch.nn import functional
from torch.nn.utils.rnn import pad_sequence

from parcferme.analyse.deconstruct.stance.portrayal import DISTANCES, LABELS, TARGET_PLACE

_WIDTH = 48
_WARM_STEPS = 30
_CORRECTED_WORDS = 5000


class Example(NamedTuple):
    tokens: np.ndarray
    """A vector for each token, or its row in a table."""
    places: np.ndarray
    probabilities: np.ndarray


class Network(nn.Module):
    def __init__(self, inputs: int, dropout: float) -> None:
        super().__init__()
        self.dropout = dropout
        places = len(DISTANCES) + 1
        self.read = nn.Linear(inputs, _WIDTH)
        self.gain, self.place = nn.Embedding(places, _WIDTH), nn.Embedding(places, _WIDTH)
        self.near, self.nearer = nn.Linear(3 * _WIDTH, _WIDTH), nn.Linear(3 * _WIDTH, _WIDTH)
        self.attention, self.attention_place = nn.Linear(_WIDTH, 1), nn.Embedding(places, 1)
        self.answer = nn.Linear(2 * _WIDTH, len(LABELS))
        nn.init.ones_(self.gain.weight)
        nn.init.normal_(self.place.weight, std=0.1)
        self.attention_place.weight.data = -0.3 * (torch.arange(places)[:, None] - TARGET_PLACE).abs()

    def first_layer(self, tokens: torch.Tensor) -> torch.Tensor:
        vectors = tokens.float()
        if self.training:
            vectors = vectors * ((torch.rand(len(vectors), 1, vectors.shape[2]) > self.dropout) / (1 - self.dropout))
        return self.read(vectors)

    def forward(self, tokens: torch.Tensor, places: torch.Tensor) -> torch.Tensor:
        real, places = (places >= 0)[..., None], places.clamp(min=0)
        states = self.first_layer(tokens) * self.gain(places) + self.place(places)
        for layer in (self.near, self.nearer):
            padded = functional.pad(states * real, (0, 0, 1, 1))
            states = states + layer(torch.cat([padded[:, :-2], states, padded[:, 2:]], -1)).relu()
        attention = (self.attention(states) + self.attention_place(places) - 1e4 * ~real).softmax(1)
        target = (places == TARGET_PLACE)[..., None].float()
        pooled = torch.cat([(attention * states).sum(1), (target * states).sum(1) / target.sum(1)], -1)
        return self.answer(functional.dropout(pooled, 0.2, self.training))


class WordNetwork(Network):
    """Reads rows of a table of words. The commonest words also learn a correction of their own."""

    def __init__(self, table: np.ndarray, examples: Sequence[Example]) -> None:
        super().__init__(table.shape[1], dropout=0.1)
        counts = np.bincount(np.concatenate([example.tokens for example in examples]))
        self.table, self.ranks = torch.tensor(table), torch.zeros(len(table), dtype=torch.long)
        self.ranks[np.argsort(-counts)[:_CORRECTED_WORDS]] = torch.arange(1, _CORRECTED_WORDS + 1)
        self.correction = nn.Embedding(_CORRECTED_WORDS + 1, _WIDTH, padding_idx=0)
        nn.init.zeros_(self.correction.weight)

    def first_layer(self, tokens: torch.Tensor) -> torch.Tensor:
        ranks = self.ranks[tokens]
        if self.training:
            ranks = ranks * (torch.rand(ranks.shape) > 0.3)
        return super().first_layer(functional.embedding(tokens, self.table)) + self.correction(ranks) / 2


def _batch(examples: Sequence[Example]) -> tuple[torch.Tensor, ...]:
    tokens, places, probabilities = zip(*examples, strict=True)
    return (
        pad_sequence(list(map(torch.from_numpy, tokens)), batch_first=True),
        pad_sequence(list(map(torch.from_numpy, places)), batch_first=True, padding_value=-1),
        torch.tensor(np.array(probabilities), dtype=torch.float32),
    )


def fit(network: Network, examples: Sequence[Example], *, epochs: int, rate: float, size: int = 32) -> Network:
    ordered = sorted(random.sample(examples, len(examples)), key=lambda example: len(example.places))
    batches = [_batch(ordered[at : at + size]) for at in range(0, len(ordered), size)]
    steps = [batch for _ in range(epochs) for batch in random.sample(batches, len(batches))]
    optimiser = torch.optim.AdamW(network.parameters(), rate, weight_decay=0.1, fused=True)
    network.train()
    for step, (tokens, places, probabilities) in enumerate(steps):
        optimiser.param_groups[0]["lr"] = rate * min(1 - step / len(steps), (step + 1) / _WARM_STEPS)
        optimiser.zero_grad()
        functional.cross_entropy(network(tokens, places), probabilities).backward()
        optimiser.step()
    return network.eval()


@torch.no_grad()
def scores(network: Network, examples: Sequence[Example]) -> np.ndarray:
    order = np.argsort([len(example.places) for example in examples])
    parts = [network(*_batch([examples[i] for i in order[at : at + 64]])[:2]) for at in range(0, len(order), 64)]
    return torch.cat(parts).numpy()[order.argsort()]
