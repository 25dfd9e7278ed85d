import pytest

from parcferme.analyse.parse.parsed import Leads, Rejected
from tests.support.parsing import (
    HEADLINE,
    HINDI_STORY,
    STORY,
    URL,
    linked_data,
    paragraphs,
    parse_one,
    site_page,
    story_page,
    verdict,
)

BANNER = (
    '<div class="q1"><p>We and our 40 partners use cookies to store information on your device, personalise adverts '
    "and measure how you use the site. You can withdraw your consent at any time.</p><button>Accept all</button></div>"
)
TEASERS = "".join(
    f'<div><h2><a href="/news/{n}">Harbour story number {n} of the day</a></h2><p>Elsewhere, {line}</p></div>'
    for n, line in enumerate(STORY)
)
SCRIPT = '<script src="/main.js"></script>'
PAID = linked_data(isAccessibleForFree=False)


def notice(heading, *lines, below=""):
    return story_page(lines, heading=heading, below=below)


def own_story(heading, *lines, **frame):
    return story_page(lines, heading=heading, title=heading, **frame)


NOT_ARTICLES = {
    "consent_wall": [
        notice(
            "Your call",
            "Harbour Post and 212 selected companies would like to keep small files on your device and "
            "build a profile of your interests.",
            "Say yes and the story opens at once; you may withdraw later.",
            below="<button>That is fine</button>",
        ),
        notice(
            "आपकी पसंद",
            "हम और हमारे 120 साझेदार आपके डिवाइस पर कुकीज़ रखते हैं ताकि आपको आपकी रुचि के विज्ञापन दिखा सकें।",
            "जब तक आप सहमति नहीं देते, यह पन्ना नहीं दिखाया जा सकता।",
            below="<button>स्वीकार करें</button>",
        ),
        notice(
            "Willkommen",
            "Wir und unsere Partner verwenden Cookies, um personenbezogene Daten für Werbung zu "
            "verarbeiten. Ihre Einwilligung können Sie jederzeit widerrufen.",
            below="<button>Zustimmen</button>",
        ),
        site_page(BANNER),
    ],
    "paywall": [
        story_page(STORY[:2], below="<div><p>Create a free account to keep reading.</p></div>"),
        story_page([*STORY[:2], "Subscribe now to read the full story, and everything else that we publish."]),
        story_page(
            [STORY[0], STORY[1][:90] + "…"],
            below='<div><h3>Good work costs money</h3><p>Ten euros a month.</p><a href="/x">Join the crew</a></div>',
        ),
        story_page(STORY[:2], head=linked_data(wordCount=1800), below="<div><p>Get a day pass, or log in.</p></div>"),
        story_page(STORY[:2], head=linked_data(isAccessibleForFree="False", wordCount=1800)),
        story_page(STORY[:1], head=linked_data(isAccessibleForFree=False, articleBody="\n".join(STORY))),
        story_page(HINDI_STORY, below="<div><p>पूरी खबर पढ़ने के लिए सदस्यता लें</p></div>"),
        story_page(HINDI_STORY, below="<div><h3>आगे की कहानी सिर्फ़ हमारे सदस्यों के लिए है</h3></div>"),
        story_page(STORY[:2], below="<p>Cet article est réservé aux abonnés.</p>"),
        story_page([], below="<p>You have reached your limit of free articles this month.</p>"),
    ],
    "bot_challenge": [
        f"<html><title>Just a moment...</title><body><h1>harbour.example</h1>{SCRIPT}</body></html>",
        notice(
            "Hold on",
            "We need to make sure that you are a real person before we let you through to the site.",
            "This normally takes a few seconds, and nothing needs to be done in the meantime.",
        ),
        notice(
            "Nearly there",
            "A lot of automated traffic has come from your network today, so your browser is being "
            "given a small sum to work out.",
            "The page will open by itself in a few seconds. Reference code 8f2a.",
        ),
        notice("एक पल रुकिए", "आगे बढ़ने से पहले कृपया पुष्टि करें कि आप रोबोट नहीं हैं। इसमें कुछ ही सेकंड लगेंगे।"),
        '<html><body><form><div class="cf-turnstile" data-sitekey="k"></div></form></body></html>',
    ],
    "access_denied": [
        "<html><body><h1>Access Denied</h1>You don't have permission to access this page on this server.</body></html>",
        notice("Sorry", "Our website is not available in your region, and we are looking at ways to change that."),
    ],
    "not_found": [
        notice("Page not found", *STORY),
        notice(
            "Lost at sea",
            "Whatever you were looking for has sunk without trace. Check the address, or head back to the home page.",
            below=TEASERS,
        ),
        notice("क्षमा करें", "आप जिस पन्ने को खोज रहे हैं, वह अब यहाँ नहीं है। कृपया मुखपृष्ठ पर लौटें।", below=TEASERS),
        notice("Vaya", "Lo sentimos, la página que buscas no existe o ha cambiado de dirección."),
    ],
    "server_error": [notice("Back soon", "The site is down for planned maintenance. Please try again in an hour.")],
    "js_shell": [
        site_page(f'<div id="x9"></div>{SCRIPT}'),
        site_page(
            "<noscript><p>This site works only with scripts. Please turn on JavaScript in your browser's settings "
            f"and load the page again to see it.</p></noscript>{SCRIPT}"
        ),
        site_page(f"<h1>{HEADLINE}</h1><p>Loading…</p>{SCRIPT}"),
        site_page(f'<div id="root"></div>{BANNER}{SCRIPT}'),
        site_page(f"<div></div>{SCRIPT}", head=linked_data(isAccessibleForFree=False, articleBody="\n".join(STORY))),
    ],
    "not_an_article": [
        site_page(f"<h1>Local news</h1>{TEASERS}", title="Local news"),
        site_page(f"<h1>Today</h1>{TEASERS}", head='<link rel="canonical" href="/">', after=SCRIPT),
    ],
    "garbled_text": [story_page([line.encode().decode("cp1252", "replace") for line in HINDI_STORY])],
}
ARTICLES = [
    story_page(STORY[:1]),
    story_page(STORY[:1], after=BANNER + SCRIPT),
    story_page(STORY, after=BANNER),
    story_page(HINDI_STORY, after=BANNER),
    story_page(STORY, head=PAID),
    story_page(STORY, head=linked_data(isAccessibleForFree=False, wordCount=100, articleBody=" ".join(STORY))),
    story_page(STORY, head='<link rel="canonical" href="/">', below=f"<aside>{TEASERS}</aside>"),
    story_page(STORY[:3], after='<form><div class="g-recaptcha"></div><label>I am not a robot</label></form>'),
    story_page([*STORY, "“We shall see what the summer brings to the island and to its shops,” she said…"]),
    own_story(
        "Paper drops its paywall",
        "The Courier removed its paywall on Monday, after two years in which readers "
        "met the words “Subscribe to continue reading” on every story.",
        "Its editor said that too few of those "
        "who were asked to register to keep reading ever did so, and that subscriptions had stalled.",
    ),
    own_story(
        "Regulator fines site over cookies",
        "The regulator fined a retailer 2 million euros for setting "
        "advertising cookies without consent, and for passing personal data to 300 partners.",
        "Its banner said “We value your privacy” but offered no way to refuse tracking, the ruling found.",
        after=BANNER,
    ),
    own_story(
        "Page not found: how a council lost its archive",
        "Ten years of minutes vanished from the council's "
        "website on Friday, and every link to them gave a 404 error until Monday morning.",
        STORY[4],
    ),
    own_story(
        "Are you a robot? Captchas fail the blind",
        "Tests that say “verify you are human” shut out one blind visitor in three, a study of 400 websites found.",
        "Bots now solve the same puzzles faster than people.",
    ),
    own_story(
        "Access denied",
        "Wheelchair users cannot board at nine of the region's fourteen piers, a survey by the "
        "harbour authority has found.",
        STORY[4],
        head=linked_data(headline="Access denied", datePublished="2026-04-30"),
    ),
]

