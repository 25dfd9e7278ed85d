"""The texts in which a sheet says something about its article."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from parcferme.audit.fields import Field
from parcferme.audit.placeholders import has_content, value_in
from parcferme.audit.vocabulary import plain_key, unescaped, unpacked
from parcferme.formats.text import storable

_LIST_MARKUP = re.compile(r"</?(?:ul|ol|li|p|br) ?/?>", re.IGNORECASE)
_EMPHASIS = re.compile(r"</?(?:b|i|em|strong)>|\*\*|__|\[\d{1,2}\]")
_ITEM_MARK = re.compile(r"\s*(?:#+ .*|[-*•]+ |\(?\d{1,2}[.)] )?(?:(?:point|claim|fact) \d{1,2}: )?", re.IGNORECASE)
_INLINE_NUMBER = re.compile(r"(?:(?<=[.;:!?।] )\d{1,2}[.)]|\(\d{1,2}\)) ")
_LABEL = re.compile(r"^\*\*[^*\n]{1,40}(?::\*\*|\*\*:)")


class Statement(NamedTuple):
    key: str
    text: str


def statements_in(fields: Mapping[str, Field], *names: str) -> list[Statement]:
    """One for each item or line of the named fields, without list marks and placeholders."""
    return [
        Statement(fields[name].key, line)
        for name in names
        if name in fields
        for text in _texts(fields[name].value)
        for line in _lines(text)
        if has_content(line, numbers=True)
    ]


def _texts(value: object) -> Iterator[str]:
    match value := unpacked(value):
        case str():
            yield value
        case list():
            for item in value:
                yield from _texts(item)
        case dict():
            own = value_in(value)
            yield from _texts(own)
            for key, part in value.items():
                if plain_key(key) == "speaker":
                    yield from _texts(part)
                elif plain_key(key) == "quote" and isinstance(part, str) and part != own:
                    yield as_quotation(part)


def as_quotation(text: str) -> str:
    """The text in quotation marks, unless it has its own."""
    return text if re.search('["“”„«»]', text) else f"“{text}”"


def _lines(text: str) -> Iterator[str]:
    for line in _INLINE_NUMBER.sub("\n", _LIST_MARKUP.sub("\n", unescaped(storable(text)))).splitlines():
        item = _ITEM_MARK.sub("", line, count=1)
        yield _EMPHASIS.sub("", _LABEL.sub("", item)).strip()
