"""Tells real content from placeholders such as "N/A"."""

import re
from functools import cache

from parcferme.audit.vocabulary import plain_key, unpacked, word_lists, words

MAX_PLACEHOLDER_CHARS = 240
"""Longer text counts as content. A language model's "no information was found" is shorter."""

_ITEM_BREAK = re.compile(r"[\n;|,।•]|\.\s")
_NUMBERING = re.compile(r"^(?:(?:point|claim|fact) )?\d{1,3} ")
_EXCUSED = re.compile(
    r"\W{0,8}(?:(?:n/a|not applicable|indeterminate|लागू नहीं)[\s*]{0,8}[-–—:(,.]|none\*{0,2} [-–—(])", re.IGNORECASE
)
_LIST_MARKUP = re.compile(r"</?(?:ul|ol|li|p|br) ?/?>", re.IGNORECASE)
_SENTENCE_BREAK = re.compile(r"[\n;।]|[.!?]\s")


def has_content(value: object, *, numbers: bool = False) -> bool:
    """`numbers` says whether a bare number is content, as a score or a span is."""
    match value := unpacked(value):
        case bool() | None:
            return False
        case int() | float():
            return numbers and value == value
        case str():
            return _says_something(value, numbers)
        case list():
            return any(has_content(item, numbers=numbers) for item in value)
        case dict():
            return has_content(value_in(value), numbers=numbers)
    return False


def value_in(field: dict[str, object]) -> object:
    """The value in an object such as `{"value": "f1", "origin": "url"}`, without its metadata."""
    parts = word_lists("fields")["parts"]
    by_key = {plain_key(key): value for key, value in field.items()}
    if str(by_key.get("state")).upper() == "INDETERMINATE":
        return None
    if own := [by_key[key] for key in parts["value"] if key in by_key]:
        return own[0] if len(own) == 1 else own
    return [value for key, value in by_key.items() if key not in (*parts["origin"], *parts["detail"])]


def fields_pointed_at(text: str) -> list[str]:
    """The fields that a text refers to, as in "see the points above"."""
    sentences = [words(sentence) for sentence in _SENTENCE_BREAK.split(text)]
    pointing = [each for each in sentences if _phrase("pointers").search(each) and not _phrase("denials").search(each)]
    return [field for field in word_lists("wording")["named"] if any(map(_phrase(field).search, pointing))]


def is_instruction(text: str) -> bool:
    """Whether it reads like "identify from the points above"."""
    if len(text) > MAX_PLACEHOLDER_CHARS:
        return False
    plain = words(text)
    # English puts the verb first, and Hindi last.
    commands = any(verb.start() == 0 or verb.end() == len(plain) for verb in _phrase("orders").finditer(plain))
    return commands and bool(fields_pointed_at(text))


def _says_something(text: str, numbers: bool) -> bool:
    text = _LIST_MARKUP.sub("\n", text)
    if _EXCUSED.match(text) and "\n" not in text.strip():
        return False
    return not is_instruction(text) and any(_is_real(words(item), numbers) for item in _ITEM_BREAK.split(text))


def _is_real(item: str, numbers: bool) -> bool:
    if not any(map(str.isalpha, item)):
        return numbers and bool(item)
    return len(item) > MAX_PLACEHOLDER_CHARS or not _placeholder().fullmatch(_NUMBERING.sub("", item))


@cache
def _placeholder() -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in word_lists("wording")["placeholders"]))


@cache
def _phrase(name: str) -> re.Pattern[str]:
    wording = word_lists("wording")
    return re.compile(rf"(?<!\S)(?:{wording['named'].get(name) or wording[name]})(?!\S)")
