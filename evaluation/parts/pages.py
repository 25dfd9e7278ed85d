"""Text, metadata and verdict of saved pages, as `parcferme.extract` gives them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, harmonic_mean

from evaluation.figures import Check, Figure, shares
from evaluation.fold_models import models_without
from evaluation.overlap import Overlap, author_overlap, body_overlap, letters, pooled, snippet_overlap, words
from evaluation.pages import NO_ARTICLE_KINDS, page_bytes
from evaluation.peers import run_peer
from evaluation.product import Extraction, extract
from evaluation.selection import Selection
from evaluation.sets import Row

BADLY_WRONG_F1 = 0.5
LISTED_F1 = 0.9
"""A body under this is listed as an error."""
MIN_STORY_WORDS = 100
POOLED_SETS = ("zyte", "fundus", "wcxb", "readability")
"""The sets with a whole body for every article. They are also scored together."""
WALL_REASONS = {
    "access_denied": {"access_denied"},
    "bot_challenge": {"bot_challenge"},
    "consent_wall": {"consent_wall"},
    "js_shell": {"js_shell"},
    "login": {"paywall", "access_denied"},
    "not_found": {"not_found"},
    "parked": {"not_found", "not_an_article"},
    "paywall": {"paywall"},
    "server_error": {"server_error"},
}
"""For each kind of wall, the reasons that count as right."""
_FAULTS = ("lost", "badly_wrong", "non_article_passed")
"""These figures are the share of cases that went wrong."""


@dataclass(frozen=True)
class Result:
    """A page's labels, and what one extractor found on it."""

    row: Row
    found: Extraction

    @cached_property
    def body(self) -> Overlap:
        return body_overlap(self.row["body"], self.found.text)


def figures(selection: Selection) -> Iterator[Figure]:
    results = {name: _read(selection, rows) for name, rows in selection.page_sets().items()}
    if results.keys() >= set(POOLED_SETS):
        results["+".join(POOLED_SETS)] = [page for name in POOLED_SETS for page in results[name]]
    for name, pages in results.items():
        ours, *others = (list(score(name, column)) for column in zip(*pages, strict=True))
        peers = {peer: {f.name: f.value for f in found} for peer, found in zip(selection.peers, others, strict=True)}
        for figure in ours:
            beside = {peer: values[figure.name] for peer, values in peers.items() if figure.name in values}
            yield replace(figure, beside=beside)


def score(name: str, results: Sequence[Result]) -> Iterator[Figure]:
    articles = [result for result in results if result.row["kind"] == "article"]
    yield from _body_figures(name, [result for result in articles if "body" in result.row])
    snippets = [
        (snippet_overlap(r.row, r.found.text), r.row["id"]) for r in articles if r.row.keys() & {"with", "without"}
    ]
    authors = [
        (author_overlap(r.row["authors"], r.found.authors), f"{r.row['id']}: {r.found.authors} for {r.row['authors']}")
        for r in articles
        if "authors" in r.row
    ]
    for figure, cases in (("snippet_f1", snippets), ("author_f1", authors)):
        if cases:
            errors = [description for overlap, description in cases if overlap.f1 < 1]
            yield Figure(name, figure, pooled(overlap for overlap, _ in cases).f1, len(cases), errors=errors)
    for checks in (_article_checks, _verdict_checks):
        for share in shares(name, (check for result in results for check in checks(result))):
            yield replace(share, value=1 - share.value) if share.name in _FAULTS else share


def _read(selection: Selection, rows: list[Row]) -> list[list[Result]]:
    """For each page, our result and then each peer's."""
    pages = []
    for row in rows:
        html, url = page_bytes(selection.corpus / "pages", row), row.get("url")
        with models_without(row["site"], selection.folds):
            ours = extract(html, url)
        pages.append([Result(row, found) for found in (ours, *(run_peer(p, html, url) for p in selection.peers))])
    return pages


def _body_figures(name: str, results: Sequence[Result]) -> Iterator[Figure]:
    precisions = [result.body.shared / result.body.given for result in results if result.body.given]
    recalls = [result.body.shared / result.body.labelled for result in results if result.body.labelled]
    if not recalls:
        return
    precision, recall = fmean(precisions or [0]), fmean(recalls)
    errors = [f"{r.row['id']}: F1 {r.body.f1:.2f}, {r.body}" for r in results if r.body.f1 < LISTED_F1]
    if precisions:
        yield Figure(name, "body_p", precision, len(precisions))
    yield Figure(name, "body_r", recall, len(recalls))
    yield Figure(name, "body_f1", harmonic_mean([precision, recall]), len(results), errors=errors)


def _article_checks(result: Result) -> Iterator[Check]:
    row, found = result.row, result.found
    if row["kind"] != "article":
        return
    if "title" in row:
        is_same = letters(found.title) == letters(row["title"])
        yield Check("title_acc", is_same, f"{row['id']}: {found.title!r} for {row['title']!r}")
    if "date" in row:
        yield Check("date_acc", (found.date or "") == row["date"], f"{row['id']}: {found.date} for {row['date']}")
    if row.get("body") != "":
        yield Check("lost", bool(words(found.text)), f"{row['id']}: {found.flag}")
    if "body" in row:
        is_fair = not result.body.given or result.body.f1 >= BADLY_WRONG_F1
        description = f"{row['id']}: F1 {result.body.f1:.2f}"
        yield Check("badly_wrong", is_fair, description)
        if found.flag is None:
            yield Check("ok_not_badly_wrong", is_fair, description)


def _verdict_checks(result: Result) -> Iterator[Check]:
    kind, found = result.row["kind"], result.found
    is_ok = found.flag is None
    outcomes = {"ok_are_articles": kind == "article"} if is_ok else {}
    if kind == "article":
        outcomes |= {"articles_ok": is_ok, "articles_kept": bool(found.text.strip())}
    elif kind in WALL_REASONS:
        outcomes |= {"walls_stopped": not is_ok, "walls_named": found.flag in WALL_REASONS[kind]}
    else:
        outcomes["other_pages_stopped"] = not is_ok
    if kind in NO_ARTICLE_KINDS:
        outcomes["listings_stopped"] = not is_ok
        outcomes["non_article_passed"] = not letters(found.title) or len(words(found.text)) < MIN_STORY_WORDS
    for figure, is_right in outcomes.items():
        yield Check(figure, is_right, f"{result.row['id']}: {found.flag or 'OK'} for {kind}")
