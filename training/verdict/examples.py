"""The verdict's examples: real pages, real articles that were cut or walled, and plain pages.

Each page is read by the body model that never saw its site, because that is how the verdict meets new pages.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random
from typing import Literal

from evaluation.cut_pages import cut_pages
from evaluation.folds import fold_of
from evaluation.overlap import text_f1
from evaluation.sets import Row
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.verdict.evidence import Evidence, evidence_of
from parcferme.analyse.parse.verdict.view import View
from parcferme.analyse.weights.files import using_weights
from training.body.examples import read_page
from training.datasets import VERDICT_SETS, training_pages
from training.verdict.plain_pages import SHARES, WALLS, PlainPages, Story
from training.verdict.written import Notice, written_notices

WRONG_F1 = 0.7
"""Too few texts are badly wrong, under 0.5, to learn from those alone."""
PLAIN_PAGES = 1_500
"""In each fold."""
_KINDS = {"listing": "section", "collection": "section"} | dict.fromkeys(
    ("forum", "service", "documentation"), "other_page"
)
_CUTS = ("article", "article", "article", "paywall", "paywall", "excerpt", "no_story", "wall")
_MARK = "parcferme-cut"
_WHOLE = dict.fromkeys(("shortfall", "lacks_paid_part", "paid", "trails_off"), 0.0)
"""A brief that is cut from a longer story must not keep the signs of the cut."""


@dataclass(frozen=True, slots=True)
class Example:
    fold: int
    kind: str
    evidence: Evidence
    making: Literal["real", "cut", "plain"]
    row: Row | None = None
    """The labels of the real page that it is, or was cut from."""
    wrong_text: bool | None = None
    """None if the right text is not known."""


def read_examples(corpus: Path, folders: Sequence[Path]) -> Iterator[Example]:
    rows = list(training_pages(corpus, VERDICT_SETS))
    for fold, folder in enumerate(folders):
        with using_weights(folder):
            yield from _fold_examples(corpus, [row for row in rows if fold_of(row["site"], len(folders)) == fold], fold)


def _fold_examples(corpus: Path, rows: list[Row], fold: int) -> Iterator[Example]:
    notices, stories = [notice for notice in written_notices() if notice.fold == fold], []
    for row in rows:
        view, kind = _view(read_page(corpus / "pages", row)), _KINDS.get(row["kind"], row["kind"])
        is_labelled = kind == "article" and view.text and row.keys() & {"body", "with"}
        is_wrong = text_f1(row, view.text) < WRONG_F1 if is_labelled else None
        yield Example(fold, kind, evidence_of(view), "real", row, is_wrong)
        prose = [line for line in view.paragraphs if 50 < len(line) < 450]
        if kind == "article" and not is_wrong and len(prose) > 2 and (title := view.metadata.title.value):
            # Most of the corpus is in English or German, so the other languages are drawn more often.
            stories += [Story(title, prose[:9], row.get("url"))] * (1 if row.get("language") in ("en", "de") else 3)
            yield from _cut_examples(view, row, fold, notices)
        elif kind in WALLS and kind != "js_shell" and 60 < len(view.text) < 900 and len(view.blocks) < 25:
            notices.append(Notice(kind, fold, view.heading, tuple(view.paragraphs)))
    random = Random(fold)
    requests = {line for notice in notices if notice.kind == "consent_wall" for line in notice.lines}
    pages = PlainPages(stories, notices, random)
    for kind in random.choices(list(SHARES), list(SHARES.values()), k=PLAIN_PAGES):
        view = _view(pages.page(kind))
        is_misread = not view.text or not requests.isdisjoint(view.paragraphs)
        if kind != "article" or not is_misread:
            is_wrong = False if kind == "article" and view.body.confidence > 0.7 else None
            yield Example(fold, kind, evidence_of(view), "plain", wrong_text=is_wrong)


def _cut_examples(view: View, row: Row, fold: int, notices: list[Notice]) -> Iterator[Example]:
    """The article as a brief, a teaser or an excerpt, or with nothing or a wall in its story's place."""
    random = Random(row["id"])
    kind = random.choice(_CUTS)
    kind = random.choice(["consent_wall", "bot_challenge", "access_denied", "js_shell"]) if kind == "wall" else kind
    keeps_opening = kind in ("article", "paywall", "excerpt")
    for page, left in cut_pages(view, random, _MARK):
        if bool(left) != keeps_opening:
            continue
        wanted = random.choice(["appeal", "consent_wall", None, None]) if kind == "article" else kind
        boxes = [notice for notice in notices if notice.kind == wanted]
        box = f"<div>{random.choice(boxes).html(random)}</div>" if boxes else ""
        cut = _view(Page(page.html.replace(_MARK, box, 1).replace(_MARK, ""), page.url))
        found = sum(len(line) for line in left if line in cut.text)
        if found > len(cut.text) / 2 or (not left and view.paragraphs[-1] not in cut.text):
            evidence = evidence_of(cut)
            whole = replace(evidence, signals=evidence.signals | _WHOLE)
            yield Example(fold, kind, whole if kind == "article" else evidence, "cut", row)
        return


def _view(page: Page) -> View:
    body = extract_body(page)
    return View(page, body, body.blocks)
