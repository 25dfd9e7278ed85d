"""Reads `manifest.json`, which says how each weight file was made. `python -m training` writes it."""

import json
from hashlib import file_digest
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
MANIFEST = FOLDER / "manifest.json"
VERSION_DIGITS = 12
"""A record names a weight file by this many digits of its SHA-256."""


def read_manifest() -> dict[str, dict[str, Any]]:
    """Each file's entry, by its name. docs/weights.md describes the keys."""
    entries: dict[str, dict[str, Any]] = json.loads(MANIFEST.read_bytes())
    return entries


def sha256_of(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()
