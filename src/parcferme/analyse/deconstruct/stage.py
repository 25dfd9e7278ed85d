"""Fills the nine fields from a parsed article. It gathers evidence; the gate judges the result."""

from collections.abc import Iterator

from parcferme.analyse.deconstruct.domain.decide import find_domain
from parcferme.analyse.deconstruct.domain.taxonomy import Taxonomy
from parcferme.analyse.deconstruct.genre.decide import find_genre
from parcferme.analyse.deconstruct.opening import read_opening
from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.deconstruct.stance import find_stance
from parcferme.analyse.deconstruct.summary import summarise
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.text.doc import Doc
from parcferme.analyse.text.vectors.encoder import Encoder
from parcferme.model.record import Draft


def deconstruct(parsed: Parsed, doc: Doc, *, taxonomy: Taxonomy, encoder: Encoder | None) -> Draft:
    selection = information_points(parsed, doc)
    opening = read_opening(doc, parsed.metadata.title.value)
    article_type, purpose = find_genre(parsed, opening)
    return Draft(
        title=parsed.metadata.title,
        source=parsed.metadata.site_name,
        type=article_type,
        summary=summarise(parsed, doc),
        stance=find_stance(doc, article_type, encoder),
        purpose=purpose,
        information_points=selection.points,
        domain=find_domain(parsed, opening, taxonomy=taxonomy, encoder=encoder),
        notes=tuple(_notes(selection.claims_left_out)),
    )


def _notes(claims_left_out: int) -> Iterator[str]:
    if claims_left_out:
        yield f"Every quote and figure is an information point. Less salient claims left out: {claims_left_out}."
