"""The entries of an XML document, one at a time, however sloppily it was written."""

import re
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from html.entities import html5
from itertools import chain
from typing import Any, TypeAlias

from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.settings.schema import Settings
from parcferme.sources.base.containers import Source
from parcferme.sources.base.names import invalid, over_limit, shown
from parcferme.sources.base.streams import CHUNK_BYTES, UTF_32_MARKS, Stream, too_large
from parcferme.sources.feeds.syndication import past_warnings

Element: TypeAlias = Any
"""An lxml element. lxml has no type hints."""

MAX_DEPTH = 200
"""Far more than a story's markup needs."""
MAX_ATTRIBUTES = 200
"""Of one element. lxml's work in listing them grows with the square of their number."""
MAX_HELD_ELEMENTS = 200_000
"""In one entry and around the entries: some 30 MB of tree."""
MAX_DOCUMENT_BYTES = 50 * 1024 * 1024
"""What the sitemap protocol allows once inflated. A larger `max_bytes` raises it."""

_CDATA_MARK = re.compile(r"(<!\[CDATA\[|\]\]>|<!--|-->)")
_CLOSERS = {"<![CDATA[": "]]>", "<!--": "-->"}
_SLOPPY = re.compile(r"&(?:#[0-9]{1,8};|#[xX][0-9a-fA-F]{1,8};|[A-Za-z][A-Za-z0-9]{0,31};)?|<(?=[\s\d=])")
_FORBIDDEN = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_DECLARED_ENTITY = re.compile(
    r"""<!ENTITY\s+(?:%\s+HTML\w{1,16}\s+PUBLIC\s[^<>]*+>(?:\s*+%HTML\w{1,16};)?|(\w{1,32})\s+["'](&#\w{1,8};|[^&<>])["']\s*>)"""
)
_DECLARATION = re.compile(r"[\s\ufeff]*(?:<\?xml\s[^>]*>)?")


def name_of(element: Element) -> str:
    """In lower case, with the prefix that it was written with."""
    return _written(element).lower()


def bare_name(element: Element) -> str:
    return name_of(element).rpartition(":")[2]


def text_of(element: Element) -> str:
    return "".join(element.itertext()).strip()


def own_text(element: Element) -> str:
    """Without the text of the elements inside it."""
    return "".join(filter(None, [element.text, *(child.tail for child in element)])).strip()


def entries(stream: Stream, source: Source, names: tuple[str, ...], *, nested: bool = False) -> Iterator[Element]:
    """Each whole element with one of these names; if they are `nested` by design, each one's start tag.

    An element is gone once the next is asked for. A fault is raised after all that could be read.
    """
    from lxml import etree

    parser = etree.XMLPullParser(
        ("start", "end"),
        recover=True,
        resolve_entities=False,
        no_network=True,
        remove_comments=True,
        remove_pis=True,
        huge_tree=True,  # We apply our own limits. libxml2 reports a valid document as broken at its limits.
    )
    depth = held = unused_chars = count = 0
    open_entries: list[tuple[Element, int]] = []
    waiting = spent = None
    pieces = _repaired(_pieces(stream, source), source)
    for piece in pieces:
        unused_chars += len(piece)
        if unused_chars > max(source.settings.max_bytes, 2 * CHUNK_BYTES):
            raise StageFailed(too_large(f"An entry of {source.name}", source.settings.max_bytes))
        parser.feed(piece)
        for event, element in parser.read_events():
            ready = None
            if event == "start":
                depth, held = depth + 1, held + 1
                _check_size(element, depth, held, source)
                # In a broken document, an entry that is still open when the next begins has lost an end tag.
                if bare_name(element) in names and (
                    waiting is None or (element.tag == waiting.tag and _first_fault(parser))
                ):
                    open_entries.append((element, held - 1))
                    ready, waiting = (element, None) if nested else (waiting, element)
            else:
                depth -= 1
                if element is waiting:
                    ready, waiting = element, None
            if ready is not None:
                count, unused_chars = count + 1, 0
                yield ready
            if event == "end" and open_entries and open_entries[-1][0] is element:
                if spent is not None and spent.getparent() is not None:
                    spent.getparent().remove(spent)
                spent, held = open_entries.pop()
            if depth == 0:
                _check_form(parser, source)
                _check_rest(chain([piece.partition(f"</{_written(element)}>")[2]], pieces), names, source)
                return
    _check_form(parser, source)
    cut = f"{source.name} is cut off; whole entries before the cut: {count:,}."
    raise StageFailed(Problem(Reason.TRUNCATED, [cut]))


def document_limit(settings: Settings) -> int:
    return max(settings.max_bytes, MAX_DOCUMENT_BYTES)


def refuse_oversize(stream: Stream, settings: Settings) -> None:
    """Uses up the stream."""
    if stream.is_longer_than(document_limit(settings)):
        raise _oversize(stream.name, settings)


def _written(element: Element) -> str:
    name: str = element.tag.rpartition("}")[2]
    return f"{element.prefix}:{name}" if element.prefix else name


