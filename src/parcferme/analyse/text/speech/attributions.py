"""Who says what, through a whole article."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.quotations import OPENER
from parcferme.analyse.text.speech.clauses import QUOTED, SURE_KINDS
from parcferme.analyse.text.speech.model import MIN_QUOTED_PROBABILITY, MIN_REPORTED_PROBABILITY
from parcferme.analyse.text.speech.quotes import Stretch, stretches
from parcferme.analyse.text.speech.speakers import Speaker, Speakers
from parcferme.analyse.text.story import Story
from parcferme.analyse.text.tokens import Tokens, folded_words
from parcferme.model.evidence import Span

_QUOTATION_WORDS = (0, 1, 2, 3, 5, 9)
"""The upper ends of the sizes that the model tells apart."""


class Attribution(NamedTuple):
    """Somebody's words or views: a sentence, or several that one quotation runs through."""

    start: int
    end: int
    speaker: Speaker | None
    spoken: bool
    """False for a view or a deed that a verb of speech only describes: "hopes to win", "pleaded guilty"."""
    words: tuple[Span, ...]
    """The speaker's own words, without quotation marks."""
    is_answer: bool
    """It answers an interviewer's question."""

    @property
    def direct(self) -> bool:
        return bool(self.words)


def attribute(
    text: str, tokens: Tokens, story: Story, quotations: Sequence[Span], lexicon: Lexicon, speakers: Speakers
) -> Iterator[Attribution]:
    """In the order of the text, without overlaps."""
    spoke_in = -2
    for turn in _turns(text, stretches(text, tokens, story.sentences, quotations, lexicon), story):
        lead = turn[0] if len(turn) == 1 else next((each for each in turn if each.clause), turn[0])
        if lead.paragraph in story.answers:
            label = story.answers[lead.paragraph]
            for each in turn:
                span = each.start, each.end
                yield Attribution(
                    *span, speakers.labelled(label) if label else None, spoken=True, words=(span,), is_answer=True
                )
            continue
        if not (lead.clause or lead.said):
            speakers.narrate(lead)
            continue
        probability = 1.0
        if len(turn) == 1 and not _is_surely_speech(lead):
            features = _speech_features(text, lead, lead.paragraph - spoke_in, lexicon)
            probability = speakers.model.speech_probability(features, (lead.start, lead.end))
        spoken = probability >= (MIN_QUOTED_PROBABILITY if lead.said else MIN_REPORTED_PROBABILITY)
        said = lead.said
        if spoken:
            second_hand = speakers.second_hand(lead)
            is_alleged = second_hand is not None and second_hand.is_alleged()
            speaker = speakers.resolve(lead, (turn[0].start, turn[-1].end), probability, is_alleged=is_alleged)
            said = list(second_hand.own_quotations(speaker.text)) if second_hand and speaker else said
            spoke_in = turn[-1].paragraph
        else:
            speaker = speakers.subject(lead)
            speakers.narrate(lead)
        for each in turn:
            if (each.said and spoken) or (each.clause and each.clause.has_content):
                words = tuple(said if each is lead else each.said)
                yield Attribution(each.start, each.end, speaker, spoken, words, is_answer=False)


def _is_surely_speech(stretch: Stretch) -> bool:
    clause = stretch.clause
    if clause is None:
        return False
    return clause.kind in SURE_KINDS if stretch.said else clause.reports_a_clause


def _turns(text: str, found: Iterable[Stretch], story: Story) -> Iterator[list[Stretch]]:
    """Groups the stretches that surely have one speaker. Any other stretch is a group of its own."""
    turn: list[Stretch] = []
    attributed = False
    for stretch in found:
        is_second_tag = attributed and stretch.clause is not None
        if turn and (is_second_tag or stretch.paragraph in story.answers or not _goes_on(text, turn[-1], stretch)):
            yield turn
            turn, attributed = [], False
        turn.append(stretch)
        attributed |= stretch.clause is not None
    if turn:
        yield turn


def _goes_on(text: str, last: Stretch, stretch: Stretch) -> bool:
    if not stretch.said or stretch.paragraph > last.paragraph + 1:
        return False
    if stretch.paragraph == last.paragraph:
        is_dashed = not stretch.quotations and not last.quotations
        return bool(last.said) and (is_dashed or (stretch.stands_alone and last.clause is not None))
    if last.left_open and last.said:
        return stretch.own_words.startswith(QUOTED) and (
            stretch.stands_alone or text[stretch.start] != OPENER or not last.clause
        )
    return stretch.stands_alone and last.clause is not None and last.own_words.endswith(":")


def _speech_features(text: str, stretch: Stretch, since_speech: int, lexicon: Lexicon) -> list[str]:
    """`since_speech` counts paragraphs."""
    clause, own_words = stretch.clause, stretch.own_words
    quoted = [folded_words(text[start:end]) for start, end in stretch.said]
    size = bisect_left(_QUOTATION_WORDS, max(map(len, quoted), default=0))
    kind = clause.kind if clause else "none"
    signs = [f"size={size}", f"since={min(since_speech, 3)}", *(clause.signs if clause else ())]
    if quoted:
        ending = text[stretch.said[-1][1] - 1]
        signs += [
            name
            for name, holds in (
                ("alone", stretch.stands_alone),
                ("opens", own_words.startswith(QUOTED)),
                ("colon", f": {QUOTED}" in own_words),
                ("stop", not ending.isalnum() and size > 3),
                ("several", len(quoted) > 1),
                ("uncovered", not lexicon.covered),
                ("hearsay", not lexicon.hearsay.isdisjoint(folded_words(own_words))),
                ("personal", any(not lexicon.first_person.isdisjoint(each) for each in quoted)),
            )
            if holds
        ]
    group = f"{kind}{'+quoted' if quoted else ''}"
    return ["bias", group, *signs, *(f"{group}:{sign}" for sign in signs)]
