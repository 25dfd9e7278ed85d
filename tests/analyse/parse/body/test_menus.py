import numpy as np
import pytest

from parcferme.analyse.parse.body.asides import points_elsewhere
from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.cues import MAX_NAME_CHARS, read_names
from parcferme.analyse.parse.page import Page

LINKS = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("News", "Sport", "Weather"))


def blocks(html):
    return read_layout(Page(html, None)).blocks


@pytest.mark.parametrize(
    "frame",
    ["<footer><ul>{}</ul></footer>", '<ul class="mainMenu">{}</ul>', "<nav><p></p><div><ul>{}</ul></div></nav>"],
)
def test_list_of_links_in_the_frame_is_one_block_that_keeps_its_links(frame):
    (menu,) = blocks(frame.format(LINKS))
    assert (menu.text, menu.link_share) == ("News Sport Weather", 1)
    assert [anchor.attributes["href"] for anchor in menu.anchors] == ["/News", "/Sport", "/Weather"]


@pytest.mark.parametrize(
    ("html", "count"),
    [
        (f"<div><ul>{LINKS}</ul></div>", 3),
        (f'<div class="has-sidebar"><article><ul>{LINKS}</ul></article></div>', 3),
        (f"<aside><ul>{LINKS}<li>The race was stopped for an hour by rain.</li></ul></aside>", 4),
        (f'<aside><ul>{LINKS}<li><h3><a href="/a">Bridge to close</a></h3></li></ul></aside>', 4),
    ],
)
def test_other_lists_keep_their_items(html, count):
    assert len(blocks(html)) == count


def test_names_read_together_are_those_read_alone():
    elements = [("div", "storyBody HTMLText"), ("p", ""), ("div", "storyBody HTMLText"), ("li", "ab " * 99), ("p", "")]
    codes, starts = read_names(elements)
    parts = [part.tolist() for part in np.split(codes, starts[1:])]
    assert parts == [read_names([element])[0].tolist() for element in elements]
    assert list(map(len, parts)) == [5, 1, 5, 1 + MAX_NAME_CHARS // 3, 1]


def test_arrow_points_elsewhere_only_with_a_link():
    assert points_elsewhere(">> All of this season's results", 0.4)
    assert not points_elsewhere(">> All of this season's results", 0)
