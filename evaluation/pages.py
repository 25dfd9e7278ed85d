"""The sets of saved pages. `folder` holds one folder for each set, with `truth.jsonl` and `pages/ID.html.gz`."""

import gzip
import json
from collections.abc import Iterator
from pathlib import Path

from evaluation.folds import site_of
from evaluation.sets import Row

NO_ARTICLE_KINDS = ("listing", "collection", "product")


def read_rows(folder: Path) -> Iterator[Row]:
    """Each page's labels, with its `set` and `site`."""
    for truth in sorted(folder.glob("*/truth.jsonl")):
        for row in map(json.loads, truth.read_bytes().splitlines()):
            yield row | {"set": truth.parent.name, "site": site_of(row)}


def page_bytes(folder: Path, row: Row) -> bytes:
    return gzip.decompress((folder / row["set"] / "pages" / f"{row['id']}.html.gz").read_bytes())
