"""A language's `entities.toml`.

Its word lists apply in every language, because names travel:

- `event_heads`: an event's name holds one and another word. With one of `sure_event_heads`, it is always an event.
- `events`: whole names. `company_heads`: end a company's name. `not_names`: alone, they name nobody in particular.
- `openers`: as written, they open a sentence and no name. `links`: join the halves of a name, between hyphens.
- `articles`, `honorific`: dropped from the front of a name. `respect`: dropped from its end.
- `legal_form`, `district`: belong to the name before it.
- `numbered`: alone, a name only after an ordinal, as in "6th Avenue".
- `joiners`: may stand between two names or within one. `between_names`: never stand within one.
- `after_names`: say what the name before them is, and are no part of it.
- `domain_ends`: after a dot, belong to the name. `contracted`: after an apostrophe, do not.
- `family_first`: surnames that stand before a hyphenated given name. `sport`: show a report in which places are teams.
- `sure_case_endings`: those of `case_endings` that never end a name itself.
- `agent_endings`: those that never end a person's name.
- `generation`: "Jr" is not the surname. `company_form`: may be left off a name. `small`: may be left out of an acronym.
"""

import re
from dataclasses import dataclass
from functools import cache, cached_property

from parcferme.analyse.text.language import Language, in_any_language, listed
from parcferme.analyse.text.tokens import LETTER, Tokens, key_of, tokenise

SCRIPTS = {
    "arabic": "[\u0620-\u06d3]",
    "cyrillic": "[\u0400-\u045f]",
    "devanagari": "[\u0904-\u0939]",
    "latin": "[A-Za-z\xc0-\u024f]",
}
"""The letters that each tagger reads."""


@dataclass(frozen=True)
class NameRules:
    tagger: str
    """The name of its weights."""
    has_capitals: bool = True
    adjectives_follow: bool = False
    """A name may end in a lower-case word: "Forum économique"."""
    hyphen_joins: bool = False
    """A hyphen stands within a name, and seldom between two as in "India-China talks"."""
    joins_neighbours: bool = False
    """Two names side by side are one, unless either is a person's: "Kestrel Ridge"."""
    inner_apostrophes: bool = False
    """An apostrophe may stand within a name. Elsewhere it sets off an article or a case ending."""
    genitive_ending: str = ""
    """With "s", "Trumps" is a mention of Trump."""
    compound_heads: str = ""
    """A compound that ends in one may name a body or a place: "Justizministerium", "Robert-Koch-Institut"."""
    case_endings: str = ""
    """Postpositions that are written on to a name and are no part of it."""

    @cached_property
    def heads(self) -> tuple[str, ...]:
        return tuple(map(key_of, listed(self.compound_heads)))

    def finer_tokens(self, text: str) -> Tokens | None:
        """The text's tokens, if a name may end within a run of letters in this language."""
        if not self.case_endings:
            return None
        endings = "|".join(listed(self.case_endings))
        return tokenise(text, re.compile(f"({LETTER}{{2,}}?(?=(?:{endings}){{1,2}}(?!{LETTER}))|{LETTER}++)"))

    def is_written_in(self, text: str) -> bool:
        """Whether the text has any letter that the tagger reads."""
        return re.search(SCRIPTS[self.tagger], text) is not None


@cache
def name_rules(language: Language) -> NameRules:
    return NameRules(
        **{key: value for key, value in language.lists("entities").items() if key in NameRules.__match_args__}
    )


@cache
def name_words(key: str) -> frozenset[str]:
    return frozenset(map(key_of, in_any_language("entities", key)))
