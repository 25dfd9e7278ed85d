"""Teasers: a story's opening, with an offer in place of the rest. A flag or an offer alone makes no teaser."""

import re
from collections.abc import Iterator, Sequence

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.metadata.linked_data import described_by, parts_of
from parcferme.analyse.parse.page import JsonObject, Page
from parcferme.analyse.parse.verdict.barrier import (
    MAX_LEAD_CHARS,
    MAX_PROMPT_CHARS,
    barrier,
    call_to_action,
    closing,
    is_lead,
)
from parcferme.analyse.parse.verdict.view import LINK_SHARE, MIN_PROSE_CHARS, View
from parcferme.analyse.parse.verdict.wording import announced, phrase, phrases, search
from parcferme.analyse.text.quotations import unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_TEASER_CHARS = 2_500
"""A longer text is a teaser only if it also breaks off."""
MAX_CUT_TEASER_CHARS = 6_000
MAX_BARRED_CHARS = 1_000
"""A longer text above a request to pay or sign in is more often a whole story above an advertisement."""
PROMPT_REACH = 8
"""How many blocks after the text a prompt may stand."""
MIN_STORY_AFTER_PROMPT_CHARS = 700
"""With this much text after the prompt, the story was delivered all the same."""
MAX_DELIVERED_SHARE = 0.45
"""Of the declared word count, which often takes in captions and markup."""
WHOLE_SHARE = 0.85
MIN_STATED_MINUTES = 4
MIN_WORDS_PER_MINUTE = 50
"""A quarter of the pace by which sites work out a reading time."""
MIN_PAID_PARAGRAPHS = 3
"""Nobody sells fewer: they are the opening of what is sold."""
MAX_OPENING_PARAGRAPHS = 4
MAX_PAID_PARTS = 10

_PLAIN_SELECTOR = re.compile(r"[a-z]{0,12}[.#][A-Za-z_][\w-]{0,80}", re.ASCII)
_DECLARED_MINUTES = re.compile(r"PT(\d{1,2})M(?:\d{1,2}S)?|(\d{1,2}) min\w*")
_PAID_FLAG = re.compile(r'"isAccessibleForFree"\s*:\s*"?[fF]alse')
_ELLIPSES = ("...", "…", "[…]", "[...]", "(…)", "(...)")


def paywall_problem(view: View) -> Problem | None:
    if len(view.text) > MAX_CUT_TEASER_CHARS:
        return None
    cut = shortfall(view) or _breaks_off(view.paragraphs)
    if (len(view.text) > MAX_TEASER_CHARS and not cut) or is_whole(view):
        return None
    flagged = ["The page declares the story paid."] if is_flagged_paid(view.page) else []
    if said := _prompt(view, hidden_too=bool(cut)):
        return _teaser(view.text, [f'The page says "{said}".', *filter(None, [cut]), *flagged])
    if len(view.text) > MAX_TEASER_CHARS or not view.text:
        return None
    if (rest := _mention_of_the_rest(view)) and (offers := _offers(view)):
        said = f'Where the text ends, the page speaks of "{rest}" and makes an offer: {", ".join(sorted(offers))}.'
        return _teaser(view.text, [said, *filter(None, [cut]), *flagged])
    if len(view.text) <= MAX_BARRED_CHARS and (observed := barrier(view)):
        return _teaser(view.text, [observed, *flagged])
    if cut and flagged and (shortfall(view) or view.text.endswith(_ELLIPSES)):
        return _teaser(view.text, [cut, *flagged])
    # Many a whole story lacks its last full stop, so a text of some length must show a plainer cut.
    plainly_cut = cut and (len(view.text) <= 2 * MAX_LEAD_CHARS or shortfall(view) or view.text.endswith(_ELLIPSES))
    if plainly_cut or (flagged and is_lead(view)):
        offers = _offers(view)
        if len(offers) >= 2:
            observed = f"An offer follows the text: {', '.join(sorted(offers))}."
            return _teaser(view.text, [observed, *filter(None, [cut]), *flagged])
    return None


def paywall_doubt(view: View) -> Problem | None:
    """A paid story that ends at a prompt though it is too long for a teaser, or that is no longer than a lead."""
    if not is_flagged_paid(view.page) or is_whole(view):
        return None
    if said := _prompt(view, hidden_too=False):
        observed = f'The page declares the story paid, and says "{said}" where the text ends.'
    elif is_lead(view) and (_is_too_short_to_sell(view) or call_to_action(view)):
        observed = f"The page declares the story paid, and shows only {len(view.text)} characters of it."
    elif _is_opening(view) and (offers := _offers(view)) and call_to_action(view):
        observed = f"The page declares the story paid, and makes an offer where it ends: {', '.join(sorted(offers))}."
    elif len(view.text) <= MAX_BARRED_CHARS and _lacks_paid_part(view):
        observed = "The page names the element that holds the paid part of the story, and sends it empty or not at all."
    else:
        return None
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["The rest may be kept for subscribers."])


def _is_opening(view: View) -> bool:
    paragraphs = sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs)
    return len(view.text) <= MAX_BARRED_CHARS and paragraphs <= MAX_OPENING_PARAGRAPHS


def _is_too_short_to_sell(view: View) -> bool:
    return sum(len(line) >= MIN_PROSE_CHARS for line in view.paragraphs) < MIN_PAID_PARAGRAPHS


def _lacks_paid_part(view: View) -> bool:
    """Search engines ask for the paid part's class, so that a page tells where its missing text would stand."""
    parts = [part for item in described_by(view.page) for part in _elements_of(item)]
    named = [str(part.get("cssSelector")) for part in parts[:MAX_PAID_PARTS]]
    selectors = list(filter(_PLAIN_SELECTOR.fullmatch, named))
    nodes = (node for selector in selectors for node in view.page.tree.css(selector)[:MAX_PAID_PARTS])
    return bool(selectors) and all(len(node.text(strip=True)) < MIN_PROSE_CHARS for node in nodes)


