"""The address of one request, with its credentials set apart so that they cannot reach a record."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import quote, unquote_to_bytes

from ada_url import URL

from parcferme.formats.addresses import web_address
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason

_SCHEME = re.compile(r"\s*([a-z][a-z0-9+.-]{0,30}):", re.IGNORECASE)
_UNDECODED_BYTES = re.compile("[\udc80-\udcff]+")


@dataclass(frozen=True, slots=True)
class Target:
    url: str
    origin: str
    host: str
    login: bytes | None = field(default=None, repr=False)
    """`name:password`, if the address had them."""

    @property
    def authorization(self) -> str | None:
        return f"Basic {b64encode(self.login).decode()}" if self.login else None

    @classmethod
    def parse(cls, text: str) -> "Target":
        address = web_address(text)
        if address is None:
            raise StageFailed(Problem(Reason.INVALID_INPUT, [f"The address {_what_is_wrong(text)}."]))
        return cls._of(address, None)

    def redirected(self, location: str) -> "Target":
        """Where a Location header leads. Credentials follow only within their origin."""
        location = percent_encoded(location)
        address = web_address(location, self.url)
        if address is None:
            observed = f"{self.url} redirects to an address that {_what_is_wrong(location)}."
            advice = "Open the address in a browser and use the web page that it ends on, if there is one."
            raise StageFailed(Problem(Reason.INVALID_INPUT, [observed], advice=advice))
        return self._of(address, self.login if address.origin == self.origin else None)

    @classmethod
    def _of(cls, address: URL, login: bytes | None) -> "Target":
        if address.username or address.password:
            login = unquote_to_bytes(f"{address.username}:{address.password}")
            address.username = address.password = ""
        return cls(address.href, address.origin, address.hostname, login)


def percent_encoded(header: str) -> str:
    """A header's bytes that are not UTF-8, spelt so that the server gets the same bytes back."""
    return _UNDECODED_BYTES.sub(lambda run: quote(run[0], errors="surrogateescape"), header)


def _what_is_wrong(text: str) -> str:
    """Describe the fault without quoting the text, because a password in a malformed address cannot be masked."""
    scheme = _SCHEME.match(text)
    if scheme and scheme[1].lower() not in ("http", "https") and ("@" not in text or "://" in text):
        return f"has the scheme {scheme[1].lower()}:, and only http: and https: are fetched"
    return "is not a well-formed http or https URL"
