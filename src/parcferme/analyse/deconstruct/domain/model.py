"""How likely each built-in domain is, given an article's text. Built by `training/domain`.

A desk is a top-level domain, such as sport or business. `training/domain/blend.py` fits how much each kind of
evidence counts for a desk.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.deconstruct.domain.spelling import letter_runs
from parcferme.analyse.deconstruct.domain.taxonomy import default_taxonomy
from parcferme.analyse.deconstruct.domain.words import word_counts
from parcferme.analyse.deconstruct.opening import Opening
from parcferme.analyse.text.phrases import phrases_of
from parcferme.analyse.text.tokens import fold
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.static import Ids, Vectors, unit_vector
from parcferme.analyse.text.vectors.votes import Votes, vote_weights
from parcferme.analyse.weights.files import Arrays, load_weights, named_array
from parcferme.analyse.weights.probabilities import softmax
from parcferme.model.evidence import Span

_MAX_TERMS = 25
_INNER_TERMS = 1.2
"""By judgement: log odds for the root of a count of terms, among the labels of one domain."""
_INNER_SHARPNESS = 1.3
"""Multiplies the log odds among the labels of one domain. Chosen by the sections that corpus pages declare."""
# The rest were chosen on the working halves of SIB-200 (cross-validated) and MasakhaNEWS.
_TITLE_EMPHASIS = 2.0
_HALF_EMPHASIS_TOKENS = 400
"""How far into the text a token counts half as much as the first."""
_OWN_TERMS = 0.4
"""Log odds for the root of a label's count of terms."""
_TERM_FADE_CHARS, _TERM_WORDS = 3000, 800
_SHORTNESS = ((50, 100), (1.0, 0.0))
"""Two text lengths in tokens, and the weight of letter runs and priors at each. They help only with short texts."""
_ENCODER_SHARE = ((50, 150), (0.6, 0.0))
"""Two text lengths in tokens, and the encoder's share of the score at each. It helps only with short texts."""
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
    members: Vectors
    """The rows of `below` for the top levels."""


@dataclass(frozen=True, slots=True, eq=False)
class DomainScores:
    probabilities: Mapping[str, float]
    """The probability of each label, those under it included."""
    vector: Vectors
    tokens: int
    origin: str


@dataclass(frozen=True, slots=True, eq=False)
class Subject:
    """What the vectors and the terms say of each label, at any level."""

    vector: Vectors
    tokens: int
    shares: NDArray[np.float64]
    term_counts: Vectors
    origin: str


def head() -> Head:
    return load_weights("domain", _read_head)


def _read_head(file: Arrays) -> Head:
    names, desks = (tuple(file[part].tolist()) for part in ("names", "desks"))
    parts = ("weights", "bias", "encoder_weights", "encoder_bias", "centres", "spelling")
    arrays = {part: file[part].astype(np.float32) for part in parts}
    below = descent(names)
    members = below[[names.index(desk) for desk in desks]]
    return Head(names, desks, below, votes=Votes.stored_in(file), members=members, **arrays)


def fitted(name: str) -> NDArray[np.float64]:
    """`blend` or `declared_curve`."""
    weights: NDArray[np.float64] = load_weights("desks", named_array, name)
    return weights


def descent(names: Sequence[str]) -> Vectors:
    paths = [default_taxonomy().paths[name] for name in names]
    return np.array([[name in path for path in paths] for name in names], dtype=np.float32)


def article_tokens(opening: Opening) -> tuple[Ids, Vectors]:
    """The tokens that are read, and the emphasis on each, which favours the title and the lead."""
    fading = _HALF_EMPHASIS_TOKENS / (_HALF_EMPHASIS_TOKENS + np.arange(len(opening.ids) - opening.title_length))
    return opening.ids, np.concatenate([np.full(opening.title_length, _TITLE_EMPHASIS), fading]).astype(np.float32)


