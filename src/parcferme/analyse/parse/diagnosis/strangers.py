"""Short texts that are not the story that their page promises. No word list need know them."""

import re

from parcferme.analyse.parse.body.blocks import Block
from parcferme.analyse.parse.diagnosis.barrier import call_to_action
from parcferme.analyse.parse.diagnosis.listings import MIN_TEASERS
from parcferme.analyse.parse.diagnosis.view import MIN_HEADLINE_WORDS, View, is_furniture, words_of
from parcferme.analyse.parse.diagnosis.wording import phrase, search, unquoted
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MAX_MESSAGE_CHARS = 400
"""Two or three sentences. A brief this short names what its headline names."""
STEM_CHARS = 4
"""Words that begin alike count as one, in any inflection. Shorter words are mostly grammar."""

_PLACEHOLDER = re.compile(r"\{\{|\$\{|<%")
_REDIRECT = re.compile(r"\s*[12]?\d\s*[;,]\s*(?:url\s*=)?\W*\w", re.IGNORECASE)


def stranger_doubt(view: View) -> Problem | None:
    observed = _addresses_visitor(view)
    if not observed and len(view.text) <= MAX_MESSAGE_CHARS:
        observed = _ignores_headline(view) or _is_unsigned_message(view)
    return (
        Problem(Reason.LOW_CONFIDENCE, [observed], ["A notice may stand in place of the story."]) if observed else None
    )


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
    headline = _declared_headline(view) or view.heading
    if len(words_of(headline)) < MIN_HEADLINE_WORDS or _stems(headline) & _stems(view.text):
        return None
    # A brief under its own headline may say it all in other words, but it does not speak of itself.
    if view.is_headlined and not (search("this_story", unquoted(view.text)) or _PLACEHOLDER.search(view.text)):
        return None
    return f'The text has {len(view.text)} characters, and no word of the headline "{headline[:200]}".'


def _is_unsigned_message(view: View) -> str | None:
    if view.is_signed or view.articles:
        return None
    if sign := _sign_of_a_message(view):
        return f"The text has {len(view.text)} characters and no date, and {sign}."
    return None


def _sign_of_a_message(view: View) -> str | None:
    tree = view.page.tree
    refreshes = tree.css('meta[http-equiv="refresh" i]:not(noscript *)')
    if any(_REDIRECT.match(meta.attributes.get("content") or "") for meta in refreshes):
        return "the page sends its visitor elsewhere"
    if call_to_action(view) and tree.css_first('input[type="password"]'):
        return "the page asks for a password"
    teasers = [run for run in view.teasers if not is_furniture(run[0])]
    if len(teasers) >= MIN_TEASERS and not any(block.kind == "heading" for block in _before(view, teasers[0][0])):
        return f"it introduces {len(teasers)} linked headlines"
    if said := phrase("parked", view.text):
        return f'it says "{said}"'
    if not view.is_on_topic and not _bears_out_heading(view):
        return f'it stands under "{view.heading}", which is no headline of it'
    return None


def _bears_out_heading(view: View) -> bool:
    named = _stems(view.heading)
    echoed = len(named & _stems(view.text))
    return not named or echoed > len(named) / 2 or (echoed > 0 and view.heading in view.title)


def _before(view: View, block: Block) -> tuple[Block, ...]:
    """What stands between the text and a later block."""
    return view.blocks[view.chosen[-1] + 1 if view.chosen else 0 : view.blocks.index(block)]


def _declared_headline(view: View) -> str:
    return next(iter(view.page.metas.get("og:title", ())), "")


def _stems(text: str) -> set[str]:
    return {word[:STEM_CHARS] for word in words_of(text) if len(word) >= STEM_CHARS}
