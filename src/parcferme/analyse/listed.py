"""What a feed or sitemap said of an article fills the gaps that its page leaves."""

from dataclasses import replace

from parcferme.analyse.parse.parsed import Declared, Parsed, Term
from parcferme.model.evidence import Found
from parcferme.model.inputs import Listed
from parcferme.model.record import FoundMoment, FoundText

_CONFIDENCE = 0.9  # A feed's title and time are the publisher's, but are often cut short or those of an update.


def with_categories(declared: Declared, listed: Listed | None) -> Declared:
    terms = tuple(Term(category, "feed") for category in listed.categories) if listed else ()
    return replace(declared, sections=declared.sections + terms) if terms else declared


def with_listing(parsed: Parsed, listed: Listed | None, *, is_feed_text: bool) -> Parsed:
    """Fill in the title and date from the feed. If the text is the feed's own copy, they replace the parsed ones."""
    if listed is None:
        return parsed
    metadata = replace(parsed.metadata, declared=with_categories(parsed.metadata.declared, listed))
    if listed.title and (is_feed_text or not isinstance(metadata.title, Found)):
        title = FoundText(state="OBSERVED", value=listed.title, origin="feed", confidence=_CONFIDENCE)
        metadata = replace(metadata, title=title)
    if listed.published and (is_feed_text or not isinstance(metadata.published, Found)):
        published = FoundMoment(state="OBSERVED", value=listed.published, origin="feed", confidence=_CONFIDENCE)
        metadata = replace(metadata, published=published)
    return replace(parsed, metadata=metadata)
