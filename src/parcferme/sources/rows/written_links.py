"""The links in a line or a cell, as people paste them: in bullets or brackets, several at once, beside a headline."""

import re
from dataclasses import dataclass

from parcferme.sources.base.names import address_in, shown

MAX_ADDRESS_CHARS = 16 * 1024
"""Servers refuse longer addresses, so a longer line or cell is not searched for one."""

_INVISIBLE = " \t\r\n\xa0\u200b\u200e\u200f\ufeff\x1a\x1e"
_BULLET = re.compile(r"(?:[-*+>–—]|[(#]?\d{1,7}[.):]?)\s+(?:\[[ xX]\]\s+)?|[•·◦▪‣]\s*")
_PAIRS = {'"': '"', "'": "'", "<": ">", "“": "”", "‘": "’", "«": "»", "`": "`", "(": ")"}
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(((?:[^\s()]|\([^\s()]*\))++)\)")
_LETTER = r'[^\s<>"“”«»`\u200b\u200e\u200f\ufeff。，、；（）「」【】।]'
_LINK = re.compile(rf"(?:(?<![A-Za-z0-9/=])(?i:https?://)|(?<![\w/=@.-])(?i:www\.)){_LETTER}+")
_BARE_LINK = re.compile(rf"(?<![^\s<(\"'])[a-z0-9-]+\.[a-z0-9.:-]+/{_LETTER}*")
_JOINED = re.compile(r"[,;|](?='?https?://)", re.IGNORECASE)
_ADDRESS_END = re.compile(r"(?:/|\.(?:[sx]?html?|php|aspx?|pdf|cms|ece))$|\w=\S*$", re.IGNORECASE)
_WORD = re.compile(r"[A-Za-z0-9%][!-~]*")


@dataclass(frozen=True, slots=True)
class FoundLinks:
    links: tuple[str, ...] = ()
    """As typed, each once."""
    before: str = ""
    """The words before the last link, without the other links."""
    after: str = ""
    unclear: bool = False
    """A link is there, but it is broken or its end cannot be told. `links` is then empty."""

    @property
    def caption(self) -> str:
        words = f"{self.before} {self.after}".strip()
        return words if any(map(str.isalnum, words)) else ""


def links_in(text: str) -> FoundLinks:
    """
    >>> links_in("#1 Duarte wins (https://a.example/x), www.b.example/y.").links
    ('https://a.example/x', 'www.b.example/y')
    >>> links_in("https://a.example/race report").unclear
    True
    """
    if len(text) > MAX_ADDRESS_CHARS or ("." not in text and "://" not in text):
        return FoundLinks()
    text = unquoted(text)
    if len(text.split()) == 1 and len(_split_joined(text)) == 1 and address_in(text):
        return FoundLinks((text,))
    text = _MARKDOWN_LINK.sub(lambda link: f"{'' if address_in(link[1]) else link[1]} <{link[2]}>", text)
    links, words, end = [], [], 0
    for found in list(_LINK.finditer(text)) or _BARE_LINK.finditer(text):
        parts = [_without_punctuation(part) for part in _split_joined(found[0])]
        if all(map(address_in, parts)):
            links += parts
            words.append(text[end : found.start()])
            end = text.rindex(parts[-1], 0, found.end()) + len(parts[-1])
    before, after = " ".join(words), text[end:]
    if "://" in before + after or (links and _may_go_on(links[-1], after)):
        return FoundLinks(unclear=True)
    return FoundLinks(tuple(dict.fromkeys(links)), before.strip(), after.strip()) if links else FoundLinks()


def links_in_value(text: str) -> FoundLinks:
    """For a cell or a row's `url`, where an address that plainly goes on after a space is one address."""
    written = links_in(text)
    if written.unclear and text.count("://") <= 1 and _ADDRESS_END.search(text.replace(" ", "")) and address_in(text):
        return FoundLinks((text,))
    return written


def not_one_address(text: str) -> str:
    return f'"{shown(text)}" is not one address. Write a space as %20, and put " # " before a remark.'


def trimmed(line: str) -> str:
    """Without the white space, and the empty cells that a spreadsheet leaves."""
    return line.strip().strip(_INVISIBLE + ",;")


def unquoted(line: str) -> str:
    """Without a bullet, and the quotes or brackets round the whole."""
    line = trimmed(line)
    if bullet := _BULLET.match(line):
        line = line[bullet.end() :]
    if len(line) > 1 and _PAIRS.get(line[0]) == line[-1] and line[0] not in line[1:-1]:
        return line[1:-1].strip()
    return line


def _split_joined(word: str) -> list[str]:
    """Split addresses that are joined by `,`, `;` or a pipe, unless they are values in the first one's query."""
    parts = _JOINED.split(word)
    return parts if parts[0].count("://") <= 1 else [word]


def _without_punctuation(link: str) -> str:
    """A closing bracket belongs to the link only if the link opens it."""
    surplus = {close: link.count(close) - link.count(opening) for opening, close in ("()", "[]", "{}")}
    end = len(link)
    while end and ((last := link[end - 1]) in ".,;:!?'’*|" or surplus.get(last, 0) > 0):
        surplus[last], end = surplus.get(last, 0) - 1, end - 1
    return link[:end].lstrip("'")


def _may_go_on(link: str, after: str) -> bool:
    """Whether what follows a space could be the rest of the address: one word, or words that end as addresses do."""
    words = after.split()
    if not (after.startswith(" ") and words and _WORD.fullmatch(words[0])):
        return False
    if "?" not in link and _ADDRESS_END.search(link):
        return False
    return len(words) == 1 or bool(_ADDRESS_END.search(words[-1]))
