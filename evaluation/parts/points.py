"""Claims and quotes, as `parcferme.deconstruct_text` gives them, and the functions beneath them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

from evaluation.parts.summary import sheet_of
from evaluation.sets import Figure, Half, Row, load_set
from parcferme.analyse.text.quotations import quotations
from parcferme.analyse.text.speech.claims import check_worthiness
from parcferme.analyse.text.speech.lexicon import lexicon_of
from parcferme.analyse.text.speech.quotes import attributions
from parcferme.analyse.text.speech.words import words_of
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.evidence import Point, Span

_ENGLISH = lexicon_of("en")


@dataclass(frozen=True, slots=True)
class Quote:
    characters: frozenset[int]
    speaker: str | None = None
    speaker_span: Span | None = None


def figures(corpus: Path, half: Half, encoder: Encoder | None) -> list[Figure]:
    """Points are the same in every tier that runs offline, so the encoder is not used."""
    return [
        *claim_figures(load_set(corpus, "claims/claimbuster", half)),
        *quote_figures(load_set(corpus, "quotes/polnear", half)),
    ]


def points_of(text: str) -> tuple[Point, ...]:
    sheet = sheet_of(text)
    return sheet.information_points if sheet else ()


def average_precision(scores: Sequence[float], truths: Sequence[bool]) -> float:
    """Rows of equal score are passed together, so the order of the file does not matter."""
    seen = hits = 0
    total = 0.0
    for _, tied in groupby(sorted(zip(scores, truths, strict=True), reverse=True), key=lambda pair: pair[0]):
        group = [truth for _, truth in tied]
        seen, hits = seen + len(group), hits + sum(group)
        total += sum(group) * hits / seen
    return total / hits


def claim_figures(rows: Sequence[Row]) -> list[Figure]:
    """The baseline puts every sentence with a digit first, and the longer before the shorter."""
    texts, truths = [row["text"] for row in rows], [row["label"] == "claim" for row in rows]
    saliences = [max((point.salience for point in points_of(text)), default=0) for text in texts]
    baseline = average_precision([any(map(str.isdigit, text)) + len(text) / 10_000 for text in texts], truths)
    shipped = average_precision(saliences, truths)
    worth = average_precision([check_worthiness(text, _ENGLISH) for text in texts], truths)
    covered = sum(map(bool, saliences)) / len(rows)
    return [
        Figure("claims", "claimbuster", "average precision", shipped, len(rows), 0.65, baseline, covered),
        Figure("claims: `check_worthiness`", "claimbuster", "average precision", worth, len(rows), None, baseline),
    ]


def quote_figures(rows: Sequence[Row]) -> list[Figure]:
    """The baseline takes whatever stands in quotation marks."""
    grouped = defaultdict(list)
    for row in rows:
        grouped[row["id"].partition("#")[0], row["text"]].append(row)
    paragraphs = list(grouped.values())
    texts = [labelled[0]["text"] for labelled in paragraphs]
    baseline, _ = _character_scores(paragraphs, [[Quote(_characters(quotations(text)))] for text in texts])
    found = []
    for field, read, targets in (
        ("quotes", _quote_points, (0.72, 0.75)),
        ("quotes: `attributions`", _attributions, (None, None)),
    ):
        given = [read(text) for text in texts]
        f1, recall = _character_scores(paragraphs, given)
        speakers = [verdict for pair in zip(paragraphs, given, strict=True) for verdict in _speaker_verdicts(*pair)]
        everyone = [right for right, _ in speakers]
        nameable = [right for right, is_pronoun in speakers if not is_pronoun]
        found += [
            Figure(field, "polnear", "character F1", f1, len(rows), targets[0], baseline, recall),
            Figure(field, "polnear", "speaker right", sum(everyone) / len(everyone), len(everyone), targets[1]),
            Figure(field, "polnear, no pronouns", "speaker right", sum(nameable) / len(nameable), len(nameable)),
        ]
    return found


def _characters(spans: Iterable[Sequence[int]]) -> frozenset[int]:
    return frozenset(index for span in spans for index in range(*span))


def _quote_points(text: str) -> list[Quote]:
    """The article's text has its spaces tidied, so each point is found again in the paragraph."""
    places = [index for index, character in enumerate(text) if not character.isspace()]
    packed = "".join(text.split())
    quotes = []
    for point in points_of(text):
        wanted = "".join(point.text.split())
        if point.kind == "quote" and (start := packed.find(wanted)) >= 0:
            quotes.append(Quote(_characters([(places[start], places[start + len(wanted) - 1] + 1)]), point.speaker))
    return quotes


def _attributions(text: str) -> list[Quote]:
    return [Quote(_characters(each.content), None, each.speaker) for each in attributions(text, _ENGLISH, "en")]


def _character_scores(paragraphs: Sequence[list[Row]], given: Sequence[list[Quote]]) -> tuple[float, float]:
    """F1 and recall."""
    shared = ours = theirs = 0
    for labelled, quotes in zip(paragraphs, given, strict=True):
        truth = _characters(row["quote"] for row in labelled)
        found = frozenset[int]().union(*(quote.characters for quote in quotes))
        shared, ours, theirs = shared + len(truth & found), ours + len(found), theirs + len(truth)
    return 2 * shared / (ours + theirs), shared / theirs


def _speaker_verdicts(labelled: list[Row], quotes: list[Quote]) -> list[tuple[bool, bool]]:
    """For each labelled quote that has a speaker and is at least half found: is ours right, and is theirs a pronoun?

    For a pronoun, ours is right if it is the same word, or the paragraph's last labelled speaker that is no pronoun.
    """
    verdicts = []
    antecedent: list[str] = []
    for row in sorted((row for row in labelled if row["speaker"]), key=lambda row: row["speaker"]):
        start, end = row["speaker"]
        written = words_of(row["text"][start:end])
        is_pronoun = _ENGLISH.pronouns.issuperset(written)
        antecedent = antecedent if is_pronoun else written
        truth = _characters([row["quote"]])
        quote = next((quote for quote in quotes if 2 * len(quote.characters & truth) >= len(truth)), None)
        if quote and quote.speaker_span:
            verdicts.append((quote.speaker_span[0] < end and start < quote.speaker_span[1], is_pronoun))
        elif quote:
            ours = words_of(quote.speaker or "")
            is_name = not _ENGLISH.pronouns.issuperset(ours)
            verdicts.append((ours == written or (is_name and _is_same_speaker(ours, antecedent)), is_pronoun))
    return verdicts


def _is_same_speaker(ours: list[str], labelled: list[str]) -> bool:
    """One is a part of the other: "Ana Ruiz" for "Mayor Ana Ruiz", or for "Ms Ruiz"."""
    theirs = set(labelled) - _ENGLISH.titles or set(labelled)
    return bool(ours and theirs) and (set(ours) <= set(labelled) or theirs <= set(ours))
