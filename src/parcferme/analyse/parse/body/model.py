"""The block classifier: a few small networks, each of which also reads the probabilities from the one before."""

from dataclasses import dataclass

import numpy as np

from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.letters import Floats
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.analyse.weights.probabilities import logistic

Layer = tuple[Floats, Floats]
Network = tuple[Layer, ...]

# Blocks in one matrix product. Small products stay in the cache, and bound the memory that a huge page takes.
BATCH_BLOCKS = 1024
# The second and third pass are skipped when the uncertain characters are under this share of the story's.
# Out of fold, skipping moves no set's body F1 by more than 0.001.
SETTLED_DOUBT = (0.04, 0.08)


@dataclass(frozen=True, slots=True)
class BodyModel:
    name_weights: Floats
    word_weights: Floats
    passes: tuple[Network, ...]

    def probabilities(self, features: Features) -> Floats:
        own = [features.fixed(), features.learned(self.name_weights, self.word_weights)]
        probability = predict(self.passes[0], own)
        for network, settled in zip(self.passes[1:], SETTLED_DOUBT, strict=False):
            doubtful = features.length @ np.minimum(probability, 1 - probability)
            if doubtful < settled * (features.length @ probability):
                break
            probability = predict(network, [*own, features.context(probability)])
        return probability

    @classmethod
    def from_arrays(cls, stored: Arrays) -> "BodyModel":
        passes, layers = stored["shape"]
        arrays = {name: stored[name].astype(np.float32) for name in stored if name != "notice"}
        networks = tuple(
            tuple((arrays[f"weights_{number}_{depth}"], arrays[f"bias_{number}_{depth}"]) for depth in range(layers))
            for number in range(passes)
        )
        return cls(arrays["names"], arrays["words"], networks)


def shipped_model() -> BodyModel:
    return load_weights("body", BodyModel.from_arrays)


def predict(network: Network, features: list[Floats]) -> Floats:
    scores = []
    for start in range(0, features[0].shape[1], BATCH_BLOCKS):
        values = np.concatenate([rows[:, start : start + BATCH_BLOCKS] for rows in features], dtype=np.float32).T
        for weights, bias in network[:-1]:
            values = values @ weights
            values += bias
            np.maximum(values, 0, out=values)
        weights, bias = network[-1]
        scores.append((values @ weights).ravel() + bias)
    return logistic(np.concatenate(scores))
