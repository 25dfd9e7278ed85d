"""How likely each built-in domain is, given an article's text. Built by `training/domain`."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from parcferme.analyse.deconstruct.domain.spelling import letter_runs
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.deconstruct.domain.words import desk_counts, desk_words
from parcferme.analyse.text.outgoing import lexicon, word_lists, words_of
from parcferme.analyse.text.phrases import Phrases
from parcferme.analyse.text.tokens import fold, tokenise
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.static import OPENING_CHARS, Ids, Vectors, opening_tokens, table, token_ids
from parcferme.analyse.text.vectors.votes import Votes, vote_weights
from parcferme.analyse.weights.files import open_weights
from parcferme.model.evidence import Span

_DATA = Path(__file__).parent / "data"
_MAX_TERMS = 25
_INNER_TERMS = 1.2
"""By judgement: log odds for the root of a count of terms, among the labels of one domain."""
_INNER_SHARPNESS = 1.3
"""Multiplies the log odds among the labels of one domain. Chosen by the sections that corpus pages declare."""
# The rest were chosen on the working halves of SIB-200 (cross-validated) and MasakhaNEWS.
_TITLE_EMPHASIS = 2.0
_HALF_EMPHASIS_TOKENS = 400
"""How far into the text a token counts half as much as the first."""
_OWN_TERMS, _BRANCH_TERMS = 0.4, 1.0
"""Log odds for the root of a label's count of terms, and of the count in its whole top-level domain."""
_TERM_FADE_CHARS = 3000
_DESK_WORDS = 1.5
"""Log odds for the root of the count of a desk's everyday words."""
_DISASTER_WORDS = 3.0
"""The same for a disaster, where the vectors see mostly the setting: a hospital, an airport, a holiday island."""
_SPELLING = ((50, 100), (7.0, 0.0))
"""Tokens, and the weight of runs of letters in a text that long. They help with a sentence, and not with an article."""
_BIG_DESKS = ("politics", "business", "sport", "science-technology", "health", "entertainment")
_DESK_ODDS = dict.fromkeys(_BIG_DESKS, 1.4) | {"lifestyle": 1.0, "disaster": 0.6}
"""Log odds for the desks that file most news, which the training data does not reflect."""
_SHARPNESS = ((20, 300), (1.2, 1.0))
"""Tokens, and what the log odds of a text that long are multiplied by."""
_OVERLAP = 0.6
"""Multiplies the log odds where words and spelling are read too, since they repeat much of what the vectors say."""
_VOTES, _BESIDE_VOTES = 4.0, 0.72
"""Log odds for the tokens' votes, and what all else is multiplied by, since the two mostly agree."""
_ENCODER_SHARE = ((50, 150), (0.6, 0.0))
"""Tokens, and the encoder's say in a text that long. It helps with a few sentences, and not with an article."""
_ENCODER_CHARS = 500


@dataclass(frozen=True, slots=True, eq=False)
class Head:
    names: tuple[str, ...]
    desks: tuple[str, ...]
    """The top levels."""
    below: Vectors
    """`below[a, b]` is 1 if label b is a or lies under it."""
    weights: Vectors
    bias: Vectors
    encoder_weights: Vectors
    encoder_bias: Vectors
    centres: Vectors
    """The mean vector of each label's examples, which a user's examples are compared with."""
    spelling: Vectors
    """For each bucket of letter runs, a weight for each top level."""
    votes: Votes
    """For the top levels."""


@dataclass(frozen=True, slots=True, eq=False)
class Reading:
    odds: Mapping[str, float]
    """The probability of each label, those under it included."""
    vector: Vectors
    tokens: int
    origin: str


@cache
def head() -> Head:
    with open_weights("domain") as file:
        names, desks = (tuple(file[part].tolist()) for part in ("names", "desks"))
        parts = ("weights", "bias", "encoder_weights", "encoder_bias", "centres", "spelling")
        arrays = {part: file[part].astype(np.float32) for part in parts}
        return Head(names, desks, descent(names), votes=Votes.stored_in(file), **arrays)


def descent(names: Sequence[str]) -> Vectors:
    paths = [default_taxonomy().paths[name] for name in names]
    return np.array([[name in path for path in paths] for name in names], dtype=np.float32)


