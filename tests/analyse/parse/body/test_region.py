import pytest

from parcferme.analyse.parse.body.blocks import TAIL_BLOCKS
from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.page import Page
from tests.support.parsing import HEADLINE, STORY

LINES = [f"On day {day}: {line}" for day in range(1, 5) for line in STORY]
PROSE = "".join(f"<p>{line}</p>" for line in LINES)
H1 = f"<h1>{HEADLINE}</h1>"
ABOVE = "<div>Top of the page</div>"
BELOW = "".join(f'<div><a href="/{n}">Link {n}</a></div>' for n in range(50))


def texts_read(html):
    return [block.text for block in extract_body(Page(html, None)).blocks]


@pytest.mark.parametrize("holder", ["div", "span", "x-app", "form"])
def test_long_story_is_read_with_only_the_blocks_right_after_it(holder):
    texts = texts_read(f"{ABOVE}<{holder}>{ABOVE}<article>{H1}<div>{PROSE}</div></article></{holder}>{BELOW}")
    assert texts == [HEADLINE, *LINES, *(f"Link {n}" for n in range(TAIL_BLOCKS))]


@pytest.mark.parametrize(
    "main",
    [f"{H1}<p>{STORY[0]}</p>", PROSE, PROSE + H1, H1 + "<br><br>".join(LINES)],
    ids=["short", "no headline", "headline below", "no paragraphs"],
)
def test_other_pages_are_read_whole(main):
    texts = texts_read(f"{ABOVE}<article>{main}</article>{BELOW}")
    assert (texts[0], texts[-1]) == ("Top of the page", "Link 49")


def test_prose_behind_the_storys_element_is_read_to_its_end():
    rest = [f"Part {n}. {STORY[0]} {STORY[1]}" for n in range(3 * TAIL_BLOCKS)]
    parts = "".join(f"<div>{line}</div><div>Advertisement</div>" for line in rest)
    assert set(rest) <= set(texts_read(f"<article>{H1}{PROSE}</article>{parts}{BELOW}"))


def test_first_story_is_read_when_the_next_is_longer():
    html = f"<main><article>{H1}<p>{STORY[0]}</p></article><article><h1>Another</h1>{PROSE}</article></main>"
    assert texts_read(html)[:2] == [HEADLINE, STORY[0]]
