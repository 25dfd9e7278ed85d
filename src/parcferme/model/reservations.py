"""What a publisher asks of those who mine its articles, or give them to AI systems."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from pydantic import TypeAdapter

from parcferme.formats.addresses import web_address
from parcferme.formats.masking import MaskedName
from parcferme.model.capture import Capture
from parcferme.model.evidence import Frozen

Signal = Literal["tdm-reservation", "noai", "ai-input=no", "ai-train=no", "search=no", "unknown"]
Place = Literal["robots.txt", "tdmrep.json", "header", "meta"]

META_NAMES = ("robots", "tdm-reservation", "tdm-policy", "content-signal")
UNREAD = "unread"
"""Stands for the statement of a site's file that could not be fetched."""

_INHERITED = "inherited reservations"  # A name like those of `site_header`.
_SITE_FILES: tuple[Place, ...] = ("tdmrep.json", "robots.txt")
_REFUSALS: dict[str, Signal] = {"ai-input": "ai-input=no", "ai-train": "ai-train=no", "search": "search=no"}
_SIGNAL = re.compile(r"""([a-z_-]{1,20})\s{0,9}=\s{0,9}["']?([a-z]+)""")
_NOAI = re.compile(r"(?<![\w-])noai(?![\w-])", re.IGNORECASE)


class Reservation(Frozen):
    signal: Signal
    """`unknown` if the file at `origin` could not be read."""
    origin: Place
    policy: MaskedName | None = None
    """Where the terms of a licence are, if a TDM reservation says."""


_RESERVATIONS = TypeAdapter(tuple[Reservation, ...])


def site_header(place: Place, name: str) -> str:
    """The name under which a capture keeps what a site's file said of it. No real header's name has a space."""
    return f"{place} {name}"


def content_signals(statement: str) -> dict[str, str]:
    """Where one statement says both, its "no" holds.

    >>> content_signals('Search="yes", AI_input = no, ai-input=yes')
    {'search': 'yes', 'ai-input': 'no'}
    """
    pairs = sorted(_SIGNAL.findall(statement.lower()), key=lambda pair: pair[1] == "no")
    return {name.replace("_", "-"): value for name, value in pairs}


def inheriting(copy: Capture, reservations: Iterable[Reservation]) -> Capture:
    """Another copy of a story, such as its AMP page, is bound by what the publisher said of the story."""
    held = tuple(dict.fromkeys((*inherited(copy.headers), *reservations)))
    return replace(copy, headers={**copy.headers, _INHERITED: _RESERVATIONS.dump_json(held).decode()}) if held else copy


def merged_metas(pages: Sequence[Mapping[str, str]]) -> dict[str, str]:
    """The `<meta>` tags of a story's pages, as if one page had them all."""
    said = {name: dict.fromkeys(page[name] for page in pages if name in page) for name in META_NAMES}
    return {
        name: next(iter(values)) if name == "tdm-policy" else ", ".join(values)
        for name, values in said.items()
        if values
    }


def reservations_of(captures: Sequence[Capture], metas: Mapping[str, str]) -> tuple[Reservation, ...] | None:
    """Those of all a story's pages. None for a text that the user supplied, which says nothing of them."""
    if not captures:
        return None
    first = captures[0]
    if (first.content_type or "").startswith("text/plain") and not (first.http_status or first.headers):
        return None
    found = (each for page in captures for each in (*_reservations_in(page.headers, metas), *inherited(page.headers)))
    return tuple(dict.fromkeys(found))


def inherited(headers: Mapping[str, str]) -> tuple[Reservation, ...]:
    return _RESERVATIONS.validate_json(headers[_INHERITED]) if _INHERITED in headers else ()


def _reservations_in(headers: Mapping[str, str], metas: Mapping[str, str]) -> tuple[Reservation, ...]:
    """`metas` holds the page's `<meta>` tags by name."""
    places: dict[Place, Mapping[str, str]] = {"meta": metas, "header": headers}
    for place in _SITE_FILES:
        prefix = site_header(place, "")
        places[place] = {name.removeprefix(prefix): said for name, said in headers.items() if name.startswith(prefix)}
    return (*_tdm(places), *_others(places))


def _tdm(places: Mapping[Place, Mapping[str, str]]) -> Iterator[Reservation]:
    """In the TDM Reservation Protocol, a page overrides its header, and a header the site's file."""
    values = {place: re.findall(r"[^\s,]+", said.get("tdm-reservation", "")) for place, said in places.items()}
    policies = (web_address(said.get("tdm-policy", "")) for said in places.values())
    statements = ((place, value) for place in places for value in ("1", "0", UNREAD) if value in values[place])
    place, value = next(statements, (None, ""))
    if place and value == "1":
        yield Reservation(signal="tdm-reservation", origin=place, policy=next((p.href for p in policies if p), None))
    elif place == "tdmrep.json" and value == UNREAD:
        yield Reservation(signal="unknown", origin=place)


def _others(places: Mapping[Place, Mapping[str, str]]) -> Iterator[Reservation]:
    for place, said in places.items():
        if _NOAI.search(said.get("robots" if place == "meta" else "x-robots-tag", "")):
            yield Reservation(signal="noai", origin=place)
        statement = said.get("content-signal", "")
        if place == "robots.txt" and statement == UNREAD:
            yield Reservation(signal="unknown", origin=place)
        for name, value in content_signals(statement).items():
            if value == "no" and name in _REFUSALS:
                yield Reservation(signal=_REFUSALS[name], origin=place)
