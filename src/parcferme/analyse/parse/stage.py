"""The parse stage: captures in, an article or an explained rejection out."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from parcferme.analyse.parse.bare_text import joined, split_paragraphs, split_title
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.document import BareText, JsonReply, open_document
from parcferme.analyse.parse.metadata.read import bare_metadata, read_declared, read_metadata
from parcferme.analyse.parse.parsed import Parsed, Rejected, Try
from parcferme.analyse.parse.status import status_problem
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import FoundText
from parcferme.model.settings import Settings


def parse(
    captures: Sequence[Capture], *, title: str | None, settings: Settings, timer: Callable[[], float]
) -> Parsed | Rejected:
    started = timer()
    result = _read(captures[0], title, settings)
    if isinstance(result, Rejected):
        return replace(result, tries=(Try(None, result.problem, 0, timer() - started),))
    if title and title.strip():
        given = FoundText(state="OBSERVED", value=title.strip(), origin="user", confidence=1)
        result = replace(result, metadata=replace(result.metadata, title=given))
    return replace(result, tries=(Try(None, None, len(result.text), timer() - started),))


def _read(capture: Capture, title: str | None, settings: Settings) -> Parsed | Rejected:
    document = status_problem(capture) or open_document(capture, max_bytes=settings.max_bytes)
    if isinstance(document, Problem):
        return Rejected(document)
    if isinstance(document, JsonReply):
        return Rejected(Problem(Reason.EXTRACTOR_MISSED, ["The reply is JSON."]))
    if isinstance(document, BareText):
        pieces = split_paragraphs(document.text)
        headline, pieces = (None, pieces) if title else split_title(pieces)
        text, paragraphs = joined(pieces)
        if not text:
            return Rejected(Problem(Reason.EMPTY_BODY, ["The text has no visible character."]))
        metadata = bare_metadata(text, capture.url)
        if headline:
            found = FoundText(state="INFERRED", value=headline, origin="rule:first-line", confidence=0.8)
            metadata = replace(metadata, title=found)
        return Parsed(text, paragraphs, metadata, capture.url)
    body = extract_body(document)
    if not body.text:
        return Rejected(Problem(Reason.EXTRACTOR_MISSED, ["No text was found."]), read_declared(document))
    return Parsed(body.text, body.paragraphs, read_metadata(document, body.text, body.first), capture.url, body.links)
