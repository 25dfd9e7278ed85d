from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.page import Page


def blocks(html):
    return read_layout(Page(html, None)).blocks


@pytest.mark.parametrize(
    ("html", "texts"),
    [
        ("<div>one<p>t<b>w</b>o</p>three</div>", ["one", "two", "three"]),
        ("<div>one<br>line<br> <br>two</div>", ["one\nline", "two"]),
        ("<p>a<script>b</script><style>c</style><svg><text>d</text></svg><!-- e --></p>", ["a"]),
        ("<p>seen<span hidden>x</span><span class='sr-only'>y</span></p>", ["seen"]),
        ("<p><stock-name>Corvane</stock-name> rose</p>", ["Corvane rose"]),
        ("<pre>if x:\n    y</pre>", ["if x:\n    y"]),
        ("<table><tr><td>1<td><p>Okonde</p><td>25</table>", ["1 | Okonde | 25"]),
        ("<table><tr><td>1<td><td>25<td></table>", ["1 |  | 25"]),
        ("<table><tr><td>Menu<td><p>One</p><p>Two</p></table>", ["Menu", "One", "Two"]),
        ("<p>&nbsp;</p><p>\u200b</p>", []),
        ("<frameset></frameset>", []),
    ],
)
def test_markup_is_read_as_a_browser_shows_it(html, texts):
    assert [block.text for block in blocks(html)] == texts


def test_blocks_know_their_kind():
    found = blocks("<h2>a</h2><ul><li><p>b</p></ul><blockquote><p>c</p></blockquote><p>d</p>")
    assert [block.kind for block in found] == ["heading", "item", "quote", "prose"]
    assert [block.heading_level for block in found] == [2, 0, 0, 0]


def test_link_share_counts_links_inside_and_around_a_block():
    assert [block.link_share for block in blocks("<p>ab<a>cd</a></p><a><p>ef</p></a><p>gh</p>")] == [0.5, 1, 0]


def test_hiding_is_inherited():
    assert [block.hidden for block in blocks("<div style='DISPLAY: none'><p>a</p></div><p>b</p>")] == [True, False]


def test_nesting_past_the_recursion_limit_loses_nothing():
    assert len(blocks("<div>word" * 3000)) == 3000


TAGS = ["div", "p", "li", "b", "a", "span", "h2", "blockquote", "nav", "pre", "x-y", "table", "tr", "td", "br"]
MARKUP = st.sampled_from([f"<{slash}{tag}>" for tag in TAGS for slash in ("", "/")])


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.lists(MARKUP | st.text("ab<é क", max_size=4).map(escape), max_size=40).map("".join))
def test_every_visible_character_is_in_one_block_in_order(html):
    page = Page(html, None)
    layout = read_layout(page)
    read = "".join(block.text for block in layout.blocks).replace("|", "")
    assert "".join(read.split()) == "".join(page.tree.body.text().split())
    for at, block in enumerate(layout.blocks):
        assert layout.boxes[block.box].start <= at < layout.boxes[block.box].end
