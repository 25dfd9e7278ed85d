"""Whole sheets, as `parcferme.deconstruct_text` gives them, against the sheets that an editor would accept."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from evaluation.figures import Check, Figure, shares
from evaluation.labels import Answer, calibration_error
from evaluation.overlap import letters, words
from evaluation.product import entities_in, fields_of, points_of, value_of
from evaluation.selection import Selection
from evaluation.sets import Row, read_jsonl

SCORED_KINDS = ("person", "organisation", "place")
SHOWN_LANGUAGES = ("en", "hi")
"""The others have too few articles to be shown one by one."""
TOP_POINTS = 5
MENDED_ON = ("ecb46e3e489d", "7a457a4f7173")
"""Faults were mended on the pages whose ids hold these, so they no longer measure anything."""
_CONFIDENCE_OF = {
    "names_right": "entities",
    "summary_good": "summary",
    "type_right": "type",
    "stance_right": "stance",
    "domain_right": "domain",
}
"""The field whose confidence is compared with each figure."""


def sheet_sets(selection: Selection) -> Iterator[tuple[str, list[Row]]]:
    for file in sorted(selection.corpus.glob("sheets/*.jsonl.gz")):
        if selection.includes(name := file.name.removesuffix(".jsonl.gz")):
            rows = [row for row in read_jsonl(file) if not any(page in row["id"] for page in MENDED_ON)]
            yield name, selection.sampled(rows)


def figures(selection: Selection) -> Iterator[Figure]:
    for name, rows in sheet_sets(selection):
        yield from sheet_figures(name, rows)


def sheet_figures(name: str, rows: Iterable[Row]) -> Iterator[Figure]:
    by_language: defaultdict[str, list[Check]] = defaultdict(list)
    by_field = defaultdict(list)
    for row in rows:
        fields = fields_of(row["text"], row["title"])
        for check, confidence in name_checks(row, entities_in(fields)):
            if confidence is not None:
                by_field["entity"].append(Answer("right", "right" if check.is_right else "wrong", confidence))
        for check in checks(row, fields):
            language = row["language"] if row["language"] in SHOWN_LANGUAGES else "other"
            by_language[language].append(check._replace(description=f"{row['id']}: {check.description}"))
            if (field := _CONFIDENCE_OF.get(check.figure)) and "confidence" in fields.get(field, {}):
                given = "right" if check.is_right else "wrong"
                by_field[field].append(Answer("right", given, fields[field]["confidence"]))
    yield from shares(name, (check for of_language in by_language.values() for check in of_language))
    for field, answers in sorted(by_field.items()):
        if (error := calibration_error(answers)) is not None:
            yield Figure(name, f"{field}_calibration_error", error, len(answers))
    for language, of_language in sorted(by_language.items()):
        for figure in shares(f"{name} {language}", of_language):
            yield Figure(figure.set, figure.name, figure.value, figure.cases)  # Its errors are listed above.


def checks(row: Row, fields: Row) -> Iterator[Check]:
    yield from (check for check, _ in name_checks(row, entities_in(fields)))
    yield from _speech_checks(row, fields)
    top = [point["text"] for point in points_of(fields)[:TOP_POINTS]]
    if main_news := row["main_news"]:
        yield summary_check(row, fields)
        yield Check("top_has_main_news", any(_is_among(point, main_news) for point in top), main_news[0])
    yield from (Check("top_stand_alone", not _is_among(point, row["unfit"]), point) for point in top)
    for field, accepted in (("type", [row["type"]]), ("stance", [row["stance"]]), ("domain", row["domain"])):
        given = value_of(fields, field)
        yield Check(f"{field}_right", given in accepted, f"{given} for {accepted}")


def name_key(name: str) -> str:
    """Ignores a leading "the" and a possessive ending."""
    return letters(re.sub(r"\A[Tt]he |['\u2019]s$", "", name))


def name_keys(entities: Iterable[Row]) -> set[str]:
    """Every form in which the labelled entities appear."""
    return {name_key(form) for entity in entities for form in [entity["name"], *entity["forms"]]}


def name_checks(row: Row, entities: Iterable[Row]) -> Iterator[tuple[Check, float | None]]:
    """Each with our entity's confidence. A labelled entity can be matched once, so a second entry for it is wrong."""
    missed = list(row["entities"])
    ignored = set(map(name_key, row["other_names"]))
    for ours in entities:
        key, description = name_key(ours["name"]), f"{ours['name']} ({ours['kind']})"
        if matches := [entity for entity in missed if entity["kind"] == ours["kind"] and key in name_keys([entity])]:
            missed.remove(matches[0])
            yield Check("names_right", True, description), ours.get("confidence")
        elif ours["kind"] in SCORED_KINDS and key not in ignored:
            yield Check("names_right", False, description), ours.get("confidence")
    for entity in row["entities"]:
        found = Check("names_found", entity not in missed, f"{entity['name']} ({entity['kind']})")
        yield found, None
        if entity["main"]:
            yield found._replace(figure="main_names_found"), None


