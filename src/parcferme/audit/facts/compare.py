"""The facts of a sheet that its source does not hold, and those that could not be compared."""

import re
from collections.abc import Iterator, Mapping
from itertools import accumulate

from parcferme.analyse.parse.metadata.language import language_of
from parcferme.analyse.text.language import Language, load_language
from parcferme.analyse.text.quotations import read_quotations
from parcferme.analyse.text.tokens import UNSPACED, tokenise
from parcferme.audit.facts.figures import HeldFigures
from parcferme.audit.facts.names import HeldNames
from parcferme.audit.facts.quotations import HeldWords
from parcferme.audit.fields import POINTS, Field
from parcferme.audit.flaws import Flaw, FlawKind
from parcferme.audit.source import Source
from parcferme.audit.statements import Statement, as_quotation, statements_in

MAX_SHEET_CHARS = 20_000
"""Each fact is looked for in the whole source, so this bounds the time."""
MIN_CONFIDENCE = 0.5
"""For a sheet's language to differ from its source's. A short sheet that is full of names scores less."""

_ADDRESS = re.compile(r"https?://\S+")
_NOUNS = {FlawKind.FIGURE: "figure", FlawKind.NAME: "name", FlawKind.QUOTATION: "quotation"}


def fact_flaws(fields: Mapping[str, Field], source: Source) -> Iterator[Flaw]:
    prose = statements_in(fields, "summary", POINTS)
    quoted = [Statement(key, as_quotation(text)) for key, text in statements_in(fields, "quotations")]
    said = [*prose, *quoted, *statements_in(fields, "entities")]
    fitting = sum(total <= MAX_SHEET_CHARS for total in accumulate(len(text) for _, text in said))
    if fitting < len(said):
        yield _unchecked(source, f"Only the first {MAX_SHEET_CHARS:,} characters of a sheet are compared.")
    theirs = load_language(source.language)
    ours = _language_of_sheet(" ".join(text for _, text in prose[:fitting]), source)
    kinds = _comparable(ours, theirs)
    if left := [f"{noun}s" for kind, noun in _NOUNS.items() if kind not in kinds]:
        languages = f"the source's language is {theirs.code or 'unknown'}"
        languages += "" if ours == theirs else f" and the sheet's is {ours.code or 'unknown'}"
        yield _unchecked(source, f"Not compared, because {languages}: {', '.join(left)}.")
    whole = f"{source.text}\n{source.around}"
    # What is copied from the source needs no index of it.
    own = [each for each in said[:fitting] if not _is_copied(each.text, whole)]
    if not own:
        return
    tokens = tokenise(whole)
    words, figures = HeldWords(tokens), HeldFigures(whole, theirs, source.dates)
    names = HeldNames(tokens, theirs)
    seen = set()
    for key, written in own:
        text, spans = read_quotations(_ADDRESS.sub(" ", written))
        found = []
        for start, end in spans if FlawKind.QUOTATION in kinds else ():
            if not words.holds(quotation := text[start:end].strip("“” ,.")):
                found.append((FlawKind.QUOTATION, quotation))
                text = text[:start] + " " * (end - start) + text[end:]  # Its figures and names are not reported again.
        if FlawKind.FIGURE in kinds:
            found += [(FlawKind.FIGURE, value) for value in figures.missing(text, ours)]
        if FlawKind.NAME in kinds:
            found += [(FlawKind.NAME, value) for value in names.missing(text)]
        for kind, value in found:
            if (kind, value) not in seen:
                seen.add((kind, value))
                yield Flaw(kind, key, value, f"The source does not hold the {_NOUNS[kind]} “{value}”.")


def _is_copied(text: str, source: str) -> bool:
    start = source.find(text)
    return start >= 0 and not any(source[at : at + 1].isalnum() for at in (start - 1, start + len(text)))


def _language_of_sheet(text: str, source: Source) -> Language:
    found = language_of(text, [source.language or ""])
    is_sure = getattr(found, "confidence", 0) >= MIN_CONFIDENCE or _is_latin(text) != _is_latin(source.text)
    return load_language(found.value if is_sure else source.language)


def _is_latin(text: str) -> bool:
    sample = UNSPACED.sub(r"\g<0>\g<0>", text[:1000])  # One such character says as much as several letters.
    letters = [letter < "\u0250" for letter in sample if letter.isalpha()]
    return 2 * sum(letters) >= len(letters)


def _comparable(ours: Language, theirs: Language) -> set[FlawKind]:
    """A translation keeps the figures, but spells names anew and rewords quotations."""
    is_same = ours == theirs and theirs.code is not None
    has_numbers = all("numbers" in language.lists("audit") for language in (ours, theirs))
    can = {
        FlawKind.FIGURE: has_numbers,
        FlawKind.NAME: is_same and has_numbers and theirs.covers("entities"),
        FlawKind.QUOTATION: is_same,
    }
    return {kind for kind, is_possible in can.items() if is_possible}


def _unchecked(source: Source, message: str) -> Flaw:
    return Flaw(FlawKind.UNCHECKED, source.key, source.language, message)
