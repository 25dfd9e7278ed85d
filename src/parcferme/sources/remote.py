"""Containers that come over the network."""

from collections.abc import Iterator

from parcferme.model.capture import Capture
from parcferme.model.inputs import Entry, Input
from parcferme.model.problem import Problem
from parcferme.model.settings import Settings


def container_kind(item: Input, capture: Capture) -> str | None:
    return item.expects


def read_fetched(item: Input, capture: Capture, kind: str, settings: Settings) -> Iterator[Entry]:
    raise NotImplementedError


def unresolved_link(url: str) -> Problem | None:
    return None
