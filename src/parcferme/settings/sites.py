"""A user's settings for one site."""

from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field, SecretStr, StringConstraints

from parcferme.formats.addresses import web_address
from parcferme.model.evidence import Frozen, Text


def _is_css(selector: str) -> str:
    from selectolax.lexbor import LexborHTMLParser, SelectolaxError

    try:
        LexborHTMLParser("").css(selector)
    except SelectolaxError as error:
        raise ValueError(f"{selector!r} is not a CSS selector") from error
    return selector


def _site_name(given: str) -> str:
    address = web_address(given if "://" in given else f"https://{given.removeprefix('*.')}")
    if address is None:
        raise ValueError(f"{given!r} is not a host name")
    return address.host.removeprefix("www.")


def _as_cookie_line(value: object) -> object:
    return "; ".join(f"{name}={each}" for name, each in value.items()) if isinstance(value, dict) else value


def _fits_a_header(secret: SecretStr) -> SecretStr:
    if not (secret.get_secret_value().isprintable() and secret.get_secret_value().isascii()):
        raise ValueError("a header or cookie must be one line of ASCII")
    return secret


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


Selector = Annotated[Text, AfterValidator(_is_css)]
HeaderName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]+$")]
HeaderValue = Annotated[SecretStr, AfterValidator(_fits_a_header)]
SiteName = Annotated[str, AfterValidator(_site_name)]


class SiteSettings(Frozen):
    body: Selector | None = None
    title: Selector | None = None
    date: Selector | None = None
    author: Selector | None = None
    drop: Annotated[tuple[Selector, ...], BeforeValidator(_listed)] = ()
    # Left out of every dump, and so of the digest in each record.
    cookies: Annotated[HeaderValue | None, BeforeValidator(_as_cookie_line)] = Field(None, exclude=True)
    headers: dict[HeaderName, HeaderValue] = Field(default_factory=dict, exclude=True)

    def cookie_pairs(self) -> list[tuple[str, str]]:
        line = self.cookies.get_secret_value().removeprefix("Cookie:") if self.cookies else ""
        pairs = (pair.strip().partition("=") for pair in line.split(";"))
        return [(name, value) for name, _, value in pairs if name]
