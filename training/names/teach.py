"""Has a pretrained tagger mark the names in English sentences."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

from training.teachers import ENGLISH_TAGGER, REVISIONS

_BATCH, _SORTED_TOGETHER = 16, 256


def names_in(encoding, tags: list[str]) -> list[list]:
    """A word takes the tag of its first piece."""
    names: list[list] = []
    previous, is_open = None, False
    for word, (start, end), tag in zip(encoding.word_ids, encoding.offsets, tags, strict=True):
        if word is None:
            continue
        if word != previous:
            continues = is_open and tag == f"I-{names[-1][2]}"
            is_open = tag != "O"
            if is_open and not continues:
                names.append([start, end, tag[2:]])
        if is_open:
            names[-1][1] = end
        previous = word
    return names


def batches(rows: list[dict]) -> Iterator[list[dict]]:
    """Sentences of similar length go together, so that little is padded."""
    for at in range(0, len(rows), _SORTED_TOGETHER):
        part = sorted(rows[at : at + _SORTED_TOGETHER], key=lambda row: len(row["text"]))
        yield from (part[first : first + _BATCH] for first in range(0, len(part), _BATCH))


def encode(tokenizer, batch: list[dict]):
    texts = [re.sub("[“”„]", '"', row["text"].replace("’", "'")) for row in batch]
    return tokenizer(texts, padding=True, truncation=True, max_length=128, return_tensors="pt")


def write_rows(file: Path, rows: list[dict]) -> None:
    file.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")


def label_english(rows: list[dict], work: Path) -> list[dict]:
    """The rows with their `entities`. They are also written to `taught-en.jsonl`."""
    torch.set_num_threads(1)
    revision = REVISIONS[ENGLISH_TAGGER]
    tokenizer = AutoTokenizer.from_pretrained(ENGLISH_TAGGER, revision=revision)
    model = AutoModelForTokenClassification.from_pretrained(ENGLISH_TAGGER, revision=revision).to(torch.bfloat16).eval()
    taught = []
    for batch in batches(rows):
        given = encode(tokenizer, batch)
        with torch.inference_mode():
            best = model(**given).logits.argmax(-1).tolist()
        for row, encoding, tags in zip(batch, given.encodings, best, strict=True):
            taught.append({**row, "entities": names_in(encoding, [model.config.id2label[tag] for tag in tags])})
    write_rows(work / "taught-en.jsonl", taught)
    return taught
