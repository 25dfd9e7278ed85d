"""Keep numpy's matrix products on one thread. Ours are small: further threads only spin, and count as CPU time."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

import numpy  # noqa: F401 - the controller finds only the libraries that are loaded
from threadpoolctl import LibController, ThreadpoolController


@contextmanager
def one_blas_thread() -> Iterator[None]:
    """Among threads, only one that lowered the count puts it back, so the caller's setting is never lost."""
    lowered = [(library, count) for library in _libraries() if (count := library.get_num_threads() or 1) > 1]
    for library, _ in lowered:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in lowered:
            library.set_num_threads(count)


@cache
def _libraries() -> list[LibController]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)