def _speech_checks(row: Row, fields: Row) -> Iterator[Check]:
    quotes = points_of(fields, "quote")
    labelled_names, our_names = name_keys(row["entities"]), {entity["name"] for entity in entities_in(fields)}
    for quote in quotes:
        ours = quote["speaker"]
        speakers = [said["speaker"] or "" for said in row["speech"] if _contains(quote["text"], said["sentence"])]
        is_right = bool(ours) and any(_is_same_speaker(ours, speaker, row["entities"]) for speaker in speakers)
        description = f"{ours} for {speakers}: {quote['text']}"
        if ours and (ours in our_names or name_key(ours) in labelled_names):
            yield Check("attributions_right", is_right, description)
        if labelled_names.intersection(map(name_key, speakers)):
            yield Check("speakers_named", is_right, description)
    for said in row["speech"]:
        if said["direct"]:
            is_kept = any(_contains(quote["text"], said["sentence"]) for quote in quotes)
            yield Check("direct_quotes_kept", is_kept, said["sentence"])


def _is_same_speaker(ours: str, labelled: str, entities: list[Row]) -> bool:
    """A name must be a form of the entity, hold its full name, or be most of it. A description needs one long word."""
    for entity in entities:
        if entity["name"] == labelled:
            key, full = name_key(ours), name_key(labelled)
            return key in name_keys([entity]) or full in key or (key in full and len(key) > 0.7 * len(full))
    return any(len(word) > 3 and word in words(labelled.lower()) for word in words(ours.lower()))


def summary_check(row: Row, fields: Row) -> Check:
    """An unfit sentence is fine where the sentence before it is in the summary too."""
    text, spans = fields.get("text", ""), fields.get("summary", {}).get("evidence") or []
    sentences = [text[start:end] for start, end in spans]
    openers = [
        text[start:end]
        for start, end in spans
        if not any(earlier <= start and not text[earlier:start].strip() for _, earlier in spans)
    ]
    has_news = any(_is_among(sentence, row["main_news"]) for sentence in sentences)
    return Check("summary_good", has_news and not any(_is_among(s, row["unfit"]) for s in openers), " ".join(sentences))


def _contains(point: str, sentence: str) -> bool:
    return letters(sentence) in letters(point) or _is_among(point, [sentence])


def _is_among(sentence: str, labelled: Iterable[str]) -> bool:
    """People end sentences in different places, so it is enough that one holds the other or that both start alike."""
    ours = letters(sentence)
    for theirs in map(letters, labelled):
        shorter, longer = (ours, theirs) if len(ours) <= len(theirs) else (theirs, ours)
        if len(shorter) > 0.3 * len(longer) and (shorter in longer or shorter[:40] == longer[:40]):
            return True
    return False
