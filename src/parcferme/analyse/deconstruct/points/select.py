"""Chooses an article's information points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from parcferme.analyse.deconstruct.points.passages import MAX_JOINED_CHARS, Passage, passages
from parcferme.analyse.deconstruct.points.salience import saliences
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import Point

BASE_CLAIMS = 8
PASSAGES_PER_EXTRA_CLAIM = 5
MAX_CLAIMS = 40
REPEAT_SHARE = 0.8
"""A passage repeats a better one when they share this much of their content words and it adds no number."""
TELLING_WORDS = 8
"""With this many words in common, the share is that of the shorter passage."""
COMPARED_POINTS = 40
"""Only a repeat of one of this many leading points is noticed, which keeps the time linear."""
REPEAT_FACTOR = 0.5
"""Lowers the salience of a quote or figure that repeats a better point. A claim that does so is dropped."""


@dataclass(frozen=True, slots=True)
class Selection:
    points: tuple[Point, ...]
    """Most salient first."""
    claims_left_out: int


def information_points(parsed: Parsed, doc: Doc) -> Selection:
    """Every quote and figure, and the most salient claims. A text that states nothing has none."""
    found = _distinct(passages(doc))
    if len(found) > BASE_CLAIMS:
        found = _with_antecedents(found, parsed.text)
    ranked = sorted(zip(saliences(parsed, doc, found), found, strict=True), key=lambda pair: -pair[0])
    max_claims = min(BASE_CLAIMS + len(found) // PASSAGES_PER_EXTRA_CLAIM, MAX_CLAIMS)
    points: list[Point] = []
    told: list[frozenset[str]] = []
    told_words: set[str] = set()
    claims = 0
    for salience, passage in ranked:
        topic = frozenset(passage.words) - doc.lexicon.function_words
        may_repeat = len(topic & told_words) >= min(REPEAT_SHARE * len(topic), TELLING_WORDS)
        repeats = may_repeat and any(is_repeat(topic, earlier) for earlier in told)
        if passage.kind == "claim":
            claims += not repeats
            if repeats or claims > max_claims:
                continue
        if not repeats and len(told) < COMPARED_POINTS:
            told.append(topic)
            told_words |= topic
        points.append(point_of(passage, parsed.text, salience * REPEAT_FACTOR if repeats else salience))
    points.sort(key=lambda point: -point.salience)
    return Selection(tuple(points), max(claims - max_claims, 0))


def point_of(passage: Passage, text: str, salience: float) -> Point:
    is_quote = passage.kind == "quote"
    return Point(
        text=text[passage.start : passage.end],
        start=passage.start,
        end=passage.end,
        kind=passage.kind,
        speaker=passage.speaker if is_quote else None,
        salience=round(salience, 3),
        direct=bool(passage.quoted) if is_quote else None,
        words=passage.quoted if is_quote and passage.quoted else None,
    )


def is_repeat(topic: frozenset[str], earlier: frozenset[str]) -> bool:
    shared = len(topic & earlier)
    if shared < REPEAT_SHARE * (min(len(topic), len(earlier)) if shared >= TELLING_WORDS else len(topic)):
        return False
    return not any(word[0].isdigit() for word in topic - earlier)


def _distinct(found: Iterable[Passage]) -> list[Passage]:
    first: dict[tuple[str, str | None], Passage] = {}
    for passage in found:
        first.setdefault((" ".join(passage.words), passage.speaker), passage)
    return list(first.values())


def _with_antecedents(found: Sequence[Passage], text: str) -> list[Passage]:
    """Joins a figure that leans on the sentence before it to that sentence, so that it reads on its own."""
    joined = [found[0]]
    for passage in found[1:]:
        last = joined[-1]
        if (
            passage.dangles
            and passage.kind == "figure"
            and last.kind != "quote"
            and not last.dangles
            and passage.end - last.start <= MAX_JOINED_CHARS
            and text[last.end : passage.start] in ("", " ")
        ):
            joined[-1] = Passage(
                last.start, passage.end, last.words + passage.words, "figure", None, named=False, dangles=False
            )
        else:
            joined.append(passage)
    return joined
