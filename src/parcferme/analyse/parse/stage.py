"""The parse stage: captures in, an article or an explained rejection out."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from parcferme.analyse.parse.bare_text import printable, split_paragraphs, split_title
from parcferme.analyse.parse.body.body import Body, join_paragraphs
from parcferme.analyse.parse.collector import collector_paused
from parcferme.analyse.parse.document import BareText, Document, JsonReply, PdfFile, open_document
from parcferme.analyse.parse.embedded.recover import merged_metadata
from parcferme.analyse.parse.markdown import to_markdown
from parcferme.analyse.parse.metadata.read import bare_metadata, read_declared, read_metadata
from parcferme.analyse.parse.next_pages import earlier_pages, next_page, pieces_of, trail_after
from parcferme.analyse.parse.overrides import read_with_selectors, selected_metadata, selectors_for
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.parsed import Leads, Metadata, Parsed, Rejected, Trail
from parcferme.analyse.parse.reading import Extraction, Tries, first_reading, read_page, read_reply
from parcferme.analyse.parse.status import CHALLENGE_STATUSES, status_problem
from parcferme.analyse.parse.verdict.address import redirect_problem
from parcferme.analyse.parse.verdict.damage import cut_off_problem
from parcferme.analyse.parse.verdict.declared import is_flagged_paid
from parcferme.analyse.parse.verdict.garbling import garbling
from parcferme.analyse.parse.verdict.verdict import Verdict, judge_text
from parcferme.analyse.parse.wrappers import unwrapped
from parcferme.model.capture import Capture, Step
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason
from parcferme.model.record import FoundText
from parcferme.model.reservations import merged_metas
from parcferme.settings.schema import Settings

FIRST_LINE_CONFIDENCE = 0.8


@collector_paused()
def parse(
    captures: Sequence[Capture], *, title: str | None, settings: Settings, timer: Callable[[], float]
) -> Parsed | Rejected:
    """Read `captures[0]`, and join the later captures to it as its next pages. `title` is the user's."""
    tries = Tries(timer)
    title = " ".join(printable(title or "").split()) or None
    result = _parse(captures, title, settings, tries)
    if title and isinstance(result, Parsed):
        given = FoundText(state="OBSERVED", value=title, origin="user", confidence=1)
        result = replace(result, metadata=replace(result.metadata, title=given))
    return replace(result, tries=tuple(tries.made))


def _parse(captures: Sequence[Capture], title: str | None, settings: Settings, tries: Tries) -> Parsed | Rejected:
    capture = captures[0]
    document = _open(capture, settings)
    if isinstance(document, Problem):
        tries.add(None, document, 0)
        return Rejected(document)
    if isinstance(document, BareText):
        return _parse_text(document, title, capture.url, tries)
    if isinstance(document, PdfFile):
        return _parse_pdf(document, capture.url, tries)
    reading = _read(document, capture.url, settings, tries)
    if isinstance(reading, Problem):
        return Rejected(reading)
    page = document if isinstance(document, Page) else None
    amp = page.rels.get("amphtml") if page and not is_flagged_paid(page) else None
    if reading.rejection:
        leads = Leads() if reading.rejection.reason is Reason.PAYWALL else Leads(amp=amp)
        return Rejected(reading.rejection, read_declared(page or reading.view.page), leads)
    body, onward, missing, later_wishes = _follow_pages(reading, captures, settings, tries)
    metadata, unmatched = _metadata(reading, page), None
    if later_wishes:
        wishes = merged_metas([metadata.declared.wishes, *later_wishes])
        metadata = replace(metadata, declared=replace(metadata.declared, wishes=wishes))
    if page and (site := selectors_for(page, settings)):
        metadata, unmatched = selected_metadata(page, site, metadata)
    # Once the later pages are joined, it no longer matters that the first held only a part of the story.
    is_joined = len(captures) > 1 and reading.doubt and reading.doubt.reason is Reason.TRUNCATED
    doubt = missing or unmatched or (cut_off_problem(reading.view) if is_joined else reading.doubt)
    if missing and len(captures) == 1:
        tries.made[-1] = replace(tries.made[-1], problem=missing)
    leads = Leads() if doubt and doubt.reason is Reason.PAYWALL else replace(onward, amp=amp)
    markdown = partial(to_markdown, body.text, body.paragraphs, reading.view.blocks, reading.view.page)
    return Parsed(body.text, body.paragraphs, metadata, capture.url, body.links, doubt, leads, markdown=markdown)


def _open(capture: Capture, settings: Settings) -> Document | Problem:
    if len(capture.body) <= settings.max_bytes:  # A larger one is refused below, unopened.
        inner = unwrapped(capture)
        if isinstance(inner, Problem):
            return inner
        capture = inner
    refused = status_problem(capture)
    if refused is None:
        document = open_document(capture, max_bytes=settings.max_bytes)
        return redirect_problem(capture) or document
    if capture.http_status not in CHALLENGE_STATUSES or refused.reason is Reason.BOT_CHALLENGE:
        return refused
    # The status alone does not tell a refusal from a challenge or a paywall.
    document = open_document(capture, max_bytes=settings.max_bytes)
    reading = first_reading(document) if isinstance(document, Page) else None
    shown = reading and (reading.rejection or reading.doubt)
    if shown and shown.reason in (Reason.BOT_CHALLENGE, Reason.PAYWALL):
        return replace(shown, observed=[*refused.observed, *shown.observed])
    return refused


