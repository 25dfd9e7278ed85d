"""The failure of an aggregator's link that does not lead on to a publisher."""

from parcferme.formats.addresses import host_of
from parcferme.formats.links import is_aggregated
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason


def unresolved_link(url: str) -> Problem | None:
    if not is_aggregated(url):
        return None
    return Problem(Reason.UNRESOLVED_LINK, [f"The link ends on a page of {host_of(url)}, not of a publisher."])
