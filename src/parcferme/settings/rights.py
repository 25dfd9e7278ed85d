"""Whether an article may be given to a language model."""

from parcferme.formats.addresses import site_named, source_of
from parcferme.model.record import Record
from parcferme.settings.schema import Settings

ALL_SITES = "all"


def why_withheld(record: Record, settings: Settings) -> str | None:
    """None unless its publisher says `ai-input=no` and the user holds no right to it."""
    refusal = next((each for each in record.reservations or () if each.signal == "ai-input=no"), None)
    if refusal is None:
        return None
    rights = {ALL_SITES if site.lower() == ALL_SITES else site_named(site) for site in settings.ai_input_rights}
    if rights & {ALL_SITES, source_of(record.url) or record.declared_site}:
        return None
    return (
        f"Its publisher says ai-input=no ({refusal.origin})."
        " A user who holds the right can name the site in the setting ai_input_rights."
    )