def read_subject(opening: Opening, encoder: Encoder | None) -> Subject:
    model = head()
    ids, emphasis = article_tokens(opening)
    vector, tokens = unit_vector(emphasis @ opening.vectors), int(np.count_nonzero(ids))
    scores = model.weights @ vector + model.bias
    share = float(np.interp(tokens, *_ENCODER_SHARE)) if encoder else 0
    if encoder and share:
        lead = encoder.encode(f"{opening.title} {opening.text}"[:_ENCODER_CHARS]).sentence
        scores += share * (model.encoder_weights @ lead + model.encoder_bias - scores)
    counts = _term_counts(opening, model.names)
    scores += _OWN_TERMS * np.sqrt(counts)
    shares = softmax(scores.astype(np.float64))
    return Subject(vector, tokens, shares, counts, "model:domain-encoder" if share else "model:domain")


def desk_inputs(opening: Opening, subject: Subject) -> NDArray[np.float64]:
    """A row for each top level, and a column for each kind of evidence."""
    model, language = head(), opening.doc.language
    has_words, words, spelling = language.covers("domain_words"), np.zeros(len(model.desks)), np.zeros(len(model.desks))
    shortness = np.interp(subject.tokens, *_SHORTNESS)
    if has_words:
        counts = word_counts(opening.title_words, opening.doc.tokens, language)
        words = np.sqrt([counts[desk] for desk in model.desks])
        if shortness and len(runs := letter_runs(f"{opening.title} {opening.text}")):
            spelling = shortness * model.spelling[runs].sum(axis=0, dtype=np.float32) / math.sqrt(len(runs))
    ids, emphasis = article_tokens(opening)
    vectors = np.log(model.members @ subject.shares)
    return np.column_stack(
        [
            # Words repeat much of what the vectors say, so the vectors get another weight beside them.
            vectors * has_words,
            vectors * (not has_words),
            np.sqrt(model.members @ subject.term_counts),
            words,
            # In a disaster the vectors see mostly the setting: a hospital, an airport, a holiday island.
            words * [desk == "disaster" for desk in model.desks],
            spelling,
            model.votes.total(ids, vote_weights(ids, emphasis)),
            shortness * np.eye(len(model.desks)),
        ]
    )


def score_domains(opening: Opening, encoder: Encoder | None) -> DomainScores:
    model, subject = head(), read_subject(opening, encoder)
    desks = softmax(desk_inputs(opening, subject) @ fitted("blend"))
    # Vectors barely tell one kind of racing from another, so terms weigh more within a domain.
    terms = np.sqrt(subject.term_counts, dtype=np.float64) @ model.below
    inner = subject.shares**_INNER_SHARPNESS * np.exp(_INNER_TERMS * terms)
    shares = inner * ((desks / (model.members @ inner)) @ model.members)
    probabilities = dict(zip(model.names, (model.below @ shares / shares.sum()).tolist(), strict=True))
    return DomainScores(probabilities, subject.vector, subject.tokens, subject.origin)


def _term_counts(opening: Opening, names: Sequence[str]) -> Vectors:
    """A term counts less the later it first comes, and more if it comes again or is in the title."""
    text, language = opening.doc.text, opening.doc.language
    in_taxonomy = language.lists("domain_terms").get("in_taxonomy")
    terms = default_taxonomy().terms if in_taxonomy else phrases_of(language, "domain_terms")
    lead = replace(opening.doc.tokens, folded=opening.doc.tokens.folded[:_TERM_WORDS])
    counts = {name: _count(text, spans) for name, spans in terms.find(lead).items()}
    for name, spans in terms.find(opening.title_words).items():
        counts[name] = counts.get(name, 0) + len(spans)
    return np.minimum(np.fromiter(map(counts.get, names, repeat(0)), np.float32), _MAX_TERMS)


def _count(text: str, spans: Sequence[Span]) -> float:
    seen: defaultdict[str, int] = defaultdict(int)
    total = 0.0
    for start, end in spans:
        seen[term := fold(text[start:end])] += 1
        total += math.exp(-start / _TERM_FADE_CHARS) / seen[term]
    return total
