"""Whether an article's page is stopped once its story is cut out, as when the story fails to load."""

from collections.abc import Iterator
from random import Random

from w3lib.encoding import html_to_unicode

from evaluation.cut_pages import cut_pages
from evaluation.figures import Check, Figure, shares
from evaluation.fold_models import models_without
from evaluation.overlap import words
from evaluation.pages import page_bytes
from evaluation.product import extract
from evaluation.selection import Selection
from evaluation.sets import Row
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.reading import first_view


def figures(selection: Selection) -> Iterator[Figure]:
    checks = {
        name: [check for row in rows if row["kind"] == "article" for check in _checks(selection, row)]
        for name, rows in selection.page_sets().items()
    }
    if len(checks) > 1:
        checks["all"] = [check for of_set in checks.values() for check in of_set]
    for name, of_set in checks.items():
        yield from shares(name, of_set)


def _checks(selection: Selection, row: Row) -> list[Check]:
    """It is also right to find the story elsewhere in the page, such as in its JSON-LD."""
    html = html_to_unicode(None, page_bytes(selection.corpus / "pages", row))[1]
    with models_without(row["site"], selection.folds):
        view = first_view(Page(html, row.get("url")))
        story = set(words(view.text.casefold()))
        # The byte order mark overrides the charset that the page declares.
        results = [
            extract(page.html.encode("utf-8-sig"), page.url) for page, left in cut_pages(view, Random(0)) if not left
        ]
    return [
        Check(
            "emptied_stopped",
            found.flag is not None or len(story.intersection(words(found.text.casefold()))) > len(story) / 2,
            f"{row['id']}: {found.text}",
        )
        for found in results
    ]
