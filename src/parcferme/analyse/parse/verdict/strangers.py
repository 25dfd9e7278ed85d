"""Short texts that are not the story that their page promises. No word list need know them."""

import re

from parcferme.analyse.parse.bare_text import ends_sentence
from parcferme.analyse.parse.metadata.linked_data import LinkedData
from parcferme.analyse.parse.verdict.barrier import call_to_action
from parcferme.analyse.parse.verdict.cards import MAX_PRICE_CHARS
from parcferme.analyse.parse.verdict.listings import MIN_TEASERS
from parcferme.analyse.parse.verdict.notices import MAX_HINTED_CHARS, TITLE_PARTS
from parcferme.analyse.parse.verdict.signals import PRICE
from parcferme.analyse.parse.verdict.view import MIN_HEADLINE_WORDS, MIN_PROSE_CHARS, View, is_furniture, words_of
from parcferme.analyse.parse.verdict.wording import phrase, search
from parcferme.analyse.parse.vocabulary import MARKUP
from parcferme.analyse.text.quotations import unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_MESSAGE_CHARS = 400
"""Two or three sentences. A brief this short names what its headline names."""
MAX_UNSIGNED_CHARS = 600
"""With no date and no declared article, a text this short has only its own words to show that it is a story."""
MAX_STANDFIRST_PARAGRAPHS = 3
MAX_STORY_BOXES = 10
MIN_RESCUED_CHARS = 1_500
"""Emptied pages gave the second extractor up to this much; the stories that it rescued were far longer."""
MIN_RESCUED_SHARE = 0.7
STEM_CHARS = 4
"""Words that begin alike count as one, in any inflection. Shorter words are mostly grammar."""

_STORY_NAMES = MARKUP["verdict"]["story_names"]
_STORY_BOXES = ", ".join(f"[{key}~={name} i]" for key in ("class", "id", "itemprop") for name in _STORY_NAMES)
_PLACEHOLDER = re.compile(r"\{\{|\$\{|<%")
_IDEOGRAPH = re.compile(r"[\u4e00-\u9fff]")
_REDIRECT = re.compile(r"\s*[12]?\d\s*[;,]\s*(?:url\s*=)?\W*\w", re.IGNORECASE)


def stranger_doubt(view: View) -> Problem | None:
    is_unsigned = len(view.text) <= MAX_UNSIGNED_CHARS and _is_undeclared(view)
    unsigned = f"The text has {len(view.text)} characters and no date"
    if is_unsigned and (sign := _introduces_items(view)):
        return Problem(Reason.NOT_AN_ARTICLE, [f"{unsigned}, and {sign}."], ["It is a list of stories or goods."])
    observed = _addresses_visitor(view) or _ignores_headline(view) or _stands_beside_empty_box(view)
    if not observed and is_unsigned and (sign := _asks_to_act(view) or _reads_unlike_news(view)):
        observed = f"{unsigned}, and {sign}."
    if not observed and (sign := _speaks_of_machinery(view)):
        observed = f"{unsigned}, and {sign}."
    if not observed:
        return None
    return Problem(Reason.LOW_CONFIDENCE, [observed], ["A notice may stand in place of the story."])


def scraps_doubt(view: View) -> Problem | None:
    """For the second extractor's text, where ours found none. On a page with no story it gathers whatever is there."""
    prose = " ".join(line for line in view.paragraphs if len(line) >= MIN_PROSE_CHARS and ends_sentence(line))
    named = _stems(view.heading or view.title)
    is_running_text = len(prose) >= max(MIN_RESCUED_CHARS, MIN_RESCUED_SHARE * len(view.text))
    if is_running_text and len(named & _stems(prose)) >= len(named) / 3:
        return None
    observed = f"Only the second extractor found text: {len(view.text):,} characters, {len(prose):,} of them prose."
    return Problem(Reason.EXTRACTOR_MISSED, [observed], ["It may be what stands around a missing story."])


def _addresses_visitor(view: View) -> str | None:
    own = [line for line in view.paragraphs if line not in view.teaser_texts]
    size = sum(map(len, own))
    if not own or sum(len(line) for line in own if search("reader", unquoted(line))) < size / 2:
        return None
    headline = _declared_headline(view)
    if len(words_of(headline or view.title)) < MIN_HEADLINE_WORDS:
        if view.is_signed or size > MAX_MESSAGE_CHARS:
            return None
        return "The text speaks to the visitor, and the page declares no headline and no date."
    # A wall may stand under the story's own heading, so a short demand must bear the headline out by itself.
    is_demand = size <= MAX_MESSAGE_CHARS and call_to_action(view)
    promised, shown = words_of(headline), words_of(view.text if is_demand else f"{view.text} {view.heading}")
    if not promised or len(promised & shown) > len(promised) / 4:
        return None
    return f'The text speaks to the visitor, and shares few words with the headline "{headline[:200]}".'


