"""Whom an article has mentioned so far, and how: the candidates for a speaker."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.speech.clauses import QUOTED
from parcferme.analyse.text.speech.descriptions import can_be_cited
from parcferme.analyse.text.speech.names import is_personal, without_titles
from parcferme.analyse.text.speech.quotes import Stretch
from parcferme.analyse.text.tokens import WORD, fold_case
from parcferme.model.evidence import Entity

RECENT_PEOPLE = 5
RECENT_OTHERS = 3
MAX_USES = 12
"""The most mentions that are read in one stretch."""
CONTEXT_CHARS = 60
DESCRIBING_MENTIONS = 4
"""A title or a role stands beside one of a name's first mentions."""
STEM_CHARS = 6

_CAPITAL = "[" + "".join(chr(code) for code in range(0x530) if chr(code).isupper()) + "]"
_NAME_WORD = rf"{_CAPITAL}(?:\.|\w*(?:['’-]\w+)*)"
_CAPITALISED_RUN = re.compile(rf"{_NAME_WORD}(?: (?:(?:van|von|de|da|di|del|bin|al) (?:de[rn] )?)?{_NAME_WORD}){{0,7}}")
_TOKEN = re.compile(rf"{WORD.pattern}|[,:;{QUOTED}]")
_APPOSITION = re.compile(r",? ?\(?[^,.\n()]{0,60}")


@dataclass(eq=False)
class Use:
    """A mention outside quotations."""

    start: int
    end: int
    name: str
    kind: str
    follows_name: bool
    stretch: Stretch
    lexicon: Lexicon

    @cached_property
    def role(self) -> str:
        """As far as the words beside it show: "subject", "plain", "object", "oblique" or "owner"."""
        lexicon, own_words = self.lexicon, self.stretch.own_words
        if self.follows_name and not lexicon.verb_last:  # "the senator for Ohio Ana Ruiz"
            return "plain"
        start, end = self.start - self.stretch.start, self.end - self.stretch.start
        if own_words.startswith(("'s", "’s", "' ", "’ ", "-"), end):
            return "owner"
        following = "".join(WORD.findall(own_words[end : end + 20])[:1]) if own_words.startswith(" ", end) else ""
        if following in lexicon.organisations and not lexicon.verb_last:  # "the Ruiz campaign"
            return "owner"
        if following.islower() and can_be_cited(following, lexicon) and following not in lexicon.cue_words:
            ahead = WORD.findall(own_words[max(0, start - CONTEXT_CHARS) : start].lower())[-5:]
            if self.kind == "person" and not lexicon.determiners.isdisjoint(ahead):  # "a former Ruiz aide"
                return "owner"
        if lexicon.verb_last:
            if following in lexicon.agent:
                return "subject"
            if following in lexicon.genitives:
                return "owner"
            return "oblique" if following in lexicon.prepositions else "plain"
        for written in reversed(_TOKEN.findall(own_words, max(0, start - CONTEXT_CHARS), start)):
            word = written.lower()
            if word in lexicon.prepositions or word in lexicon.oblique:
                return "oblique"
            if word in lexicon.conjunctions or word in lexicon.complementisers or word in f",:;{QUOTED}":
                return "plain"
            if written.islower() and (word in lexicon.cue_words or lexicon.has_verb([word])):
                return "object"
        return "subject" if start <= CONTEXT_CHARS else "plain"


class Seen(NamedTuple):
    stretch: int
    use: Use
    people: int
    """How many that stretch mentions."""
    first: bool


