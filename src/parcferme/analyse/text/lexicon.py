"""One language's `grammar`, `speech` and `points` lists, on top of the common ones."""

import re
from functools import cache

from parcferme.analyse.text.language import Language, codes_with
from parcferme.analyse.text.phrases import Phrases
from parcferme.analyse.text.tokens import fold, fold_case, folded_words, key_of

SAMPLE_CHARS = 800
MIN_SAMPLE_WORDS = 40
MIN_FUNCTION_WORD_SHARE = 0.2
"""Prose has about twice this share of its own language's function words, and seldom this much of another's."""
_CUE_LISTS = ("speech", "reporting", "utterances", "source_before", "source_after", "tag_words")


class Lexicon:
    def __init__(self, language: Language) -> None:
        own = language.lists("speech") | language.lists("grammar")

        @cache
        def listed(key: str) -> frozenset[str]:
            topics = ("grammar", "speech", "points")
            return frozenset(fold_case(entry) for topic in topics for entry in language.words(topic, key))

        def phrases(*keys: str) -> Phrases:
            return Phrases({key: listed(key) for key in keys}, fold_case)

        self.language = language
        self.frequent = frozenset(map(fold, listed("frequent")))  # any running text is full of them
        self.covered = language.covers("grammar")
        # Word order and spelling.
        self.inverts = bool(own.get("inverts"))  # the speaker usually follows the verb after a quotation
        self.verb_second = bool(own.get("verb_second"))  # ... and after any opening phrase
        self.verb_last = bool(own.get("verb_last"))
        self.capital_nouns = bool(own.get("capital_nouns"))
        self.omits_subjects = bool(own.get("omits_subjects"))  # "dijo" alone means "he said"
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
        self.passive_stems = tuple(listed("passive_stems"))  # begin the word that makes the verb before it passive
        self.plural_endings = tuple(listed("plural_endings"))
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
        self.speech = phrases("speech")  # report what was said
        self.reporting = phrases("reporting", "utterances")  # report a view or describe an utterance
        self.utterances = listed("utterances")  # those of them that pass on somebody's words
        self.deeds = listed("deeds")  # are speech only before a clause: "claimed it was", not "claimed pole"
        self.findings = listed("findings")  # report what one of the documents says
        self.documents = listed("documents")
        self.addressing = listed("addressing")  # are followed by the hearer
        self.source_before = phrases("source_before")  # "according to"
        self.source_after = phrases("source_after")  # the same, standing after the source
        self.cue_words = self.speech.first_words.union(
            self.reporting.first_words, self.source_before.first_words, self.source_after.first_words
        )
        self.tag_words = listed("tag_words")  # after a comma, stand for a verb of speech: "..., so Roth"
        # No clause of speech lacks one of these. Each is the longest token of a cue, as `Tokens.folded` has it.
        cues = (cue for key in _CUE_LISTS for cue in listed(key))
        self.clause_tokens = frozenset(max(key_of(cue).split(), key=len) for cue in cues)
        self.clitics = listed("clitics")  # pronouns that stand before the verb and are not its subject
        self.fronted = listed("fronted")  # open a sentence whose subject follows the verb
        self.indefinite = listed("indefinite")  # determiners that bring in somebody new
        self.hearsay = listed("hearsay")  # verb forms that mark reported speech
        self.subordinators = listed("subordinators")  # prepositions that may open a clause
        self.clause_openers = self.subordinators | self.conjunctions | self.relatives | self.complementisers
        self.before_verbs = self.auxiliaries | self.adverbs
        self.passive_phrases = phrases("passive_phrases")  # "accused of": the subject says nothing
        self.passive_agents = listed("passive_agents")  # after a verb, do the same
        self.answers = listed("answers")  # label an interview's answers, and name nobody
        self.not_speakers = listed("not_speakers")  # before a verb of speech, show that it reports nothing
        # Speech at second hand.
        self.alleging = phrases("alleging")  # before a verb of speech, leave it open whether anything was said
        self.conditionals = listed("conditionals")  # before the speaker, do the same
        self.accusers = listed("accusers")  # sources whose account of somebody's words is an allegation
        self.denials = phrases("denials")  # a quotation after one is not the speaker's
        self.cited_claims = phrases("cited_claims")  # nor after one of these: "rejected claims that"
        self.own_possessives = listed("own_possessives")  # unless one of these comes first: "his claim that"
        # Names.
        self.titles = listed("titles")
        self.male_titles = listed("male_titles")
        self.female_titles = listed("female_titles")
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
        self.first_person = self.personal | self.collective
        self.dangling = phrases("dangling")  # openings that lean on the sentence before
        self.light_words = self.function_words | self.hedges | self.personal | self.collective  # name no topic
        self.talk_words = self.hedges.union(
            self.personal, self.collective, self.auxiliaries, self.pronouns, self.adverbs, self.negations
        )
        # Numbers.
        self.numbers = listed("numbers")
        self.currencies = listed("currencies")  # stand before an amount
        self.ordinal_endings = listed("ordinal_endings")  # after a number, make it a rank, a date or an age
        self.units = listed("units")
        self.calendar = listed("calendar")
        self.days = listed("days")
        self.clock = listed("clock")
        self.labels = listed("labels")  # make a name of the number that follows
        # What is not part of the story.
        self.calls = phrases("calls")  # at the opening of a sentence
        self.boilerplate = phrases("boilerplate")  # anywhere in it
        self.marks = re.compile("|".join(map(re.escape, sorted(listed("marks")))))  # anywhere, even within a word
        self.placeholder = listed("placeholder")

    def tells_of_the_past(self, words: list[str]) -> bool:
        return not self.past.isdisjoint(words) or any(
            len(word) > 4 and word.endswith(self.past_endings) for word in words
        )

    def has_verb(self, words: list[str]) -> bool:
        """Whether the lists show a verb. They miss most verbs in the present tense."""
        return not self.auxiliaries.isdisjoint(words) or self.tells_of_the_past(words)


@cache
def lexicon_of(language: Language) -> Lexicon:
    return Lexicon(language)


def fitting_lexicon(text: str, language: Language) -> Lexicon:
    """The lists that fit a text whose language may be unknown or wrongly declared."""
    stated = lexicon_of(language)
    if language.code and not stated.covered:
        return stated
    words = folded_words(text[:SAMPLE_CHARS])

    def share(lexicon: Lexicon) -> float:
        return sum(map(lexicon.function_words.__contains__, words)) / max(len(words), 1)

    if share(stated) >= MIN_FUNCTION_WORD_SHARE:
        return stated
    best = max((lexicon_of(Language(code)) for code in codes_with("grammar")), key=share)
    if share(best) >= MIN_FUNCTION_WORD_SHARE:
        return best
    too_short_to_tell = len(words) < MIN_SAMPLE_WORDS and sum(map(str.isascii, words)) * 2 > len(words)
    return stated if too_short_to_tell or share(stated) >= MIN_FUNCTION_WORD_SHARE / 2 else lexicon_of(Language(None))


@cache
def speech_verbs(language: Language) -> tuple[str, ...]:
    """The words and phrases that pass on what somebody said: "said", "told", "according to"."""
    return tuple(
        entry for key in ("speech", "source_before", "source_after") for entry in language.words("speech", key)
    )
