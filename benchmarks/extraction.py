"""Quality and speed of `parcferme.extract` beside its peers: `python -m benchmarks.extraction CORPUS`.

Each page is read by body and verdict models that never saw its site. They are kept in the --models folder, and are
trained there (a few minutes) if it has none; empty it after a change to features or training.
"""

import argparse
import json
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from random import Random
from types import ModuleType
from unittest.mock import patch

import parcferme
from benchmarks.corpus import Row, add_corpus_arguments, load_tool, page_bytes
from benchmarks.extraction_figures import figures, table
from parcferme.analyse.parse import reading
from parcferme.analyse.parse.body import extract
from parcferme.analyse.parse.body.model import BodyModel
from parcferme.analyse.parse.verdict import odds
from training.body import train as body_training
from training.body.examples import fold_of, read_rows
from training.verdict.train import read_body_folds, write_models

US = "parcferme"
PEERS = ("trafilatura", "resiliparse")
FOLDS = 5
METHOD = """Flagged means SUSPECT or failed; a peer flags a page only by giving no text.
Models are scored out of fold, by registered domain. Rules, word lists and thresholds were tuned on these same pages,
so expect somewhat less on other sites. Speed is CPU time from bytes to answer; contenders take turns on each page."""

Contender = Callable[[bytes, str | None], Row]
Fold = tuple[BodyModel, odds.VerdictModel]


def ours(html: bytes, url: str | None) -> Row:
    result = parcferme.extract(html, url)
    if isinstance(result, parcferme.Failure):
        return {"flag": result.reason}
    date = result.published.isoformat() if result.published else None
    return {"title": result.title, "authors": result.authors, "date": date, "body": result.text, "flag": result.suspect}


def read_folds(corpus: Path, models: Path, scorer: ModuleType) -> list[Fold]:
    models.mkdir(parents=True, exist_ok=True)
    # It is written after the last fold, so a training run that was cut short is not taken for a finished one.
    if not (models / "folds.json").exists():
        examples = body_training.read_examples(corpus, models / "weak-bodies.json")
        body_training.cross_validate(corpus, examples, FOLDS, models)
    bodies = read_body_folds(models)
    paths = [models / f"verdict-{fold}.npz" for fold in range(len(bodies))]
    if not all(path.exists() for path in paths):
        write_models(corpus, models, scorer)
    return [(body, odds.VerdictModel.from_bytes(path.read_bytes())) for body, path in zip(bodies, paths, strict=True)]


@contextmanager
def using(fold: Fold) -> Iterator[None]:
    with (
        patch.object(extract, "shipped_model", lambda: fold[0]),
        patch.object(odds, "shipped_verdict", lambda: fold[1]),
    ):
        yield


def race(corpus: Path, rows: list[Row], contenders: dict[str, Contender], folds: list[Fold]) -> dict[str, list[Row]]:
    """Each contender's answers, in the order of `rows`, with the CPU seconds that each took."""
    answers = defaultdict(list)
    turns, random = list(contenders.items()), Random(0)
    for row in rows:
        html = page_bytes(corpus, row)
        random.shuffle(turns)
        with (
            using(folds[fold_of(row["site"], len(folds))]),
            patch.object(reading, "second_opinion", wraps=vars(reading)["second_opinion"]) as second,
        ):
            for name, contender in turns:
                start = time.process_time()
                answer = contender(html, row.get("url"))
                answers[name].append(answer | {"seconds": time.process_time() - start})
        answers[US][-1]["asked_second"] = second.called
    return {name: answers[name] for name in contenders}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_corpus_arguments(parser)
    parser.add_argument("--models", type=Path, default=Path("build/folds"), help="default: %(default)s")
    parser.add_argument("--sample", type=int, metavar="N", help="only N pages, the same ones on each run")
    parser.add_argument("--peers", nargs="*", default=PEERS, metavar="PEER", help=f"default: {' '.join(PEERS)}")
    parser.add_argument("--answers", type=Path, metavar="FILE", help="write our answer for each page, as JSON Lines")
    args = parser.parse_args()
    scorer, runner = load_tool(parser, args, "score_pages"), load_tool(parser, args, "run_peer")
    if unknown := set(args.peers) - set(runner.PEERS):
        parser.error(f"unknown peer {min(unknown)}; choose among {', '.join(runner.PEERS)}")
    if args.sample is not None and args.sample < 1:
        parser.error("--sample takes 1 or more")
    rows = list(read_rows(args.corpus))
    rows = Random(0).sample(rows, min(args.sample, len(rows))) if args.sample else rows
    contenders: dict[str, Contender] = {US: ours, **{peer: partial(runner.attempt, peer) for peer in args.peers}}
    folds = read_folds(args.corpus, args.models, scorer)
    race(args.corpus, rows[:: max(1, len(rows) // 10)], contenders, folds)  # Imports are not timed.
    answers = race(args.corpus, rows, contenders, folds)
    print(table({name: figures(scorer, rows, each, answers.get(PEERS[0])) for name, each in answers.items()}))
    flags = Counter(
        str(a["flag"]) for row, a in zip(rows, answers[US], strict=True) if a["flag"] and row["kind"] == "article"
    )
    print(f"\n{len(rows)} pages. Our flags on articles: {dict(flags.most_common())}.\n{METHOD}")
    if args.answers:
        lines = (json.dumps({"set": row["set"], "id": row["id"]} | a) for row, a in zip(rows, answers[US], strict=True))
        args.answers.write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
