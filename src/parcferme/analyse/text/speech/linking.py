"""Makes each named speaker one of the article's entities, under the same name."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from parcferme.analyse.text.lexicon import Lexicon
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.speech.attributions import Attribution
from parcferme.analyse.text.speech.names import is_personal
from parcferme.analyse.text.speech.speakers import Speaker
from parcferme.model.evidence import Entity, Span


def link_speakers(
    text: str, names: Sequence[Mention], attributions: Sequence[Attribution], lexicon: Lexicon
) -> tuple[tuple[Entity, ...], tuple[Attribution, ...]]:
    """The entities, with any speakers that the tagger missed, and the attributions with their entities' names."""
    mentions = list(names)
    places: dict[str, Span | None] = {}
    for each in attributions:
        if each.speaker and each.speaker.named and not places.get(each.speaker.text):
            place = _place_of(each.speaker.text, text, each.end)
            places[each.speaker.text] = place and _mention_at(place, text, mentions, lexicon, speaks=each.spoken)
    entities = merge_mentions(text, mentions)
    owners = sorted((end, start, index) for index, entity in enumerate(entities) for start, end in entity.mentions)

    def linked(speaker: Speaker | None) -> Speaker | None:
        if speaker is None or not speaker.named:
            return speaker
        start, end = places[speaker.text] or (0, 0)
        at = bisect_left(owners, (start + 1,))
        if at == len(owners) or owners[at][1] >= end:
            return replace(speaker, named=False)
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
    """The mention that ends a speaker's name. If the tagger missed the name or cut it short, `mentions` is mended."""
    start, end = place
    first = last = bisect_left(mentions, start + 1, key=lambda mention: mention.end)
    while last < len(mentions) and mentions[last].start < end:
        last += 1
    name, found = text[start:end], mentions[first:last]
    if found and (found[-1].end >= end - 1 or not speaks):
        is_surname_only = found[-1].kind == "person" and " " not in text[found[-1].start : found[-1].end]
        if not (is_surname_only and name.count(" ") == 1 and found[0].start + len(found) > start + 1):
            return found[-1].start, found[-1].end
    if not speaks or (found and (found[0].start < start or found[-1].end > end)):
        return (found[-1].start, found[-1].end) if found else None
    if not found and lexicon.verb_last and " " not in name:  # Without capitals, a lone word may be any noun.
        return None
    is_person = is_personal(name, lexicon) or (name.istitle() and " " not in name)
    mentions[first:last] = [Mention(start, end, "person" if is_person else "organisation")]
    return place
