"""Makes each named speaker one of the article's entities, under the same name."""

import re
from bisect import bisect_left
from collections.abc import Sequence

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.speech.descriptions import can_be_cited
from parcferme.analyse.text.speech.names import is_personal
from parcferme.analyse.text.speech.speakers import Speaker
from parcferme.model.evidence import Entity, Span

_NEARBY_CHARS = 5000


def link_speakers(
    text: str,
    names: Sequence[Mention],
    entities: tuple[Entity, ...],
    attributions: Sequence[Attribution],
    lexicon: Lexicon,
) -> tuple[tuple[Entity, ...], tuple[Attribution, ...]]:
    """The entities, with any speakers that the tagger missed, and the attributions with their entities' names."""
    mentions = list(names)
    speaking = {each.speaker.text for each in attributions if each.speaker and (each.spoken or each.is_answer)}
    places: dict[str, Span | None] = {}
    for each in attributions:
        if each.speaker and each.speaker.named and each.speaker.text not in places:
            place = _place_of(each.speaker.text, text, each.end)
            places[each.speaker.text] = place and _mention_at(
                place, text, mentions, lexicon, speaks=each.speaker.text in speaking
            )
    if mentions != list(names):
        entities = merge_mentions(text, mentions)
    owners = sorted((end, start, index) for index, entity in enumerate(entities) for start, end in entity.mentions)

    def linked(speaker: Speaker | None) -> Speaker | None:
        if speaker is None or not speaker.named:
            return speaker
        start, end = places[speaker.text] or (0, 0)
        at = bisect_left(owners, (start + 1,))
        if at == len(owners) or owners[at][1] >= end:
            # The words are no name. Keep them as a description, unless a capital would make them look like one.
            is_description = speaker.text == speaker.text.lower() or can_be_cited(speaker.text, lexicon)
            return Speaker(speaker.text, named=False) if is_description else None
        entity = entities[owners[at][2]]
        return Speaker(entity.name, named=True, kind=entity.kind)

    return entities, tuple(each._replace(speaker=linked(each.speaker)) for each in attributions)


def _place_of(name: str, text: str, before: int) -> Span | None:
    """Where the name, or else its last word, was last written before an offset, or is first written after it."""
    for form in (name, name.rpartition(" ")[2]):
        if (start := text.rfind(form, 0, before)) >= 0 or (start := text.find(form, before)) >= 0:
            return start, start + len(form)
    return None


def _mention_at(place: Span, text: str, mentions: list[Mention], lexicon: Lexicon, *, speaks: bool) -> Span | None:
    """The mention of a speaker's name. If the tagger missed the name or cut it short, `mentions` is mended."""
    start, end = place
    first = last = bisect_left(mentions, start + 1, key=lambda mention: mention.end)
    while last < len(mentions) and mentions[last].start < end:
        last += 1
    name, found = text[start:end], mentions[first:last]
    if found and (not speaks or _holds_the_name(found, place, text)):
        return found[-1].start, found[-1].end
    if not found and not (
        speaks and _is_surely_a_name(name, text[max(0, start - _NEARBY_CHARS) : end + _NEARBY_CHARS])
    ):
        return None
    is_person = (
        found[-1].kind == "person" if found else is_personal(name, lexicon) or (" " not in name and name.istitle())
    )
    if found:
        start, end = min(start, found[-1].start), max(end, found[-1].end)
    mentions[first:last] = [Mention(start, end, "person" if is_person else "organisation")]
    return start, end


def _holds_the_name(found: Sequence[Mention], place: Span, text: str) -> bool:
    """Whether the last mention is the whole name, or a person's full name after a title that the lists lack."""
    start, end, kind = found[-1]
    if start <= place[0]:
        return end >= place[1] - len("'s")
    is_full = kind == "person" and " " in text[start:end] and text[start - 1] == " "
    return is_full and all(mention.kind != "person" for mention in found[:-1])


def _is_surely_a_name(name: str, text: str) -> bool:
    """For words that the tagger passed over. Without capitals they may be any noun, and so may a sentence's first."""
    if name == name.lower():
        return False
    return " " in name or name.isupper() or re.search(rf"[a-z,”] {re.escape(name)}\b", text) is not None
