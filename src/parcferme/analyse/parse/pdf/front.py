"""The title, date and authors that a PDF shows above its text. The file's own dates and author are not used."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import takewhile

from parcferme.analyse.parse.bare_text import ends_sentence, printable, split_title
from parcferme.analyse.parse.metadata.date_labels import labels
from parcferme.analyse.parse.metadata.moments import Locale, dates_in, day_of
from parcferme.analyse.parse.metadata.names import grammar, names_in
from parcferme.analyse.parse.metadata.stated_titles import is_label
from parcferme.analyse.parse.metadata.strings import key
from parcferme.analyse.parse.parsed import Metadata
from parcferme.analyse.parse.pdf.paragraphs import Block
from parcferme.model.evidence import Indeterminate, Unknown
from parcferme.model.record import FoundMoment, FoundNames, FoundText

MAX_FRONT_BLOCKS = 20
MIN_PROSE_CHARS = 80
CONFIDENCE = 0.8
"""Set, not fitted."""

_NO_TITLE = re.compile(
    r"^(?:microsoft \w+|untitled|document\d*$|about:|https?:|file:)"
    r"|\.[a-z]{3,4}$|[_\\\ufffd]|\btemplate\b",
    re.IGNORECASE,
)
_FIELDS = re.compile(r" [|·•] ")
_DATE_LABEL = r"(?i:dated?|date of (?:issue|decision|judge?ment)|issued(?: on)?|(?:press|news) release,?|datum|दिनांक)"
_CAPITALISED = r"[^\Wa-z\d][^\s\d,:]*"
_PLACE = rf"(?:{_CAPITALISED},? ){{0,3}}{_CAPITALISED},(?: \w{{2,3}})?"  # "New Delhi," or "Berlin, den"
_BEFORE_DATE = re.compile(rf"(?:(?:{_DATE_LABEL}|{_PLACE})[:. ]*)?\(?")
_AFTER_DATE = re.compile(r"\)?(?:\.?$|,? (?:at )?\d\d?[:.]\d\d| ?(?:[(/][\w ]+[)/] ?)?[-–—:|·•])")


def with_front(metadata: Metadata, blocks: list[Block], stated_title: str) -> tuple[Metadata, list[Block]]:
    """`metadata` with what the first page shows, and the blocks without the title and the byline."""
    opening = [block for block in blocks[:MAX_FRONT_BLOCKS] if block.first.page == blocks[0].first.page]
    front = list(takewhile(lambda block: not _is_prose(block), opening))
    locale = Locale(metadata.language.value)
    credits = {block: names for block in front if (names := _names(block.text, locale))}
    undated = [block for block in front if block not in credits and not any(_dates(block.text, locale))]
    title, heading = _title(undated, " ".join(printable(stated_title).split()), is_alone=len(blocks) == 1)
    if title:
        metadata = replace(metadata, title=title)
    byline = next(iter(credits), None)
    if byline:
        named = FoundNames(state="INFERRED", value=credits[byline], origin="rule:pdf-byline", confidence=CONFIDENCE)
        metadata = replace(metadata, authors=named)
    dated = (block for block in opening[: len(front) + 1] if block is not heading)
    moments = [moment for block in dated for readings in _dates(block.text, locale) for moment in readings]
    if len(set(map(day_of, moments))) == 1:
        shown = FoundMoment(state="INFERRED", value=moments[0], origin="rule:pdf-dateline", confidence=CONFIDENCE)
        metadata = replace(metadata, published=shown)
    elif moments and metadata.published.value is None:
        metadata = replace(metadata, published=Indeterminate(reason=Unknown.AMBIGUOUS))
    return metadata, [block for block in blocks if block is not heading and block is not byline] or blocks


def _is_prose(block: Block) -> bool:
    return block.kind != "heading" and len(block.text) >= MIN_PROSE_CHARS and ends_sentence(block.text)


def _title(front: list[Block], stated: str, *, is_alone: bool) -> tuple[FoundText | None, Block | None]:
    stated = "" if _NO_TITLE.search(stated) or is_label(stated) else stated
    if same := next((block for block in front if stated and key(block.text) == key(stated)), None):
        return FoundText(state="OBSERVED", value=same.text, origin="page", confidence=1), same
    # A letterhead or "PRESS RELEASE" may be set larger than the headline, but is short or in capitals.
    headings = [block for block in front if block.kind == "heading" and any(map(str.isalpha, block.text))]
    best = max(
        headings, key=lambda each: (not is_label(each.text), not each.text.isupper(), each.first.size), default=None
    )
    if stated and (best is None or is_label(best.text)):
        return FoundText(state="OBSERVED", value=stated, origin="meta", confidence=CONFIDENCE), None
    if best is None and front and not is_alone and split_title([(front[0].text, front[0].kind)] * 2)[0]:
        best = front[0]
    if best is None:
        return None, None
    return FoundText(state="INFERRED", value=best.text, origin="rule:pdf-heading", confidence=CONFIDENCE), best


def _names(text: str, locale: Locale) -> tuple[str, ...]:
    if not (lead := grammar().lead.match(text)):
        return ()
    credit = _FIELDS.split(text[lead.end() :])[0]
    end = min((mention.start for mention in dates_in(credit, locale)), default=None)
    return tuple(names_in(credit[:end], declared=False))


def _dates(text: str, locale: Locale) -> Iterator[tuple[date, ...]]:
    """Dates that stand alone, after a label or a byline, or in a dateline such as "GENEVA, 14 March 2026 –"."""
    for mention in dates_in(text, locale)[:1]:
        before = _FIELDS.split(text[: mention.start].removesuffix(" | "))[-1]
        label = labels().match(before.lower())
        is_labelled = label and label.lastgroup == "first" and len(before.rstrip(": ")) - label.end() <= len("ished on")
        is_introduced = is_labelled or _BEFORE_DATE.fullmatch(before) or _names(text, locale)
        if is_introduced and _AFTER_DATE.match(text, mention.end):
            yield mention.readings
