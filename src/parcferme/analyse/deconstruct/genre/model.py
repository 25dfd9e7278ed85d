"""How likely a text is to be of each type: a linear model over its register and mean vector, and its tokens' votes.

`training/genre` builds the weights, and fits their blend with the writer's voice on held-out texts.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from parcferme.analyse.deconstruct.genre.register import (
    GROUPS,
    Floats,
    OwnWords,
    own_words,
    punctuation_rates,
    word_rates,
)
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.deconstruct.voice import voice_of
from parcferme.analyse.text.vectors.static import WIDTH, Vectors, unit_vector
from parcferme.analyse.text.vectors.votes import Votes, vote_weights
from parcferme.analyse.weights.files import Arrays, load_weights, named_array
from parcferme.analyse.weights.probabilities import softmax
from parcferme.model.evidence import ArticleType, Span

TYPES: tuple[ArticleType, ...] = ("report", "opinion", "interview", "review", "how-to", "promotion", "reference")
UNLISTED = "unlisted"
"""The name of the weights for languages without word lists."""
_HALF_SURE_TOKENS = 30
"""The length at which a text's scores are halved."""
_FOREIGN_TOKENS, _MIN_LISTED_PERCENT = 150, 1
"""By judgement: prose has over ten listed words in a hundred."""
_VOTES_COLUMN = 2
_EACH_TYPE = np.eye(len(TYPES))
_TOLD_BY_VOICE = _EACH_TYPE[:, [TYPES.index("opinion"), TYPES.index("report")]]


def features(opening: Opening, words: OwnWords | None) -> Floats:
    """`words` adds the rates of the word groups, which need a `register.toml` for the language."""
    general: Floats = np.concatenate([unit_vector(_total_vector(opening)), punctuation_rates(opening)])
    return np.concatenate([general, word_rates(opening, words)]) if words else general


def _total_vector(opening: Opening) -> Vectors:
    return np.ones(len(opening.ids), np.float32) @ opening.vectors  # Quicker than `sum`.


def _heads(arrays: Arrays) -> dict[str, Floats]:
    """By language: a row for each feature, then the intercepts."""
    return {name: arrays[name].astype(np.float64) for name in arrays["heads"].tolist()}


def _weights() -> dict[str, Floats]:
    return load_weights("genre", _heads)


def blend_inputs(
    opening: Opening, linear: Floats, votes: Floats | Vectors, usual: Floats, *, is_listed: bool
) -> Floats:
    """A row for each type: the two models' scores, a prior, and the rates that tell an opinion from a report.

    The rates count by how far they are from the `usual` ones, so a language without word lists leans neither way.
    """
    rates = voice_of(opening.doc).rates
    voice = np.multiply.outer(_TOLD_BY_VOICE, (rates - usual) * any(rates)).reshape(len(TYPES), -1)
    rows: Floats = np.column_stack([linear * is_listed, linear * (not is_listed), votes, _EACH_TYPE, voice])
    return sureness(opening) * rows


def sureness(opening: Opening) -> float:
    tokens = int(np.count_nonzero(opening.ids))
    return tokens / (tokens + _HALF_SURE_TOKENS)


def fitted(name: str) -> Floats:
    """`blend`, `usual_voice`, or the curve of `type`, `purpose` or `declared`, such as `type_curve`."""
    weights: Floats = load_weights("genre", named_array, name)
    return weights


def _votes() -> Votes:
    return load_weights("genre", Votes.stored_in)


@dataclass(frozen=True, slots=True, eq=False)
class TypeScores:
    opening: Opening
    head: str
    """The language code whose weights were used, or `UNLISTED`."""
    tokens: int
    scores: Floats
    token_weights: Vectors
    """The weight of each token's vote."""
    words: OwnWords | None
    is_foreign: bool
    """A long text without the words of its language, such as Hindi in Latin letters."""

    def probabilities(self, hints: Mapping[ArticleType, float]) -> dict[ArticleType, float]:
        """Each type's probability. `hints` adds log odds from the markup, headline and layout."""
        scores = self.scores + sureness(self.opening) * np.array([hints.get(kind, 0) for kind in TYPES])
        return dict(zip(TYPES, softmax(scores).tolist(), strict=True))

    def evidence(self, kind: ArticleType) -> tuple[Span, ...]:
        """The sentences that add most to a type's score."""
        opening, label, blend = self.opening, TYPES.index(kind), fitted("blend")
        weights = _weights()[self.head][:-1, label]
        by_token = opening.vectors @ weights[:WIDTH].astype(np.float32) / (np.linalg.norm(_total_vector(opening)) or 1)
        by_token *= blend[int(self.head == UNLISTED)]
        by_token += blend[_VOTES_COLUMN] * self.token_weights * _votes().for_label(opening.ids, label)
        support = opening.by_sentence(by_token)
        if self.words:
            starts, groups = self.words
            # A group's part of the score is shared equally among its words.
            totals = np.maximum(np.bincount(groups, minlength=len(GROUPS) + 1), 1)
            by_group = np.append(weights[-len(GROUPS) :], 0) / np.sqrt(totals * totals.sum() / 100)
            sentences = np.searchsorted([start for start, _ in opening.sentences[1:]], starts, side="right")
            support += np.bincount(sentences, by_group[groups], len(support))
        return opening.best_sentences(support) or (opening.sentences[support.argmax()],)


def score_types(opening: Opening) -> TypeScores:
    code = opening.doc.language.code
    head = code if code and code in _weights() else UNLISTED
    words = None if head == UNLISTED else own_words(opening)
    ids, weights, inputs = opening.ids, _weights()[head], features(opening, words)
    listed_percent = (inputs[-len(GROUPS) :] ** 2).sum()
    is_foreign = head != UNLISTED and len(ids) >= _FOREIGN_TOKENS and bool(listed_percent < _MIN_LISTED_PERCENT)
    token_weights = vote_weights(ids)
    linear, votes = inputs @ weights[:-1] + weights[-1], _votes().total(ids, token_weights)
    scores = blend_inputs(opening, linear, votes, fitted("usual_voice"), is_listed=head != UNLISTED) @ fitted("blend")
    return TypeScores(opening, head, int(np.count_nonzero(ids)), scores, token_weights, words, is_foreign)
