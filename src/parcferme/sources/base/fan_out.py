"""A bound on how many inputs one address can turn into, however its sitemaps and feeds are nested."""

from collections.abc import Iterator
from itertools import count

from parcferme.model.inputs import Entry, Input
from parcferme.model.problem import StageFailed
from parcferme.sources.base.containers import Skip
from parcferme.sources.base.names import over_limit

MAX_LINKS = 1_000_000
"""Over eleven days of fetching from one host, at the usual delay."""


class FanOut:
    """One for each run. A fetched container shares its count with the fetched container that listed it."""

    def __init__(self) -> None:
        self._counts: dict[str, Iterator[int]] = {}

    def capped(self, container: Input, children: Iterator[Entry | Skip]) -> Iterator[Entry | Skip]:
        links = self._counts[container.id] = self._counts.get(container.container or "") or count(1)
        for child in children:
            if isinstance(child, Input) and next(links) > MAX_LINKS:
                observed = f"One address has led to over {MAX_LINKS:,} links; {container.name} was not read to its end."
                advice = "Narrow the run with --since, or give the inner sitemaps as inputs of their own."
                raise StageFailed(over_limit(observed, advice=advice))
            yield child
