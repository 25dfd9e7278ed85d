"""The recipe for the Latin name tagger, which learns from sentences that two pretrained models label."""

from pathlib import Path

from training.names.lists import write_lists
from training.names.sentences import sentences_to_label
from training.names.teach import label_english
from training.names.train import train_tagger
from training.names.transfer import label_others

ENGLISH_SENTENCES, OTHER_SENTENCES = 4600, 2700
OTHER_LANGUAGES = ("de", "es", "fr", "it", "pt", "nl")
ROUNDS = 7


def build(corpus: Path, work: Path, out: Path) -> None:
    english = label_english(sentences_to_label(corpus, work, ("en",))[:ENGLISH_SENTENCES], work)
    label_others(english, sentences_to_label(corpus, work, OTHER_LANGUAGES)[:OTHER_SENTENCES], work)
    write_lists(corpus, work)
    train_tagger(corpus, work, "latin", ROUNDS, out)
