"""One reading of an article. Each part is worked out once, when a field first asks for it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from parcferme.analyse.text.language import Language, load_language
from parcferme.analyse.text.lexicon import Lexicon, fitting_lexicon, lexicon_of
from parcferme.analyse.text.names.candidates import Candidate, candidates_in
from parcferme.analyse.text.names.edges import with_mended_edges
from parcferme.analyse.text.names.mentions import Mention, mentions_in
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.names.pretrained import NameModel
from parcferme.analyse.text.names.rating import rated
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.names.tagger import tagger
from parcferme.analyse.text.phrases import phrases_of
from parcferme.analyse.text.quotations import read_quotations
from parcferme.analyse.text.sentences import Sentence, split_sentences
from parcferme.analyse.text.spans import Paragraph, holder
from parcferme.analyse.text.speech.attributions import Attribution, attribute
from parcferme.analyse.text.speech.linking import link_speakers
from parcferme.analyse.text.speech.speakers import Speakers
from parcferme.analyse.text.story import Story, story_of
from parcferme.analyse.text.tokens import Tokens, tokenise
from parcferme.model.evidence import Entity, Indeterminate, Span, Unknown

MIN_WORDS = 40
"""Words below which no rule reads a text: about a teaser's two sentences. Set by judgement."""
_MIN_FREQUENT_SHARE = 0.06
"""By judgement: well under the share of the frequent words in prose, and over that of a stray quotation."""
_SAMPLE_WORDS = 400


@dataclass(frozen=True, eq=False)
class Doc:
    text: str
    """The article's text at the same offsets, with all quotation marks written “ and ”.

    Read this, so that no result depends on the style of the marks. Copy text for the record from `Parsed.text`.
    """
    paragraphs: tuple[Paragraph, ...]
    language: Language
    quotations: tuple[Span, ...]
    name_model: NameModel | None = None

    @cached_property
    def tokens(self) -> Tokens:
        return tokenise(self.text)

    @cached_property
    def sentences(self) -> tuple[Sentence, ...]:
        return tuple(split_sentences(self.text, self.paragraphs, self.language))

    @cached_property
    def lexicon(self) -> Lexicon:
        return fitting_lexicon(self.text, self.language)

    @cached_property
    def story(self) -> Story:
        return story_of(self.text, self.paragraphs, self.sentences, self.lexicon)

    @cached_property
    def is_in_its_language(self) -> bool:
        """False for a text that is not in the language it is tagged with, or not in its usual script."""
        sample, frequent = self.tokens.folded[:_SAMPLE_WORDS], lexicon_of(self.language).frequent
        if len(sample) < MIN_WORDS or not frequent:
            return True
        return sum(map(frequent.__contains__, sample)) >= len(sample) * _MIN_FREQUENT_SHARE

    @cached_property
    def name_tokens(self) -> Tokens:
        """The tokens that names are made of."""
        return name_rules(self.language).finer_tokens(self.text) or self.tokens

    @cached_property
    def candidates(self) -> list[Candidate] | Indeterminate:
        """The spellings that may be names."""
        if self.language.code is None:
            return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
        if not self.language.covers("entities"):
            return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
        rules = name_rules(self.language)
        if not rules.is_written_in(self.text):
            return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
        if rules.has_capitals and (self.text.islower() or self.text.isupper()):
            return Indeterminate(reason=Unknown.NO_CLEAR_SIGNAL)
        if not self.is_in_its_language:
            return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
        tags = tagger(rules.tagger).read(self.name_tokens, self.language)
        if self.name_model:
            tags = self.name_model.revised(tags, self.text, self.name_tokens, self.sentences)
        return candidates_in(self.name_tokens, tags, rules)

    @cached_property
    def tagged(self) -> dict[Mention, float]:
        """The probability of each of `names`."""
        if isinstance(self.candidates, Indeterminate):
            return {}
        return with_mended_edges(self.text, mentions_in(self.name_tokens, self.candidates))

    @cached_property
    def names(self) -> tuple[Mention, ...] | Indeterminate:
        """In the order of the text, without overlaps."""
        return self.candidates if isinstance(self.candidates, Indeterminate) else tuple(self.tagged)

    @cached_property
    def entities(self) -> tuple[Entity, ...] | Indeterminate:
        """Those that `names` surely denote and the named speakers, the most mentioned first."""
        entities, attributions = self.linked
        if isinstance(entities, Indeterminate):
            return entities
        speakers = {each.speaker.text for each in attributions if each.speaker and each.speaker.named}
        return rated(self.text, entities, self.tagged, speakers, name_rules(self.language))

    @property
    def attributions(self) -> tuple[Attribution, ...]:
        """Who says what, in the order of the text. A named speaker has the name of one of `entities`."""
        return self.linked[1]

    @cached_property
    def linked(self) -> tuple[tuple[Entity, ...] | Indeterminate, tuple[Attribution, ...]]:
        """All the entities, sure or not, and the attributions."""
        names = self.names
        entities = () if isinstance(names, Indeterminate) else merge_mentions(self.text, names)
        speakers = Speakers(self.text, self.lexicon, entities)
        attributions = tuple(attribute(self.text, self.tokens, self.story, self.quotations, self.lexicon, speakers))
        if isinstance(names, Indeterminate):
            return names, attributions
        return link_speakers(self.text, names, entities, attributions, self.lexicon)

    def find_cues(self, topic: str, *, min_words: int = MIN_WORDS) -> defaultdict[str, list[Span]] | Indeterminate:
        """The spans of each list in `lang/CODE/TOPIC.toml`, or why their absence would mean nothing."""
        if self.language.code is not None and not self.language.covers(topic):
            return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
        if len(self.tokens) < min_words:
            return Indeterminate(reason=Unknown.TOO_LITTLE_TEXT)
        if self.language.code is None:
            return Indeterminate(reason=Unknown.DEPENDS_ON_INDETERMINATE)
        if not self.is_in_its_language:
            return Indeterminate(reason=Unknown.LANGUAGE_NOT_COVERED)
        return phrases_of(self.language, topic).find(self.tokens)

    def sentence_of(self, span: Span) -> Span:
        return holder(self._sentence_spans, span[0]) or span

    def sentences_of(self, spans: Iterable[Span]) -> list[Span]:
        return sorted(set(map(self.sentence_of, spans)))

    def unquoted(self, spans: Iterable[Span]) -> list[Span]:
        """Those that start outside quotations."""
        return [span for span in spans if not holder(self.quotations, span[0])]

    @cached_property
    def _sentence_spans(self) -> list[Span]:
        return [(sentence.start, sentence.end) for sentence in self.sentences]


def read_doc(text: str, paragraphs: Sequence[Paragraph], language: str | None) -> Doc:
    """`language` is a tag such as `en-GB`."""
    pieces: list[str] = []
    quotations: list[Span] = []
    position = 0
    for paragraph in paragraphs:
        quoted = read_quotations(text[paragraph.start : paragraph.end])
        pieces += [text[position : paragraph.start], quoted.text]
        quotations += [(paragraph.start + start, paragraph.start + end) for start, end in quoted.spans]
        position = paragraph.end
    return Doc("".join([*pieces, text[position:]]), tuple(paragraphs), load_language(language), tuple(quotations))
