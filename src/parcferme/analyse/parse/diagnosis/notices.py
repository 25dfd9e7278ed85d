"""Pages that hold a message to the visitor in place of a story.

A story reports; a notice speaks to its reader. So a phrase alone proves nothing: the page must also lack reporting.
"""

import re
from collections.abc import Sequence

from parcferme.analyse.parse.diagnosis.view import MIN_PROSE_CHARS, View
from parcferme.analyse.parse.diagnosis.wording import Topic, announced, phrase, phrases, search, unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_NOTICE_CHARS = 2_000
"""Error and challenge pages say less than this, teasers for other stories apart."""
MAX_CONSENT_CHARS = 20_000
"""A consent wall may list every purpose and vendor."""
THIN_CHARS = 300
"""With less text than this, the extractor may have passed over the notice, so the whole page is read."""
MAX_REPORTED_SHARE = 0.4
"""Of a notice's text, the part that may read like reporting."""
MAX_HEADING_EXTRA_CHARS = 12
"""What a heading may hold besides the phrase, as in "Oops! Page not found"."""
MIN_CONSENT_TERMS = 3
"""Different words of consent, where the page has a demand or a button but not both."""
MAX_HINTED_CHARS = 900
"""Hints, unlike phrases, are trusted only in a text this short."""

_NOTICES: dict[Topic, tuple[Reason, str]] = {
    "challenge": (Reason.BOT_CHALLENGE, "The page is a test for human visitors."),
    "blocked": (Reason.ACCESS_DENIED, "The page is a refusal."),
    "missing": (Reason.NOT_FOUND, "The page is an error page, whatever its status."),
    "outage": (Reason.SERVER_ERROR, "The page is a notice of an outage."),
}
_HINTS: dict[Topic, tuple[Topic, int]] = {"challenge": ("challenge_hint", 3), "missing": ("missing_hint", 2)}
_CHALLENGE_MARKUP = re.compile(
    r"_cf_chl_opt|cf-browser-verification|captcha-delivery\.com|px-captcha|_Incapsula_Resource\?(?:CWUDNSAI|SWUDNSAI)"
    r"|AwsWafIntegration\.(?:checkForceRefresh|getToken)|anubis_challenge|sec-if-cpt|/\.well-known/sgcaptcha"
)
_CHALLENGE_WIDGET = ".g-recaptcha, .h-captcha, .cf-turnstile, #challenge-form, [data-sitekey]"
_MAX_CHALLENGE_BLOCKS = 20
_TITLE_PARTS = re.compile(r" [|–—·:-] ")


def notice_problem(view: View) -> Problem | None:
    if found := _headed_notice(view):
        return found
    if len(view.text) > MAX_NOTICE_CHARS and not _is_mostly_teasers(view):
        return _consent_wall(view) if _opens_like_consent(view) else None
    lines = _own_lines(view)
    return _challenge_markup(view, lines) or worded_notice(lines, view.heading) or _consent_wall(view)


def worded_notice(lines: Sequence[str], heading: str) -> Problem | None:
    size = sum(map(len, lines))
    if size > MAX_NOTICE_CHARS:
        return None
    for topic, (reason, inferred) in _NOTICES.items():
        said = next(filter(None, (announced(topic, line) for line in lines)), None)
        if not said and not _reported_chars(lines):
            said = phrase(topic, unquoted(heading))
        if not said and topic in _HINTS and size <= MAX_HINTED_CHARS:
            hint, needed = _HINTS[topic]
            hints = phrases(hint, unquoted(" ".join([heading, *lines])))
            said = '", "'.join(sorted(each.strip() for each in hints)) if len(hints) >= needed else None
            said = said if any(search("reader", unquoted(line)) for line in lines) else None
        if said and (reported := _reported_chars(lines, topic)) <= MAX_REPORTED_SHARE * size:
            observed = [f'The page says "{said}".', f"{reported} of its {size} characters read like reporting."]
            return Problem(reason, observed, [inferred])
    return None


def worded_consent(lines: Sequence[str], *, has_button: bool) -> Problem | None:
    own = [unquoted(line) for line in lines]
    demand = next(filter(None, (phrase("consent_demand", line) for line in own)), None)
    terms = phrases("consent", " ".join(own))
    if not (demand or has_button) or len(terms) < (1 if demand and has_button else MIN_CONSENT_TERMS):
        return None
    prose = [line for line in own if len(line) >= MIN_PROSE_CHARS]
    other = sum(len(line) for line in prose if not _is_consent_talk(line))
    size = sum(map(len, prose))
    if other > MAX_REPORTED_SHARE * size or (other > THIN_CHARS / 2 and other > size / 4):
        return None
    said = demand or min(terms).strip()
    observed = [f'The page says "{said}".', f"{size - other} of its {size} characters of prose are about consent."]
    return Problem(Reason.CONSENT_WALL, observed, ["A request for consent stands in place of the story."])


