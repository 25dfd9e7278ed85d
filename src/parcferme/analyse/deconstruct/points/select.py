"""Chooses an article's information points."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from parcferme.analyse.deconstruct.points.passages import MAX_JOINED_CHARS, Passage, passages
from parcferme.analyse.deconstruct.points.salience import saliences
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.model.evidence import Point

BASE_POINTS = 8
CANDIDATES_PER_EXTRA_POINT = 5
MAX_POINTS = 40
REPEAT_SHARE = 0.8
"""A passage repeats a better one when they share this much of their content words and it adds no number."""
TELLING_WORDS = 8
"""With this many words in common, the share is that of the shorter passage."""


@dataclass(frozen=True, slots=True)
class Selection:
    points: tuple[Point, ...]
    """Most salient first."""
    candidates: int
    """How many different passages qualified, before the cap."""


def point_cap(candidates: int) -> int:
    """Eight points, and one more for every five candidates, up to forty."""
    return min(BASE_POINTS + candidates // CANDIDATES_PER_EXTRA_POINT, MAX_POINTS)


def information_points(parsed: Parsed, doc: Doc) -> Selection:
    """The most salient claims, quotes and figures. A text that states nothing has none."""
    lexicon = doc.lexicon
    found = _distinct(passages(doc))
    if len(found) > BASE_POINTS:
        found = _with_antecedents(found, parsed.text)
    ranked = sorted(zip(saliences(parsed, doc, found), found, strict=True), key=lambda pair: -pair[0])
    cap = point_cap(len(found))
    points: list[Point] = []
    told: list[frozenset[str]] = []
    repeats = 0
    for salience, passage in ranked:
        if len(points) == cap:
            break
        topic = frozenset(passage.words) - lexicon.function_words
        if any(is_repeat(topic, earlier) for earlier in told):
            repeats += 1
            continue
        told.append(topic)
        points.append(
            Point(
                text=parsed.text[passage.start : passage.end],
                start=passage.start,
                end=passage.end,
                kind=passage.kind,
                speaker=passage.speaker,
                salience=round(salience, 3),
            )
        )
    return Selection(tuple(points), len(found) - repeats)


def is_repeat(topic: frozenset[str], earlier: frozenset[str]) -> bool:
    shared = len(topic & earlier)
    if shared < REPEAT_SHARE * (min(len(topic), len(earlier)) if shared >= TELLING_WORDS else len(topic)):
        return False
    return not any(word[0].isdigit() for word in topic - earlier)


def _distinct(found: Iterable[Passage]) -> list[Passage]:
    first: dict[str, Passage] = {}
    for passage in found:
        first.setdefault(" ".join(passage.words), passage)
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
