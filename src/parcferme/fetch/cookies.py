"""The cookies that servers set during one chain of redirects."""

import re
from collections.abc import Iterable

from aiohttp import CookieJar
from yarl import URL

_VALUE_START = re.compile(r"=[ \t]*")
_MARK = "_"
"""Put before each value to stop aiohttp changing its quotes: it must go back as it came (RFC 6265, 5.4)."""


class Cookies:
    def __init__(self) -> None:
        self._jar = CookieJar(unsafe=True, quote_cookie=False)

    def keep(self, set_cookie_lines: Iterable[str], url: URL, *, https_only: bool) -> None:
        secure = "; Secure" if https_only else ""
        lines = [_VALUE_START.sub(f"={_MARK}", line, count=1) + secure for line in set_cookie_lines]
        self._jar.update_cookies_from_headers(lines, url)

    def header(self, url: URL, own: str) -> str:
        """The Cookie header for `url`. A server's cookie replaces one of the same name in `own`, the user's header."""
        cookies = self._jar.filter_cookies(url)
        pairs = [pair for pair in own.split("; ") if pair.partition("=")[0] not in cookies]
        pairs += (f"{name}={cookie.value.removeprefix(_MARK)}" for name, cookie in cookies.items())
        return "; ".join(pair for pair in pairs if pair and pair.isprintable())