def _is_consent_talk(line: str) -> bool:
    terms = len(phrases("consent", line))
    return terms >= 2 or bool(search("consent_demand", line) or (terms and search("reader", line)))


def _consent_wall(view: View) -> Problem | None:
    thin = len(view.text) < THIN_CHARS
    if not thin and not search("consent", view.text[:MAX_NOTICE_CHARS]):
        return None
    lines = [block.text for block in view.content] if thin else view.paragraphs
    if thin and view.text and not search("consent", view.text) and len(view.text) >= 2 * MIN_PROSE_CHARS:
        return None  # A brief under a banner.
    if sum(map(len, lines)) > MAX_CONSENT_CHARS or (not thin and _is_headed_story(view)):
        return None
    controls = view.page.tree.css('button, input[type="submit"], [role="button"], form a')
    labels = ((node.text() or node.attributes.get("value") or "")[:60] for node in controls)
    return worded_consent(lines, has_button=any(search("consent_button", label) for label in labels))


def _is_headed_story(view: View) -> bool:
    """A text about cookies that makes no demand is a story, whatever banner's buttons the page has."""
    if search("consent_demand", unquoted(view.text)):
        return False
    addressed = sum(len(line) for line in view.paragraphs if search("reader", unquoted(line)))
    return addressed < len(view.text) / 2 or bool(view.heading and view.heading in view.title and view.articles)


def _opens_like_consent(view: View) -> bool:
    opening = view.text[:THIN_CHARS].lower()
    return ("cookie" in opening or "partner" in opening or "कुकी" in opening) and len(view.text) < MAX_CONSENT_CHARS


def _headed_notice(view: View) -> Problem | None:
    """A heading that is the phrase and no more marks an error page, whatever is offered below it."""
    for heading in (view.heading, _TITLE_PARTS.split(view.title)[0]):
        if not 0 < len(heading) <= MIN_PROSE_CHARS:
            continue
        said = "404" if heading == "404" else phrase("missing", heading)
        if said and len(heading) <= len(said) + MAX_HEADING_EXTRA_CHARS and not view.declared("author"):
            return Problem(Reason.NOT_FOUND, [f'The page is headed "{heading}".'], [_NOTICES["missing"][1]])
    return None


def _challenge_markup(view: View, lines: Sequence[str]) -> Problem | None:
    if len(view.blocks) > _MAX_CHALLENGE_BLOCKS or _reported_chars(lines, "challenge") >= 2 * MIN_PROSE_CHARS:
        return None
    if mark := _CHALLENGE_MARKUP.search(view.page.html):
        observed = f"The markup holds {mark[0]}, and no story."
    elif view.page.tree.css_first(_CHALLENGE_WIDGET) and not view.page.tree.css_first('input[type="password"]'):
        observed = "The page holds a captcha, and no story."
    elif said := phrase("challenge", view.title):
        observed = f'The page is titled "{said}", and holds no story.'
    else:
        return None
    return Problem(Reason.BOT_CHALLENGE, [observed], [_NOTICES["challenge"][1]])


def _is_mostly_teasers(view: View) -> bool:
    if max(map(len, view.paragraphs)) > THIN_CHARS:
        return False
    return sum(len(line) for line in view.paragraphs if line not in view.teaser_texts) <= MAX_NOTICE_CHARS


def _own_lines(view: View) -> list[str]:
    """The text without teasers, and with whatever stands between the heading and it."""
    lines = [line for line in view.paragraphs if line not in view.teaser_texts]
    if sum(map(len, lines)) < 2 * MIN_PROSE_CHARS:
        return [block.text for block in view.content if block.text not in view.teaser_texts]
    passed_over: list[str] = []
    for block in view.blocks[: view.chosen[0] if view.chosen else 0][::-1][:4]:
        if block.text == view.heading:
            return [*passed_over, *lines]
        if not block.hidden:
            passed_over.append(block.text)
    return lines


def _reported_chars(lines: Sequence[str], topic: Topic | None = None) -> int:
    return sum(
        len(line)
        for line in lines
        if len(line) >= MIN_PROSE_CHARS
        and not search("reader", unquoted(line))
        and not (topic and announced(topic, line))
    )
