"""The block classifier: small networks in a row, each of which sees what the one before made of the page."""

from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from io import BytesIO

import numpy as np

from parcferme.analyse.parse.body.features import Features
from parcferme.analyse.parse.body.letters import Floats
from parcferme.analyse.weights.files import FOLDER

Layer = tuple[Floats, Floats]
Network = tuple[Layer, ...]

# Blocks in one matrix product. Small products stay in the cache, and bound the memory that a huge page takes.
BATCH_BLOCKS = 1024
# OpenBLAS shares a product of over 262,144 multiplications among threads, which then spin and are billed as CPU time.
# A stack of products of this many blocks stays under that, and is as quick.
TILE_BLOCKS = 8
# Before the second and the third pass: the doubtful characters, as a share of the story's, under which the pass is
# spared. Out of fold, these move no set's body F1 by more than 0.001.
SETTLED_DOUBT = (0.04, 0.08)


@dataclass(frozen=True, slots=True)
class BodyModel:
    name_weights: Floats
    word_weights: Floats
    passes: tuple[Network, ...]
    version: str = "unsaved"
    """A digest of the file that it came from."""

    def probabilities(self, features: Features) -> Floats:
        own = [*features.fixed_parts(), features.learned(self.name_weights, self.word_weights)]
        probability = predict(self.passes[0], own)
        for network, settled in zip(self.passes[1:], SETTLED_DOUBT, strict=False):
            doubtful = features.length @ np.minimum(probability, 1 - probability)
            if doubtful < settled * (features.length @ probability):
                break
            probability = predict(network, [*own, features.context(probability)])
        return probability

    def to_bytes(self, notice: str) -> bytes:
        arrays = {"names": self.name_weights, "words": self.word_weights}
        for number, network in enumerate(self.passes):
            for depth, (weights, bias) in enumerate(network):
                arrays |= {f"weights_{number}_{depth}": weights, f"bias_{number}_{depth}": bias}
        shape = np.array([len(self.passes), len(self.passes[0])])
        halves = {name: array.astype(np.float16) for name, array in arrays.items()}
        file = BytesIO()
        np.savez_compressed(file, allow_pickle=False, notice=np.array(notice), shape=shape, **halves)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> "BodyModel":
        with np.load(BytesIO(content), allow_pickle=False) as file:
            passes, layers = file["shape"]
            arrays = {name: file[name].astype(np.float32) for name in file.files if name != "notice"}
        networks = tuple(
            tuple((arrays[f"weights_{number}_{depth}"], arrays[f"bias_{number}_{depth}"]) for depth in range(layers))
            for number in range(passes)
        )
        return cls(arrays["names"], arrays["words"], networks, sha256(content).hexdigest()[:12])


@cache
def shipped_model() -> BodyModel:
    return BodyModel.from_bytes((FOLDER / "body.npz").read_bytes())


def predict(network: Network, features: list[Floats]) -> Floats:
    scores = []
    for start in range(0, features[0].shape[1], BATCH_BLOCKS):
        batch = [rows[:, start : start + BATCH_BLOCKS] for rows in features]
        count, inputs = batch[0].shape[1], len(network[0][0])
        padded = np.zeros((inputs, count + -count % TILE_BLOCKS), np.float32)
        np.concatenate(batch, out=padded[:, :count])
        values = padded.T.reshape(-1, TILE_BLOCKS, inputs)
        for weights, bias in network[:-1]:
            values = values @ weights
            values += bias
            np.maximum(values, 0, out=values)
        weights, bias = network[-1]
        scores.append((values @ weights).ravel()[:count] + bias)
    probability: Floats = (1 + np.tanh(np.concatenate(scores) / 2)) / 2
    return probability
