"""How kindly the writer's own sentences are worded, and how they portray the article's main entities."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from parcferme.analyse.deconstruct.stance.portrayal import Target, can_portray, portrayals
from parcferme.analyse.deconstruct.voice import Voice
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.spans import holder
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.analyse.text.vectors.static import Vectors, table, token_ids
from parcferme.model.evidence import Indeterminate, Span

# These bound the work.
_MAX_SENTENCES, _MAX_SENTENCE_CHARS = 40, 400
_MAIN_ENTITIES, _MAX_MENTIONS = 5, 20
_STRONG_TOKEN = 1.5
"""In standard deviations of a token's valence."""
_PRIOR_TOKENS, _PRIOR_MENTIONS = 30, 3
_JUDGING_WORD = 0.5
"""What a judging word adds to the lean of a name in its sentence. A lean runs from -1 to 1."""

Item = TypeVar("Item")


@dataclass(frozen=True, slots=True)
class Tone:
    valences: dict[Span, float]
    """For some of the writer's sentences: above zero for kind words, below for harsh ones."""
    leans: dict[str, list[float]]
    """For each main entity, by its name: the same for each sentence that portrays it."""
    features: tuple[float, ...]


def read_tone(doc: Doc, voice: Voice, direction: Vectors, encoder: Encoder | None) -> Tone:
    """`direction` points from harsh to kind among the token vectors. `voice.own` must not be empty."""
    texts = {(a, b): doc.text[a : min(b, a + _MAX_SENTENCE_CHARS)] for a, b in _spread(voice.own, _MAX_SENTENCES)}
    by_sentence = {span: table().vectors(token_ids(text)) @ direction for span, text in texts.items()}
    tokens = np.concatenate(list(by_sentence.values()))
    length = len(tokens) + _PRIOR_TOKENS
    strong = (float(np.sqrt(np.maximum(sign * tokens - _STRONG_TOKEN, 0).sum() / length)) for sign in (1, -1))
    leans = _leans(doc, voice, encoder)
    every = [lean for of_entity in leans.values() for lean in of_entity]
    features = (float(tokens.sum()) / length, *strong, sum(every) / (len(every) + _PRIOR_MENTIONS))
    return Tone({span: float(each.sum()) for span, each in by_sentence.items()}, leans, features)


def _leans(doc: Doc, voice: Voice, encoder: Encoder | None) -> dict[str, list[float]]:
    if isinstance(entities := doc.entities, Indeterminate) or not can_portray(doc.language, encoder):
        return {}
    quoting = set(doc.sentences_of(edge for a, b in doc.quotations for edge in ((a, b), (b - 1, b))))
    named: dict[tuple[Span, str], Span] = {}
    for entity in entities[:_MAIN_ENTITIES]:
        for mention in entity.mentions:
            if (sentence := holder(voice.own, mention[0])) and mention[1] <= sentence[1] and sentence not in quoting:
                named.setdefault((sentence, entity.name), mention)
    read = _spread(list(named.items()), _MAX_MENTIONS)
    targets = [Target(doc.text[first:last], (start - first, end - first)) for ((first, last), _), (start, end) in read]
    leans = defaultdict(list)
    for ((sentence, name), _), row in zip(read, portrayals(targets, doc.language, encoder).tolist(), strict=True):
        negative, _neutral, positive = row
        leans[name].append(positive - negative + _JUDGING_WORD * float(np.sign(voice.judged.get(sentence, 0))))
    return leans


def _spread(items: Sequence[Item], count: int) -> Sequence[Item]:
    return items if len(items) <= count else [items[i * len(items) // count] for i in range(count)]
