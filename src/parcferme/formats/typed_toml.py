"""Reads TOML: the files that users write, and the data files that come with parcferme."""

import re
from functools import cache
from importlib.resources import files
from typing import Any

import tomli

_COMMON_MISTAKES = {
    "\xa0": "a no-break space; type a plain one",
    "“": 'curly quotes; type straight ones (")',
    "```": "a Markdown fence (```); remove it",
    r'"[A-Za-z]:\\': "a Windows path in double quotes; use single ones (')",
}


def read_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`, with the place where parsing stopped and the likely cause."""
    try:
        return tomli.loads(text)
    except tomli.TOMLDecodeError as error:
        hints = "".join(f". It holds {what}" for mark, what in _COMMON_MISTAKES.items() if re.search(mark, text))
        raise ValueError(f"{error}{hints}") from error


@cache
def package_data(package: str, name: str) -> dict[str, Any]:
    """The file `data/NAME.toml` of a package. Callers share the result and must not change it."""
    return read_toml(files(package).joinpath(f"data/{name}.toml").read_text("utf-8"))
