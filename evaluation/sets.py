"""The sets of labelled text, each split into a working half to learn from and a reported half to measure on."""

import gzip
import json
import re
from hashlib import sha256
from pathlib import Path
from typing import Any, Literal

Half = Literal["working", "reported"]
Row = dict[str, Any]


def read_jsonl(path: Path) -> list[Row]:
    with gzip.open(path) as lines:
        return [json.loads(line) for line in lines if line.strip()]


def load_set(corpus: Path, name: str, half: Half) -> list[Row]:
    """One half of a set such as `topic/sib200`. `corpus` is the folder that holds `text/`."""
    rows = read_jsonl(corpus / "text" / f"{name}.jsonl.gz")
    return [row for row in rows if half_of(document_of(name, row["id"])) == half]


def document_of(name: str, row_id: str) -> str:
    """What the rows that must stay together share: translations, a document's sentences, articles on one event."""
    if name in ("topic/sib200", "entities/pud"):
        return row_id.rpartition("-")[2]
    if name.endswith("/gum"):
        return re.sub(r"-\d+$", "", row_id)
    if name.endswith("/basil"):
        return row_id.rpartition("_")[0]
    return row_id.partition("#")[0]


def half_of(document: str) -> Half:
    return "reported" if sha256(document.encode()).digest()[0] % 2 else "working"
