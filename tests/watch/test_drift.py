import random
from datetime import UTC, datetime, timedelta

import pytest

from parcferme.store.queries.history import Observation
from parcferme.store.writes.alerts import Kind
from parcferme.watch.drift import HISTORY_ARTICLES, drifts, has_recovered

START = datetime(2026, 3, 2, tzinfo=UTC)


class Source:
    """A healthy one: perhaps partly walled, with briefs, and with runs of like articles."""

    def __init__(self, seed):
        self.random = chance = random.Random(seed)
        self.walled, self.briefs = chance.choice((0, 0, 0.05, 0.3)), chance.choice((0, 0.05, 0.25))
        self.length, self.spread = chance.uniform(1500, 6000), chance.uniform(0.2, 0.6)
        self.undecided, self.is_brief, self.history = chance.randint(0, 3), False, []

    def publish(self):
        chance, number = self.random, len(self.history)
        head = (f"story-{number}", "example.com", START + timedelta(hours=number))
        if chance.random() > 0.2:
            self.is_brief = chance.random() < self.briefs
        if (luck := chance.random()) < self.walled or luck > 0.98:
            seen = Observation(*head, "ingest", "paywall" if luck < self.walled else "not_found")
        else:
            length = self.length * chance.lognormvariate(0, self.spread) * (0.15 if self.is_brief else 1)
            undecided = self.undecided + self.is_brief + sum(chance.random() < 0.15 for _ in range(3))
            seen = Observation(*head, None, None, round(length), undecided / 14)
        self.history.append(seen)
        return self.history[-HISTORY_ARTICLES:]


def false_alarms(seeds, articles):
    return sum(any(drifts(source.publish()) for _ in range(articles)) for source in map(Source, seeds))


def broken(seed, fault):
    """The source, its first symptom, and how many articles that took."""
    source = Source(seed)
    for _ in range(100):
        source.publish()
    if fault is Kind.FAULTS:
        source.walled = 1
    elif fault is Kind.TEXT_LENGTH:
        source.length /= 5
    else:
        source.undecided += 3
    for count in range(1, 201):
        if found := drifts(source.publish()):
            return source, found[0], count
    return source, None, count


def test_healthy_sources_raise_nothing():
    assert false_alarms(range(40), 150) == 0


@pytest.mark.parametrize("fault", [Kind.FAULTS, Kind.TEXT_LENGTH, Kind.INDETERMINATE])
def test_a_break_is_found_within_twenty_articles(fault):
    found = [broken(seed, fault) for seed in range(30)]
    assert {symptom.kind for _, symptom, _ in found} == {fault}
    assert sum(count <= 20 for *_, count in found) >= 27


def test_a_lasting_break_never_becomes_the_baseline_and_its_end_is_seen():
    source, symptom, _ = broken(1, Kind.TEXT_LENGTH)
    assert not any(has_recovered(symptom, source.publish()) for _ in range(2 * HISTORY_ARTICLES))
    source.length *= 5
    assert any(has_recovered(symptom, source.publish()) for _ in range(30))
