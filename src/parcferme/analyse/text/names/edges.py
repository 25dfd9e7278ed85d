"""Moves the edges of a name where the words beside it, or the article's other names, show that the tagger slipped."""

import re
from collections.abc import Iterator, Mapping

from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.rules import name_words
from parcferme.analyse.text.tokens import key_of

_SURE = 0.7
"""A name at least this probable is never split, and may be a part of one that is. By judgement."""
_MAX_SPLIT_CHARS = 80
_ORDINAL = re.compile(r"\b\d{1,3}(?:st|nd|rd|th) $")
_ORDINAL_CHARS = len("100th ")
_NEXT_WORD = re.compile(r",? ((?:[A-Z]\.){2,}|[A-Z]\w{2,3}\b|plc\b)")
"""As short as a company's legal form."""
_JOINT = re.compile("[ -]")


def with_mended_edges(text: str, tagged: Mapping[Mention, float]) -> dict[Mention, float]:
    """Takes and gives mentions in the order of the text, each with its probability."""
    people = {
        text[start:end]
        for (start, end, kind), probability in tagged.items()
        if kind == "person" and probability >= _SURE
    }
    surnames = {name.rpartition(" ")[2] for name in people if " " in name}
    people |= surnames
    keys = {written: key_of(written) for written in {text[start:end] for start, end, _ in tagged}}
    mended: list[tuple[Mention, float]] = []
    for mention, probability in tagged.items():
        start, end, kind = mention
        key, last_end = keys[text[start:end]], mended[-1][0].end if mended else 0
        if start < last_end or key in name_words("legal_form"):
            continue
        if (form := _NEXT_WORD.match(text, end)) and key_of(form[1]) in name_words("legal_form"):  # "Acme, Inc."
            mended.append((Mention(start, form.end(), "organisation"), max(probability, _SURE)))
        elif key in name_words("district") and mended and text[last_end:start] in (" ", ", "):  # "Washington, D.C."
            mended[-1] = Mention(mended[-1][0].start, end, "place"), max(probability, mended[-1][1])
        elif key in name_words("numbered"):  # "6th Avenue"
            if ordinal := _ORDINAL.search(text, max(last_end, start - _ORDINAL_CHARS), start):
                mended.append((Mention(ordinal.start(), end, kind), probability))
        elif text.startswith("A ", start) and text[start + 2 : end] in people:  # "A Ruiz spokesman"
            mended.append((Mention(start + 2, end, "person"), probability))
        elif kind != "person" and probability < _SURE and text[start:end] in surnames:
            mended.append((Mention(start, end, "person"), probability))
        elif kind == "person" and probability < _SURE and end - start <= _MAX_SPLIT_CHARS:
            mended += ((part, probability) for part in _people_in(text, mention, people))
        else:
            mended.append((mention, probability))
    return dict(mended)


def _people_in(text: str, mention: Mention, people: set[str]) -> Iterator[Mention]:
    """Two, if both halves name somebody elsewhere: "the Ruiz-Okafor plan". Else the mention itself."""
    start, end, _ = mention
    for joint in _JOINT.finditer(text, start, end):
        first, second = text[start : joint.start()], text[joint.end() : end]
        # Two single words with a space between them are one person's given name and surname.
        if first in people and second in people and (joint[0] == "-" or " " in first or " " in second):
            yield mention._replace(end=joint.start())
            yield mention._replace(start=joint.end())
            return
    yield mention
