"""How often a page with its story cut out passes for an article: `python -m benchmarks.extraction_emptied CORPUS`."""

import argparse
from collections import Counter
from pathlib import Path
from random import Random

from benchmarks.corpus import add_corpus_arguments, load_tool
from benchmarks.extraction import ours, read_folds, using
from parcferme.analyse.parse.reading import first_view
from parcferme.analyse.parse.verdict.view import words_of
from training.body.examples import fold_of, read_page, read_rows
from training.verdict.cut_pages import cut_pages


def outcome(html: str, url: str | None, story: str) -> str:
    answer, wanted = ours(html.encode("utf-8-sig"), url), words_of(story)  # The mark outranks the page's own charset.
    if answer["flag"]:
        return "flagged"
    return "story found elsewhere in the page" if len(words_of(answer["body"]) & wanted) > len(wanted) / 2 else "passed"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    add_corpus_arguments(parser)
    parser.add_argument("--models", type=Path, default=Path("build/folds"), help="default: %(default)s")
    args = parser.parse_args()
    folds = read_folds(args.corpus, args.models, load_tool(parser, args, "score_pages"))
    outcomes: Counter[str] = Counter()
    for row in read_rows(args.corpus):
        if row["kind"] == "article":
            with using(folds[fold_of(row["site"], len(folds))]):
                view = first_view(read_page(args.corpus, row))
                emptied = (page for page, left in cut_pages(view, Random(0)) if not left)
                outcomes.update(outcome(page.html, page.url, view.text) for page in emptied)
    for name, count in outcomes.most_common():
        print(f"{name}: {count / outcomes.total():.1%} ({count}/{outcomes.total()})")


if __name__ == "__main__":
    main()
