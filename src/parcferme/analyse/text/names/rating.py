"""Gives each entity its confidence and salience, and leaves out those that are unsure."""

from collections import Counter
from collections.abc import Container, Mapping, Sequence
from math import log, log1p

import numpy as np
from numpy.typing import NDArray

from parcferme.analyse.text.names.mentions import NAME_KINDS, Mention
from parcferme.analyse.text.names.models import logit, probabilities
from parcferme.analyse.text.names.rules import NameRules
from parcferme.analyse.text.tokens import key_of
from parcferme.model.evidence import Entity

_MIN_CONFIDENCE, _MIN_WITHOUT_CAPITALS = 0.37, 0.45
"""Names under this confidence are dropped; a salient name needs less. Chosen after seeing `names_right` on `sheets`."""
_UNTAGGED = 0.3
"""Stands for the probability of a name that only its speech shows. The models weigh that case apart."""
_STEM_LETTERS = 5


def rated(
    text: str, entities: Sequence[Entity], tagged: Mapping[Mention, float], speakers: Container[str], rules: NameRules
) -> tuple[Entity, ...]:
    """A speaker stays, however unsure. An event has no confidence, because no events are labelled."""
    if not entities:
        return ()
    features = entity_features(text, entities, tagged, speakers, rules)
    confidences, saliences = (probabilities(model, features)[:, 1].round(3).tolist() for model in ("right", "main"))
    least = _MIN_CONFIDENCE if rules.has_capitals else _MIN_WITHOUT_CAPITALS
    return tuple(
        Entity(
            name=entity.name,
            kind=entity.kind,
            mentions=entity.mentions,
            salience=salience,
            confidence=confidence if entity.kind in NAME_KINDS else None,
        )
        for entity, confidence, salience in zip(entities, confidences, saliences, strict=True)
        if confidence >= least * (1 - salience) or entity.name in speakers or entity.kind not in NAME_KINDS
    )


def entity_features(
    text: str, entities: Sequence[Entity], tagged: Mapping[Mention, float], speakers: Container[str], rules: NameRules
) -> NDArray[np.float64]:
    """`entities` has the most mentioned first, and is not empty."""
    by_end = {mention.end: probability for mention, probability in tagged.items()}
    stems = [[word[:_STEM_LETTERS] for word in key_of(entity.name).split()] for entity in entities]
    holders = Counter((entity.kind, stem) for entity, own in zip(entities, stems, strict=True) for stem in set(own))
    earlier: Counter[str] = Counter()
    rows = []
    for rank, (entity, own) in enumerate(zip(entities, stems, strict=True)):
        found = {text[start:end]: by_end[end] for start, end in entity.mentions if end in by_end}
        probability, count = found.get(entity.name, _UNTAGGED), len(entity.mentions)
        is_shared = [holders[entity.kind, stem] > 1 for stem in own]
        rows.append(
            [
                max(found.values(), default=_UNTAGGED),
                probability,
                entity.name not in found,
                len(found) > 1,
                entity.name in speakers,
                *(entity.kind == kind for kind in NAME_KINDS),
                # Another entity of its kind with the same words may be the same one.
                all(is_shared),
                all(is_shared) and entity.kind == "person",
                any(is_shared),
                len(own) == 1,
                len(own) == 1 and entity.kind == "person",
                entity.name.isupper(),
                log(count),
                count / len(entities[0].mentions),
                log1p(rank),
                log1p(earlier[entity.kind]),
                log(len(entities)),
                log1p(entity.mentions[0][0] / 100),
                (entity.mentions[-1][0] - entity.mentions[0][0]) / len(text),
                rules.has_capitals,
            ]
        )
        earlier[entity.kind] += 1
    table = np.array(rows, float)
    return np.hstack([logit(table[:, :2]), table[:, 1:]])
