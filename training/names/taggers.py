"""The recipe for the taggers: one network learns from the sets of all scripts, then a copy is tuned for each."""

from copy import deepcopy
from pathlib import Path

import numpy as np
import torch

from parcferme.analyse.text.names.rules import SCRIPTS
from training.datasets import NAME_SETS
from training.names.examples import Example, from_patterns, labelled, script_of, variations
from training.names.lists import compiled, word_lists
from training.names.network import Network, Words, encoded, joined
from training.names.news import FOLDS, example_of, fold_folder, news
from training.names.pieces import teacher_pieces

LICENCE = (
    "CC BY-SA 4.0. Trained on the sets that docs/credits.md lists for names, with word vectors derived from LaBSE "
    "(Google; Apache-2.0). Hashed lists from Unicode CLDR (Unicode License v3), GeoNames (CC BY 4.0) and Faker (MIT)."
)
_SHARED_STEPS = 4000
_TUNING_STEPS = {"arabic": 250, "cyrillic": 100, "devanagari": 250, "latin": 500}
_NEWS_SHARE = {"devanagari": 0.3, "latin": 0.55}
"""Of the words that a copy is tuned on. The other scripts have too little news, so theirs is kept for calibration."""
_MIN_USES = 6


def build(corpus: Path, work: Path, out: Path) -> None:
    """Also writes `names-fold-N/` in `work`, with taggers that never saw that fold's articles."""
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    articles = news(corpus, work)
    pieces, groups = teacher_pieces(), {script: word_lists(script) for script in SCRIPTS}
    lists = {script: compiled(groups[script]) for script in SCRIPTS}

    labelled_rows = [row for name in NAME_SETS for row in labelled(corpus, name.rpartition("/")[2])]

    def words_of(rows: list[Example], script: str, copies: int) -> Words:
        varied = variations(rows, labelled_rows + rows, groups[script], copies)
        return encoded(rows + varied, lists[script], pieces, script)

    def news_in(script: str, without: int | None = None) -> list[Example]:
        return [example_of(row) for row in articles if script_of(row["language"]) == script and row["fold"] != without]

    public = {}
    for script in SCRIPTS:
        own = [row for row in labelled_rows if script_of(row.language) == script]
        public[script] = words_of(own + from_patterns(own, groups[script], script), script, 2)
    if not (saved := work / "names-shared.pt").exists():
        keys = [words.keys for words in public.values()] + [
            words_of(news_in(script), script, 0).keys for script in _NEWS_SHARE
        ]
        known, uses = np.unique(np.concatenate(keys), return_counts=True)
        kept = (uses >= _MIN_USES) & (known > 0)
        network = Network(known[kept], uses[kept] / 3, pieces.vectors.shape[1])
        network.fit(joined(list(public.values())), pieces, steps=_SHARED_STEPS, rate=7e-3)
        torch.save(network, saved)
    shared = torch.load(saved, weights_only=False)
    for script, steps in _TUNING_STEPS.items():
        for fold in (None, *(range(FOLDS) if script in _NEWS_SHARE else ())):
            parts = [public[script]]
            if share := _NEWS_SHARE.get(script):
                varied = words_of(news_in(script, fold), script, 4)
                parts += [varied] * max(1, round(share / (1 - share) * len(parts[0].keys) / len(varied.keys)))
            network, words = deepcopy(shared), joined(parts)
            network.fit(words, pieces, steps=steps, rate=3e-3)
            folder = out if fold is None else fold_folder(work, fold)
            np.savez_compressed(
                folder / f"{script}.npz", **network.arrays(words, lists[script], pieces, script), licence=LICENCE
            )