# The same kinds, in other words.
NOT_ARTICLES["consent_wall"] += [
    notice(
        "Before the story",
        "Running a newsroom costs money, and most of ours comes from the advertisements that "
        "appear beside the reporting.",
        "To show them, 94 firms would like to store a code in your browser and follow "
        "which pages you open, here and elsewhere.",
        "Nothing is stored until you have decided, and the decision can be changed later from the foot of any page.",
        below="<form><button>I am happy with that</button></form>",
    ),
    notice(
        "पढ़ने के दो तरीके",
        "हमारी पत्रकारिता का खर्च विज्ञापनों से चलता है और इसी से संवाददाता दूर-दूर तक जा पाते हैं।",
        "यह विकल्प चुनने पर 140 कंपनियाँ आपके फ़ोन में कुकीज़ रखेंगी और आपकी रुचियों का ब्योरा बनाएँगी।",
        "आप अपनी मंज़ूरी कभी भी वापस ले सकते हैं।",
        below="<form><button>मंज़ूर है</button></form>",
    ),
]
NOT_ARTICLES["paywall"] += [
    story_page(
        STORY[:3],
        below="<div><h3>This is where the free part ends</h3><p>Supporters get every word, for 5 "
        'euros a month.</p><a href="/x">Become one</a> <a href="/login">Sign in</a></div>',
    ),
    story_page(
        STORY[:3],
        below="<div><p>There are 1,400 more words in this piece. They are yours with a Harbour pass."
        '</p><a href="/offers">Get one</a></div>',
    ),
    story_page(
        STORY[:2],
        below="<div><h3>Tell us who you are</h3><p>An email address is all it takes to finish this "
        'story.</p><form><input type="email"><input type="password"><button>Register</button></form></div>',
    ),
    site_page(
        f"<article><h1>{HEADLINE}</h1><div>By Mara Lindt <span>12 min read</span></div>{paragraphs(STORY[:3])}"
        '</article><div><p>Become a member for 3 euros a week.</p><a href="/in">Log in</a></div>'
    ),
    story_page(
        HINDI_STORY,
        below="<div><h3>इसके आगे का हिस्सा ताले में है</h3><p>हर महीने 99 रुपये में सदस्य बनिए और पूरा लेख पढ़िए।</p></div>",
    ),
]
NOT_ARTICLES["bot_challenge"] += [
    notice(
        "One small thing first",
        "Our systems could not tell whether this visit comes from a person or from a program that copies pages.",
        "Drag the piece into the gap in the picture, and you will be taken to the story.",
        "If this keeps happening, write to the help desk and quote the reference number 77-A1.",
    ),
    notice(
        "Please wait",
        "The connection is being examined before the page is sent. Software that collects pages in "
        "bulk has made this necessary.",
        "Keep this tab open, and make sure that your browser allows scripts and cookies.",
        below='<form id="z"><div class="h-captcha" data-sitekey="k"></div></form>',
    ),
]
NOT_ARTICLES["not_found"] += [
    notice(
        "Wrong turn",
        "This story has left the harbour. It was taken down, or it never existed in the first place.",
        "The front page has everything that is new today, and the search box may turn up the rest.",
        below=TEASERS,
    ),
    notice("रास्ता भटक गए", "इस पते पर कोई खबर नहीं है। हो सकता है कि उसे हटा दिया गया हो या लिंक अधूरा हो।", below=TEASERS),
]
NOT_ARTICLES["js_shell"] += [
    site_page(f'<h1>{HEADLINE}</h1><div id="k2"><p>Fetching the story for you</p></div>{SCRIPT}'),
    site_page(
        '<div id="k2"></div><div><p>This site is an application that runs in your browser, and it cannot start '
        f"because scripts are switched off or have failed to load. Turn them on and try again.</p></div>{SCRIPT}"
    ),
    site_page(
        f'<h1>{HEADLINE}</h1><div id="app"></div><div><p>Harbour Post has reported on the islands, their boats '
        f"and their people since 1921, and is owned by a trust that takes no profit.</p></div>{SCRIPT}"
    ),
]
ARTICLES += [
    story_page(STORY[:3], below="<div><p>Like this? Subscribe to our newsletter, free every week.</p></div>"),
    own_story(
        "Why websites keep asking whether you are human",
        "20 April 2026",
        "Sites ask you to prove you are human "
        "because half of all traffic is now automated, according to a report published on Monday.",
        "The report found that bots solve a captcha in under a second, and people in nine.",
        STORY[4],
    ),
    own_story(
        "अखबार ने पेवॉल हटाया, पाठक बढ़े",
        "अखबार ने सोमवार को बताया कि उसकी खबरें अब केवल सदस्यों के लिए नहीं रहेंगी और हर पाठक उन्हें मुफ़्त पढ़ सकेगा।",
        *HINDI_STORY,
    ),
    own_story(
        "Race stopped after security check at gate",
        "The start was delayed by an hour on Sunday after a security check at the main gate.",
    ),
]


