"""Search words in text that is not ASCII: one spelling for each, in any script."""

import re
import unicodedata

import regex

# Joiners, soft hyphens, variation selectors, the nukta, and the vowel points that Arabic and Hebrew mostly omit.
_UNSEEN = regex.compile(
    r"[[\p{Cf}--\u200b]\p{Variation_Selector}\p{ccc=Nukta}\u0640\u064b-\u065f\u0670[\p{Hebrew}&&\p{Mn}]]+", regex.V1
)
_ACCENTS = regex.compile(r"[\u0300-\u036f](?<=[\p{Latin}\p{Greek}].)[\u0300-\u036f]*")
_SPELLINGS = {
    "ø": "o",
    "ł": "l",
    "đ": "d",
    "ı": "i",
    "æ": "ae",
    "œ": "oe",
    # The chandrabindu as an anusvara, in Devanagari, Gujarati and Gurmukhi, whose tippi is one too.
    "\u0901": "\u0902",
    "\u0a81": "\u0a82",
    "\u0a01": "\u0a02",
    "\u0a70": "\u0a02",
    # The vowel of "doctor" as "aa". The chandra alone is half of a chandrabindu typed in two strokes.
    "\u0949": "\u093e",
    "\u0911": "\u0906",
    "\u0945": "",
}
_INDIC_SPELLINGS = (
    # A half nasal before a stop or a sibilant is also written as an anusvara: हिन्दी and हिंदी.
    (re.compile("[ङञणन]्(?=[क-घच-झट-ढत-धप-भशषस])|म्(?=[प-भव])"), "\u0902"),
    (re.compile("[ઙઞણન]્(?=[ક-ઘચ-ઝટ-ઢત-ધપ-ભશષસ])|મ્(?=[પ-ભવ])"), "\u0a82"),
    (re.compile("ঙ্(?=[ক-ঘ])"), "\u0982"),
    # The glide between two vowels is optional: गये and गए, नयी and नई.
    (re.compile("ये(?<=[\u0904-\u094c]ये)"), "ए"),
    (re.compile("यी(?<=[\u0904-\u094c]यी)"), "ई"),
)
_RESPELLED = regex.compile(rf"[{''.join(_SPELLINGS)}[\d--0-9]]", regex.V1)
# These scripts put no space round a word, so each character is a token and a word is found as a phrase.
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\u30fc]"
_WORD = regex.compile(
    rf"[[\p{{L}}\p{{N}}]--{UNSPACED}][[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]*|\p{{L}}\p{{M}}*|\d", regex.V1
)


def unicode_words(text: str) -> list[str]:
    folded = _ACCENTS.sub("", _UNSEEN.sub("", unicodedata.normalize("NFKD", text).casefold()))
    folded = _RESPELLED.sub(_respelled, folded)
    for spelling, usual in _INDIC_SPELLINGS:
        folded = spelling.sub(usual, folded)
    return _WORD.findall(unicodedata.normalize("NFC", folded))


def _respelled(found: regex.Match[str]) -> str:
    return _SPELLINGS.get(found[0], str(unicodedata.digit(found[0], 0)))
