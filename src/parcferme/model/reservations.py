"""What a publisher asks of those who mine its articles, or give them to AI systems."""

import re
from collections.abc import Iterator, Mapping
from typing import Literal

from parcferme.formats.addresses import web_address
from parcferme.formats.masking import MaskedName
from parcferme.model.evidence import Frozen

Signal = Literal["tdm-reservation", "noai", "ai-input=no", "ai-train=no", "search=no", "unknown"]
Place = Literal["robots.txt", "tdmrep.json", "header", "meta"]

META_NAMES = ("robots", "tdm-reservation", "tdm-policy", "content-signal")
UNREAD = "unread"
"""Stands for the statement of a site's file that could not be fetched."""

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


def site_header(place: Place, name: str) -> str:
    """The name under which a capture keeps what a site's file said of it. No real header's name has a space."""
    return f"{place} {name}"


def content_signals(statement: str) -> dict[str, str]:
    """
    >>> content_signals('Search="yes", AI_input = no')
    {'search': 'yes', 'ai-input': 'no'}
    """
    return {name.replace("_", "-"): value for name, value in _SIGNAL.findall(statement.lower())}


def reservations_in(headers: Mapping[str, str], metas: Mapping[str, str]) -> tuple[Reservation, ...]:
    """`metas` holds the page's `<meta>` tags by name."""
    places: dict[Place, Mapping[str, str]] = {"meta": metas, "header": headers}
    for place in _SITE_FILES:
        prefix = site_header(place, "")
        places[place] = {name.removeprefix(prefix): said for name, said in headers.items() if name.startswith(prefix)}
    return (*_tdm(places), *_others(places))


def _tdm(places: Mapping[Place, Mapping[str, str]]) -> Iterator[Reservation]:
    """In the TDM Reservation Protocol, a page overrides its header, and a header the site's file."""
    statements = [(place, said.get("tdm-reservation", "").strip(), said) for place, said in places.items()]
    policies = (web_address(said.get("tdm-policy", "")) for _, _, said in statements)
    place, value = next(((place, value) for place, value, _ in statements if value in ("0", "1", UNREAD)), (None, ""))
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
