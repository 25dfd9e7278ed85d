"""How inputs are named and told apart."""

import os
import re
from pathlib import Path

from parcferme.formats.addresses import registered_domain, web_address
from parcferme.formats.links import untracked, unwrapped
from parcferme.formats.masking import masked
from parcferme.formats.text import storable
from parcferme.model.inputs import UNREAD, Input, input_id
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

SHOWN_CHARS = 200
"""How much of a bad value a message quotes: enough to find it again."""

SURROGATE = re.compile("[\ud800-\udfff]")
SCHEME = re.compile(r"[a-z][a-z0-9+.-]{1,20}:/|(?:https?|mailto|javascript|data|about):|https?//", re.IGNORECASE)
_NEVER_IN_ADDRESS = re.compile("[\0-\x1f\ufffd\ud800-\udfff]")
MISTYPED_LOGIN = re.compile(
    r"\A(https?://)?(?!mailto:)[^\s:/\\@]+:(?![/\\]|\d+/)\S+@(?=[\w.-]+(?:[:/?]|\Z))", re.IGNORECASE
)
"""A login in a malformed address: the scheme is missing, or the password holds `/`, `?` or `#`."""
_BARE_HOST = re.compile(r"((?:[\w-]{1,63}\.){1,8}[\w-]{2,63})(?::\d{1,5})?(/|\?|$)")


def well_formed(text: str) -> str:
    return SURROGATE.sub("\ufffd", text)


def masked_address(text: str) -> str:
    """Mask text that was typed as an address. Here even `me:pw@host` counts as a login."""
    return masked(MISTYPED_LOGIN.sub(r"\1", text) if "@" in text and not web_address(text) else text)


def shown(text: str) -> str:
    text = masked_address(text)
    return storable(text if len(text) <= SHOWN_CHARS else f"{text[:SHOWN_CHARS]}…")


def address_in(text: str) -> str | None:
    """`text` if it is an http(s) address; with `https://` before it if only that was left out."""
    if _NEVER_IN_ADDRESS.search(text):
        return None
    if bare := _BARE_HOST.match(text):
        host = bare[1].lower()
        # Without "www." or a path, "notes.md" would be a site in Moldova.
        if not (host.startswith("www.") or (bare[2] and _has_public_suffix(host))):
            return None
        text = f"https://{text}"
    return text if web_address(text) else None


def _has_public_suffix(host: str) -> bool:
    return registered_domain(f"a.{host}") != f"a.{host}"


def url_key(url: str) -> str:
    """The same for all spellings of one page's address. A fragment counts only if it is a script's route."""
    address = web_address(url)
    if address is None:
        raise ValueError(f"Not a web address: {url!r}")
    page, _, fragment = address.href.partition("#")
    page = untracked(page) if "?" in page else page
    return f"{page}#{fragment}" if fragment.startswith(("!", "/")) else page


def url_input(url: str, name: str) -> Input:
    url = unwrapped(url)
    return Input(input_id("url", url_key(url)), storable(name), url=url)


def absolute(path: str) -> Path:
    """The absolute path, with symbolic links resolved except in the last part, whose suffix gives the file type."""
    given = Path(path)
    if given.name in ("", ".."):
        return Path(os.path.realpath(given))
    return Path(os.path.realpath(given.parent), given.name)


def file_input(path: Path, name: str, status: os.stat_result) -> Input:
    fingerprint = f"{status.st_size}:{status.st_mtime_ns}"
    return Input(input_id("file", str(path)), storable(name), path=str(path), fingerprint=fingerprint)


def unread_file(path: Path, name: str, problem: Problem) -> Input:
    return Input(input_id("file", str(path)), storable(name), path=str(path), problem=problem, fingerprint=UNREAD)


def invalid(message: str) -> Problem:
    return Problem(Reason.INVALID_INPUT, [storable(message)])


def over_limit(message: str, advice: str | None = None) -> Problem:
    return Problem(Reason.TOO_LARGE, [message], advice=advice)


def junk_address(text: str, where: str = "") -> Input:
    message = f'{where}{": " if where else ""}"{shown(text)}" is not an http or https address.'
    if MISTYPED_LOGIN.match(text):
        message += " Its login is not shown. Put https:// before a login, and percent-encode any / ? or # in it."
    return Input(input_id("junk", text), shown(text) or '""', problem=invalid(message))


def address_input(text: str, where: str) -> Input:
    """An input for an address. The text is never read as a local path."""
    url = address_in(typed := text.strip())
    return url_input(url, typed) if url else junk_address(typed, where)


def id_of(name: str) -> str:
    """The id that this address or path would have as an input."""
    url = address_in(name)
    if url:
        return url_input(url, name).id
    # Do not resolve a network share's path: that would let a remote caller make us contact the machine.
    return input_id("file", name if name.replace("\\", "/").startswith("//") else str(absolute(name)))
