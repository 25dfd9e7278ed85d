"""Keeps only those answers of the language model that the article's text supports, and none of its own wording."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args

from parcferme.analyse.deconstruct.domain.taxonomy import Taxonomy
from parcferme.analyse.deconstruct.llm.request import Reply, ReplyLabel
from parcferme.analyse.deconstruct.points.passages import Passage, passages
from parcferme.analyse.deconstruct.points.select import point_of
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.names.merging import full_names
from parcferme.model.evidence import (
    ArticleType,
    Domain,
    Indeterminate,
    Point,
    Purpose,
    Span,
    Stance,
    StanceValue,
    amended,
)
from parcferme.model.problem import Problem, StageFailed
from parcferme.model.reasons import Reason
from parcferme.model.record import Draft, FoundPurpose, FoundType

CONFIDENCE = 0.7
"""When all parts of the article agree. It is set, not calibrated, so it stays below the level that we vouch for."""
_FEWEST_CHARS = 12  # A shorter string is found in most texts by chance.
_LONGEST_NAME_CHARS = 80


def grounded(
    draft: Draft,
    parsed: Parsed,
    doc: Doc,
    replies: Sequence[Reply],
    taxonomy: Taxonomy,
    model: str,
) -> Draft:
    """`draft` with the model's points, and its labels wherever the page declared none."""
    ground = _Ground(parsed, doc, f"llm:{model}")
    points = tuple(ground.points(replies))
    if not points:
        offered = sum(len(reply.points) for reply in replies)
        observed = f"The model offered {offered} points, and none is a statement of the article, word for word."
        raise StageFailed(Problem(Reason.SCHEMA_MISMATCH, [observed]))
    dropped_points, ground.dropped = ground.dropped, 0
    labels: dict[str, object] = {}
    if found := ground.label([reply.type for reply in replies], get_args(ArticleType)):
        labels["type"] = FoundType(**found)
    if found := ground.label([reply.purpose for reply in replies], get_args(Purpose)):
        labels["purpose"] = FoundPurpose(**found)
    if found := ground.label([reply.stance for reply in replies], get_args(StanceValue)):
        named = (target for reply in replies if reply.stance.value == found["value"] for target in reply.targets)
        labels["stance"] = Stance(**found, targets=tuple(dict.fromkeys(filter(None, map(ground.name, named)))))
    if found := ground.label([reply.domain for reply in replies], taxonomy.paths):
        labels["domain"] = Domain(**found, path=taxonomy.paths[found["value"]])
    undeclared = {name: label for name, label in labels.items() if getattr(draft, name).state != "OBSERVED"}
    notes = [f"The information points were chosen by {ground.origin}."]
    if dropped_points or ground.dropped:
        notes.append(
            f"Dropped as not verbatim in the text: {dropped_points} of the model's points,"
            f" and {ground.dropped} of its labels and names."
        )
    if rest := tuple(_passed_over(draft.information_points, points)):
        notes.append(f"Quotes and figures that it passed over follow its own, with a salience of 0: {len(rest)}.")
    return amended(draft, information_points=points + rest, notes=tuple(notes), **undeclared)


def _passed_over(ours: Sequence[Point], chosen: Sequence[Point]) -> Iterator[Point]:
    """The quotes and figures that overlap no chosen point."""
    spans = sorted((point.start, point.end) for point in chosen)
    for point in ours:
        at = bisect_right(spans, point.start, key=lambda span: span[1])
        if point.kind != "claim" and (at == len(spans) or spans[at][0] >= point.end):
            yield amended(point, salience=0.0)


class _Ground:
    def __init__(self, parsed: Parsed, doc: Doc, origin: str) -> None:
        self.origin = origin
        self.dropped = 0
        self._text = parsed.text
        self._full_names = full_names(doc.text, () if isinstance(doc.entities, Indeterminate) else doc.entities)
        self._statements = passages(doc)
        self._ends = [statement.end for statement in self._statements]

    def points(self, replies: Sequence[Reply]) -> Iterator[Point]:
        """Each is widened to its whole statements: a part of one can say the opposite of the whole."""
        ranked = sorted((rank, part) for part, reply in enumerate(replies) for rank in range(len(reply.points)))
        used: set[int] = set()
        for place, (rank, part) in enumerate(ranked):
            point = replies[part].points[rank]
            statements = self._holding(point.text)
            self.dropped += not statements
            if statements and used.isdisjoint(statement.start for statement in statements):
                used.update(statement.start for statement in statements)
                named = point.speaker if point.speaker and self._is_name(point.speaker) else None
                named = self._full_names.get(named or "", named)
                ours = statements[0].speaker
                speaker = (named or ours) if statements[0].by_pronoun else (ours or named)
                quoted = tuple(span for statement in statements for span in statement.quoted)
                kind = "quote" if quoted else point.kind
                whole = statements[0]._replace(end=statements[-1].end, kind=kind, speaker=speaker, quoted=quoted)
                yield point_of(whole, self._text, 1 - place / len(ranked))

    def label(self, answers: Sequence[ReplyLabel], allowed: Collection[str]) -> dict[str, Any] | None:
        """The value that most parts give with evidence, as a field's keywords."""
        votes: list[tuple[str, Span]] = []
        spellings = {value.casefold(): value for value in allowed}
        for answer in answers:
            chosen = answer.value if answer.value in allowed else spellings.get((answer.value or "").casefold())
            if chosen and (span := self._span(answer.evidence or "")):
                votes.append((chosen, span))
            elif answer.value is not None:
                self.dropped += 1
        if not votes:
            return None
        value, count = Counter(value for value, _ in votes).most_common(1)[0]
        evidence = tuple(span for vote, span in votes if vote == value)
        confidence = round(CONFIDENCE * count / len(answers), 2)
        return {
            "state": "INFERRED",
            "value": value,
            "origin": self.origin,
            "confidence": confidence,
            "evidence": evidence,
        }

    def name(self, name: str) -> str | None:
        self.dropped += not self._is_name(name)
        return name.strip() if self._is_name(name) else None

    def _is_name(self, name: str) -> bool:
        return 1 < len(name.strip()) <= _LONGEST_NAME_CHARS and name in self._text

    def _span(self, words: str) -> Span | None:
        words = words.strip()
        start = self._text.find(words) if len(words) >= _FEWEST_CHARS else -1
        return (start, start + len(words)) if start >= 0 else None

    def _holding(self, words: str) -> list[Passage]:
        span = self._span(words)
        if span is None:
            return []
        first = last = bisect_right(self._ends, span[0])
        while last < len(self._statements) and self._statements[last].start < span[1]:
            last += 1
        return self._statements[first:last]
