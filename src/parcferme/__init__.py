"""News articles in; a sheet or an explained failure out. The names in `__all__` are the whole public library."""

import logging

# The sub-package `run` is imported before the function takes its name here, so no later import can take it back.
from parcferme.run.errors import LineBroken

# isort: split
from parcferme.api import deconstruct, deconstruct_text, export, extract, run
from parcferme.model.article import Article, Failure
from parcferme.model.reasons import Reason, Stage
from parcferme.model.record import Record, Status
from parcferme.model.settings_sources import SettingsError
from parcferme.model.version import VERSION
from parcferme.store.errors import StoreError

__version__ = VERSION
__all__ = [
    "Article",
    "Failure",
    "LineBroken",
    "Reason",
    "Record",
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
