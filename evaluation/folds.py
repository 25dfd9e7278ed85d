"""Folds by site, so that a page is never scored by a model that was trained on its site."""

from zlib import crc32

from evaluation.sets import Row
from parcferme.formats.addresses import host_of, registered_domain


def site_of(row: Row) -> str:
    """The registered domain. Pages without an address are grouped by the repository that saved them."""
    if host := host_of(row.get("url") or ""):
        return registered_domain(host)
    return str(row["source"]["repo"] if "source" in row else row["id"])


def fold_of(site: str, folds: int) -> int:
    return crc32(site.encode()) % folds
