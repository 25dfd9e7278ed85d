"""What must happen once before analysis, in the coordinating process. Light to import."""

from collections.abc import Callable

from parcferme.analyse.deconstruct.domain.taxonomy import taxonomy_for
from parcferme.analyse.text.vectors.location import fetch_encoder, log
from parcferme.settings.schema import Settings


def prepare(settings: Settings, tell: Callable[[str], None] = log.error) -> None:
    """Raise `SettingsError` for a bad labels file, and download the encoder if it is needed and not yet here."""
    if settings.labels:
        taxonomy_for(settings)
    if settings.tier == "models":
        fetch_encoder(settings.encoder, tell)
