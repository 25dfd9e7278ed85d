"""Carries the English teacher's labels to other languages, through a multilingual encoder."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

from training.names.teach import batches, encode, names_in, write_rows
from training.teachers import MULTILINGUAL_BERT, REVISIONS

KINDS = ("PER", "ORG", "LOC", "MISC")
TAGS = ("O", *(f"{place}-{kind}" for kind in KINDS for place in "BI"))
_LAYERS, _ENGLISH_ROWS = 7, 1536


def states(model, tokenizer, rows: list[dict]) -> Iterator[tuple]:
    for batch in batches(rows):
        given = encode(tokenizer, batch)
        with torch.no_grad():
            hidden = model(**given).last_hidden_state.float()
        yield from zip(batch, given.encodings, hidden, strict=True)


def fitted_head(inputs: torch.Tensor, targets: torch.Tensor, classes: int, rounds: int) -> torch.nn.Module:
    layers = torch.nn.Linear(inputs.shape[1], 96), torch.nn.ReLU(), torch.nn.Linear(96, classes)
    head = torch.nn.Sequential(*layers)
    optimiser = torch.optim.AdamW(head.parameters(), 1e-3, weight_decay=0.1)
    for _ in range(rounds):
        for batch in torch.randperm(len(inputs)).split(128):
            optimiser.zero_grad()
            noisy = torch.nn.functional.dropout(inputs[batch], 0.25)
            torch.nn.functional.cross_entropy(head(noisy), targets[batch]).backward()
            optimiser.step()
    return head.requires_grad_(False)


def tag_at(row: dict, offset: int) -> str:
    return next(
        (f"{'BI'[offset > start]}-{kind}" for start, end, kind in row["entities"] if start <= offset < end), "O"
    )


def word_kinds(model, tokenizer, rows: list[dict]) -> dict[str, list[float]]:
    vocabulary = {word: at for word, at in tokenizer.get_vocab().items() if re.fullmatch(r"[A-ZÀ-ÖØ-Þ]\w{2,}", word)}
    seen: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for row in rows:
        for word in re.finditer(r"\w+", row["text"]):
            if word[0] in vocabulary:
                seen[word[0]][tag_at(row, word.start())[2:]] += 1
    table = torch.nn.functional.layer_norm(model.embeddings.word_embeddings.weight.detach().float(), (768,))
    shares = torch.tensor([[counts[kind] / counts.total() for kind in ("", *KINDS)] for counts in seen.values()])
    head = fitted_head(table[[vocabulary[word] for word in seen]], shares, 1 + len(KINDS), 4)
    return dict(zip(vocabulary, head(table[list(vocabulary.values())]).softmax(-1).tolist(), strict=True))


def label_others(english: list[dict], others: list[dict], work: Path) -> None:
    """Writes `taught-other.jsonl`, and `word-kinds.json`: the kinds of name that each word tends to be in."""
    torch.set_num_threads(1)
    torch.manual_seed(0)
    revision = REVISIONS[MULTILINGUAL_BERT]
    tokenizer = AutoTokenizer.from_pretrained(MULTILINGUAL_BERT, revision=revision)
    model = AutoModel.from_pretrained(MULTILINGUAL_BERT, revision=revision, num_hidden_layers=_LAYERS)
    model = model.to(torch.bfloat16).eval()
    inputs, targets = [], []
    for row, encoding, hidden in states(model, tokenizer, english[:_ENGLISH_ROWS]):
        words = encoding.word_ids
        firsts = [at for at, word in enumerate(words) if word is not None and word != words[at - 1]]
        inputs.append(hidden[firsts])
        targets += [TAGS.index(tag_at(row, encoding.offsets[at][0])) for at in firsts]
    head = fitted_head(torch.cat(inputs), torch.tensor(targets), len(TAGS), 5)
    taught = [
        {**row, "entities": names_in(encoding, [TAGS[tag] for tag in head(hidden).argmax(-1)])}
        for row, encoding, hidden in states(model, tokenizer, others)
    ]
    write_rows(work / "taught-other.jsonl", taught)
    (work / "word-kinds.json").write_text(json.dumps(word_kinds(model, tokenizer, english + taught)), encoding="utf-8")
