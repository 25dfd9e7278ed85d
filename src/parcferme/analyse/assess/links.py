"""Which of an article's links lead to somebody else's site."""

from collections.abc import Sequence

from parcferme.formats.addresses import registered_domain, web_address

_MAX_LINKS = 200
"""The rubric asks only whether there are any, so a link farm need not be read to its end."""
_SHARING = ("/share", "/intent/", "/send", "/pin/create", "/submit")


def outside_sites(url: str | None, links: Sequence[str]) -> set[str]:
    """The other sites that the text links to. Without the article's own address, no link is known to be outside."""
    own = web_address(url or "")
    if own is None:
        return set()
    inside = f"{own.origin}/"
    # A share button or a bare home page cites nothing.
    hosts = {
        address.hostname
        for link in links[:_MAX_LINKS]
        if not link.startswith(inside)
        and (address := web_address(link))
        and (path := address.pathname) != "/"
        and not path.startswith(_SHARING)
    } - {own.hostname}
    return {registered_domain(host) for host in hosts} - {registered_domain(own.hostname)} if hosts else set()
