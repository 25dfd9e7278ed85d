"""Have a pretrained tagger mark names: `python training/names/teach.py MODEL SENTENCES.jsonl OUT.jsonl CPU_SECONDS`.

It needs torch and transformers, and not this package. Rows are taken in order until the time is spent.
"""

import argparse
import json
import time
from pathlib import Path

import torch
from transformers import AutoModelForTokenClassification, AutoTokenizer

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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("sentences", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("seconds", type=float)
    args = parser.parse_args()
    torch.set_num_threads(1)
    tokenizer = AutoTokenizer.from_pretrained(args.model)
    model = AutoModelForTokenClassification.from_pretrained(args.model).to(torch.bfloat16).eval()
    rows = list(map(json.loads, args.sentences.read_bytes().splitlines()))
    stop = time.process_time() + args.seconds
    with args.out.open("w", encoding="utf-8", buffering=1) as out, torch.inference_mode():
        for at in range(0, len(rows), _SORTED_TOGETHER):
            part = sorted(rows[at : at + _SORTED_TOGETHER], key=lambda row: len(row["text"]))
            for first in range(0, len(part), _BATCH):
                batch = part[first : first + _BATCH]
                texts = [row["text"].replace("’", "'").replace("“", '"').replace("”", '"') for row in batch]
                given = tokenizer(texts, padding=True, truncation=True, max_length=128, return_tensors="pt")
                best = model(**given).logits.argmax(-1).tolist()
                for row, encoding, tags in zip(batch, given.encodings, best, strict=True):
                    names = names_in(encoding, [model.config.id2label[tag] for tag in tags])
                    out.write(json.dumps({**row, "entities": names}) + "\n")
            if time.process_time() > stop:
                break


if __name__ == "__main__":
    main()