class Candidates:
    def __init__(self, text: str, lexicon: Lexicon, entities: Sequence[Entity]) -> None:
        self._text, self._lexicon = text, lexicon
        self.are_tagged = bool(entities)
        self.entities = {each.name: each for each in entities or merge_mentions(text, _capitalised(text, lexicon))}
        self._kinds: dict[str, str] = {name: each.kind for name, each in self.entities.items()}
        self._mentions = sorted((*span, name) for name, each in self.entities.items() for span in each.mentions)
        by_mentions = sorted(self.entities.values(), key=lambda each: -len(each.mentions))
        self.main = list(
            {each.kind: each.name for each in reversed(by_mentions) if each.kind in ("person", "organisation")}.values()
        )
        """The most mentioned person and organisation."""
        self.people: dict[str, Seen] = {}
        self.others: dict[str, Seen] = {}
        self.counts: Counter[str] = Counter()
        self.stretch = 0
        """Counts the stretches that hold words of the writer's."""
        self._descriptions: dict[str, frozenset[str]] = {}

    def kind(self, name: str) -> str:
        return self._kinds.get(name, "untagged")

    def uses(self, stretch: Stretch, end: int = 0, *, with_places: bool = True) -> list[Use]:
        """`end` takes in a signature that follows the stretch."""
        first = bisect_left(self._mentions, (stretch.start,))
        last = bisect_left(self._mentions, (max(end, stretch.end),), first)
        if first == last:
            return []
        outside = (
            mention
            for mention in self._mentions[first:last]
            if not stretch.own_words.startswith(QUOTED, mention[0] - stretch.start)
            and (with_places or self._kinds[mention[2]] not in ("place", "event"))
            and not self._is_common_noun(*mention)
        )
        uses: list[Use] = []
        for start, stop, name in islice(outside, MAX_USES):
            follows_name = bool(uses) and uses[-1].end + 1 == start
            uses.append(Use(start, stop, name, self._kinds[name], follows_name, stretch, self._lexicon))
        return uses

    def note(self, stretch: Stretch, uses: Sequence[Use]) -> None:
        self.stretch += not stretch.stands_alone
        if not uses:
            return
        people = list(dict.fromkeys(use.name for use in uses if use.kind == "person"))
        for use in reversed(uses):
            seen = self.people if use.name in people else self.others
            seen.pop(use.name, None)
            seen[use.name] = Seen(self.stretch, use, len(people), [use.name] == people[:1])
            self.counts[use.name] += 1

    def recent(self) -> list[str]:
        """People first, and the latest of them first."""
        main = [name for name in self.main if self.counts[name]]
        people, others = islice(reversed(self.people), RECENT_PEOPLE), islice(reversed(self.others), RECENT_OTHERS)
        return list(dict.fromkeys([*people, *main, *others]))

    def description(self, name: str) -> frozenset[str]:
        """The stems of the titles and roles that stand beside a name, and of the name itself."""
        if name not in self._descriptions:
            words = WORD.findall(fold_case(name))
            for start, end in self.entities[name].mentions[:DESCRIBING_MENTIONS] if name in self.entities else ():
                before = re.split(r"[\n.।“”]", self._text[max(0, start - CONTEXT_CHARS) : start])[-1]
                words += WORD.findall(fold_case(before))[-6 if before.endswith(", ") else -3 :]
                if self._text.startswith((",", " ("), end) and (after := _APPOSITION.match(self._text, end)):
                    words += WORD.findall(fold_case(after[0]))
            self._descriptions[name] = stems(words, self._lexicon)
        return self._descriptions[name]

    def titled_gender(self, name: str) -> str | None:
        for start, _ in self.entities[name].mentions[:DESCRIBING_MENTIONS] if name in self.entities else ():
            title = "".join(WORD.findall(fold_case(self._text[max(0, start - 20) : start]))[-1:])
            if title in self._lexicon.male_titles or title in self._lexicon.female_titles:
                return "he" if title in self._lexicon.male_titles else "she"
        return None

    def _is_common_noun(self, start: int, _: int, name: str) -> bool:
        """The tagger may take "Sources", or the "Office" of "the Attorney's Office", for a name."""
        word, lexicon = name.lower(), self._lexicon
        if word in lexicon.organisations:
            return self._text.endswith(("'s ", "’s "), 0, start)
        return not name.isupper() and (word in lexicon.titles or word.removesuffix("s") in lexicon.sources)


def stems(words: Sequence[str], lexicon: Lexicon) -> frozenset[str]:
    """The ends of the content words, where a compound has its head."""
    return frozenset(word[-STEM_CHARS:] for word in words if len(word) > 2 and word not in lexicon.function_words)


def _capitalised(text: str, lexicon: Lexicon) -> Iterator[Mention]:
    """Stands in for the tagger in a language that has none."""
    for run in _CAPITALISED_RUN.finditer(text):
        name = " ".join(without_titles(run[0].split(), lexicon))
        opens_sentence = not text[run.start() - 2 : run.start()].strip(".!?“”:\n ")
        if name and (" " in name or not opens_sentence):
            yield Mention(run.end() - len(name), run.end(), "person" if is_personal(name, lexicon) else "other")
