"""The recipe for the Devanagari name tagger, which learns from the working half of HiNER."""

from pathlib import Path

from training.names.lists import write_lists
from training.names.train import train_tagger

ROUNDS = 18


def build(corpus: Path, work: Path, out: Path) -> None:
    write_lists(corpus, work)
    train_tagger(corpus, work, "devanagari", ROUNDS, out)
