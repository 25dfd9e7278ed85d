"""Which of an article's links lead to somebody else's site."""

from collections.abc import Iterable
from urllib.parse import urlsplit

from parcferme.analyse.deconstruct.labels.address import registered_labels

_MAX_LINKS = 200
"""The rubric asks only whether there are any, so a link farm need not be read to its end."""
_SHARING = ("/share", "/intent/", "/send", "/pin/create", "/submit")


def outside_sites(url: str | None, links: Iterable[str]) -> set[str]:
    """The other sites that the text links to. Without the article's own address, no link is known to be outside."""
    own = _site(url or "")
    if own is None:
        return set()
    return {site for link in list(links)[:_MAX_LINKS] if (site := _site(link, cited=True)) and site != own}


def _site(url: str, *, cited: bool = False) -> str | None:
    try:
        parts = urlsplit(url)
    except ValueError:
        return None
    if parts.scheme not in ("http", "https") or not parts.hostname:
        return None
    # A share button or a bare home page cites nothing.
    if cited and (parts.path in ("", "/") or parts.path.startswith(_SHARING)):
        return None
    host = parts.hostname.rstrip(".").split(".")
    return ".".join(host[-registered_labels(host) :])
