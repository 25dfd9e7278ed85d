"""A record as a tool's answer: a page of its story, or an error that says why there is none."""

from typing import Annotated

from mcp.server.mcpserver.exceptions import ToolError
from pydantic import Field

from parcferme.agent.untrusted import untrusted
from parcferme.formats.text import parts_of
from parcferme.model.reasons import REASONS
from parcferme.model.record import NO_ARTICLE_DELIVERED, Record
from parcferme.settings.rights import why_withheld
from parcferme.settings.schema import Settings

Page = Annotated[int, Field(ge=1)]

PAGE_CHARS = 12_000


def article_page(record: Record, page: int, settings: Settings, *, accept_suspect: bool) -> str:
    """An error holds none of the page's words, so that a wall is never summarised."""
    fault = record.fault
    if fault and not record.sheet:
        status = f", HTTP {record.raw.http_status}" if record.raw and record.raw.http_status else ""
        retry = "A later try may work." if fault.retryable else "Trying again will not help."
        raise ToolError(
            f"No article was read: {fault.reason} at stage {fault.stage}{status}. {REASONS[fault.reason].meaning}"
            f" {retry} Advice for the user: {fault.advice} Do not guess what the article says."
        )
    if why := why_withheld(record, settings):
        raise ToolError(f"The article is withheld. {why}")
    if fault and fault.reason in NO_ARTICLE_DELIVERED and not accept_suspect:
        raise ToolError(
            f"The page is probably no whole article: {fault.reason}. {REASONS[fault.reason].meaning}"
            f" Advice for the user: {fault.advice} To see its text all the same, pass accept_suspect=true."
        )
    pages = list(parts_of(record.to_markdown(), PAGE_CHARS))
    if page > len(pages):
        raise ToolError(f"page is {page}, but the article has {len(pages)}.")
    notes = [f"Status {record.status}. Page {page} of {len(pages)}."]
    notes += [f"For more, call again with page={page + 1}."] if page < len(pages) else []
    notes += [f"Tell the user of this doubt: {fault.reason}. {REASONS[fault.reason].meaning}"] if fault else []
    if signals := ", ".join(dict.fromkeys(each.signal for each in record.reservations or ())):
        notes.append(f"The publisher's reservations: {signals}.")
    return f"{' '.join(notes)}\n{untrusted(pages[page - 1])}"
