"""Chooses the headline: a heading that matches a declared title, or else the best heading or title."""

from dataclasses import dataclass

from selectolax.lexbor import LexborNode

from parcferme.analyse.parse.metadata.headings import (
    Heading,
    heads_the_story,
    is_crumb,
    is_within,
    lesser_headings,
    main_headings,
    without_kicker,
)
from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.parse.metadata.linked_data import LinkedData
from parcferme.analyse.parse.metadata.scripts import Script
from parcferme.analyse.parse.metadata.site import Site
from parcferme.analyse.parse.metadata.stated_titles import Stated, is_label, stated_titles, suffix_of
from parcferme.analyse.parse.metadata.strings import key
from parcferme.analyse.parse.page import Page
from parcferme.model.evidence import Found, Indeterminate, Unknown
from parcferme.model.record import FoundText

MIN_CUT_CHARS = 60
"""Templates cut a declared headline to what search engines show, 60 to 110 characters."""
MIN_HEADLINE_WORDS = 5
MIN_ENGLISH_CONFIDENCE = 0.6
"""Of 1,551 headlines, four in other languages scored this for English."""
STORY_SAMPLE_CHARS = 2000
MIN_SHARED_WORDS = 0.3
"""The share of a heading's words that a declared title must have, for the two to be about the same story."""


@dataclass(frozen=True, slots=True)
class Headline:
    title: FoundText | Indeterminate
    node: LexborNode | None
    """Where the reader sees it."""
    suffix: str | None
    """What <title> adds to it: as a rule, the site's name."""


def choose_headline(
    page: Page, data: LinkedData, site: Site, window: str, story: str, first: LexborNode | None, language: str | None
) -> Headline:
    script = Script(story)
    stated = sorted(stated_titles(page, data, site, window, script), key=lambda title: is_label(title.text))
    headings = [(script.without_translation(text), node) for text, node in main_headings(page, site, first)]
    if not all(map(script.fits, _texts(stated, headings))):
        stated, headings = _in_own_script(stated, headings, lesser_headings(page, site, first), script, first)
    if headings and language not in (None, "en") and not is_within(headings[0][1], first):
        stated = [title for title in stated if not _is_english_version(title, headings, story)]
    text, origin, confidence, node = _choose(page, site, stated, headings, story, first)
    twice = _stated_twice(stated, data, text)
    is_reworded = twice and key(text) not in twice.runs and not script.differ_only_in_latin(text, twice.text)
    if twice and is_reworded and _may_replace(text, twice.text):
        text, origin, confidence = twice.text, twice.origin, 0.85
    if sound := next((title for title in stated if _is_misread(text, title.text)), None):
        text, origin = sound.text, sound.origin
    if not text:
        return Headline(Indeterminate(reason=Unknown.NOT_STATED), node, None)
    title = FoundText(state="OBSERVED", value=text, origin=origin, confidence=confidence)
    return Headline(title, node, suffix_of(window, text, site))


def _texts(stated: list[Stated], headings: list[Heading]) -> list[str]:
    return [title.text for title in stated] + [text for text, _ in headings]


def _in_own_script(
    stated: list[Stated], headings: list[Heading], lesser: list[Heading], script: Script, first: LexborNode | None
) -> tuple[list[Stated], list[Heading]]:
    """Leaves out the English titles, if the page has a headline in the story's script."""
    own_stated = [title for title in stated if script.fits(title.text)]
    own_headings = [heading for heading in headings if script.fits(heading[0])]
    if not all(map(is_label, _texts(own_stated, own_headings))):
        return own_stated, own_headings
    if all(len(text.split()) < MIN_HEADLINE_WORDS for text in _texts(stated, headings)):
        return stated, headings  # The name of a product or a work may be the whole headline.
    above = (heading for heading in lesser[:1] if not is_within(heading[1], first))
    nearest = [(text, node) for text, node in above if script.fits(text) and not is_label(text)]
    return ([], nearest) if nearest else (stated, headings)


def _is_english_version(title: Stated, headings: list[Heading], story: str) -> bool:
    """Whether a declared title is in English, while the nearest heading is not and has the story's words."""
    shown = headings[0][0]
    if is_label(shown) or _confirmed(headings, [title]) or not _is_english(title.text):
        return False
    return not _is_english(shown) and _shared_words(shown, story[:STORY_SAMPLE_CHARS]) >= MIN_SHARED_WORDS


