"""Turns a kind of page into a problem: its reason, and what was observed."""

from collections.abc import Sequence

from parcferme.analyse.parse.verdict.evidence import Evidence
from parcferme.analyse.parse.verdict.model import Probabilities
from parcferme.analyse.parse.verdict.notices import NOTICES
from parcferme.analyse.parse.verdict.view import View
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

LIKELY = 0.5
"""More probable than not."""
QUOTED_CHARS = 120

REASONS_BY_KIND = {
    "home": (Reason.NOT_AN_ARTICLE, "a home page"),
    "section": (Reason.NOT_AN_ARTICLE, "a section or another listing"),
    "product": (Reason.NOT_AN_ARTICLE, "a product page"),
    "media": (Reason.NOT_AN_ARTICLE, "a video or audio page with no story"),
    "other_page": (Reason.NOT_AN_ARTICLE, "an event, profile, form or other page that is no story"),
    "no_story": (Reason.LOW_CONFIDENCE, "a page that came without its story"),
    "excerpt": (Reason.TRUNCATED, "a free page with only a part of its story"),
    "paywall": (Reason.PAYWALL, "a story that is kept for subscribers or registered readers"),
    "login": (Reason.ACCESS_DENIED, "a login page"),
    "consent_wall": (Reason.CONSENT_WALL, "a request for consent in place of the story"),
    "bot_challenge": (Reason.BOT_CHALLENGE, "a test for human visitors"),
    "access_denied": (Reason.ACCESS_DENIED, "a refusal"),
    "not_found": (Reason.NOT_FOUND, "an error page for a missing story"),
    "parked": (Reason.NOT_FOUND, "a parked domain"),
    "server_error": (Reason.SERVER_ERROR, "a notice of an outage"),
    "js_shell": (Reason.JS_SHELL, "a frame that scripts fill"),
}
"""For each kind of page but an article, its reason and its description."""
NOT_WALLS = (Reason.NOT_AN_ARTICLE, Reason.LOW_CONFIDENCE, Reason.TRUNCATED)
WALLS_WITH_NOTICES = [kind for kind in NOTICES if kind in REASONS_BY_KIND and kind != "excerpt"]


def likeliest_fault(found: Probabilities) -> tuple[str, float]:
    """Adds up the kinds by reason. Gives the likeliest kind of the top reason, and that reason's probability."""
    reasons = dict.fromkeys(Reason, 0.0)
    for kind, (reason, _) in REASONS_BY_KIND.items():
        reasons[reason] += found.kinds[kind]
    reason = max(reasons, key=reasons.__getitem__)
    kinds = (kind for kind in REASONS_BY_KIND if REASONS_BY_KIND[kind][0] is reason)
    return max(kinds, key=found.kinds.__getitem__), reasons[reason]


def problem_of_kind(kind: str, probability: float, view: View, found: Probabilities) -> Problem:
    reason, description = REASONS_BY_KIND[kind]
    said = quoted_notice(kind, found)
    observed = [f'The page says "{said}".'] if said else []
    observed.append(
        f"{len(view.page.html):,} characters of markup gave {len(view.text):,} of text. The page scores "
        f"{found.kinds['article']:.2f} as an article, and {found.kinds[kind]:.2f} as {description}."
    )
    return Problem(reason, observed, [f"It {'is probably' if probability >= LIKELY else 'may be'} {description}."])


def quoted_notice(kind: str, found: Probabilities) -> str | None:
    """The line that reads most like this kind of notice, if any does."""
    scores = {line: row[NOTICES.index(kind)] for line, row in found.lines.items()} if kind in NOTICES else {}
    line = max(scores, key=scores.__getitem__, default=None)
    if line is None or scores[line] < LIKELY / 2:
        return None
    # A box's lines are also read joined, which is no sentence of the page's.
    parts = [other for other in scores if other != line and other in line and scores[other] >= LIKELY]
    return shortened(max(parts, key=scores.__getitem__, default=line))


def best_notice_score(kind: str, zones: Sequence[str], evidence: Evidence, found: Probabilities) -> float:
    return max((found.notice(line, kind) for zone in zones for line in evidence.lines.get(zone, ())), default=0)


def shortened(line: str) -> str:
    return line if len(line) <= QUOTED_CHARS else line[:QUOTED_CHARS] + "…"