def _elements_of(item: JsonObject) -> list[JsonObject]:
    """The parts that lie on this page. A front page's or an issue's other parts are other stories."""
    return [part for part in parts_of(item) if "cssSelector" in part or part.get("@type") == "WebPageElement"]


def worded_paywall(lines: Sequence[str]) -> Problem | None:
    text = "\n\n".join(lines)
    said = _last_prompt(lines) if len(text) <= MAX_TEASER_CHARS else None
    return _teaser(text, [f'The text says "{said}".']) if said else None


def is_flagged_paid(page: Page) -> bool:
    tiers = page.metas.get("article:content_tier", ())
    flags = [each.get("isAccessibleForFree") for item in described_by(page) for each in (item, *_elements_of(item))]
    flags += page.metas.get("isaccessibleforfree", ())
    if "locked" in tiers or any(str(flag).lower().endswith("false") for flag in flags):
        return True
    # The flag holds even in JSON-LD that is too broken to read.
    return any(map(_PAID_FLAG.search, page.broken_json_ld))


def shortfall(view: View) -> str | None:
    """Says so, if the text has far fewer words than the page declares."""
    declared = _declared_words(view)
    # Unspaced scripts count characters as words, and some sites do so in any script.
    if declared and _words(view) < MAX_DELIVERED_SHARE * declared and not 0.7 < len(view.text) / declared < 1.4:
        return f"The page declares {declared:,} words; the text has {_words(view):,}."
    if len(view.text) > MAX_TEASER_CHARS or not view.chosen:
        return None
    for stated in _reading_times(view):
        minutes = int(next(filter(None, stated.groups()))) if stated else 0
        if minutes >= MIN_STATED_MINUTES and _words(view) < MIN_WORDS_PER_MINUTE * minutes:
            return f"The page promises {minutes} minutes of reading; the text has {_words(view):,} words."
    return None


def _reading_times(view: View) -> Iterator[re.Match[str] | None]:
    for block in view.blocks[max(0, view.chosen[0] - 4) : view.chosen[0] + 1]:
        if len(block.text) < 3 * MIN_PROSE_CHARS:
            yield search("reading_time", block.text)
    # On a recipe, the time required is for cooking.
    if "Article" in view.types:
        yield _DECLARED_MINUTES.fullmatch(str(view.declared("timeRequired")))
    for card in ("1", "2"):
        if "read" in " ".join(view.page.metas.get(f"twitter:label{card}", ())).lower():
            yield from map(_DECLARED_MINUTES.fullmatch, view.page.metas.get(f"twitter:data{card}", ()))


def trails_off(text: str) -> bool:
    return text.endswith(_ELLIPSES)


def is_whole(view: View) -> bool:
    return 0 < WHOLE_SHARE * _declared_words(view) <= _words(view) and not view.text.endswith(_ELLIPSES)


def _declared_words(view: View) -> int:
    count = str(view.declared("wordCount") or view.declared("wordcount"))
    return int(count) if count.isdecimal() and len(count) < 8 else 0


def _words(view: View) -> int:
    spaced = view.text.count(" ") + len(view.body.paragraphs)
    return spaced if spaced * 15 > len(view.text) else len(view.text)


def _breaks_off(paragraphs: Sequence[str]) -> str | None:
    prose = [line for line in paragraphs[-4:] if len(line) >= MIN_PROSE_CHARS]
    for line in prose:
        unfinished = line is prose[-1] and len(line) > 2 * MIN_PROSE_CHARS and line[-1].isalpha()
        if line.endswith(_ELLIPSES) or (unfinished and not ends_sentence(line)):
            return f'The text breaks off at "{line[-40:]}".'
    return None


def _prompt(view: View, *, hidden_too: bool) -> str | None:
    if not view.chosen:
        return _last_prompt([block.text for block in view.blocks if not block.hidden])
    if said := _last_prompt(view.paragraphs):
        return said
    after = 0
    reach = PROMPT_REACH * (4 if len(view.text) <= MAX_LEAD_CHARS else 1)
    for block in view.blocks[max(0, view.chosen[0] - 3) : view.chosen[-1] + 1 + reach][::-1]:
        if block.chosen:
            after += len(block.text)
            if after >= MIN_STORY_AFTER_PROMPT_CHARS:
                break
        elif (
            len(block.text) <= MAX_PROMPT_CHARS
            and (hidden_too or not block.hidden)
            and (said := announced("paywall", block.text))
            and block.text not in (view.heading, *view.teaser_texts)
        ):
            return said
    return None


def _last_prompt(lines: Sequence[str]) -> str | None:
    after = 0
    for line in reversed(lines):
        if said := announced("paywall", line[-MAX_PROMPT_CHARS:]):
            return said
        after += len(line)
        if after >= MIN_STORY_AFTER_PROMPT_CHARS:
            break
    return None


def _mention_of_the_rest(view: View) -> str | None:
    lines = (unquoted(block.text) for block in closing(view) if block.link_share < LINK_SHARE)
    return next(filter(None, (phrase("the_rest", line) for line in lines)), None)


def _offers(view: View) -> set[str]:
    return {offer.strip() for block in closing(view) for offer in phrases("paywall_offer", unquoted(block.text))}


def _teaser(text: str, observed: list[str]) -> Problem:
    return Problem(
        Reason.PAYWALL,
        [*observed, f"{len(text):,} characters of text were sent."],
        ["The story is kept for subscribers or registered readers."],
    )
