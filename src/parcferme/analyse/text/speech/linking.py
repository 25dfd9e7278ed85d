"""Makes each named speaker one of the article's entities, under the same name."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.names.rules import name_words
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.speech.names import is_personal
from parcferme.analyse.text.speech.speakers import Speaker
from parcferme.analyse.text.tokens import fold_case, key_of
from parcferme.model.evidence import Entity, Span

_SEARCHED_CHARS = 50_000
_NEARBY_CHARS = 5000
_CAPITALISED = re.compile(r"[A-ZÀ-Þ]\S+(?: (?:[a-z]{1,3} )?[A-ZÀ-Þ]\S*)+")


def link_speakers(
    text: str,
    names: Sequence[Mention],
    entities: tuple[Entity, ...],
    attributions: Sequence[Attribution],
    lexicon: Lexicon,
) -> tuple[tuple[Entity, ...], tuple[Attribution, ...]]:
    """The entities, with any speakers that the tagger missed, and the attributions with their entities' names."""
    mentions = list(names)
    known = {entity.name: entity for entity in entities}
    places: dict[str, Span | None] = {}
    for each in attributions:
        if (speaker := each.speaker) and speaker.named and speaker.text not in places:
            if speaker.text in known:
                places[speaker.text] = known[speaker.text].mentions[0]
            else:
                place = _place_of(speaker.text, text, each.end)
                places[speaker.text] = place and _mention_at(place, text, mentions, lexicon)
    if mentions != list(names):
        entities = merge_mentions(text, mentions)
    owners = sorted((end, start, index) for index, entity in enumerate(entities) for start, end in entity.mentions)

    unnamed = {each.speaker for each in attributions if each.spoken and each.speaker and not each.speaker.named}
    descriptions = {speaker: _as_description(speaker, text, lexicon) for speaker in unnamed}

    def linked(speaker: Speaker | None) -> Speaker | None:
        if speaker is None:
            return None
        if not speaker.named:
            return descriptions.get(speaker, speaker)
        start, end = places[speaker.text] or (0, 0)
        at = bisect_left(owners, (start + 1,))
        if at == len(owners) or owners[at][1] >= end:
            # The words are no name. Keep them as a description, unless a capital would make them look like one.
            return Speaker(speaker.text, named=False) if speaker.text == speaker.text.lower() else None
        entity = entities[owners[at][2]]
        return Speaker(entity.name, named=True, kind=entity.kind)

    return entities, tuple(each._replace(speaker=linked(each.speaker)) for each in attributions)


def _as_description(speaker: Speaker, text: str, lexicon: Lexicon) -> Speaker | None:
    """A reader would take "Harbour Police" or "Police" for a name, and look for it among the entities."""
    words = speaker.text
    if lexicon.capital_nouns or fold_case(words).partition(" ")[0] in lexicon.function_words:
        return speaker
    if words.istitle() and " " not in words and _is_surely_a_name(words, text[:_SEARCHED_CHARS]):
        return replace(speaker, text=words.lower())
    return None if _CAPITALISED.fullmatch(words) else speaker


def _place_of(name: str, text: str, before: int) -> Span | None:
    """Where the name, or else its last word, was last written before an offset, or is first written after it."""
    first, last = max(0, before - _SEARCHED_CHARS), before + _SEARCHED_CHARS
    for form in (name, name.rpartition(" ")[2]):
        if (start := text.rfind(form, first, before)) >= 0 or (start := text.find(form, before, last)) >= 0:
            return start, start + len(form)
    return None


def _mention_at(place: Span, text: str, mentions: list[Mention], lexicon: Lexicon) -> Span | None:
    """The mention of a speaker's name. If the tagger missed the name or cut it short, `mentions` is mended."""
    start, end = place
    first = bisect_left(mentions, start + 1, key=lambda mention: mention.end)
    last = bisect_left(mentions, end, key=lambda mention: mention.start)
    name, found = text[start:end], mentions[first:last]
    if found and not (text[found[-1].start - 1] == "-" or " of " in name):
        return found[-1].start, found[-1].end
    if not _is_surely_a_name(name, text[max(0, start - _NEARBY_CHARS) : end + _NEARBY_CHARS]):
        return None
    is_person = is_personal(name, lexicon) or (" " not in name and name.istitle())
    if found:
        end = max(end, found[-1].end)
    mentions[first:last] = [Mention(start, end, "person" if is_person else "organisation")]
    return start, end


def _is_surely_a_name(name: str, text: str) -> bool:
    """For words that the tagger passed over. Without capitals they may be any noun, and so may a sentence's first."""
    if name == name.lower() or key_of(name).removeprefix("the ") in name_words("legal_form"):
        return False
    return " " in name or name.isupper() or re.search(rf"[a-z,”] {re.escape(name)}\b", text) is not None