def _read(document: Page | JsonReply, url: str | None, settings: Settings, tries: Tries) -> Extraction | Problem:
    if isinstance(document, JsonReply):
        return read_reply(document.value, url, tries)
    site = selectors_for(document, settings)
    return read_with_selectors(document, site, tries) if site else read_page(document, tries)


def _metadata(reading: Extraction, page: Page | None) -> Metadata:
    view = reading.view
    own = view.metadata
    if reading.embedded_in is None:
        return own
    return merged_metadata(own, read_metadata(page, view.text, None) if page else None, origin=reading.embedded_in)


def _follow_pages(
    reading: Extraction, captures: Sequence[Capture], settings: Settings, tries: Tries
) -> tuple[Body, Leads, Problem | None, list[Mapping[str, str]]]:
    """The joined text, the lead to a page that is still missing, the doubt that remains, and later pages' wishes."""
    wishes: list[Mapping[str, str]] = []
    body, first_url = reading.view.body, captures[0].url
    following, missing = next_page(reading.view, first_url=first_url, number=1)
    damage = earlier_pages(reading.view)
    if not following and len(captures) == 1:
        return body, Leads(), missing or damage, wishes
    pieces, links = pieces_of(body), list(body.links)
    trail = Trail(first_url, 1, len(body.text), frozenset((reading.view.heading, *(text for text, _ in pieces))))
    for number, capture in enumerate(captures[1:], start=2):
        later = _later_page(capture, settings)
        if isinstance(later, Problem) or not (added := pieces_of(later.view.body, without=trail.seen)):
            why = [f"It failed as {later.reason}.", *later.observed] if isinstance(later, Problem) else []
            following, missing = None, Problem(Reason.TRUNCATED, [f"Page {number} of the story added no text.", *why])
            tries.add(Step.NEXT_PAGE, later if isinstance(later, Problem) else missing, trail.text_chars)
            break
        trail = trail_after(trail, added)
        pieces += added
        links += later.view.body.links
        wishes.append(read_declared(later.view.page).wishes)
        following, missing = next_page(later.view, first_url=first_url, number=number)
        # Other doubts are skipped: they compare the text with the whole story's declared length.
        damage = damage or garbling(later.view.text)[0] or cut_off_problem(later.view)
        tries.add(Step.NEXT_PAGE, missing or damage, trail.text_chars)
    text, paragraphs = join_paragraphs(pieces)
    body = replace(body, text=text, paragraphs=paragraphs, links=tuple(dict.fromkeys(links)))
    return body, Leads(following, trail=trail if following else None), missing or damage, wishes


def look_ahead(capture: Capture, trail: Trail, settings: Settings) -> Rejected:
    """Read a later page alone, which makes no article. There are leads only if it adds text and the story goes on."""
    later = _later_page(capture, settings)
    if isinstance(later, Problem):
        return Rejected(later)
    added = pieces_of(later.view.body, without=trail.seen)
    following, missing = next_page(later.view, first_url=trail.first_url, number=trail.pages + 1)
    if added and following and missing:
        return Rejected(missing, leads=Leads(following, trail=trail_after(trail, added)))
    return Rejected(Problem(Reason.TRUNCATED, ["This is the last page that can be read."]))


def _later_page(capture: Capture, settings: Settings) -> Extraction | Problem:
    document = _open(capture, settings)
    if isinstance(document, BareText | PdfFile):
        return Problem(Reason.UNSUPPORTED_TYPE, ["The page is plain text or a PDF."])
    # The whole reading of a later page counts as one try, which the caller times.
    reading = document if isinstance(document, Problem) else _read(document, capture.url, settings, Tries(float))
    return reading if isinstance(reading, Problem) else reading.rejection or reading


def _parse_pdf(document: PdfFile, url: str | None, tries: Tries) -> Parsed | Rejected:
    from parcferme.analyse.parse.pdf.read import read_pdf  # Loads PDFium, which most runs never need.

    read = read_pdf(document.body, url)
    if isinstance(read, Problem):
        tries.add(None, read, 0)
        return Rejected(read)
    tries.add(None, read.doubt, len(read.text))
    return read


def _parse_text(document: BareText, title: str | None, url: str | None, tries: Tries) -> Parsed | Rejected:
    pieces = split_paragraphs(document.text)
    headline, rest = split_title(pieces)
    if headline and (title is None or headline.casefold() == title.casefold()):
        pieces = rest
    text, paragraphs = join_paragraphs(pieces)
    empty = Verdict(Problem(Reason.EMPTY_BODY, ["The text has no visible character."]))
    verdict = judge_text(text, [line for line, _ in pieces]) if text else empty
    problem, garbled = verdict.rejection, verdict.doubt
    tries.add(None, problem or garbled, 0 if problem else len(text))
    if problem:
        return Rejected(problem)
    metadata = bare_metadata(text, url, document.content_language)
    if headline:
        found = FoundText(state="INFERRED", value=headline, origin="rule:first-line", confidence=FIRST_LINE_CONFIDENCE)
        metadata = replace(metadata, title=found)
    return Parsed(text, paragraphs, metadata, url, doubt=garbled)
