"""Web addresses: checking them, and naming the site that they belong to."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from ada_url import URL

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList


def web_address(text: str, base: str | None = None) -> URL | None:
    """The http(s) address that a browser would read in `text`, if there is one."""
    try:
        url = URL(text, base)
    except ValueError:
        return None
    return url if url.protocol in ("http:", "https:") else None


def host_of(url: str) -> str | None:
    address = web_address(url)
    return address.hostname if address else None


def source_of(url: str | None) -> str:
    """The site that reports count an address under; empty for an input without one."""
    address = web_address(url) if url else None
    if address is None:
        return ""
    domain = registered_domain(address.hostname)
    return f"{domain}:{address.port}" if address.port else domain


def site_named(name: str) -> str:
    """The site for a publisher's address, host or name.

    >>> site_named("www.BBC.co.uk"), site_named("Fox  News")
    ('bbc.co.uk', 'fox news')
    """
    name = " ".join(name.lower().split())
    is_address = " " not in name and ("://" in name or "." in name.strip("."))
    return (source_of(name if "://" in name else f"http://{name}") if is_address else "") or name


@lru_cache(maxsize=4096)
def registered_domain(host: str) -> str:
    """`news.example.co.uk` gives `example.co.uk`. An IP address or an unlisted suffix gives the host itself."""
    ending = host.rstrip(".").rpartition(".")[2].lower()
    if "xn--" in host.lower():
        found = _suffixes(None).privatesuffix(host)
    else:
        found = _suffixes(ending).privatesuffix(host) if ending in _rules() else None
    return found or host.removeprefix("www.")


@cache
def _suffixes(ending: str | None) -> "PublicSuffixList":
    """The rules under one top-level domain, or all, in Punycode too. All take longer to load than a page to read."""
    from publicsuffixlist import PublicSuffixList

    # Private suffixes count, or every blog on one platform would be the same site.
    if ending is None:
        return PublicSuffixList(accept_unknown=False)
    return PublicSuffixList(_rules()[ending], accept_unknown=False, accept_encoded_idn=False)


@cache
def _rules() -> Mapping[str, list[str]]:
    """By top-level domain."""
    from publicsuffixlist import PSLFILE

    rules = defaultdict(list)
    for line in Path(PSLFILE).read_text("utf-8").splitlines():
        if line and line[0] != "/":
            rules[line.rpartition(".")[2]].append(line)
    return rules
