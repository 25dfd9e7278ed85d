"""Decides once for each spelling whether it is a name, and of which kind."""

from typing import NamedTuple

from parcferme.analyse.text.names.candidates import Candidate
from parcferme.analyse.text.names.models import probabilities
from parcferme.analyse.text.names.rules import name_words
from parcferme.analyse.text.tokens import Tokens
from parcferme.model.evidence import EntityKind, Span

NAME_KINDS: tuple[EntityKind, ...] = ("person", "organisation", "place")
"""The answers of the `kind` model. It has one more, which means none of these."""
_MIN_PROBABILITY = 0.25
"""The least probability of a name that is used once; a frequent one needs less.

It is low because a doubtful form may be merged into a sure name. `rating.py` later drops those that stay unsure.
"""

_FAMILY_FIRST = 0.7
"""The least probability that a name of that form is a person's. By judgement."""


class Mention(NamedTuple):
    start: int
    end: int
    kind: EntityKind


def mentions_in(tokens: Tokens, candidates: list[Candidate]) -> dict[Mention, float]:
    """People, organisations, places and events in the order of the text, each with the probability of its kind."""
    found: dict[Mention, float] = {}
    shares = probabilities("kind", [candidate.features for candidate in candidates]).tolist()
    for candidate, (*share, none) in zip(candidates, shares, strict=True):
        probability, kind = max(zip(share, NAME_KINDS, strict=True))
        words = tokens.folded[slice(*candidate.runs[0])]
        if _is_event(words, is_other=none > probability):
            probability, kind = none, "event"
        elif _is_family_first(tokens, candidate):
            probability, kind = max(share[0], _FAMILY_FIRST), "person"
        elif probability * len(candidate.runs) ** 0.5 < _MIN_PROBABILITY or " ".join(words) in name_words("not_names"):
            continue
        found |= {Mention(*span, kind): probability for span in spans_of(tokens, candidate)}
    return dict(sorted(found.items()))


def spans_of(tokens: Tokens, candidate: Candidate) -> list[Span]:
    """Without a genitive ending, and with the last dot of "U.S."."""
    spans = []
    for first, end in candidate.runs:
        last = candidate.name[-1]
        is_dotted = end - first > 1 and tokens.gaps[end - 1] == "." and len(last) == 1 and tokens.gaps[end][:1] == "."
        spans.append((tokens.starts[first], tokens.starts[end - 1] + len(last) + is_dotted))
    return spans


def _is_family_first(tokens: Tokens, candidate: Candidate) -> bool:
    """As in "Park Ji-won", whose surname the tagger may take for an ordinary word."""
    first, end = candidate.runs[0]
    is_hyphenated = end - first == 3 and tokens.gaps[end - 1] == "-" and tokens.written[end - 1].islower()
    return is_hyphenated and tokens.folded[first] in name_words("family_first")


def _is_event(words: list[str], *, is_other: bool) -> bool:
    if " ".join(words) in name_words("events"):
        return True
    has_head = words[-1] in name_words("sure_event_heads") or (
        is_other and not name_words("event_heads").isdisjoint(words)
    )
    return len(words) > 1 and has_head
