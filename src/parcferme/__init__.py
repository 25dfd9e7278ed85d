"""News articles in; a sheet or an explained failure out. The names in `__all__` are the whole public library."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from parcferme.engine.errors import LineBroken
from parcferme.model.version import VERSION
from parcferme.store.errors import StoreError

if TYPE_CHECKING:
    from parcferme.api import Run, deconstruct, deconstruct_text, export, extract, run
    from parcferme.model.article import Article, Failure
    from parcferme.model.reasons import Reason, Stage
    from parcferme.model.record import Record, Status
    from parcferme.settings.loading import SettingsError
else:
    # Loaded on first use: the command must be ready for Ctrl-C before anything slow is imported.
    _HOMES = {
        **dict.fromkeys(("Run", "deconstruct", "deconstruct_text", "export", "extract", "run"), "api"),
        **dict.fromkeys(("Article", "Failure"), "model.article"),
        **dict.fromkeys(("Reason", "Stage"), "model.reasons"),
        **dict.fromkeys(("Record", "Status"), "model.record"),
        "SettingsError": "settings.loading",
    }

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = found = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return found

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = VERSION
__all__ = [
    "Article",
    "Failure",
    "LineBroken",
    "Reason",
    "Record",
    "Run",
    "SettingsError",
    "Stage",
    "Status",
    "StoreError",
    "deconstruct",
    "deconstruct_text",
    "export",
    "extract",
    "run",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
