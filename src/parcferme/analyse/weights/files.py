"""Opens the weight files that ship with the package."""

from pathlib import Path

import numpy as np
from numpy.lib.npyio import NpzFile

FOLDER = Path(__file__).parent


def open_weights(name: str) -> NpzFile:
    """The arrays of `NAME.npz`, each read when it is asked for. Use it in a `with` block."""
    arrays: NpzFile = np.load(FOLDER / f"{name}.npz")
    return arrays