def _ignores_headline(view: View) -> str | None:
    if len(view.text) > (MAX_HINTED_CHARS if view.is_headlined or _is_undeclared(view) else MAX_MESSAGE_CHARS):
        return None
    headline = _declared_headline(view) or view.heading or max(TITLE_PARTS.split(view.title), key=len)
    if len(words_of(headline)) < MIN_HEADLINE_WORDS or _stems(headline) & _stems(view.text):
        return None
    # A brief under its own headline may say it all in other words, but it does not speak of itself.
    if view.is_headlined and not _speaks_of_itself(view):
        return None
    return f'The text has {len(view.text)} characters, and no word of the headline "{headline[:200]}".'


def _speaks_of_itself(view: View) -> bool:
    """Of the story, the site, its comments, its mailing list or its writer."""
    own, appeal = unquoted(view.text), search("other_appeal", view.text)
    if _PLACEHOLDER.search(own) or search("this_story", own) or search("machinery", own):
        return True
    box = view.blocks[view.chosen[0]].node.parent if view.chosen else None
    if (appeal and appeal.start() == 0) or (box and not box.css_first("h1") and box.css_first('input[type="email"]')):
        return True
    names = [*LinkedData(view.page).names(view.declared("author")), *view.page.metas.get("og:site_name", ())]
    names += [link.text(strip=True) for link in view.page.tree.css("a[rel~=author]")[:1]]
    return any(line.removeprefix("The ").startswith(f"{name} ") for name in names for line in view.paragraphs[:2])


def _stands_beside_empty_box(view: View) -> str | None:
    if len(view.text) > MAX_UNSIGNED_CHARS or len(view.paragraphs) > MAX_STANDFIRST_PARAGRAPHS:
        return None
    boxes = view.page.tree.css(_STORY_BOXES)
    if not boxes or len(boxes) > MAX_STORY_BOXES or any(box.text(strip=True) for box in boxes):
        return None
    return f"The element that is named for the story is empty; the text's {len(view.text)} characters stand outside it."


def _introduces_items(view: View) -> str | None:
    teasers = sum(not is_furniture(run[0]) for run in view.teasers)
    own = sum(line not in view.teaser_texts for line in view.paragraphs)
    if teasers >= MIN_TEASERS and (len(view.paragraphs) == 1 or own == 1):
        return f"it introduces {teasers} linked headlines"
    if any(len(block.text) <= MAX_PRICE_CHARS and PRICE.match(block.text) for block in view.content):
        return "a price stands by itself on the page"
    return None


def _asks_to_act(view: View) -> str | None:
    refreshes = view.page.tree.css('meta[http-equiv="refresh" i]:not(noscript *)')
    if any(_REDIRECT.match(meta.attributes.get("content") or "") for meta in refreshes):
        return "the page sends its visitor elsewhere"
    if call_to_action(view) and view.page.tree.css_first('input[type="password"]'):
        return "the page asks for a password"
    return None


def _reads_unlike_news(view: View) -> str | None:
    if said := phrase("parked", view.text):
        return f'it says "{said}"'
    in_heading = search("reader", view.heading)
    if all(search("reader", unquoted(line)) for line in view.paragraphs) or (in_heading and in_heading.start() == 0):
        return "it speaks to the visitor"
    if not view.is_on_topic and not _bears_out_heading(view):
        return f'it has little to do with its heading, "{view.heading}"'
    return None


def _speaks_of_machinery(view: View) -> str | None:
    said = len(view.text) <= MAX_HINTED_CHARS and _is_undeclared(view) and phrase("machinery", unquoted(view.text))
    return f'it speaks of "{said}"' if said else None


def _is_undeclared(view: View) -> bool:
    return not view.is_signed and not view.articles


def _bears_out_heading(view: View) -> bool:
    named = _stems(view.heading)
    echoed = len(named & _stems(view.text))
    is_undisputed = not view.title or view.heading in view.title
    return not named or echoed > len(named) / 2 or (echoed > 0 and is_undisputed)


def _declared_headline(view: View) -> str:
    return next(iter(view.page.metas.get("og:title", ())), "")


def _stems(text: str) -> set[str]:
    return {word[:STEM_CHARS] for word in words_of(text) if len(word) >= STEM_CHARS} | set(_IDEOGRAPH.findall(text))
