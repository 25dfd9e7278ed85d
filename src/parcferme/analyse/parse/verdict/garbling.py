"""Text that was decoded with the wrong encoding."""

import re
import unicodedata
from functools import cache

from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.parse.verdict.scrambling import scrambling
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason

MIN_DAMAGED = 3
MIN_DAMAGED_SHARE = 0.001
"""A share of all characters. One stray mark in a long story is the publisher's slip."""
UNREADABLE_SHARE = 0.25
SAMPLE_CHARS = 3_000
DENSE_SAMPLE_CHARS = 500
"""A wrong encoding spoils the whole text, so the slower tests read a sample: this much if little is ASCII."""
MIN_ODD_SHARE = 0.3
"""A share of the characters outside ASCII, for the signs that sound text also shows now and then."""
MIN_COMMON_SHARE = 0.4
"""The share of the ten commonest letters in Cyrillic text. Russian has about 0.62."""
MIN_COUNTED_LETTERS = 120

# UTF-8 read as Windows-1252: a lead byte, then continuation bytes.
_CONTINUATION = "[\x80-\xbf€‚ƒ„…†‡ˆ‰Š‹ŒŽ‘’“”•–—˜™š›œžŸ]"
_MOJIBAKE = re.compile(f"[ÂÃÅÄÐÑØÙÎÏ×]{_CONTINUATION}|[à-í](?![\xa0…’][»…”\xa0]){_CONTINUATION}{{2}}|à[¤¥]|â€|[а-ю]€")
_MOJIBAKE_SIGN = re.compile("[\x80-\x9f\xa1-\xaa\xac-\xba\xbc-\xbf€‚ƒ†‡ˆ‰Š‹ŒŽ˜™š›œžŸÂÃ]")
_LOST_LETTERS = re.compile(r"\?{3,} \?{2,}|\?{12}")
_FOREIGN = re.compile(r"[^\x00-\x7f]+")
_CODE_PAGES = (
    "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "iso8859_2", "iso8859_5", "koi8_r",
    "cp437", "cp850", "cp866", "mac_roman", "gb18030", "cp932",
)  # fmt: skip
"""The encodings that UTF-8 is mistaken for, besides Windows-1252."""
# Compiled when first used: most texts in English never get as far.
_ODD = (
    r"(?=[^\x00-\x7f])(?:(?=[^\xa0·]{4})[\xa1-\u017f]{4,}(?<![íáé]{2})"  # Another script read as Latin.
    r"|[\u2550-\u256c]+[а-яА-Я]|[\uff61-\uff9f]{1,2}[\u4e00-\u9fff]"
    r"|(?<=[a-z])[³¹¿±¶¼£¥¾‰¸ˆа-я\u4e00-\u9fff\uac00-\ud7a3]+(?=[a-z])"  # Accented letters read as anything else.
    r"|(?<=\s)[\u093e-\u094d\u09be-\u09cd]\S*|[\u093e-\u094c]{2}\S*)"  # Vowel signs without their consonant.
)
_STRAY_LETTERS = {
    "tr": "ýþðÝÞ",
    "cs": "øìùèò",
    "sk": "èòï",
    "hr": "èæð",
    "sl": "è",
    "hu": "õû",
    "ro": "ºþã",
    "lt": "ëðþø",
}
"""What Windows-1252 makes of a language's own letters."""
_CYRILLIC = re.compile(r"[\u0400-\u045f]+")
_SWAPPED_WORD = re.compile(r"\b[а-я][А-Я]{2,}\b")
_KANA = re.compile(r"[\u3040-\u30ff]")
_EVERYDAY_HAN = (("gb2312", b"\xd8"), ("big5", b"\xc7"), ("euc_jp", b"\xd0"))
"""Each standard lists its everyday characters first, below this lead byte."""


def garbling(text: str) -> tuple[Problem | None, bool]:
    """The damage, if any, and whether it leaves nothing to read."""
    damaged = _damaged_chars(text)
    if damaged < max(MIN_DAMAGED, MIN_DAMAGED_SHARE * len(text)):
        return scrambling(text), False
    observed = f"About {damaged:,} of {len(text):,} characters are replacement marks or stray symbols."
    inferred = "The text was decoded with another encoding than it was written in."
    return Problem(Reason.GARBLED_TEXT, [observed], [inferred]), damaged > UNREADABLE_SHARE * len(text)


