"""The domain that an address and a page's metadata declare. Imports no model."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from parcferme.analyse.deconstruct.domain.address import Address, read_address
from parcferme.analyse.deconstruct.domain.taxonomy import Label, LabelPath, Taxonomy, common_path, default_taxonomy
from parcferme.analyse.parse.parsed import Declared, Term
from parcferme.analyse.text.tokens import key_of
from parcferme.model.evidence import Domain, Indeterminate, Unknown

# How often the top level was right in the labelled articles, with one more right and one more wrong case added.
FILED = 0.92
"""For a section: right in 67 of 72 articles, and no more often where it was named twice."""
TAGGED = 0.84
"""For a keyword: right in 20 of 23 articles."""
_USERS_OWN = 0.95
"""By judgement, for an address that the user's own pattern matches."""
_MAX_TERMS = 50
"""Sections or keywords read from a page; more than this is a site-wide list."""
# Not at a colon or comma: the last crumb is often the headline, as in "Space: the last cheap flat".
_CRUMBS = re.compile(r"[>/|»›]")
_MAYBE_AMERICAN = frozenset({"com", "us", "ca", "org", "net", "edu", "news", "tv", ""})


@dataclass(frozen=True, slots=True)
class _Vote:
    path: LabelPath
    origin: str
    is_loose: bool


def domain_hint(url: str | None, declared: Declared, *, taxonomy: Taxonomy | None = None) -> Domain | Indeterminate:
    """The domain that the address and metadata declare. It needs no text, so it survives a failure."""
    return declared_domain(url, declared, taxonomy or default_taxonomy(), title="")[0]


def declared_domain(
    url: str | None, declared: Declared, taxonomy: Taxonomy, *, title: str
) -> tuple[Domain | Indeterminate, frozenset[str]]:
    """The domain, and the top levels that the story's sections name."""
    if label := taxonomy.at_address(url):
        path = taxonomy.paths[label.name]
        return _domain(path, "url", _USERS_OWN), frozenset(path[:1])
    filed, tagged = _votes(url, declared, taxonomy, title=title)
    return _agreed(filed, tagged), frozenset(vote.path[0] for vote in filed)


def _votes(url: str | None, declared: Declared, taxonomy: Taxonomy, *, title: str) -> tuple[list[_Vote], list[_Vote]]:
    """The labels named by sections, and by keywords."""
    address = read_address(url)
    canonical = address if declared.canonical_url == url else read_address(declared.canonical_url)
    sections = [
        *(Term(name, "url") for name in _folders(address)),
        *(Term(name, term.origin) for term in declared.sections[:_MAX_TERMS] for name in _CRUMBS.split(term.text)),
        *(Term(name, "meta") for name in (_folders(canonical) if canonical != address else ())),
    ]
    keywords = declared.keywords[:_MAX_TERMS]
    section_keys = {key_of(term.text) for term in sections}
    # American sites write "sports", never "sport".
    may_be_american = (address.suffix or canonical.suffix) in _MAYBE_AMERICAN and "sport" not in section_keys
    context = ["", title, address.last, *(term.text for term in keywords), ""]

    def means_something_else(label: Label) -> bool:
        words = " | ".join(map(key_of, context)) if label.unless else ""
        return any(key in section_keys or (" " in key and f" {key} " in words) for key in map(key_of, label.unless))

    def votes(terms: Sequence[Term], *, is_section: bool) -> list[_Vote]:
        found = []
        for term in terms:
            label = taxonomy.named(term.text, is_section=is_section)
            if label is None or means_something_else(label):
                continue
            path = taxonomy.paths[label.name]
            rival = taxonomy.paths.get(label.in_america or "")
            if rival and may_be_american and label.name in key_of(term.text).split():
                path = common_path([path, rival])
            if path:
                is_loose = taxonomy.named(term.text, is_section=False) is None
                found.append(_Vote(path, term.origin, is_loose))
        # A loose word gives way to a proper name: `/auto/f1` is not about road cars.
        firm = {vote.path[0] for vote in found if not vote.is_loose}
        return [vote for vote in found if not firm or vote.path[0] in firm]

    return votes(sections, is_section=True), votes(keywords, is_section=False)


def _folders(address: Address) -> tuple[str, ...]:
    # Only whole names match, so a slug never does, but the end of `/sport/f1` can.
    return (*address.sections, address.last)


def _agreed(filed: list[_Vote], tagged: list[_Vote]) -> Domain | Indeterminate:
    if not filed and not tagged:
        return Indeterminate(reason=Unknown.NOT_STATED)
    votes = filed or tagged
    path = common_path(vote.path for vote in votes)
    if not path:
        return Indeterminate(reason=Unknown.CONFLICTING)
    if not filed:
        return _domain(path, _origin(path, tagged), TAGGED)
    if all(len(vote.path) <= len(path) for vote in filed):
        # Keywords may sharpen a section, never move the story out of it.
        sharper = common_path(vote.path for vote in tagged if vote.path[: len(path)] == path)
        if len(sharper) > len(path):
            return _domain(sharper, _origin(sharper, tagged), FILED * TAGGED)
    return _domain(path, _origin(path, filed), FILED)


def _origin(path: LabelPath, votes: list[_Vote]) -> str:
    return next(vote.origin for vote in votes if vote.path[: len(path)] == path)


def _domain(path: LabelPath, origin: str, confidence: float) -> Domain:
    return Domain(state="OBSERVED", value=path[-1], path=path, origin=origin, confidence=round(confidence, 2))
