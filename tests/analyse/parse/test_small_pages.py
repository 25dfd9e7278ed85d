"""Small plain pages, in wording that the verdict was not trained on. Keep it out of training/verdict/notices."""
# ruff: noqa: E501

import pytest

import parcferme

URL = "https://uplander.example/2026/05/quarry-road-to-close"
TITLE = "Quarry road to close for six weeks after rockfall"
STORY = (
    "The quarry road will be shut from Monday for six weeks while loose rock is cleared from the cliff, the county said.",
    "About forty tonnes came down during Friday's storm, crushing a barrier and narrowly missing a milk tanker.",
    "Drivers face a detour of eleven miles, and the school bus will leave twenty minutes earlier than usual.",
)


def p(*lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def page(main, title=TITLE):
    menu = '<nav><a href="/">Uplander</a> <a href="/news">News</a> <a href="/sport">Sport</a></nav>'
    return f"<html><head><title>{title} | Uplander</title></head><body>{menu}<main><h1>{title}</h1>{main}</main></body></html>"


def story(body, below=""):
    return page(f'<div>By Ivo Marsh, <time datetime="2026-05-04">4 May 2026</time></div><div>{body}</div>{below}')


def box(*parts):
    return f"<div>{''.join(parts)}</div>"


LEAD = p(*STORY[:2])
NO_STORY = {
    "kettle": page("<span>$49.95</span>" + p("A brushed steel kettle that boils a litre in two minutes, with a washable filter and a handle that stays cool."), "Rapid-boil kettle, 1.7 litres"),
    "blanket": page(p("Woven from lambswool in our own mill, this generous throw has a herringbone pattern and a hand-twisted fringe.") + "<div>€85</div><button>Buy</button>", "Herringbone lambswool throw"),
    "browser": page(p("Uplander has stopped supporting the browser that you are using. Move to a current release of Edge or Firefox to see our pages."), "We can't show this page here"),
    "German writer's note": story("", box(p("Ivo Marsh arbeitet seit elf Jahren als Lokalreporter. Er ist gelernter Geologe und lebt mit seiner Familie im Oberland."))),
    "moderation": story("", box(p("We check every post by hand. Anything rude, unlawful or commercial is taken down, and repeat offenders lose their accounts."))),
    "publisher": story("", box(p("Uplander is the weekly paper of the high dales, printed without a break since 1903 and owned by its own staff."))),
    "shell with a blurb": page('<div id="root"></div>' + box(p("Uplander is the weekly paper of the high dales, printed without a break since 1903 and owned by its own staff.")) + '<script src="/a.js"></script>'),
    "standfirst": story(p(STORY[0]), '<div class="post-content"></div>'),
    "app": story(LEAD, box(p("Want the whole report? It continues in the Uplander app."), '<a href="/app">Install</a>')),
    "padlock": story(LEAD, box('<span class="icon icon-lock"></span><h4>Uplander Extra</h4><button>Start</button>')),
}  # fmt: skip
BELOW_A_BRIEF = {
    "login to reply": box("<h4>Your view</h4>", p("Please sign in before replying to this report."), '<a href="/in">Sign in</a>'),
    "document": p('<a href="/survey.pdf">Read the geologists\' full survey</a>'),
    "more soon": p("We will bring you more as we get it..."),
    "writer's note": box(p("Ivo Marsh has reported from the dales for eleven years. He trained as a geologist.")),
}  # fmt: skip


@pytest.mark.parametrize("name", NO_STORY)
def test_small_page_without_its_story_is_never_ok(name):
    result = parcferme.extract(NO_STORY[name], URL)
    assert isinstance(result, parcferme.Failure) or result.suspect


@pytest.mark.parametrize("name", BELOW_A_BRIEF)
def test_brief_is_ok_whatever_the_site_asks_below_it(name):
    assert parcferme.extract(story(LEAD, BELOW_A_BRIEF[name]), URL).suspect is None


@pytest.mark.parametrize("count", [1, 2, 3])
@pytest.mark.parametrize("frame", [story, page, lambda *parts: f"<title>{TITLE}</title><h1>{TITLE}</h1>{parts[0]}"])
def test_teaser_above_a_named_paywall_and_its_notice_fails(frame, count):
    html = frame(p(*STORY[:count]) + '<div class="paywall">Subscribe to continue reading</div>')
    assert parcferme.extract(html, URL).reason == "paywall"
