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


def is_sure(html, url=None):
    return is_surely_an_article(first_view(Page(html, url)))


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


@pytest.mark.parametrize("path", ["/", "/category/f1/", "/search?q=okonde", "/video/okonde-wins", "/about-us"])
def test_the_address_of_another_sort_of_page_leaves_it_to_the_model(path):
    assert is_sure(page(), "https://gridline.example/2026/okonde-wins")
    assert not is_sure(page(), f"https://gridline.example{path}")


@pytest.mark.parametrize(
    "entry", ["<p>{text} […]</p>", "<p><a href='/{n}'>Report from round {n} of the season</a></p><p>{text}</p>"]
)
def test_a_long_listing_that_declares_an_article_is_not_sure(entry):
    entries = "".join(entry.format(n=n, text=f"In round {n}: {text}") for n, text in enumerate(STORY[5:] * 4))
    assert not is_sure(page((), after=entries))


def test_a_long_request_for_consent_is_not_sure():
    request = "We and our {n} partners use cookies to store information on your device and to personalise adverts. "
    lines = [request.format(n=n) + "You can withdraw your consent at any time in the settings." for n in range(12)]
    assert not is_sure(page([*lines, STORY[-1]]))


def test_hard_evidence_still_counts_on_a_sure_page():
    garbled = page([f"{line} The cafÃ© in MÃ¡laga was full." for line in STORY])
    cut_off = page().partition("on every lap")[0]
    assert is_sure(garbled)
    assert [parcferme.extract(html).suspect for html in (garbled, cut_off)] == ["garbled_text", "truncated"]
