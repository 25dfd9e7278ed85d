"""From one contender's answers to the figures of the extraction benchmark."""

from collections.abc import Iterable
from types import ModuleType

from benchmarks.corpus import NO_ARTICLE_KINDS, Row

ABSENT = "-"
BY_SET = (
    ("body F1", "body_f1", ("zyte", "fundus", "wcxb", "readability")),
    ("snippet F1", "snippet_f1", ("trafilatura",)),
    ("title accuracy", "title_acc", ("fundus", "wcxb")),
    ("date accuracy", "date_acc", ("fundus", "wcxb")),
    ("author F1", "author_f1", ("fundus", "wcxb")),
)


def figures(scorer: ModuleType, rows: list[Row], answers: list[Row], yardstick: list[Row] | None) -> dict[str, str]:
    """`yardstick` is trafilatura's answers from the same run, if it took part."""
    pairs = list(zip(rows, answers, strict=True))
    found = _by_set(scorer, pairs) | _pooled(scorer, pairs)
    seconds = sum(answer["seconds"] for answer in answers)
    found["pages per CPU second"] = f"{len(rows) / seconds:.1f}" if seconds else ABSENT
    if yardstick and seconds:
        found["speed, as a ratio to trafilatura"] = f"{sum(answer['seconds'] for answer in yardstick) / seconds:.1f}x"
    return found


def table(columns: dict[str, dict[str, str]]) -> str:
    names = next(iter(columns.values()))
    lines = [["figure", *columns], *([name, *(column[name] for column in columns.values())] for name in names)]
    widths = [max(map(len, cells)) for cells in zip(*lines, strict=True)]
    lines.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, line, widths)) + " |" for line in lines)


def _by_set(scorer: ModuleType, pairs: list[tuple[Row, Row]]) -> dict[str, str]:
    scores = {}
    for name in {name for _, _, sets in BY_SET for name in sets}:
        own = [(row, answer) for row, answer in pairs if row["set"] == name]
        scores[name] = scorer.score([row for row, _ in own], {row["id"]: answer for row, answer in own})
    return {
        f"{label}: {name}": ABSENT if scores[name][key] is None else f"{scores[name][key]:.3f}"
        for label, key, sets in BY_SET
        for name in sets
    }


def _pooled(scorer: ModuleType, pairs: list[tuple[Row, Row]]) -> dict[str, str]:
    articles = [(row, answer) for row, answer in pairs if row["kind"] == "article"]
    judged = [(row, answer) for row, answer in articles if "body" in row and _is_unflagged(answer)]
    others = [answer for row, answer in pairs if row["kind"] in NO_ARTICLE_KINDS]
    return {
        "articles unflagged": _share(_is_unflagged(answer) for _, answer in articles),
        "articles unflagged: fundus": _share(
            _is_unflagged(answer) for row, answer in articles if row["set"] == "fundus"
        ),
        "badly wrong bodies among the unflagged": _share(
            scorer.f1(*scorer.body_counts(row, answer)) < scorer.BADLY_WRONG_F1 for row, answer in judged
        ),
        "listings and shops passed unflagged": _share(_is_unflagged(answer) for answer in others),
        "the same, with a title and 100 words": _share(
            _is_unflagged(answer)
            and bool(scorer.key(answer.get("title")))
            and len(scorer.tokens(answer["body"])) >= scorer.CONFIDENT_TOKENS
            for answer in others
        ),
        "second extractor asked": _share(answer["asked_second"] for _, answer in pairs if "asked_second" in answer),
    }


def _is_unflagged(answer: Row) -> bool:
    return bool((answer.get("body") or "").strip()) and not answer.get("flag")


def _share(outcomes: Iterable[bool]) -> str:
    found = list(outcomes)
    return f"{sum(found) / len(found):.1%} ({sum(found)}/{len(found)})" if found else ABSENT
