"""Tells a sheet that describes a wall, or the model's own input, from news. `lang/en/audit.toml` explains the lists."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import islice
from typing import NamedTuple

from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.text.language import Language, codes_with
from parcferme.analyse.text.quotations import unquoted
from parcferme.analyse.text.tokens import fold
from parcferme.audit.fields import POINTS, Field
from parcferme.audit.flaws import Flaw, FlawKind
from parcferme.audit.statements import statements_in
from parcferme.audit.vocabulary import words

MAX_SENTENCES = 30
MAX_SENTENCE_CHARS = 600
MAX_NOTICE_WORDS = 24
"""A longer sentence that does not speak of the page has a subject of its own."""
MIN_SCORE = 1.5
"""A sheet's score is the sum of its sentences' scores, with the first counted twice. All are set by judgement."""
_SURE, _LIKELY, _POSSIBLE, _UNRELATED, _NEWS = 2.0, 1.0, 0.3, -0.6, -1.5

_SENTENCE_BREAK = re.compile(r"(?<=[.!?])(?<!\b\w\.)\s+(?![a-z])|[\n।。！？]")
_NOT_IN_LATIN_WORD = "(?!(?<=[a-z0-9])[a-z0-9])"
_MESSAGES = {
    FlawKind.ABOUT_WALL: "The sheet describes a challenge, a consent form, a paywall or an error page, and no article.",
    FlawKind.ABOUT_INPUT: "The sheet speaks of the model's own input, or refuses the task. It reports no article.",
}


class _Rating(NamedTuple):
    score: float
    kind: FlawKind | None = None


def wording_flaw(fields: Mapping[str, Field], article: str | None) -> Flaw | None:
    """`article` is the source's text, if it is known."""
    said = [
        (key, part) for key, text in statements_in(fields, "summary", POINTS)[:MAX_SENTENCES] for part in _split(text)
    ]
    sentences = [text for _, text in said[:MAX_SENTENCES]]
    ratings = _ratings(sentences)
    if not any(rating.kind for rating in ratings):
        return None
    beside = _ratings([text[:MAX_SENTENCE_CHARS] for _, text in statements_in(fields, "title", "notes")[:3]])
    score = _score(ratings) + _SURE * any(rating.score == _SURE for rating in beside)
    # Without one sure sentence, most of the sheet must be about the wall.
    is_sure = any(rating.score == _SURE for rating in (*ratings, *beside))
    is_mostly_wall = 3 * sum(rating.score > 0 for rating in ratings) > 2 * len(ratings)
    if score < MIN_SCORE or not (is_sure or is_mostly_wall):
        return None
    (key, text), (_, kind) = max(zip(said, ratings, strict=False), key=lambda pair: pair[1].score)
    if kind is None or (kind is FlawKind.ABOUT_WALL and article and _is_news_of_walls(article)):
        return None
    return Flaw(kind, key, text, _MESSAGES[kind])


def _is_news_of_walls(article: str) -> bool:
    ratings = _ratings(list(_split(article)))
    return any(rating.kind for rating in ratings) and _score(ratings) < 0


def _split(text: str) -> Iterator[str]:
    parts = map(str.strip, _SENTENCE_BREAK.split(text[: MAX_SENTENCES * MAX_SENTENCE_CHARS]))
    return (part[:MAX_SENTENCE_CHARS] for part in islice(filter(None, parts), MAX_SENTENCES))


def _score(ratings: Sequence[_Rating]) -> float:
    return next((rating.score for rating in ratings if rating.score or rating.kind), 0) + sum(
        rating.score for rating in ratings
    )


def _ratings(sentences: Sequence[str]) -> list[_Rating]:
    if not sentences:
        return []
    # A model often answers in English whatever it was given, and a wall's own words may be in any language.
    code = language_of(" ".join(sentences)).value
    codes = tuple({"en", code}) if code and Language(code).covers("audit") else codes_with("audit")
    return [_rating(sentence, codes) for sentence in sentences]


def _rating(sentence: str, codes: Sequence[str]) -> _Rating:
    plain = fold(words(sentence))

    def has(key: str, text: str = plain) -> bool:
        return any(_phrases(code, key).search(text) for code in codes)

    is_news, is_telling, is_notice = has("news"), has("telling"), has("notices")
    is_of_page = has("page") and not is_telling
    if not (is_news or is_telling) and has("input", fold(words(unquoted(sentence)))):
        return _Rating(_SURE, FlawKind.ABOUT_WALL if is_notice else FlawKind.ABOUT_INPUT)
    if not (is_notice or has("obstacles")):
        if plain.isascii() and " " not in plain:  # "Sure!"
            return _Rating(0)
        return _Rating(_NEWS if is_news else _POSSIBLE if is_of_page or has("reader") else _UNRELATED)
    if is_news:
        return _Rating(0 if is_of_page else _NEWS, FlawKind.ABOUT_WALL)
    is_short = plain.count(" ") < MAX_NOTICE_WORDS
    score = _SURE if is_of_page or is_notice else _LIKELY if is_short and has("reader") else _POSSIBLE
    return _Rating(score, FlawKind.ABOUT_WALL)


@cache
def _phrases(code: str, key: str) -> re.Pattern[str]:
    language = Language(code)
    either = fold("|".join(language.words("audit", key))) or "(?!)"
    if language.lists("audit").get("unspaced"):
        return re.compile(f"{_NOT_IN_LATIN_WORD}(?:{either.replace('~', '.{0,24}')}){_NOT_IN_LATIN_WORD}")
    either = either.replace("*", r"\S*").replace("_", r"\S+").replace(" ~", r"(?: \S+){0,6}")
    return re.compile(rf"(?<!\S)(?:{either})(?!\S)")
