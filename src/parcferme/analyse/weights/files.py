"""Loads weight files: the ones that ship, or another folder's inside `using_weights`."""

import struct
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from functools import cache
from io import BytesIO
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple, TypeVar
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile, ZipInfo

import numpy as np
from isal import isal_zlib
from numpy.typing import NDArray

from parcferme.analyse.weights.manifest import FOLDER, VERSION_DIGITS, read_manifest, sha256_of

Arrays = Mapping[str, NDArray[Any]]
Model = TypeVar("Model")

_ZIP_HEADER = struct.Struct("<26xHH")
"""It precedes each member, and ends with the lengths of the name and the extra field that come next."""
_MAX_NPY_HEADER_BYTES = 4096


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
    return read(_Archive(file.path), *arguments)


class _Archive(Arrays):
    """The arrays of an `.npz`, each read when it is asked for. `np.load` takes twice as long, mostly in zlib."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with ZipFile(path) as archive:
            self._members = {member.filename.removesuffix(".npy"): member for member in archive.infolist()}

    def __iter__(self) -> Iterator[str]:
        return iter(self._members)

    def __len__(self) -> int:
        return len(self._members)

    def __contains__(self, name: object) -> bool:
        return name in self._members

    def __getitem__(self, name: str) -> NDArray[Any]:
        content = self._content(self._members[name])
        header = BytesIO(content[:_MAX_NPY_HEADER_BYTES])
        np.lib.format.read_magic(header)
        shape, by_columns, dtype = np.lib.format.read_array_header_1_0(header)
        return np.frombuffer(content, dtype, offset=header.tell()).reshape(shape, order="F" if by_columns else "C")

    def _content(self, member: ZipInfo) -> memoryview:
        with self._path.open("rb") as file:
            file.seek(member.header_offset)
            name_and_extra = sum(_ZIP_HEADER.unpack(file.read(_ZIP_HEADER.size)))
            content = np.fromfile(file, np.uint8, member.compress_size, offset=name_and_extra).data.toreadonly()
        if member.compress_type == ZIP_DEFLATED:
            # If it does not inflate, the checksum fails.
            with suppress(isal_zlib.error):  # type: ignore[arg-type]
                content = memoryview(isal_zlib.decompress(content, -isal_zlib.MAX_WBITS, member.file_size))
        if isal_zlib.crc32(content) != member.CRC:
            raise BadZipFile(f"{member.filename} in {self._path} is damaged.")
        return content
