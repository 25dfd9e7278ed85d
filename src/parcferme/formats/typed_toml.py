"""TOML that a person wrote. The parser says where it stopped; we add the likely cause."""

import re
import tomllib
from typing import Any

_SLIPS = {
    "\xa0": "a no-break space; type a plain one",
    "“": 'curly quotes; type straight ones (")',
    "```": "a Markdown fence (```); remove it",
    r'"[A-Za-z]:\\': "a Windows path in double quotes; use single ones (')",
}


def read_toml(text: str) -> dict[str, Any]:
    """Raises `ValueError`."""
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        slips = "".join(f". It holds {what}" for mark, what in _SLIPS.items() if re.search(mark, text))
        raise ValueError(f"{error}{slips}") from error