@pytest.mark.parametrize(
    ("reason", "html"),
    [pytest.param(key, html, id=f"{key}-{n}") for key, pages in NOT_ARTICLES.items() for n, html in enumerate(pages)],
)
def test_page_without_a_story_gets_its_reason(reason, html):
    found = verdict(parse_one(html, http_status=200))
    # An error page or a listing that holds running text may keep it.
    assert found == reason or (reason in ("not_found", "not_an_article") and found == f"doubt:{reason}")


@pytest.mark.parametrize("html", ARTICLES, ids=range(len(ARTICLES)))
def test_story_that_resembles_a_wall_is_an_article(html):
    result = parse_one(html)
    assert verdict(result) == "article"
    assert "40 partners" not in result.text


def test_no_other_copy_is_tried_after_a_paywall():
    head = linked_data(articleBody="\n".join(STORY)) + '<link rel="amphtml" href="/amp">'
    result = parse_one(story_page(STORY[:1], head=head, below="<p>Subscribe to continue reading.</p>"))
    assert (verdict(result), result.leads, len(result.tries)) == ("paywall", Leads(), 1)


def test_redirect_to_the_home_page_is_not_found():
    assert verdict(parse_one(story_page(), url="https://harbour.example/", requested_url=URL)) == "not_found"
    assert verdict(parse_one(story_page(), url="https://harbour.example/?p=4021", requested_url=URL)) == "article"


