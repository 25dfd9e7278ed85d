"""News articles in; a sheet or an explained failure out. The names in `__all__` are the whole public library."""

import logging
from importlib import import_module
from typing import TYPE_CHECKING

from parcferme.engine.errors import LineBroken
from parcferme.model.version import VERSION
from parcferme.store.errors import StoreError

if TYPE_CHECKING:
    from parcferme.api.audits import Audit, audit_sheet
    from parcferme.api.desk import brief, people, quotations, records, stories
    from parcferme.api.pages import deconstruct, deconstruct_text, extract
    from parcferme.api.reading import aread, read
    from parcferme.api.runs import Run, export, run
    from parcferme.model.article import Article, Failure
    from parcferme.model.reasons import Reason, Stage
    from parcferme.model.record import Record, Status
    from parcferme.model.story import Story
    from parcferme.settings.loading import SettingsError
else:
    # Loaded on first use: the command must be ready for Ctrl-C before anything slow is imported.
    _HOMES = {
        **dict.fromkeys(("Audit", "audit_sheet"), "api.audits"),
        **dict.fromkeys(("brief", "people", "quotations", "records", "stories"), "api.desk"),
        **dict.fromkeys(("deconstruct", "deconstruct_text", "extract"), "api.pages"),
        **dict.fromkeys(("Run", "export", "run"), "api.runs"),
        **dict.fromkeys(("aread", "read"), "api.reading"),
        "Story": "model.story",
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
    "Audit",
    "Failure",
    "LineBroken",
    "Reason",
    "Record",
    "Run",
    "SettingsError",
    "Stage",
    "Status",
    "StoreError",
    "Story",
    "aread",
    "audit_sheet",
    "brief",
    "deconstruct",
    "deconstruct_text",
    "export",
    "extract",
    "people",
    "quotations",
    "read",
    "records",
    "run",
    "stories",
]

logging.getLogger(__name__).addHandler(logging.NullHandler())
