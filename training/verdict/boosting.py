"""Fits the trees that tell articles from all other pages."""

from typing import Any

import lightgbm
import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.parse.verdict.trees import DEPTH, Trees
from parcferme.analyse.text.vectors.static import Vectors

ROUNDS = 300
_SETTINGS = {
    "objective": "binary", "learning_rate": 0.07, "num_leaves": 24, "max_depth": DEPTH, "feature_fraction": 0.2,
    "lambda_l2": 3, "max_bin": 31, "seed": 0, "deterministic": True, "num_threads": 1, "verbose": -1,
}  # fmt: skip


def fit_trees(table: Vectors, truth: NDArray[np.bool_], weights: Vectors) -> Trees:
    booster = lightgbm.train(_SETTINGS, lightgbm.Dataset(table, truth, weight=weights), ROUNDS)
    nodes: list[tuple[int, float, int, int]] = []

    def add(node: dict[str, Any]) -> int:
        if "leaf_value" in node:
            nodes.append((0, node["leaf_value"], len(nodes), len(nodes)))
        else:
            left, right = add(node["left_child"]), add(node["right_child"])
            nodes.append((node["split_feature"], node["threshold"], left, right))
        return len(nodes) - 1

    roots = [add(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]]
    features, thresholds, *children = zip(*nodes, strict=True)
    return Trees(np.array(roots), np.array(features), np.array(thresholds, np.float32), np.array(children).T.ravel())
