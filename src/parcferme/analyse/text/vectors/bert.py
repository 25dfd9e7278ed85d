"""Runs a pretrained BERT model from its safetensors file, on one CPU thread."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.vectors.location import Pretrained, not_installed


class Bert:
    def __init__(self, model: Pretrained, folder: Path, *, prefix: str = "") -> None:
        """`prefix` starts the names of BERT's own tensors in a file that has a classifier too."""
        try:
            import onnxruntime
            from safetensors import safe_open

            from parcferme.analyse.text.vectors.graph import build_graph
        except ImportError as error:
            raise not_installed(error) from error
        model.check(folder)
        self._weights = cast(Any, safe_open)(folder / "model.safetensors", framework="np")
        # The word vectors stay in the mapped file, which all workers share.
        self._words = self._weights.get_slice(f"{prefix}embeddings.word_embeddings.weight")
        self._places = self.tensor(f"{prefix}embeddings.position_embeddings.weight")
        self._places += self.tensor(f"{prefix}embeddings.token_type_embeddings.weight")[0]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        onnxruntime.disable_telemetry_events()
        graph = build_graph(lambda name: self.tensor(prefix + name))
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def tensor(self, name: str) -> NDArray[np.float32]:
        tensor: NDArray[np.float32] = self._weights.get_tensor(name)
        return tensor

    def states(self, rows: Sequence[Sequence[int]]) -> NDArray[np.float32]:
        """The last layer for equally long rows of token ids."""
        words = np.array([[self._words[token : token + 1][0] for token in row] for row in rows])
        places = np.tile(self._places[: words.shape[1]], (len(rows), 1, 1))
        states: NDArray[np.float32] = self._session.run(None, {"words": words, "places": places})[0]
        return states
