import pytest

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.page import Page

REACT_SLOT = "<!--$?--><template id='B:0'></template><p>Loading</p><!--/$-->"


def shown(slot, late):
    page = Page(f"<article><p>one</p>{slot}<p>four</p></article><footer>end</footer>{late}", None)
    return [block.text for block in read_layout(page).blocks if not block.hidden]


@pytest.mark.parametrize(
    ("slot", "late"),
    [
        (REACT_SLOT, "<div hidden id='S:0'><p>two</p><p>three</p></div><script>$RC('B:0','S:0')</script>"),
        (
            REACT_SLOT,
            "<div hidden id='S:0'><p>two</p><template id='P:1'></template></div>"
            "<div hidden id='S:1'><p>three</p></div><script>$RS('S:1','P:1');$RC('B:0','S:0')</script>",
        ),
        (
            REACT_SLOT,
            "<div hidden id='S:0'><p>two</p><template id='P:1'></template></div><script src=/a.js></script>"
            "<div hidden id='S:1'><p>three</p></div><script>$RS('S:1','P:1')</script><script>$RC('B:0','S:0')</script>",
        ),
        (
            "<template id='pl-7'></template><p>Loading</p><!--pl-7-->",
            "<template id='7'><p>two</p><p>three</p></template><script>$df('7')</script>",
        ),
        (
            "<div id=slot>Loading</div>",
            "<template id=rest><p>two</p><p>three</p></template><script>swap('slot', 'rest')</script>",
        ),
    ],
)
def test_a_streamed_part_takes_the_place_of_its_placeholder(slot, late):
    assert shown(slot, late) == ["one", "two", "three", "four", "end"]


@pytest.mark.parametrize(
    "late",
    [
        "<div hidden id=offer><p>Subscribe</p></div><script>later('offer')</script>",
        "<div hidden id=a><template id=b></template><p>Loop</p></div><script>$RC('b','a')</script>",
    ],
)
def test_a_hidden_element_without_a_place_stays_hidden(late):
    assert shown("", late) == ["one", "four", "end"]
