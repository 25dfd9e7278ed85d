"""Parsed articles built from plain text, for the tests of labels and assessments."""

from datetime import UTC, datetime

from parcferme.analyse.assess.stage import assess
from parcferme.analyse.deconstruct.domain.decide import find_domain
from parcferme.analyse.deconstruct.genre.decide import find_genre
from parcferme.analyse.deconstruct.opening import read_opening
from parcferme.analyse.deconstruct.stance import find_stance
from parcferme.analyse.parse.parsed import Declared, Metadata, Parsed, Term
from parcferme.analyse.pipeline import doc_of
from parcferme.analyse.text.spans import Paragraph
from parcferme.model.evidence import Indeterminate, Point
from parcferme.model.record import FoundMoment, FoundNames, FoundText, Sheet

NOW = datetime(2026, 9, 7, 9, tzinfo=UTC)
NOT_STATED = Indeterminate(reason="not_stated")

RACE = """Max Verstappen won the Italian Grand Prix on Sunday, taking his sixth Formula 1 win of the year for Red Bull.

Verstappen started from pole position and led 48 of the 53 laps. Lando Norris finished second after a slow pit stop.

"The car was on rails from the first lap," Verstappen said. Norris said the stop had cost him four seconds.

The FIA said in a statement that both cars had passed their checks, and that the result would stand as it was."""

HINDI_RACE = """मैक्स वेरस्टैपेन ने रविवार को इटैलियन ग्रां प्री जीत ली। रेड बुल के लिए फॉर्मूला 1 के इस सीजन में यह उनकी छठी जीत है।

वेरस्टैपेन ने पोल पोजीशन से शुरुआत की और 53 में से 48 लैप तक आगे रहे। मैकलारेन के लैंडो नॉरिस दूसरे स्थान पर रहे।

वेरस्टैपेन ने कहा, "कार पहले लैप से आखिरी लैप तक बहुत अच्छी चली।" नॉरिस ने बताया कि धीमे पिट स्टॉप से उन्हें चार सेकंड का नुकसान हुआ।"""


def declared(*, types=(), sections=(), keywords=()):
    return Declared(*(tuple(Term(text, "meta") for text in terms) for terms in (types, sections, keywords)))


def article(text, *, title=None, language="en", url=None, authors=None, published=None, links=(), doubt=None, **terms):
    def field(kind, value):
        return kind(state="OBSERVED", value=value, origin="meta", confidence=1) if value else NOT_STATED

    paragraphs, start = [], 0
    for paragraph in text.split("\n\n"):
        paragraphs.append(Paragraph(start, start + len(paragraph), "prose"))
        start += len(paragraph) + 2
    metadata = Metadata(
        title=field(FoundText, title),
        site_name=NOT_STATED,
        language=field(FoundText, language),
        authors=field(FoundNames, authors),
        published=field(FoundMoment, published),
        modified=NOT_STATED,
        declared=declared(**terms),
    )
    return Parsed(text, tuple(paragraphs), metadata, url, links=links, doubt=doubt)


def opening_of(parsed):
    return read_opening(doc_of(parsed), parsed.metadata.title.value)


def sheet_of(parsed):
    opening = opening_of(parsed)
    kind, purpose = find_genre(parsed, opening)
    return Sheet(
        title=parsed.metadata.title,
        source=NOT_STATED,
        summary=NOT_STATED,
        type=kind,
        purpose=purpose,
        stance=find_stance(opening.doc, kind),
        domain=find_domain(parsed, opening),
        information_points=(Point(text=parsed.text, start=0, end=len(parsed.text), kind="claim", salience=1),),
    )


def assessed(parsed, as_of=NOW):
    return assess(parsed, sheet_of(parsed), doc_of(parsed), as_of=as_of)
