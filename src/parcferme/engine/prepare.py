"""What must happen once before analysis, in the coordinating process. Light to import."""

from collections.abc import Callable

from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.analyse.text.vectors.location import fetch_models, log
from parcferme.settings.schema import Settings


def prepare(settings: Settings, tell: Callable[[str], None] = log.error) -> None:
    """Raise `SettingsError` for a bad labels file, and download the models that are needed and not yet here."""
    if settings.labels:
        taxonomy_for(settings)
    fetch_models(settings, tell)
