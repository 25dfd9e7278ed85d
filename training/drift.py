"""A digest of each model's features on fixed inputs. If it changes, the weights no longer fit the code.

A hash would change with the last bit of a float, which differs between machines. So the digest is the number of values
and a few weighted sums of them, which are compared with a tolerance.
"""

from collections.abc import Iterable
from typing import TypedDict

import numpy as np
from numpy.typing import ArrayLike

from training.probes import PROBES

TOLERANCE = 0.002
"""Rounding errors in float32 move a sum by about 0.00001. One feature that moves by 0.01 is noticed."""
_FREQUENCIES = np.sqrt([2, 3, 5, 7])
_HASH_MODULUS = 1009


class Digest(TypedDict):
    count: int
    sums: list[float]


def feature_digest(name: str) -> Digest:
    return digest_of(PROBES[name]())


def digest_of(features: Iterable[ArrayLike]) -> Digest:
    values = np.concatenate([_small(np.ravel(part)) for part in features])
    sums = np.cos(np.outer(_FREQUENCIES, np.arange(len(values)))) @ values
    return {"count": len(values), "sums": sums.round(4).tolist()}


def agree(first: Digest, second: Digest) -> bool:
    return first["count"] == second["count"] and np.allclose(first["sums"], second["sums"], rtol=0, atol=TOLERANCE)


def _small(values: np.ndarray) -> np.ndarray:
    """Integers may be hashes, whose size would make the sums imprecise."""
    return (values.astype(np.int64) % _HASH_MODULUS if values.dtype.kind in "iu" else values).astype(np.float64)
