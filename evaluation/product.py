"""Calls parcferme's public functions. A bug or a broken model stops the evaluation instead of lowering a score."""

from collections.abc import Sequence
from dataclasses import dataclass

import parcferme
from evaluation.labels import Answer
from evaluation.sets import Row

_BROKEN = ("internal_error", "model_error")


@dataclass(frozen=True, slots=True)
class Extraction:
    """What parcferme or a peer found on a page."""

    text: str = ""
    title: str | None = None
    authors: Sequence[str] = ()
    date: str | None = None
    """As YYYY-MM-DD."""
    flag: str | None = None
    """Why the page failed or is suspect. None means that it passed as OK."""


def extract(html: bytes, url: str | None) -> Extraction:
    result = parcferme.extract(html, url)
    if isinstance(result, parcferme.Failure):
        _stop_if_broken(result.reason, result.observed)
        return Extraction(flag=result.reason)
    date = result.published.isoformat()[:10] if result.published else None
    return Extraction(result.text, result.title, result.authors, date, result.suspect)


def fields_of(text: str, title: str | None = None) -> Row:
    """The fields of a text's sheet and assessment in one dictionary, with its `text`. A failed text lacks them."""
    record = parcferme.deconstruct_text(text, title).to_dict()
    if fault := record.get("fault"):
        _stop_if_broken(fault["reason"], fault["observed"])
    return {**(record["article"] or {}), **(record["sheet"] or {}), **(record["assessment"] or {})}


def value_of(fields: Row, name: str) -> str | None:
    """A domain is given by its top level."""
    field = fields.get(name, {})
    value: str | None = field["path"][0] if field.get("path") else field.get("value")
    return value


def answer_of(fields: Row, name: str, truth: str, row_id: str) -> Answer:
    return Answer(truth, value_of(fields, name), fields.get(name, {}).get("confidence", 0), row_id)


def points_of(fields: Row, kind: str | None = None) -> list[Row]:
    return [point for point in fields.get("information_points", ()) if kind in (None, point["kind"])]


def entities_in(fields: Row) -> list[Row]:
    return list(fields.get("entities", {}).get("value") or ())


def _stop_if_broken(reason: str, observed: Sequence[str]) -> None:
    if reason in _BROKEN:
        raise RuntimeError("\n".join([f"parcferme gave {reason}:", *observed]))
