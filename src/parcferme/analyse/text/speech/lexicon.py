"""The word lists of one language, read from `data/LANGUAGE.toml` on top of `data/common.toml`."""

import re
import tomllib
from functools import cache, lru_cache
from importlib.resources import files
from typing import Any

from parcferme.analyse.text.speech.words import Phrases, fold, words_of

SAMPLE_CHARS = 800
MIN_SAMPLE_WORDS = 40
MIN_FUNCTION_WORD_SHARE = 0.2
"""Prose has about twice this share of its own language's function words, and seldom this much of another's."""

_DATA = files(__package__) / "data"
_SAME_LISTS = {"nb": "no", "nn": "no"}


class Lexicon:
    def __init__(self, own: dict[str, Any]) -> None:
        common = _read("common")

        def listed(name: str) -> frozenset[str]:
            return frozenset(fold(f"{common.get(name, '')} {own.get(name, '')}").split())

        self.covered = bool(own)
        # Word order and spelling.
        self.inverts = bool(own.get("inverts"))  # the speaker usually follows the verb after a quotation
        self.verb_second = bool(own.get("verb_second"))  # ... and after any opening phrase
        self.verb_last = bool(own.get("verb_last"))
        self.capital_nouns = bool(own.get("capital_nouns"))
        self.dash_quotes = bool(own.get("dash_quotes"))  # a paragraph that opens with a dash is speech
        # Grammar.
        self.determiners = listed("determiners")
        self.oblique = listed("oblique")  # determiners that no subject has
        self.prepositions = listed("prepositions")
        self.genitives = listed("genitives")  # prepositions that tie a role to its owner
        self.conjunctions = listed("conjunctions")
        self.joiners = listed("joiners")  # make one subject of two names
        self.auxiliaries = listed("auxiliaries")
        self.adverbs = listed("adverbs")
        self.adverb_endings = tuple(listed("adverb_endings"))
        self.negations = listed("negations")
        self.passives = listed("passives")
        self.relatives = listed("relatives")
        self.complementisers = listed("complementisers")
        self.agent = listed("agent")  # follows the doer of a completed act
        self.agent_pronouns = listed("agent_pronouns")  # are written as one word with it
        self.he = listed("he")
        self.she = listed("she")
        self.pronouns = listed("pronouns") | self.he | self.she
        self.past = listed("past")
        self.past_endings = tuple(listed("past_endings"))
        self.participle_endings = tuple(listed("participle_endings"))
        self.function_words = self.determiners.union(
            self.prepositions,
            self.conjunctions,
            self.auxiliaries,
            self.adverbs,
            self.negations,
            self.relatives,
            self.complementisers,
            self.pronouns,
        )
        # Attribution.
        self.speech = Phrases(listed("speech"))  # report what was said
        self.reporting = Phrases(listed("reporting") | listed("utterances"))  # report a view or describe an utterance
        self.utterances = listed("utterances")  # those of them that pass on somebody's words
        self.deeds = listed("deeds")  # ... only before a complementiser: "agreed that", but not "agreed to buy"
        self.findings = listed("findings")  # report what one of the documents says
        self.documents = listed("documents")
        self.addressing = listed("addressing")  # are followed by the hearer
        self.source_before = Phrases(listed("source_before"))  # "according to"
        self.source_after = Phrases(listed("source_after"))  # the same, standing after the source
        self.cue_words = self.speech.first_words.union(
            self.reporting.first_words, self.source_before.first_words, self.source_after.first_words
        )
        self.answers = listed("answers")  # label an interview's answers, and name nobody
        self.not_speakers = listed("not_speakers")  # before a verb of speech, show that it reports nothing
        # Names.
        self.titles = listed("titles")
        self.title_endings = tuple(listed("title_endings"))
        self.sources = listed("sources")  # can be cited without a name, as can titles and organisations
        self.source_endings = tuple(listed("source_endings"))
        self.qualifiers = listed("qualifiers")  # may follow a source: "people familiar with the plan"
        self.particles = listed("particles")
        self.organisations = listed("organisations")
        # What makes a sentence more or less worth checking.
        self.measures = listed("measures")
        self.hedges = listed("hedges")
        self.personal = listed("personal")
        self.collective = listed("collective")
        self.dangling = Phrases(listed("dangling"))  # openings that lean on the sentence before
        self.light_words = self.function_words | self.hedges | self.personal | self.collective  # name no topic
        self.talk_words = self.hedges.union(
            self.personal, self.collective, self.auxiliaries, self.pronouns, self.adverbs, self.negations
        )
        # Numbers.
        self.numbers = listed("numbers")
        self.units = listed("units")
        self.calendar = listed("calendar")
        self.days = listed("days")
        self.clock = listed("clock")
        self.labels = listed("labels")  # make a name of the number that follows
        # What is not part of the story.
        self.calls = Phrases(listed("calls"))  # at the opening of a sentence
        self.boilerplate = Phrases(listed("boilerplate"))  # anywhere in it
        self.marks = re.compile("|".join(map(re.escape, sorted(listed("marks")))))  # anywhere, even within a word
        self.placeholder = listed("placeholder")


@cache
def _read(name: str) -> dict[str, Any]:
    return tomllib.loads((_DATA / f"{name}.toml").read_text("utf-8"))


@cache
def covered_languages() -> tuple[str, ...]:
    names = (entry.name.removesuffix(".toml") for entry in _DATA.iterdir() if entry.name.endswith(".toml"))
    return tuple(sorted(name for name in names if name != "common"))


def lexicon_of(language: str | None) -> Lexicon:
    """A language's lists, or only the common ones if it has none."""
    language = _SAME_LISTS.get(language or "", language)
    return _lexicon(language if language in covered_languages() else None)


@cache
def _lexicon(language: str | None) -> Lexicon:
    return Lexicon(_read(language) if language else {})


def lexicon_for(text: str, language: str | None) -> Lexicon:
    """The lists that fit a text whose language may be unknown or wrongly declared."""
    return _fitting_lexicon(text[:SAMPLE_CHARS], language)


@lru_cache(maxsize=1)
def _fitting_lexicon(sample: str, language: str | None) -> Lexicon:
    stated = lexicon_of(language)
    if language and not stated.covered:
        return stated
    words = words_of(sample)

    def share(lexicon: Lexicon) -> float:
        return sum(map(lexicon.function_words.__contains__, words)) / max(len(words), 1)

    if share(stated) >= MIN_FUNCTION_WORD_SHARE:
        return stated
    best = max(map(lexicon_of, covered_languages()), key=share)
    if share(best) >= MIN_FUNCTION_WORD_SHARE:
        return best
    too_short_to_tell = len(words) < MIN_SAMPLE_WORDS and sum(map(str.isascii, words)) * 2 > len(words)
    return stated if too_short_to_tell or share(stated) >= MIN_FUNCTION_WORD_SHARE / 2 else lexicon_of(None)
