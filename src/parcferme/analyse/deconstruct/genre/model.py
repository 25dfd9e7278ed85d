"""How likely a text is to be of each type: a linear model over its register and mean vector, and its tokens' votes.

`training/genre` builds the weights. The constants here were chosen on the working halves of the ftd and core sets.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.genre.register import GROUPS, mark_rates, own_voice, word_groups, word_rates
from parcferme.analyse.text.sentences import Sentence
from parcferme.analyse.text.vectors.static import (
    OPENING_CHARS,
    WIDTH,
    Ids,
    Vectors,
    opening_tokens,
    table,
    token_ids,
)
from parcferme.analyse.text.vectors.votes import Votes, vote_weights
from parcferme.analyse.weights.files import open_weights
from parcferme.model.evidence import ArticleType, Span

TYPES: tuple[ArticleType, ...] = ("report", "opinion", "interview", "review", "how-to", "promotion", "reference")
UNLISTED = "unlisted"
"""The name of the weights for languages without word lists."""
_LEANING: dict[ArticleType, float] = {"promotion": 0.6, "opinion": 0.2, "how-to": -0.2}
"""Log odds that move the boundaries between types."""
_VOTES, _BESIDE_VOTES = 3.6, 0.6
"""Log odds for the tokens' votes, and what the linear model's are multiplied by."""
_SHARPNESS, _UNLISTED_SHARPNESS = 1.85, 1.3
"""Multiplies the scores, so that a probability is as often right as it says."""
_HALF_SURE_TOKENS = 30
"""The length at which a text's scores are halved."""
_FOREIGN_TOKENS, _MIN_LISTED_PERCENT = 150, 1
"""By judgement: prose has over ten listed words in a hundred."""
_QUOTED_SCALE = 10
"""Gives the quoted share of a text about the spread of the other rates."""
_EVIDENCE_SENTENCES = 3

Floats = NDArray[np.float64]


def features(text: str, ids: Ids, language: str | None) -> Floats:
    """`language` is one that has word lists, or None to do without them."""
    own = own_voice(text)
    quoted = np.sqrt([_QUOTED_SCALE * own.count("\0") / len(text)])
    general: list[NDArray[np.floating]] = [table().mean(ids), mark_rates(text, len(ids)), quoted]
    return np.concatenate([*general, word_rates(own, language)] if language else general)


@cache
def _weights() -> dict[str, Floats]:
    """By language: a row for each feature, then the intercepts."""
    with open_weights("genre") as arrays:
        return {name: _BESIDE_VOTES * arrays[name].astype(np.float64) for name in arrays["heads"].tolist()}


@cache
def _votes() -> Votes:
    with open_weights("genre") as arrays:
        return Votes.stored_in(arrays)


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    text: str
    language: str | None
    tokens: int
    scores: Floats
    say: Vectors
    """The weight of the votes of each token that was read, the title's left out."""
    is_foreign: bool
    """A long text without the words of its language, such as Hindi in Latin letters."""

    def chances(self, leaning: Mapping[ArticleType, float]) -> dict[ArticleType, float]:
        """Each type's probability. `leaning` adds log odds for what is known besides the words."""
        scores = self.scores + [_LEANING.get(kind, 0) + leaning.get(kind, 0) for kind in TYPES]
        scores *= (
            (_SHARPNESS if self.language else _UNLISTED_SHARPNESS) * self.tokens / (self.tokens + _HALF_SURE_TOKENS)
        )
        odds = np.exp(scores - scores.max())
        return dict(zip(TYPES, (odds / odds.sum()).tolist(), strict=True))

    def evidence(self, kind: ArticleType, sentences: Sequence[Sentence]) -> tuple[Span, ...]:
        """The sentences whose words speak most for a type."""
        read = [sentence for sentence in sentences if sentence.start < OPENING_CHARS]
        weights = _weights()[self.language or UNLISTED][:-1, TYPES.index(kind)]
        tokens = opening_tokens(self.text)
        vectors = table().vectors(tokens.ids)
        pulls = vectors @ weights[:WIDTH].astype(np.float32) / (np.linalg.norm(vectors.sum(axis=0)) or 1)
        pulls += _VOTES * self.say * _votes().for_label(tokens.ids, TYPES.index(kind))
        running = np.concatenate([[0], np.cumsum(pulls)])
        first, last = tokens.within([(sentence.start, sentence.end) for sentence in read])
        support = running[last] - running[first]
        if self.language:
            own = own_voice(self.text[:OPENING_CHARS])
            groups = [word_groups(own[sentence.start : sentence.end], self.language) for sentence in read]
            counts = np.array([np.bincount(row, minlength=len(GROUPS) + 1) for row in groups]).reshape(len(read), -1)
            # A group's part of the score is shared among the sentences that hold its words.
            totals = np.maximum(counts.sum(axis=0), 1)
            support += (counts / np.sqrt(totals * totals.sum() / 100))[:, :-1] @ weights[-len(GROUPS) :]
        best = np.argsort(-support, kind="stable")[:_EVIDENCE_SENTENCES]
        chosen = [at for at in best if support[at] > 0] or list(best[:1])
        return tuple((read[at].start, read[at].end) for at in sorted(chosen))


def read_text(text: str, title: str, language: str | None) -> Reading:
    heading = token_ids(title)
    ids = np.concatenate([heading, opening_tokens(text).ids])
    weights = _weights()[language or UNLISTED]
    seen = features(f"{title}\n{text[:OPENING_CHARS]}", ids, language)
    foreign = bool(language) and len(ids) >= _FOREIGN_TOKENS and (seen[-len(GROUPS) :] ** 2).sum() < _MIN_LISTED_PERCENT
    say = vote_weights(ids)
    scores = seen @ weights[:-1] + weights[-1] + _VOTES * _votes().total(ids, say)
    return Reading(text, language, int(np.count_nonzero(ids)), scores, say[len(heading) :], bool(foreign))
