import numpy as np
import pytest

from parcferme.analyse.parse.body import features, letters
from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.body.model import predict, shipped_model
from parcferme.analyse.parse.body.outline import read_outline
from parcferme.analyse.parse.body.structure import choose
from parcferme.analyse.parse.nesting import nesting_problem
from parcferme.analyse.parse.page import Page
from tests.support.parsing import HEADLINE, STORY


def body_with(ending):
    story = "".join(f"<p>{line}</p>" for line in STORY)
    return extract_body(Page(f"<title>{HEADLINE}</title><article><h1>{HEADLINE}</h1>{story}{ending}</article>", None))


@pytest.mark.parametrize(
    "ending",
    [
        "<p>Ines Varga and Tom Okafor in Eddering contributed to this report.</p>",
        "<p>If you value stories like this one, please consider donating today.</p>",
        "<div class='story-factbox'><p>The harbour was built in 1840 and has room for sixty boats.</p></div>",
    ],
)
def test_notes_and_asides_are_left_out(ending):
    assert body_with(ending).text == "\n\n".join(STORY)


def test_reported_appeal_is_story():
    line = "People who can spare anything should consider donating to the repair fund, the mayor said."
    assert body_with(f"<p>{line}</p>").text.endswith(line)


def test_huge_pages_way_of_working_gives_the_same_story(monkeypatch):
    usual = body_with("")
    monkeypatch.setattr(features, "HUGE_BLOCKS", 0)
    monkeypatch.setattr(letters, "BATCH_BLOCKS", 2)
    sparing = body_with("")
    assert sparing.text == usual.text
    assert sparing.confidence == pytest.approx(usual.confidence, abs=0.01)


@pytest.mark.parametrize("count", [1, 8, 13, 1030])
def test_tiled_products_equal_plain_ones(count):
    network = shipped_model().passes[0]
    rows = np.random.default_rng(0).random((len(network[0][0]), count), np.float32) / 10
    values = rows.T
    for weights, bias in network[:-1]:
        values = np.maximum(values @ weights + bias, 0)
    scores = (values @ network[-1][0] + network[-1][1])[:, 0]
    assert predict(network, [rows[:5], rows[5:]]) == pytest.approx(1 / (1 + np.exp(-scores)), abs=1e-4)


def test_formatting_copied_into_many_plain_paragraphs_is_refused():
    styles = "".join(f"<b id={n}>" for n in range(200))
    assert nesting_problem((f"<p>{styles}" + "<p>a" * 20_000).encode()).reason == "too_large"


def test_formatting_that_wraps_many_paragraphs_is_not_copied():
    assert nesting_problem(("".join(f"<b id={n}>" for n in range(200)) + "<p>a</p>" * 20_000).encode()) is None


@pytest.mark.parametrize("unit", ["<b><i><a href=/x>", "<span><b>a</span>", "<b><i>a</b>", "<a><em>a</a>"])
def test_formatting_that_the_parser_reopens_counts_as_nesting(unit):
    assert nesting_problem((unit * 30_000).encode()).reason == "too_large"


@pytest.mark.parametrize(("gap", "is_kept"), [(1, True), (8, False)])
def test_text_of_another_make_goes_if_it_stands_far_below_the_story(gap, is_kept):
    story = "".join(f"<p>{line}</p>" for line in STORY)
    labels = "".join(f"<div>Label {n}</div>" for n in range(gap))
    tail = "<section class=z><p>A new housing scheme was approved by councillors on Monday.</p><b>Town</b></section>"
    page = Page(f"<div class=story>{story}</div>{labels}{tail}", None)
    layout = read_layout(page)
    probability = np.array([0.95 * block.text.endswith(".") for block in layout.blocks], np.float32)
    chosen = choose(layout, features.Features(read_outline(page, layout)), probability)
    assert len(chosen) == len(STORY) + is_kept
