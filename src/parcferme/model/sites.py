"""A user's settings for one site."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from parcferme.model.addresses import host_of
from parcferme.model.evidence import Frozen, Text


def _is_css(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError as error:
        raise ValueError(f"{selector!r} is not a CSS selector") from error
    return selector


def _site_name(given: str) -> str:
    host = host_of(given if "://" in given else f"https://{given.removeprefix('*.')}")
    if not host:
        raise ValueError(f"{given!r} is not a host name")
    return host.removeprefix("www.")


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Selector = Annotated[Text, AfterValidator(_is_css)]
SiteName = Annotated[str, AfterValidator(_site_name)]


class SiteSettings(Frozen):
    body: Selector | None = None
    title: Selector | None = None
    date: Selector | None = None
    author: Selector | None = None
    drop: Annotated[tuple[Selector, ...], BeforeValidator(_listed)] = ()