def _oversize(name: str, settings: Settings) -> StageFailed:
    return StageFailed(too_large(f"{name}, once inflated,", document_limit(settings)))


def _check_rest(pieces: Iterator[str], names: tuple[str, ...], source: Source) -> None:
    """Fail if entries follow the root's end tag. Other text there, such as a cache's comment, is ignored."""
    entry_start = re.compile(rf"<(?:{'|'.join(names)})[\s>]", re.IGNORECASE)
    if any(map(entry_start.search, pieces)):
        raise StageFailed(invalid(f"{source.name} has more entries after its last end tag; they were not read."))


def _check_size(element: Element, depth: int, held: int, source: Source) -> None:
    if len(element.attrib) > MAX_ATTRIBUTES:
        message = f"{source.name} has an element with more than {MAX_ATTRIBUTES} attributes."
        raise StageFailed(over_limit(message))
    if depth > MAX_DEPTH:
        raise StageFailed(over_limit(f"{source.name} nests more than {MAX_DEPTH} elements deep."))
    if held > MAX_HELD_ELEMENTS:
        message = f"{source.name} has more than {MAX_HELD_ELEMENTS:,} elements in or around one entry."
        raise StageFailed(over_limit(message))


def _first_fault(parser: Any) -> Any:
    faults = parser.feed_error_log.filter_from_fatals()
    return next((fault for fault in faults if fault.type_name != "ERR_DOCUMENT_END"), None)


def _check_form(parser: Any, source: Source) -> None:
    if fault := _first_fault(parser):
        cause = f"{source.name} is not well-formed XML at line {fault.line}: {shown(fault.message.strip())}."
        raise StageFailed(Problem(Reason.INVALID_INPUT, [cause], ["Entries may be missing from what was read."]))


def _pieces(stream: Stream, source: Source) -> Iterator[str]:
    """Text that ends with `>`, or in a long text before `<` or `&`, so that no mark or reference is split."""
    text, problem = _document(stream, source)
    start = 0
    for at in range(0, len(text), CHUNK_BYTES):
        stop = at + CHUNK_BYTES
        end = text.rfind(">", at, stop) + 1
        if not end and at - start >= CHUNK_BYTES:
            end = max(text.rfind("<", at, stop), text.rfind("&", at, stop))
        if end > start:
            yield text[start:end]
            start = end
        if min(stop, len(text)) - start > source.settings.max_bytes:
            raise StageFailed(too_large(f"An entry of {source.name}", source.settings.max_bytes))
    if problem:
        raise StageFailed(problem)


def _document(stream: Stream, source: Source) -> tuple[str, Problem | None]:
    """The text without its XML declaration or what was printed above it, and the fault that ended it early."""
    from w3lib.encoding import html_to_unicode

    body, problem = stream.read_whole(document_limit(source.settings))
    stream.head.clear()
    if problem and problem.reason is Reason.TOO_LARGE:
        raise _oversize(source.name, source.settings)
    if body.startswith(UTF_32_MARKS):
        body = body.decode("utf-32", "replace").encode("utf-8-sig")
    # A declaration counts only at the very start.
    start = past_warnings(body[:CHUNK_BYTES].decode("latin-1")) or len(body) - len(body.lstrip())
    content_type = source.capture.content_type if source.capture else None
    _, text = html_to_unicode(content_type, body[start:], url=source.capture.url if source.capture else None)
    declaration = _DECLARATION.match(text, past_warnings(text[:CHUNK_BYTES]))
    end = declaration.end() if declaration else 0
    lines_above = body.count(b"\n", 0, start) + text.count("\n", 0, end)
    del body
    return "\n" * lines_above + text[end:], problem


def _repaired(pieces: Iterator[str], source: Source) -> Iterator[str]:
    """Make every character reference numeric, so that the parser neither expands entities nor drops them."""
    closer: str | None = None
    for piece in pieces:
        parts = _CDATA_MARK.split(_FORBIDDEN.sub("", piece))
        for index, part in enumerate(parts):
            if closer:
                if part == closer:
                    closer = None
                elif closer == "-->":
                    parts[index] = "\n" * part.count("\n")
            elif part in _CLOSERS:
                closer = _CLOSERS[part]
            elif "<!ENTITY" in part and "<!ENTITY" in (part := _DECLARED_ENTITY.sub(_unless_html, part)):
                raise StageFailed(invalid(f"{source.name} declares XML entities, which are never expanded or fetched."))
            else:
                parts[index] = "]]&#62;" if part == "]]>" else _SLOPPY.sub(lambda found: _numeric(found[0]), part)
        yield "".join(parts)


def _unless_html(declaration: re.Match[str]) -> str:
    """HTML's entities are known already, so a declaration that only repeats them can go unread."""
    name, value = declaration.groups()
    is_known = name is None or html5.get(f"{name};") == unescape(value)
    return "\n" * declaration[0].count("\n") if is_known else declaration[0]


@lru_cache(maxsize=1024)
def _numeric(written: str) -> str:
    meant = unescape(written) if written.startswith("&#") else html5.get(written[1:], written)
    return "".join(f"&#{ord(character)};" for character in _FORBIDDEN.sub("", meant))
