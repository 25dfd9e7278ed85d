"""What an address says about its page."""

import re
from functools import lru_cache
from math import log1p

from parcferme.formats.addresses import web_address
from parcferme.model.capture import Capture
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

_HOME_PATH = re.compile(r"/(?:(?:[a-z]{2}(?:[-_][a-z]{2})?|home|index|default)(?:\.\w{3,4}|/)?)?", re.IGNORECASE)
_STORY_QUERY = re.compile(r"[?&](?!utm_)[^=&]*=\d")
_PATHS = {
    name: re.compile(rf"/(?:{segments})(?:/|$)")
    for name, segments in {
        "section_path": "products?|collections?|shop|store|categor(?:y|ies)|tags?|topics?|authors?|search|[cp]|dp",
        "story_path": r"[^/]*(?:news|blog|press|notici|nachricht|actualit|nieuws)[^/]*|arti[ck]\w+|story|stories",
        "media_path": "videos?|podcasts?|watch|audio|episodes?|shows?|radio|tv",
        "other_path": r"[^/]*(?:events?|projects?)|staff|people|team|profiles?|about[^/]*|contact[^/]*|jobs?|careers?|"
        r"legal[^/]*|terms[^/]*|petitions?|courses?|webinars?|programs?|services?|forums?|threads?|docs",
    }.items()
}
_DATED_PATH = re.compile(r"[/-](?:19|20)\d\d[/-]?[01]\d")
_NUMBERED_PATH = re.compile(r"\d{5}")


def redirect_problem(capture: Capture) -> Problem | None:
    asked, reached = capture.requested_url, capture.url
    if asked and reached and asked != reached and is_home(reached) and not is_home(asked):
        observed = f"The request for {asked} ended at {reached}."
        return Problem(Reason.NOT_FOUND, [observed], ["The site sends requests for lost stories to its home page."])
    return None


@lru_cache(maxsize=4)  # A page gives its address several times.
def is_home(url: str | None) -> bool:
    address = web_address(url) if url else None
    return bool(address and _HOME_PATH.fullmatch(address.pathname) and not _STORY_QUERY.search(address.search))


@lru_cache(maxsize=4)
def path_of(url: str | None) -> str:
    address = web_address(url) if url else None
    return address.pathname.rstrip("/").lower()[:300] if address else ""


def suggests_another_page(url: str | None) -> bool:
    """Whether it is the address of a home page, or has a part that listings, players and the like have."""
    path = path_of(url)
    return is_home(url) or any(_PATHS[name].search(path) for name in ("section_path", "media_path", "other_path"))


def address_signals(url: str | None) -> dict[str, float]:
    path = path_of(url)
    slug_words = max(part.count("-") + part.count("_") for part in path.split("/"))
    return {name: pattern.search(path) is not None for name, pattern in _PATHS.items()} | {
        "no_address": not url,
        "home_path": is_home(url),
        "path_size": log1p(len(path)),
        "path_depth": min(path.count("/"), 6),
        "slug_words": log1p(slug_words),
        "dated_path": _DATED_PATH.search(path) is not None,
        "numbered_path": _NUMBERED_PATH.search(path) is not None or _STORY_QUERY.search((url or "")[:300]) is not None,
    }