def _damaged_chars(text: str) -> int:
    damaged = text.count("?") if "???" in text and _LOST_LETTERS.search(text) and _is_mostly_lost(text) else 0
    if text.isascii():
        return damaged
    damaged += text.count("\ufffd") + (sum(map(len, _MOJIBAKE.findall(text))) if _MOJIBAKE_SIGN.search(text) else 0)
    is_dense = len(text[:DENSE_SAMPLE_CHARS].encode("ascii", "ignore")) < DENSE_SAMPLE_CHARS / 2
    sample = text[: DENSE_SAMPLE_CHARS if is_dense else SAMPLE_CHARS]
    runs = _FOREIGN.findall(sample)
    foreign = "".join(runs)
    if not foreign.strip("‘’“”„«»–—…£€•\xa0"):
        return damaged
    odd = max(_misread_utf8(runs), sum(map(len, re.findall(_ODD, sample))), _stray_letters(sample, foreign))
    odd = max(odd, _misread_as_utf16(foreign), _rare_han(foreign), _rare_cyrillic(foreign), _swapped_cases(runs))
    if odd >= max(MIN_DAMAGED, MIN_ODD_SHARE * len(foreign)):
        return max(damaged, odd * len(text) // len(sample))
    return damaged


def _is_mostly_lost(text: str) -> bool:
    return "??? ??" in text or text.count("?") > UNREADABLE_SHARE * len(text)


def _misread_utf8(runs: list[str]) -> int:
    """The characters that turn into sound UTF-8 when they are written in some other encoding."""
    foreign = " ".join(runs)[:200]
    enough = max(2 * MIN_DAMAGED, 0.7 * len(foreign.replace(" ", "")))
    for encoding in _CODE_PAGES:
        raw = foreign.encode(encoding, "ignore")
        mended = raw.decode(errors="ignore")
        written, kept = len(raw) - raw.count(b" "), len(mended.encode()) - mended.count(" ")
        # By chance, up to half of a real text's bytes are sound UTF-8.
        if kept >= max(enough, 0.85 * written) and _is_one_script(mended):
            return sum(map(len, runs))
    return 0


def _misread_as_utf16(foreign: str) -> int:
    """Pairs of UTF-8's bytes fall all over Unicode."""
    mended = foreign[:100].encode("utf-16-le", "ignore").decode(errors="ignore")
    return len(foreign) if len("".join(_FOREIGN.findall(mended)).encode()) > 130 else 0


def _is_one_script(mended: str) -> bool:
    """Bytes that are UTF-8 only by chance give letters of many scripts, or marks and unassigned characters."""
    letters = mended.replace(" ", "")
    names = [unicodedata.name(letter, "?").partition(" ")[0] for letter in letters if letter not in "‘’“”„–—…«»\xa0"]
    scripts = ["CJK" if name in ("HIRAGANA", "KATAKANA", "IDEOGRAPHIC", "FULLWIDTH") else name for name in names]
    commonest = max(set(scripts), key=scripts.count, default="")
    return commonest not in ("?", "COMBINING", "MODIFIER") and scripts.count(commonest) >= 0.7 * len(scripts)


def _rare_han(foreign: str) -> int:
    """One East Asian encoding read as another gives characters that are hardly ever used."""
    han = [character for character in foreign[:300] if "\u3400" <= character <= "\u9fff"]
    rare = sum(map(_is_rare, han))
    # Japanese that is read as Chinese keeps its kana, and gets characters that Japanese does not use.
    if len(_KANA.findall(foreign[:300])) > len(han) / 2 and _lacking(han, "cp932") > max(3, len(han) / 8):
        return len(foreign)
    return rare * len(foreign) // len(foreign[:300]) if rare > max(10, MIN_ODD_SHARE * len(han)) else 0


def _lacking(characters: list[str], encoding: str) -> int:
    return "".join(characters).encode(encoding, "replace").count(b"?")


def _rare_cyrillic(foreign: str) -> int:
    """One Cyrillic encoding read as another swaps the common letters for rare ones."""
    letters = "".join(_CYRILLIC.findall(foreign[:600])).lower()
    common = sum(map(letters.count, "аеиіонтрсл"))
    return len(foreign) if len(letters) >= MIN_COUNTED_LETTERS and common < MIN_COMMON_SHARE * len(letters) else 0


def _swapped_cases(runs: list[str]) -> int:
    """KOI8 and Windows-1251 have their capitals in each other's places."""
    sample = " ".join(runs)
    if len(_SWAPPED_WORD.findall(sample)) < 2:
        return 0
    capitals = sum(map(str.isupper, letters := "".join(_CYRILLIC.findall(sample))))
    return capitals if capitals > len(letters) / 2 else 0


@cache
def _is_rare(character: str) -> bool:
    return not any(b"" < character.encode(encoding, "ignore") < limit for encoding, limit in _EVERYDAY_HAN)


def _stray_letters(sample: str, foreign: str) -> int:
    counts = {code: sum(map(foreign.count, letters)) for code, letters in _STRAY_LETTERS.items()}
    if max(counts.values()) < max(MIN_DAMAGED, len(sample) / 200):
        return 0
    return counts.get(language_of(sample).value or "", 0)