def test_notice_in_unknown_words_is_never_ok():
    lines = ["Your seat in the reading room is being prepared, and an usher will be with you before very long indeed."]
    assert verdict(parse_one(notice("Patience", *lines))) != "article"


@pytest.mark.parametrize("damage", [lambda s: s.encode("cp1252"), lambda s: s.encode().decode("cp1252").encode()])
def test_wrongly_decoded_story_is_doubted(damage):
    html = story_page([*STORY, "The café at the pier, run by Zoë Müller and René Søndergaard, opens again on Friday."])
    assert verdict(parse_one(damage(html.replace("©", "")))) == "doubt:garbled_text"


def test_page_cut_off_in_the_story_is_doubted():
    html = story_page()
    assert verdict(parse_one(html[: html.index("or to lease")])) == "doubt:truncated"
    assert verdict(parse_one(html.removesuffix("</body></html>"))) == "article"
    assert verdict(parse_one(f"<h1>{HEADLINE}</h1>{paragraphs(STORY)}")) == "article"


def test_story_in_an_odd_place_never_blames_ingest():
    result = parse_one(site_page(f"<h1>{HEADLINE}</h1><form><label>{'<br><br>'.join(STORY)}</label></form>{SCRIPT}"))
    assert result.problem.at == "parse" if isinstance(result, Rejected) else STORY[2] in result.text
