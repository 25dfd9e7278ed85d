"""Takes logins and secret parameters' values out of text that is shown. Masking twice changes nothing more."""

import re
from functools import cache, lru_cache
from typing import Annotated
from urllib.parse import unquote

from pydantic import AfterValidator, JsonValue

from parcferme.formats.addresses import web_address
from parcferme.formats.typed_toml import package_data

MASK = "***"

# An address inside another is percent-encoded once more at each level: & becomes %26, then %2526.
_ESCAPE = r"%(?:25){0,5}"
_PARAMETER = re.compile(
    rf"(?P<opener>[?&#;]|\\u0026|{_ESCAPE}(?:3F|26|23|3B))(?P<entity>amp(?:;|{_ESCAPE}3B))?"
    rf"(?P<name>(?:[\w.\[\]-]|{_ESCAPE}(?!25|3[BDF]|2[36])[0-9A-F]{{2}}){{1,80}}+)(?P<equals>=|{_ESCAPE}3D)",
    re.IGNORECASE,
)
_LOGIN = re.compile(r"(://)[^/\\?#\s]*@")
_ENCODED_LOGIN = re.compile(rf'((?::|{_ESCAPE}3A)(/|{_ESCAPE}2F)\2)(?:(?!\2)[^\s/\\?#&"])*{_ESCAPE}40', re.IGNORECASE)
_MISTYPED_LOGIN = re.compile(
    r'(?:(https?://)|(?<![^\s"]))(?!mailto:)[^\s:/\\@?#"\[]++:(?![/\\]|\d++[/?#])(?:(?!://)[^\s"\\])+(?<![/=])@'
    r"(?=[\w-]++(?:\.[\w-]++)++(?::\d++)?(?(1)|[/?]))",
    re.IGNORECASE,
)
"""A login in an address that lacks its scheme, or whose password holds `/`, `?` or `#`. Not an email address."""
_MASKED_ALREADY = re.compile(rf"{re.escape(MASK)}(?::\d+)?")  # A list's name may be followed by a line's number.
_PLAIN_VALUE = re.compile(r"\d+|.{1,7}")
_CLOSING_MARKS = ".,:;)]}'`…”’"


def masked(text: str) -> str:
    """Mask the addresses in any text. An address ends at a space or a quotation mark.

    >>> masked("See https://me:pw@example.com/a?page=2&API_Key=k3y.")
    'See https://example.com/a?page=2&API_Key=***.'
    >>> masked("/login?next=%2Fa%3Ftoken%3Dt0ken%26page%3D2")
    '/login?next=%2Fa%3Ftoken%3D***%26page%3D2'
    """
    return _without_values(without_logins(text), to_the_end=False)


def masked_name(name: str) -> str:
    """Mask an input's name. If the whole name is an address, a secret may hold spaces and quotation marks.

    >>> masked_name("https://example.com/a?password=two words&page=2")
    'https://example.com/a?password=***&page=2'
    """
    is_address = "=" in name and MASK not in name and web_address(name) is not None
    return _without_values(without_logins(name), to_the_end=is_address)


def masked_json(value: JsonValue) -> JsonValue:
    if isinstance(value, str):
        return masked(value)
    if isinstance(value, list):
        return [masked_json(each) for each in value]
    if not isinstance(value, dict):
        return value
    shown: dict[str, JsonValue] = {}
    for place, (key, each) in enumerate(value.items(), 1):
        name = masked(key)
        is_taken = name != key and (name in shown or name in value)
        shown[f"{name} ({place})" if is_taken else name] = masked_json(each)
    return shown


Masked = Annotated[str, AfterValidator(masked)]
MaskedName = Annotated[str, AfterValidator(masked_name)]


def without_logins(text: str) -> str:
    """
    >>> without_logins("https://me:secret@example.com/@desk")
    'https://example.com/@desk'
    """
    if "@" in text:
        text = _MISTYPED_LOGIN.sub(r"\1", _LOGIN.sub(r"\1", text))
    return _ENCODED_LOGIN.sub(r"\1", text) if "%" in text else text


def _without_values(text: str, *, to_the_end: bool) -> str:
    parts: list[str] = []
    copied = at = 0
    while parameter := _PARAMETER.search(text, at):
        at = parameter.end()
        if (kind := _kind_of(parameter["name"])) is None:
            continue
        in_path = parameter["opener"].upper().endswith((";", "3B"))  # As in /story;jsessionid=1?page=2
        end = _value_end(len(parameter["equals"]) // 2, in_path, to_the_end).search(text, at)
        value = text[at : end.start() if end else len(text)]
        if not to_the_end:
            value = value.rstrip(_CLOSING_MARKS)
        if value and not _MASKED_ALREADY.fullmatch(value) and (kind == "always" or not _PLAIN_VALUE.fullmatch(value)):
            parts += (text[copied:at], MASK)
            copied = at = at + len(value)
    return "".join((*parts, text[copied:]))


@cache
def _value_end(depth: int, in_path: bool, to_the_end: bool) -> re.Pattern[str]:
    """A value that was encoded `depth` times ends at a separator that was encoded no more often."""
    separators = "&#?;" if in_path else "&#"
    ends = [f"[{separators}]"]
    if depth:
        ends.append(f"%(?:25){{0,{depth - 1}}}(?:{'|'.join(f'{ord(each):X}' for each in separators)})")
    if not to_the_end:
        ends.append(r'[\s\x00-\x1f"<>]|\\(?!u(?!0026))')
    return re.compile("|".join(ends), re.IGNORECASE)


@lru_cache(maxsize=1024)
def _kind_of(name: str) -> str | None:
    """The list of secret_parameters.toml that holds this name."""
    while (decoded := unquote(name)) != name:
        name = decoded
    words, lists = re.findall(r"[^\W_]+", name.lower()), _lists()
    if words and lists["always"].fullmatch(words[-1]):
        return "always"
    return next((kind for kind, names in lists.items() if names.fullmatch("".join(words))), None)


@cache
def _lists() -> dict[str, re.Pattern[str]]:
    lists = package_data(__package__, "secret_parameters")
    return {kind: re.compile("|".join(names).replace("*", ".*")) for kind, names in lists.items()}
