"""Two things that should hold for every article, and need no labels.

An article's labels do not depend on its style of quotation marks, and each named speaker is one of its entities,
where those are decided.
"""

from collections.abc import Iterator
from dataclasses import replace

import regex

from evaluation.figures import Check, Figure, shares
from evaluation.pages import page_bytes
from evaluation.parts.sheets import name_key, name_keys, sheet_sets
from evaluation.product import entities_in, extract, fields_of, points_of
from evaluation.selection import Selection
from evaluation.sets import Row

LABELS = ("type", "purpose", "stance", "domain", "time_sensitivity", "source_quality")
PAGE_SETS = ("zyte", "fundus")
OTHER_MARKS = ("\u2018\u2019", "''", "«»")
_NAME = regex.compile(r"\p{Lu}\S+(?: (?:\p{Ll}{1,3} )?\p{Lu}\S*)*")
_ARTICLE = regex.compile(r"(?:The|An|El|La|Le|Les|Los|Las|Il) ")


def figures(selection: Selection) -> Iterator[Figure]:
    """Each figure is the share of cases that break the rule."""
    for name, rows in _article_sets(selection):
        for figure in shares(name, (check for row in rows for check in checks(row))):
            yield replace(figure, value=1 - figure.value)


def checks(row: Row) -> Iterator[Check]:
    fields = fields_of(row["text"], row["title"])
    entities = {entity["name"] for entity in entities_in(fields)}
    are_decided = fields.get("entities", {}).get("value") is not None
    for speaker in sorted({quote["speaker"] for quote in points_of(fields, "quote") if quote["speaker"]}):
        if are_decided and (speaker in entities or is_name(speaker, row)):
            yield Check("speakers_not_entities", speaker in entities, f"{row['id']}: {speaker}")
    # Where „ opens a quotation, “ closes it, so the swap would put the marks the wrong way round.
    if "“" not in row["text"] or "„" in row["text"]:
        return
    for marks in OTHER_MARKS:
        swap = str.maketrans("“”", marks)
        swapped = fields_of(row["text"].translate(swap), row["title"] and row["title"].translate(swap))
        for label in LABELS:
            before, after = (each.get(label, {}).get("value") for each in (fields, swapped))
            yield Check("labels_changed", before == after, f"{row['id']}: {label} {before} is {after} with {marks}")


def is_name(speaker: str, row: Row) -> bool:
    """Whether a speaker is a name and not a pronoun or a description, by the row's labels or else by its capitals."""
    if name_key(speaker) in name_keys(row.get("entities", ())):
        return True
    # German gives every noun a capital.
    if row.get("language") == "de" or not _NAME.fullmatch(speaker) or _ARTICLE.match(speaker):
        return False
    # A single word may have its capital only because it starts a sentence.
    return " " in speaker or bool(regex.search(rf"[\p{{Ll}},”] {regex.escape(speaker)}\b", row["text"]))


def _article_sets(selection: Selection) -> Iterator[tuple[str, list[Row]]]:
    yield from sheet_sets(selection)
    for name, rows in selection.page_sets().items():
        if name in PAGE_SETS or selection.sets:
            found = ((row, extract(page_bytes(selection.corpus / "pages", row), row.get("url"))) for row in rows)
            yield name, [row | {"text": page.text, "title": page.title} for row, page in found if page.flag is None]
