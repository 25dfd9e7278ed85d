"""A page that is plainly an article skips the verdict model, and no wall gets through that way."""

import pytest

import parcferme
from parcferme.analyse.parse.page import Page
from parcferme.analyse.parse.reading import first_view
from parcferme.analyse.parse.verdict.sure import is_surely_an_article
from tests.support.pages import PARAGRAPHS, article

STORY = (
    *PARAGRAPHS,
    "Rain began to fall on the far side of the lake with eleven laps to go, and the leaders stayed out on dry tyres. "
    "Corvane had watched the radar all afternoon and had the wet set waiting in the pit lane before the first drop.",
    "Lindqvar slid wide at the hairpin two laps later and lost nine seconds in the gravel. He rejoined just behind "
    "the rookie, and although he closed the gap as the track dried, he never came near enough to try a move.",
    "The result lifts Corvane to third in the standings, its best place since the team was founded in a rented barn. "
    "Its owners had warned in the spring that they might sell it if the season brought no podium finish.",
    "Organisers said that the crowd was the largest in the history of the circuit. Many spectators waited for hours "
    "to leave, because the rain had turned the fields that served as car parks into deep mud.",
    "The county council will decide next week whether to pay for a paved road to the main gate. Residents of the "
    "nearby villages have opposed the plan, which would cut through a wood where herons have nested for decades.",
    "Okonde flew home on Sunday night and is due back in the simulator on Tuesday. Her engineers plan to bring a new "
    "floor to the next round, which they expect to be worth about two tenths of a second on every lap.",
)
DATE = '<meta property="article:published_time" content="2026-03-14T15:00:00Z">'
AUTHOR = '<meta name="author" content="Ines Marlow">'


def page(paragraphs=STORY, head=DATE + AUTHOR, after=""):
    return article(paragraphs=paragraphs, head=head, after=after)


def is_sure(html):
    return is_surely_an_article(first_view(Page(html, None)))


def test_a_long_dated_and_signed_story_is_sure():
    assert is_sure(page())
    found = parcferme.extract(page())
    assert (found.text, found.suspect) == ("\n\n".join(STORY), None)


@pytest.mark.parametrize(
    "html",
    [
        page(PARAGRAPHS),
        page(head=DATE),
        page(head=AUTHOR),
        page().replace('content="article"', 'content="product"'),
        page(head=f'{DATE}{AUTHOR}<meta property="article:content_tier" content="locked">'),
        page((*STORY, "The team's owners said on Monday that they would now…")),
        page(after='<div class="paywall"></div>'),
        page(after="<div><p>Subscribe to continue reading this article.</p><button>Subscribe</button></div>"),
        page(after="<div><p>पूरी खबर पढ़ने के लिए सब्सक्राइब करें</p></div>"),
    ],
    ids=["short", "unsigned", "undated", "product", "paid", "trails off", "wall's element", "notice", "Hindi notice"],
)
def test_any_sign_of_doubt_leaves_the_page_to_the_model(html):
    assert not is_sure(html)


def test_hard_evidence_still_counts_on_a_sure_page():
    garbled = page([f"{line} The cafÃ© in MÃ¡laga was full." for line in STORY])
    cut_off = page().partition("on every lap")[0]
    assert is_sure(garbled)
    assert [parcferme.extract(html).suspect for html in (garbled, cut_off)] == ["garbled_text", "truncated"]