def article_tokens(title: str, text: str) -> tuple[Ids, Vectors]:
    """The tokens that are read, and the emphasis on each, which favours the title and the lead."""
    heading, body = token_ids(title[:OPENING_CHARS]), opening_tokens(text).ids
    fading = _HALF_EMPHASIS_TOKENS / (_HALF_EMPHASIS_TOKENS + np.arange(len(body)))
    emphasis = np.concatenate([np.full(len(heading), _TITLE_EMPHASIS), fading]).astype(np.float32)
    return np.concatenate([heading, body]), emphasis


def read_text(title: str, text: str, language: str | None, encoder: Encoder | None) -> Reading:
    model = head()
    ids, emphasis = article_tokens(title, text)
    vector, tokens = table().mean(ids, emphasis), int(np.count_nonzero(ids))
    scores = model.weights @ vector + model.bias
    share = float(np.interp(tokens, *_ENCODER_SHARE)) if encoder else 0
    if encoder and share:
        lead = encoder.encode(f"{title} {text[:_ENCODER_CHARS]}"[:_ENCODER_CHARS]).sentence
        scores += share * (model.encoder_weights @ lead + model.encoder_bias - scores)
    counts = _term_counts(_terms(language), title, text, model.names)
    scores += _OWN_TERMS * np.sqrt(counts)
    sharpness = float(np.interp(tokens, *_SHARPNESS))
    shares = np.exp((scores - scores.max()).astype(np.float64) * sharpness)
    members = model.below[[model.names.index(desk) for desk in model.desks]]
    desks = np.log(members @ shares) / sharpness + _BRANCH_TERMS * np.sqrt(members @ counts)
    desks += [_DESK_ODDS.get(desk, 0) for desk in model.desks]
    if language in desk_words():
        desks += _lexical_scores(title, text, language, tokens)
        sharpness *= _OVERLAP
    desks = _BESIDE_VOTES * sharpness * desks + _VOTES * model.votes.total(ids, vote_weights(ids, emphasis))
    desks = np.exp(desks - desks.max())
    # Vectors barely tell one kind of racing from another, so within a domain the terms say more.
    inner = shares**_INNER_SHARPNESS * np.exp(_INNER_TERMS * np.sqrt(counts, dtype=np.float64) @ model.below)
    shares = inner * ((desks / (members @ inner)) @ members)
    odds = dict(zip(model.names, (model.below @ shares / shares.sum()).tolist(), strict=True))
    return Reading(odds, vector, tokens, "model:domain-encoder" if share else "model:domain")


def _lexical_scores(title: str, text: str, language: str, tokens: int) -> Vectors:
    """Log odds for each top level, from the words as they are written."""
    model, counts = head(), desk_counts(title, text, language)
    weights = [_DISASTER_WORDS if desk == "disaster" else _DESK_WORDS for desk in model.desks]
    scores: Vectors = (np.sqrt([counts[desk] for desk in model.desks]) * weights).astype(np.float32)
    weight = np.interp(tokens, *_SPELLING)
    if weight and len(runs := letter_runs(f"{title} {text}")):
        scores += weight * model.spelling[runs].sum(axis=0, dtype=np.float32) / math.sqrt(len(runs))
    return scores


def _terms(language: str | None) -> Phrases:
    if language in ("en", "hi"):
        return default_taxonomy().terms
    file = _DATA / "domain_terms.toml"
    return lexicon(file, language) if language in word_lists(file) else Phrases({})


def _term_counts(terms: Phrases, title: str, text: str, names: Sequence[str]) -> Vectors:
    """A term counts less the later it first comes, and more if it comes again or is in the title."""
    in_title, in_text = terms.find(tokenise(title)), terms.find(words_of(text))
    return np.array([min(len(in_title[name]) + _count(text, in_text[name]), _MAX_TERMS) for name in names], np.float32)


def _count(text: str, spans: Sequence[Span]) -> float:
    seen: Counter[str] = Counter()
    total = 0.0
    for start, end in spans:
        seen[term := fold(text[start:end])] += 1
        total += math.exp(-start / _TERM_FADE_CHARS) / seen[term]
    return total
