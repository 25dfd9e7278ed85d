"""Pages whose markup alone, in any language, tells that the story is missing or barred."""

import pytest

import parcferme
from tests.analyse.parse.test_unfamiliar_pages import LEAD, STORY, URL, ld, p, page, story
from tests.support.parsing import parse_one, verdict

PITCH = "<h3>Jatka matkaa kanssamme</h3>"
GATES = {
    "maker's slot": '<div id="poool-widget"></div>',
    "custom element": "<paywall-offer></paywall-offer>",
    "name for tests": f'<div data-testid="meter-wall">{PITCH}<a href="/a">Aloita</a></div>',
    "fade": '<div class="article-fade"></div>',
    "styled fade": '<div style="background: linear-gradient(transparent, #fff)"></div>',
    "padlock": f'<div><i class="fa fa-lock"></i>{PITCH}<button>Aloita</button></div>',
    "price and choice": f"<div>{PITCH}<p>Kuukausi 1 €</p><button>Tilaa</button><button>Kirjaudu</button></div>",
}
NO_GATES = {
    "fading advertisement": '<div class="ad fade"><iframe src="https://ads.example/1"></iframe></div>',
    "sums to give": f"<div>{PITCH}<button>5 €</button><button>15 €</button></div>",
    "shopping tip": f'<div>{PITCH}<p>Kenkä 89 €</p><a href="/a">Kauppa</a> <a href="/b">Tori</a></div>',
    "one thing for sale": f'<div>{PITCH}<p>Liput 12 €</p><a href="/liput">Osta</a></div>',
    "another story's padlock": f'<div><h3><i class="lock"></i><a href="/b">{STORY[4][:60]}</a></h3><p>Eilen</p></div>',
    "locked comments": f'<div class="comments"><i class="lock"></i>{PITCH}<button>Kirjaudu</button></div>',
}
CONSENT = (
    "Me ja kumppanimme tallennamme tietoja laitteellesi, jotta voimme näyttää kohdennettua mainontaa ja mitata "
    "sisältöjen käyttöä. Voit muuttaa valintojasi milloin tahansa sivun alalaidan asetuksista."
)


def is_ok(html):
    return verdict(parse_one(html, url=URL)) == "article"


@pytest.mark.parametrize("name", GATES)
def test_lead_above_a_gate_is_doubted(name):
    assert not is_ok(story(LEAD + GATES[name]))


@pytest.mark.parametrize("name", GATES)
def test_whole_story_above_a_gate_stands(name):
    text = p(*STORY, *(f"On Tuesday the board was told again: {line}" for line in STORY[1:4]))
    assert parcferme.extract(story(text + GATES[name]), URL).suspect is None


@pytest.mark.parametrize("name", NO_GATES)
def test_brief_above_something_else_stands(name):
    assert parcferme.extract(story(LEAD + NO_GATES[name]), URL).suspect is None


def test_empty_slot_under_a_brief_that_is_declared_free_is_no_gate():
    assert parcferme.extract(story(LEAD + GATES["maker's slot"], head=ld(isAccessibleForFree=True))).suspect is None


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("label", ["Read the rest of this story", "Read the rest »", "Next slide"])
def test_opening_that_ends_at_a_link_to_the_rest_is_truncated(label, count):
    assert parcferme.extract(story(p(*STORY[:count], f'<a href="/more">{label}</a>')), URL).suspect == "truncated"


@pytest.mark.parametrize(
    "name", ["comment-content", "authorBox", "wp-caption-text", "article__standfirst", "related-posts"]
)
def test_text_that_is_marked_as_something_else_is_doubted(name):
    assert not is_ok(story(f'<div class="{name}">{LEAD}</div>'))


@pytest.mark.parametrize("name", ["has-comments", "category-comment", "content-with-related", "author-ines", "lead"])
def test_name_that_only_describes_the_story_casts_no_doubt(name):
    assert parcferme.extract(story(f'<div class="{name}">{LEAD}</div>'), URL).suspect is None


def test_box_that_holds_the_headline_too_may_have_any_name():
    assert parcferme.extract(story(LEAD).replace("<article>", '<article class="comment">'), URL).suspect is None


@pytest.mark.parametrize("mark", ['id="didomi-host"', 'id="CybotCookiebotDialog"', 'role="dialog"'])
def test_long_request_for_consent_in_an_unknown_language_is_doubted(mark):
    request = p(*(f"{number}. {CONSENT}" for number in range(16)))
    html = page(f"<div {mark}>{request}<button>Hyväksy</button><button>Hylkää</button></div>")
    assert not is_ok(html)
