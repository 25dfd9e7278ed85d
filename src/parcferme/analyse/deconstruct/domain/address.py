"""What an address says about where an article is filed."""

import re
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from parcferme.formats.addresses import registered_domain

_MAX_CHARS = 2000
"""Characters of an address that are read. Sections come first, and real ones are far shorter."""
_EXTENSION = re.compile(r"\.[a-z]{2,5}$")
# What follows these is a person's name, a search or a headword, whatever it looks like.
_NOT_FILING = frozenset({"author", "authors", "user", "users", "profile", "search", "wiki"})


@dataclass(frozen=True, slots=True)
class Address:
    sections: tuple[str, ...] = ()
    """Subdomains, then folders, broadest first."""
    last: str = ""
    """The last segment: usually the story's own slug."""
    suffix: str = ""
    """The host's last label, such as `com` or `in`."""
    site: str = ""
    """The registered domain."""


def read_address(url: str | None) -> Address:
    """An address that cannot be parsed gives an empty `Address`."""
    try:
        parts = urlsplit((url or "")[:_MAX_CHARS].strip().lower())
    except ValueError:
        return Address()
    if parts.scheme not in ("http", "https", ""):
        return Address()
    host = (parts.hostname or "").rstrip(".")
    # Most hosts need no list of public suffixes, which is slow to load.
    site = bare if (bare := host.removeprefix("www.")).count(".") < 2 else registered_domain(host)
    subdomains = host.removesuffix(site).split(".")[:-1]
    segments = []
    for segment in filter(None, parts.path.split("/")):
        if segment in _NOT_FILING:
            break
        segments.append(unquote(segment))
    last = _EXTENSION.sub("", segments.pop()) if segments else ""
    return Address((*subdomains, *segments), last, host.rpartition(".")[2], site)
