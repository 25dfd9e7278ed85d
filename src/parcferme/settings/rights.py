"""Whether an article may be given to a language model."""

from parcferme.formats.addresses import site_named, source_of
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

ALL_SITES = "all"


def rights_in(settings: Settings) -> frozenset[str]:
    """The sites whose articles the user may give to a language model, or `ALL_SITES`."""
    return frozenset(map(site_named, settings.ai_input_rights))


def why_withheld(record: Record, settings: Settings) -> str | None:
    """None unless its publisher says `ai-input=no` and the user holds no right to it."""
    refusal = next((each for each in record.reservations or () if each.signal == "ai-input=no"), None)
    if refusal is None:
        return None
    if rights_in(settings) & {ALL_SITES, source_of(record.url) or record.declared_site}:
        return None
    return (
        f"Its publisher says ai-input=no ({refusal.origin})."
        " A user who holds the right can name the site in the setting ai_input_rights."
    )
