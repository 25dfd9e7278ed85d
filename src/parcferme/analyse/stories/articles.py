"""Makes an article's profile from its record."""

import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from hashlib import shake_128
from itertools import chain
from operator import itemgetter

import numpy as np

from parcferme.analyse.stories.profile import FULL_STEP, FULL_WEIGHT, WEIGHT_BITS, Profile, timed
from parcferme.analyse.stories.terms import hash_of, is_number, is_unspaced, sound_of, term_of, words_in
from parcferme.analyse.text.vectors.static import WIDTH, Vectors, table, token_ids
from parcferme.analyse.weights.files import Arrays, load_weights
from parcferme.model.record import Record

_READ_CHARS, _MEANING_CHARS, _RESULT_CHARS = 2500, 1500, 1000
_TITLE_CHARS = 400
_MOST_WORDS, _MOST_ANCHORS, _MOST_HEADLINE, _MOST_RESULTS = 80, 24, 16, 12
_DIRECTIONS, _NEAREST_DIRECTIONS = 1024, 10

# A word's rarity is its surprisal in nats under the token table: 7 for "the", 12 for "police", 29 for "Verstappen".
_COMMONEST, _RAREST, _NUMBER_RARITY = 8.0, 15.0, 16.0
_COMMON_SHARE = 0.12
"""This share of a text's words counts for nothing, also in a language in which the table finds every word rare."""
_NAME_RARITY = 28.0
"""In a script without capitals the tagger misses many names, so a word this rare is taken for one."""
_NAME_WEIGHT, _TITLE_WEIGHT, _REPEAT_POWER = 1.5, 3.0, 0.6
_PLACE_WEIGHTS = [0.15 + 0.85 * 100 / (100 + place) for place in range(_READ_CHARS)]
"""A report tells its event first, and the background later."""

_RESULT = re.compile(r"(?<![\d.,:/–-])(?:\d[\d,]*[.,]\d{1,2}|\d{1,3}[-–]\d{1,3})(?![\d/]|[.,–-]\d)")


def packed_profile(record: Record) -> bytes | None:
    profile = profile_of(record)
    return profile.packed() if profile else None


def profile_of(record: Record) -> Profile | None:
    """None for a failed record."""
    if not (record.sheet and record.article and record.raw):
        return None
    title, text = (record.sheet.title.value or "")[:_TITLE_CHARS], record.article.text[:_READ_CHARS]
    entities = (record.assessment.entities.value if record.assessment else None) or ()
    names = set(words_in(" ".join(entity.name for entity in entities if entity.mentions[0][0] < _READ_CHARS)))
    headline, body = words_in(title), words_in(text)
    counts: defaultdict[str, float] = defaultdict(float)
    for word, weight in chain(((word, _TITLE_WEIGHT) for word in headline), zip(body, _PLACE_WEIGHTS, strict=False)):
        counts[word] += weight
    language = record.article.language.value or ""
    meaning = projected(text_meaning(title, text))
    results = (hash_of(re.sub(r"\D", ".", found)) for found in _RESULT.findall(f"{title}\n{text[:_RESULT_CHARS]}"))
    return timed(record.article.published.value, record.raw.fetched_at)._replace(
        language=language.partition("-")[0] if language.isascii() else "",
        words=_heaviest(_word_weights(counts, names, _floor(body)), _MOST_WORDS),
        anchors=_heaviest(_anchor_weights(counts, names), _MOST_ANCHORS),
        headline=tuple(dict.fromkeys(_read(word)[0] for word in headline if not is_number(word)))[:_MOST_HEADLINE],
        results=tuple(dict.fromkeys(results))[:_MOST_RESULTS],
        directions=_nearest_directions(meaning),
        meaning=np.rint(meaning * (FULL_STEP / (np.abs(meaning).max() or 1))).astype(np.int8).tobytes(),
    )


def text_meaning(title: str, text: str) -> Vectors:
    """The mean of the opening's token vectors. The title counts most, and a repeat less than the first use."""
    headline = token_ids(title)
    ids = np.concatenate([headline, token_ids(text[:_MEANING_CHARS])])
    weights = 0.25 + 0.75 * 150 / (150 + np.arange(len(ids)))
    weights[: len(headline)] = 2
    distinct, places = np.unique(ids, return_inverse=True)
    return table().mean(distinct, np.sqrt(np.bincount(places, weights)).astype(np.float32))


def projected(meaning: Vectors) -> Vectors:
    """With less of what tells languages or broad subjects apart, and so more of what tells events apart."""
    return meaning @ load_weights("stories", _projection)


def _projection(arrays: Arrays) -> Vectors:
    return arrays["projection"].astype(np.float32)


@lru_cache(maxsize=1 << 16)
def _read(word: str) -> tuple[int, float]:
    """A word's term and rarity."""
    if is_number(word) and len(word) > 1:
        return term_of(word), _NUMBER_RARITY
    return term_of(word), -table().pieces.log_probability(word)


def _floor(words: Sequence[str]) -> float:
    rarities = sorted(_read(word)[1] for word in words[:200])
    common = rarities[int(len(rarities) * _COMMON_SHARE)] if rarities else 0
    return max(_COMMONEST, common + 0.5)


def _word_weights(counts: Mapping[str, float], names: set[str], floor: float) -> dict[int, float]:
    uses: defaultdict[int, float] = defaultdict(float)
    rarities: dict[int, float] = {}
    for word, count in counts.items():
        term, rarity = _read(word)
        if rarity > floor:
            uses[term] += count
            rarity = min(rarity - floor, _RAREST - _COMMONEST) * (_NAME_WEIGHT if word in names else 1)
            if rarity > rarities.get(term, 0):
                rarities[term] = rarity
    return {term: uses[term] ** _REPEAT_POWER * rarity for term, rarity in rarities.items()}


def _anchor_weights(counts: Mapping[str, float], names: set[str]) -> dict[int, float]:
    is_foreign = sum(word[0] >= "\u0250" for word in counts) * 2 > len(counts)
    uses: defaultdict[int, float] = defaultdict(float)
    for word, count in counts.items():
        if is_number(word):
            if len(word) > 1 and word.strip("0"):
                uses[_read(word)[0]] += count
        elif word in names or (is_foreign and (word.isascii() or _read(word)[1] > _NAME_RARITY)):
            sound = "" if is_unspaced(word) else sound_of(word)
            if len(sound) > 2:
                uses[hash_of(sound.upper())] += count
    return {term: math.sqrt(count) for term, count in uses.items()}


def _heaviest(weights: Mapping[int, float], most: int) -> tuple[int, ...]:
    kept = sorted(weights.items(), key=itemgetter(1), reverse=True)[:most]
    length = math.hypot(*(weight for _, weight in kept))
    return tuple(term << WEIGHT_BITS | round(weight / length * FULL_WEIGHT) for term, weight in kept)


def _nearest_directions(meaning: Vectors) -> tuple[int, ...]:
    if not meaning.any():
        return ()
    along = _directions() @ meaning
    nearest = np.argsort(-np.abs(along))[:_NEAREST_DIRECTIONS]
    return tuple((2 * nearest + (along[nearest] < 0)).tolist())


@cache
def _directions() -> Vectors:
    """Made from a hash, because numpy's random numbers may change between its versions."""
    bits = np.unpackbits(np.frombuffer(shake_128(b"directions").digest(_DIRECTIONS * WIDTH // 8), np.uint8))
    return (bits.reshape(_DIRECTIONS, WIDTH) - 0.5).astype(np.float32)
