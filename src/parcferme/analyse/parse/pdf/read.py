"""A PDF in, an article or an explained rejection out."""

from parcferme.analyse.parse.body.body import join_paragraphs
from parcferme.analyse.parse.metadata.read import bare_metadata
from parcferme.analyse.parse.parsed import Parsed
from parcferme.analyse.parse.pdf.columns import lines_of
from parcferme.analyse.parse.pdf.damage import broken_stream, cut_off, nonsense, scanned
from parcferme.analyse.parse.pdf.front import with_front
from parcferme.analyse.parse.pdf.lines import usual_size
from parcferme.analyse.parse.pdf.margins import without_margins
from parcferme.analyse.parse.pdf.paragraphs import blocks_of
from parcferme.analyse.parse.pdf.text_layer import text_layer
from parcferme.analyse.parse.verdict.verdict import judge_text
from parcferme.model.problem import Problem
from parcferme.model.reasons import Reason


def read_pdf(body: bytes, url: str | None) -> Parsed | Problem:
    layer, cut = text_layer(body), cut_off(body)
    if isinstance(layer, Problem):
        return cut if cut and layer.reason is Reason.DAMAGED_FILE else layer
    broken = None if layer.is_encrypted else broken_stream(body)
    missing = cut or broken or scanned(layer.scans, layer.page_count)
    body_size = usual_size(run for page in layer.pages for run in page.runs)
    lines = [line for page in without_margins(layer.pages, body_size) for line in lines_of(page)]
    blocks = blocks_of(lines, body_size)
    if not blocks:
        return missing or Problem(Reason.NO_TEXT_LAYER, [f"None of the PDF's {layer.page_count} pages holds text."])
    whole = "\n\n".join(block.text for block in blocks)
    garbled, is_unreadable = nonsense(whole, layer.fonts, layer.unmapped_chars)
    if garbled and is_unreadable:
        return garbled
    if wall := judge_text(whole, [block.text for block in blocks]).rejection:
        return wall
    metadata, blocks = with_front(bare_metadata(whole, url), blocks, layer.title)
    text, paragraphs = join_paragraphs((block.text, block.kind) for block in blocks)
    return Parsed(text, paragraphs, metadata, url, doubt=missing or garbled)
