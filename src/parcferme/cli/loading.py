"""Imports for the command, which owns its process."""

import gc
from importlib import import_module
from types import ModuleType

from parcferme.analyse.parse.collector import collector_paused


def load(name: str) -> ModuleType:
    """Imports make many objects and no garbage, so the cycle collector never looks at them."""
    with collector_paused():
        module = import_module(name)
        gc.freeze()
    return module