def _is_english(text: str) -> bool:
    language = language_of(text)
    return isinstance(language, Found) and language.value == "en" and language.confidence >= MIN_ENGLISH_CONFIDENCE


def _choose(
    page: Page, site: Site, stated: list[Stated], headings: list[Heading], story: str, first: LexborNode | None
) -> tuple[str, str, float, LexborNode | None]:
    if headings and all(is_crumb(node) for _, node in headings):
        # The last breadcrumb is made the h1 for search engines; the reader's headline is further down.
        lesser = [heading for heading in lesser_headings(page, site) if not is_crumb(heading[1])]
        if below := _confirmed(lesser, stated) or _similar(lesser[:1], stated):
            return without_kicker(*below, stated), "page", 0.9, below[1]
    if confirmed := _confirmed(headings, stated):
        return without_kicker(*confirmed, stated), "page", 0.98, confirmed[1]
    similar = _similar(headings, stated)
    if similar and not is_label(similar[0]):
        return without_kicker(*similar, stated), "page", 0.85, similar[1]
    lesser = lesser_headings(page, site)
    if (confirmed := _confirmed(lesser, stated)) and not (similar and is_label(confirmed[0])):
        return confirmed[0], "page", 0.95, confirmed[1]
    shown, nearest = similar or (headings[0] if headings else ("", None))
    if shown and (not stated or (stated[0].origin == "page" and (not is_label(shown) or is_label(stated[0].text)))):
        return without_kicker(shown, nearest, stated) if nearest else shown, "page", 0.7, nearest
    if nearest and len(shown.split()) >= MIN_HEADLINE_WORDS:
        is_closer = not is_within(nearest, first) and _is_closer_to_story(shown, stated[0].text, story)
        if is_closer or heads_the_story(nearest, first):
            return without_kicker(shown, nearest, stated), "page", 0.7, nearest
    if stated:
        agreed = len({title.origin for title in stated if key(stated[0].text) in title.runs}) > 1
        node = None if is_within(nearest, first) else nearest
        return stated[0].text, stated[0].origin, 0.85 if agreed else 0.7, node
    return "", "page", 0, None


def _is_closer_to_story(shown: str, declared: str, story: str) -> bool:
    """Whether the story has the heading's words and lacks the declared title's, as when that is a translation."""
    opening = story[:STORY_SAMPLE_CHARS]
    return _shared_words(declared, opening) < MIN_SHARED_WORDS <= _shared_words(shown, opening)


def _is_misread(shown: str, declared: str) -> bool:
    """Whether the heading is the declared title in the wrong encoding. JSON escapes survive that."""
    return shown != declared and shown == declared.encode().decode("cp1252", "replace")


def _similar(headings: list[Heading], stated: list[Stated]) -> Heading | None:
    alike = (h for h in headings if any(_shared_words(h[0], title.text) >= MIN_SHARED_WORDS for title in stated))
    return next(alike, None)


def _confirmed(headings: list[Heading], stated: list[Stated]) -> Heading | None:
    matches = ((text, node) for text, node in headings if any(key(text) in title.runs for title in stated))
    # A logo's heading can match the site's name in <title>, so the longest match is taken.
    return max(matches, key=lambda match: len(match[0]), default=None)


def _shared_words(heading: str, title: str) -> float:
    words = heading.lower().split()
    title = title.lower()
    return sum(len(word) for word in words if word.strip(".,:;?!“”\"'") in title) / len(heading)


def _stated_twice(stated: list[Stated], data: LinkedData, shown: str) -> Stated | None:
    """The title on which JSON-LD and a meta tag agree. News sites often reword the visible heading.

    If no declared title matches the heading, <title> may stand in for the meta tag.
    """
    if not stated or stated[0].origin != "json-ld" or not data.is_news:
        return None
    seconds = [title for title in stated if title.origin == "meta"][:1]
    if not any(key(shown) in title.runs for title in stated):
        seconds += [title for title in stated if title.origin == "page"]
    return stated[0] if any(key(title.text) == key(stated[0].text) for title in seconds) else None


def _may_replace(shown: str, declared: str) -> bool:
    """Whether a declared title may replace the heading: it must be uncut and share enough words with it."""
    if not shown or is_label(shown):
        return True
    if key(shown).startswith(key(declared)) and len(declared) >= MIN_CUT_CHARS:
        return False
    return max(_shared_words(shown, declared), _shared_words(declared, shown)) >= MIN_SHARED_WORDS
