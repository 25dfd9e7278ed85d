"""Loads weight files: the ones that ship, or another folder's inside `using_weights`."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.weights.manifest import FOLDER, VERSION_DIGITS, read_manifest, sha256_of

Arrays = Mapping[str, NDArray[Any]]
Model = TypeVar("Model")


class _File(NamedTuple):
    path: Path
    sha256: str


_replacements: ContextVar[Mapping[str, _File]] = ContextVar("weights", default=MappingProxyType({}))


def load_weights(name: str, read: Callable[..., Model], *arguments: str) -> Model:
    """The result of `read(arrays, *arguments)` for `NAME.npz`. It is cached for each file, so do not cache it again."""
    model: Model = _load(_file(name), read, arguments)
    return model


def named_array(arrays: Arrays, name: str) -> NDArray[Any]:
    """For `load_weights`."""
    return arrays[name]


@contextmanager
def using_weights(folder: Path) -> Iterator[None]:
    """In this block and thread, each `NAME.npz` in `folder` replaces the shipped file of that name."""
    paths = {name: folder / f"{name}.npz" for name in _shipped()}
    found = {name: _File(path, sha256_of(path)) for name, path in paths.items() if path.exists()}
    if not found:
        raise FileNotFoundError(f"{folder} holds none of {', '.join(path.name for path in paths.values())}")
    token = _replacements.set({**_replacements.get(), **found})
    try:
        yield
    finally:
        _replacements.reset(token)


def model_versions() -> dict[str, str]:
    """The start of the SHA-256 of each weight file in use, by its name."""
    return {name: _file(name).sha256[:VERSION_DIGITS] for name in _shipped()}


def _file(name: str) -> _File:
    return _replacements.get().get(name) or _shipped()[name]


@cache
def _shipped() -> dict[str, _File]:
    """Hashing 18 MB would slow every start, so only a file whose size differs from the manifest's is hashed."""
    files = {}
    for name, entry in read_manifest().items():
        path = FOLDER / f"{name}.npz"
        files[name] = _File(path, entry["sha256"] if path.stat().st_size == entry["bytes"] else sha256_of(path))
    return files


@cache
def _load(file: _File, read: Callable[..., Any], arguments: tuple[str, ...]) -> Any:
    with np.load(file.path) as arrays:
        return read(arrays, *arguments)
