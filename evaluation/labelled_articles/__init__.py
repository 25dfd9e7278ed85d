"""Model-labelled articles to train on. README.md describes the labels and the rows that the loader gives."""

import json
import logging
from collections.abc import Iterable, Sequence
from pathlib import Path
from zlib import crc32

from evaluation.pages import page_bytes, read_rows
from evaluation.product import extract
from evaluation.sets import Row, read_jsonl

LABELS = Path(__file__).with_name("labels.jsonl")
Span = tuple[int, int]


def labelled_articles(corpus: Path, work: Path | None = None) -> list[Row]:
    """The articles that the corpus holds. Their texts are kept in `work`; delete the file to extract them again."""
    labels = [json.loads(line) for line in LABELS.read_bytes().splitlines()]
    kept = work / "labelled_articles.json" if work else None
    if kept and kept.exists():
        texts = json.loads(kept.read_bytes())
    else:
        texts = _texts(corpus, {row["id"] for row in labels})
        if kept:
            kept.parent.mkdir(parents=True, exist_ok=True)
            kept.write_text(json.dumps(texts), encoding="utf-8")
    rows = [with_text(row, texts[row["id"]]) for row in labels if row["id"] in texts]
    rows = [row for row in rows if row["sentences"]]
    total = sum(len(row["sentences"]) for row in labels)
    if dropped := total - sum(len(row["sentences"]) for row in rows):
        message = "%d of %d labelled sentences are not in the extracted texts; %d of %d articles are left."
        logging.getLogger(__name__).warning(message, dropped, total, len(rows), len(labels))
    return rows


def sentence_hash(sentence: str) -> str:
    return f"{crc32(sentence.encode()):08x}"


def with_text(labels: Row, article: Row) -> Row:
    """One article's labels as spans of its text. Those of a sentence that the text no longer has are dropped."""
    text = article["text"]
    found = _locate(labels["sentences"], text)

    def spans(anchors: Iterable[Sequence[int]]) -> list[Span]:
        return [(found[at][0] + start, found[at][0] + end) for at, start, end in anchors if at in found]

    def written(places: Iterable[Span]) -> list[str]:
        return list(dict.fromkeys(text[start:end] for start, end in places))

    entities = [
        {"name": forms[0], "forms": forms[1:], "kind": each["kind"], "main": each["main"]}
        | {"mentions": sorted(spans(each["mentions"]))}
        for each in labels["entities"]
        if (forms := written(spans(each["mentions"] + each.get("nested", []))))
    ]
    speech = [
        {"sentence": text[slice(*found[at])], "span": found[at], "direct": bool(direct)}
        | {"speaker": next(iter(written(spans(speaker))), None)}
        for at, direct, speaker in labels["speech"]
        if at in found
    ]
    picked = {key: [found[at] for at in labels[key] if at in found] for key in ("main_news", "key", "unfit")}
    return {
        **article,
        **{key: labels[key] for key in ("id", "language", "type", "stance", "domain")},
        "sentences": list(found.values()),
        "dropped": len(labels["sentences"]) - len(found),
        "labelled_to": max((end for _, end in found.values()), default=0),
        "entities": entities,
        "other_names": written(spans(labels["other_names"])),
        "other_name_spans": spans(labels["other_names"]),
        "speech": speech,
        "targets": written(spans(labels["targets"])),
        **{key: written(places) for key, places in picked.items()},
        **{f"{key}_spans": places for key, places in picked.items()},
    }


def _locate(sentences: Sequence[tuple[int, str]], text: str) -> dict[int, Span]:
    """By each sentence's number. The search does not split the text, so it survives changes to the splitter."""
    found, position = {}, 0
    for number, (length, digest) in enumerate(sentences):
        for start in range(position, len(text) - length + 1):
            if sentence_hash(text[start : start + length]) == digest:
                position = start + length
                found[number] = (start, position)
                break
    return found


def _texts(corpus: Path, ids: set[str]) -> dict[str, Row]:
    texts = {}
    for row in read_rows(corpus / "pages"):
        if (name := f"{row['set']}/{row['id']}") in ids:
            page = extract(page_bytes(corpus / "pages", row), row.get("url"))
            texts[name] = {"url": row.get("url"), "site": row["site"], "title": page.title, "text": page.text}
    translations = corpus / "text" / "stories" / "ntrex.jsonl.gz"
    for row in read_jsonl(translations) if translations.exists() else ():
        if (name := f"ntrex/{row['id']}") in ids:
            texts[name] = {"url": None, "site": row["story"], "title": row.get("title"), "text": row["text"]}
    return texts
