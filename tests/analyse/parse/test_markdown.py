import pickle

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from selectolax.lexbor import LexborHTMLParser

import parcferme
from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.body.body import join_paragraphs
from parcferme.analyse.parse.markdown import to_markdown
from parcferme.analyse.parse.page import Page
from tests.support.pages import PARAGRAPHS, article


def markdown_of(html):
    page = Page(html, "https://gridline.example/f1/story")
    blocks = read_layout(page).blocks
    return to_markdown(*join_paragraphs((block.text, block.kind) for block in blocks), blocks, page)


def test_headings_quotes_and_code():
    html = "<h3>Lap 9</h3><blockquote><p>We won.</p></blockquote><pre>a = `b`</pre>"
    assert markdown_of(html) == "### Lap 9\n\n> We won.\n\n```\na = `b`\n```"


def test_lists_keep_their_numbers_and_nesting():
    html = '<ol start="9"><li>Okonde<ul><li>Corvane</li></ul></li><li><p>Tervo</p><p>Retired</p></li></ol>'
    assert markdown_of(html) == "9. Okonde\n   - Corvane\n10. Tervo\n\n    Retired"


def test_a_tables_values_stay_under_their_headings():
    html = "<table><tr><th></th><th>Laps</th><th>Gap</th></tr><tr><td>Okonde</td><td>57</td><td>+4.1</td></tr></table>"
    assert markdown_of(html) == "|  | Laps | Gap |\n| --- | --- | --- |\n| Okonde | 57 | +4.1 |"


def test_links_are_absolute_and_on_the_right_words():
    html = '<p>A report on the <a href="../r(1)">report</a>!<a href="/x">x</a> <a href="javascript:go()">go</a></p>'
    assert markdown_of(html) == (
        "A report on the [report](https://gridline.example/r%281%29)\\![x](https://gridline.example/x) go"
    )


@given(st.lists(st.sampled_from([*"\\`*_[]()<>#+-=!|~&;.a1 ", "&amp;", "1. ", "<b>", "http://a"]), min_size=1))
def test_a_pages_text_stays_text(pieces):
    text = " ".join("".join(pieces).split()) or "a"
    rendered = MarkdownIt("gfm-like", {"linkify": False}).render(to_markdown(*join_paragraphs([(text, "prose")])))
    body = LexborHTMLParser(rendered).body
    assert ([node.tag for node in body.css("body *")], body.text().strip()) == (["p"], text)


def test_an_article_has_markdown_and_its_lead_image_and_can_be_pickled():
    page = article(head='<meta property="og:image" content="/lead.jpg">').replace(
        "<p>The stewards", '<h2>Fines</h2><p>The <a href="/stewards">stewards</a>'
    )
    found = pickle.loads(pickle.dumps(parcferme.extract(page, "https://gridline.example/f1/story")))
    assert found.markdown.startswith(PARAGRAPHS[0])
    assert "\n\n## Fines\n\nThe [stewards](https://gridline.example/stewards) fined" in found.markdown
    assert found.image == "https://gridline.example/lead.jpg"
