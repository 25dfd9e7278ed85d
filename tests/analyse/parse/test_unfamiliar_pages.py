"""Pages with meaningless class names."""
# ruff: noqa: E501

import json

import pytest

import parcferme

URL = "https://tidemark.example/local/orrin-ferry-to-run-through-the-night"
TITLE = "Orrin ferry to run through the night from May"
STORY = (
    "The Orrin ferry will sail every hour through the night from May, after the harbour board found the money for a second crew.",
    "Nurses and bakers who work on the mainland have asked for the service since the last late boat was withdrawn in 2019.",
    "The board's chair, Maud Tessaly, said that the trial would last a year and cost about 410,000 pounds in wages and fuel.",
    "Residents of Quay Street object to the noise of the ramp, and have been promised rubber matting before the first sailing.",
    "Fares will stay as they are, although season tickets will not be valid between midnight and five in the morning.",
    "A decision on whether to keep the night boats will be taken next spring, when passenger numbers have been counted.",
)
HINDI_TITLE = "सोनपुर घाट पर मई से रात भर चलेगी नाव सेवा"
HINDI = (
    "सोनपुर घाट से मई में रात भर नाव सेवा शुरू होगी, क्योंकि जिला प्रशासन ने दूसरे चालक दल के लिए धन मंजूर कर दिया है।",
    "अस्पताल में काम करने वाले कर्मचारी पिछले पांच साल से इस सेवा की मांग कर रहे थे और उन्होंने कई बार ज्ञापन भी दिया था।",
    "जिलाधिकारी मीरा सहाय ने बताया कि यह प्रयोग एक साल चलेगा और इस पर करीब चालीस लाख रुपये खर्च होंगे।",
    "घाट के पास रहने वाले लोगों ने शोर पर आपत्ति जताई है, जिसके बाद रबर की चटाई बिछाने का भरोसा दिया गया है।",
)
OTHERS = (
    ("Bakery on Pound Lane wins a county prize", "Judges praised a rye loaf that takes three days to make and sells out by nine."),
    ("School roof to be mended over the summer", "Buckets have stood in the hall since the gales of January, the head teacher said."),
    ("Lifeboat crew called out twice in one night", "A yacht lost its mast off the point and two walkers were cut off by the tide."),
    ("Library keeps its Saturday opening hours", "Councillors dropped the cut after a petition gathered two thousand names in a week."),
    ("Rowing club finds a home in the old ice house", "Members will restore the building themselves and hope to move in by autumn."),
    ("Bus fares to rise by a tenth in September", "The operator blames the price of diesel and a shortage of drivers on the island."),
)  # fmt: skip
SCRIPT = '<script src="/b.7f3.js"></script>'


def p(*lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def box(*parts):
    return f'<div class="k{len(parts[0]) % 7}q">{"".join(parts)}</div>'


def ld(**fields):
    item = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2026-03-02"} | fields
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def page(main, title=TITLE, head=""):
    menu = "".join(f'<li><a href="/{name}">{name}</a></li>' for name in ("Local", "Sport", "Weather", "Notices"))
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title} | Tidemark</title>'
        f'<meta property="og:title" content="{title}">{head}</head><body><header><a href="/">Tidemark</a>'
        f'<nav><ul>{menu}</ul></nav><a href="/in">Sign in</a> <a href="/buy">Subscribe</a></header><main>{main}</main>'
        '<footer><a href="/privacy">Privacy</a><p>© 2026 Tidemark. All rights reserved.</p></footer></body></html>'
    )


def story(text, after="", title=TITLE, head=""):
    top = f"<h1>{title}</h1><div>By Ines Calloway <time>2 March 2026</time></div>"
    return page(f"<article>{top}{box(text)}</article>{after}", title, head)


def notice(heading, text, title=TITLE):
    return page(box(f"<h1>{heading}</h1>", text), title)


def cards(form='<div><h3><a href="/local/{n}">{title}</a></h3><p>{blurb}</p></div>'):
    return "".join(form.format(n=n, title=title, blurb=blurb) for n, (title, blurb) in enumerate(OTHERS))


LEAD, HINDI_LEAD = p(*STORY[:2]), p(*HINDI[:2])
EMAIL = '<form><input type="email"><input type="password"><button>{}</button></form>'
VIDEO = '<video controls src="/v/1.mp4"></video>'
STATE = {"props": {"pageProps": {"piece": {"headline": TITLE, "chunks": [{"t": "p", "v": line} for line in STORY]}}}}

FAULTS = {
    "pass": ("paywall", story(LEAD, box("<h3>Good reporting costs money</h3>", p("Pick up a Tidemark pass for £3 a month and carry on where you left off."), '<a href="/pass">Get my pass</a>'))),
    "patrons": ("paywall", story(LEAD + box(p("Our patrons see the whole piece. Become one today."), '<a href="/p">Choose a tier</a>'))),
    "free account": ("paywall", story(LEAD, box(p("Tell us who you are and the remainder is yours, at no charge."), EMAIL.format("Let me in")))),
    "meter": ("paywall", story(LEAD, box("<h2>That was your fifth this month</h2>", p("Your allowance resets on 1 April. Or go unlimited for 99p."), "<button>Go unlimited</button>"))),
    "meter alone": ("paywall", story("", box(p("You have used up this month's three complimentary stories. Plans start at $4."), '<a href="/plans">View plans</a>'))),
    "words left": ("paywall", story(LEAD, box(p("1,240 more words"), '<a href="/buy">Unlock for 50p</a>'))),
    "flag and lead": ("paywall truncated low_confidence", story(LEAD, box(p("Tidemark Gold"), '<a href="/gold">Find out more</a>'), head=ld(isAccessibleForFree=False, hasPart={"isAccessibleForFree": False, "cssSelector": ".zz"}))),
    "hindi teaser": ("paywall", story(HINDI_LEAD, box(p("आगे का हिस्सा केवल हमारे खास पाठकों के लिए है। सिर्फ ₹49 महीना।"), '<a href="/plan">प्लान चुनें</a>'), HINDI_TITLE)),
    "hindi login": ("paywall", story(HINDI_LEAD, box(p("बाकी खबर देखने के लिए अपना मोबाइल नंबर डालें।"), '<form><input type="tel"><button>ओटीपी भेजें</button></form>'), HINDI_TITLE)),
    "hindi app": ("paywall truncated", story(HINDI_LEAD, box(p("पूरी खबर ऐप पर पढ़ें"), '<a href="/app">ऐप खोलें</a>'), HINDI_TITLE)),
    "teaser in data": ("paywall truncated js_shell", page('<div id="q"></div>' + SCRIPT, head=ld(articleBody=f"{STORY[0]} {STORY[1][:70]}…"))),
    "blurb in data": ("paywall truncated js_shell low_confidence", page('<div id="q"></div>' + SCRIPT, head=ld(articleBody=" ".join(STORY[:2]), wordCount=900))),
    "choice": ("consent_wall", notice("Two ways in", p("Read for nothing, and let us and 88 advertising firms follow what you look at across the web.", "Or pay a little and be left alone. You can change your mind later under Settings.") + "<button>Fine by me</button><button>I would rather pay</button>")),
    "hindi consent": ("consent_wall", notice("एक मिनट रुकिए", p("विज्ञापन दिखाने के लिए हम और हमारी सहयोगी कंपनियां आपके फोन में कुछ जानकारी सहेजती हैं। आगे बढ़ने से पहले हमें आपकी इजाज़त चाहिए।") + "<button>ठीक है</button><button>विकल्प देखें</button>", HINDI_TITLE)),
    "hold": ("bot_challenge", notice("One small thing", p("Something about your connection looks unusual to us. Hold down the circle until it fills, and we will send you on your way.", "Ticket 7f3a-99c1-20be") + SCRIPT, "Tidemark")),
    "sum": ("bot_challenge", notice("Flesh and blood?", p("Machines have been hammering our servers, so please type the letters from the picture to show that you are a person.") + '<form><img src="/c.png"><input name="a"><button>Go</button></form>', "Tidemark")),
    "hindi challenge": ("bot_challenge", notice("ज़रा ठहरिए", p("हम जांच रहे हैं कि आप इंसान हैं, कोई मशीन नहीं। इसमें कुछ पल लगेंगे और फिर पन्ना अपने आप खुल जाएगा।") + SCRIPT, "टाइडमार्क")),
    "adrift": ("not_found", notice("Lost at sea", p("We dredged the whole archive and came up with nothing at that address. Perhaps it sank, or perhaps you mistyped it.", 'Row back to the <a href="/">front page</a>.'), "Tidemark")),
    "retired": ("not_found", notice("This one has been retired", p("Our licence for the piece you wanted ran out, so we had to take it down. Here is some other reading.") + cards(), "Tidemark")),
    "hindi lost": ("not_found", notice("अरे, रास्ता भटक गए", p("जिस पते पर आप आए हैं वहां अब कुछ नहीं है। हो सकता है कड़ी पुरानी हो या खबर हटा ली गई हो। मुखपृष्ठ पर लौटें।"), "टाइडमार्क")),
    "region": ("access_denied low_confidence not_an_article", notice("Not where you are", p("For legal reasons we cannot show Tidemark to visitors from your part of the world. We are sorry, and are working on it."), "Tidemark")),
    "ad blocker": ("paywall access_denied low_confidence consent_wall", story("", box(p("It looks as if you are hiding our adverts. They pay our reporters, so switch your blocker off and reload to see this story."), "<button>Done</button>"))),
    "skeleton": ("js_shell", page(f"<h1>{TITLE}</h1>" + box(p("Fetching the story…")) + "<div></div>" * 4 + SCRIPT)),
    "shell with teasers": ("js_shell not_an_article", page(f'<div id="w9"></div><aside>{cards()}</aside>{SCRIPT}')),
    "grid": ("not_an_article", notice("Oilskins and sea boots for every season", p("Our range is cut and stitched on the island from waxed cotton, and every seam is taped by hand before it leaves the loft.") + cards('<div><a href="/i/{n}"><img src="/{n}.jpg">Deck coat {n}</a><p>{blurb}</p><span>£{n}9.00</span><button>Pop it in</button></div>'), "Oilskins and sea boots for every season")),
    "tag": ("not_an_article", notice("Everything we have written about the harbour", p("News, views and pictures from the harbour, gathered in one place and kept up to date by our reporters.") + cards(), "Everything we have written about the harbour")),
    "tag with buttons": ("not_an_article", notice("Harbour", cards('<article><h2>{title}</h2><time>1 March 2026</time><p>{blurb}</p><a href="/local/{n}">More</a></article>'), "Harbour")),
    "video": ("not_an_article", story(VIDEO + p("Watch the first trial crossing, filmed from the wheelhouse on Monday night."), box(cards()), head=ld(**{"@type": "VideoObject", "duration": "PT2M"}))),
    "bare video": ("not_an_article", story('<iframe src="https://player.example/embed/81"></iframe>' + p("Maud Tessaly explains the new timetable. Running time 3:12."))),
    "insiders": ("paywall", story(p(*STORY[:3]), box("<h3>Enjoying this?</h3>", p("Tidemark Insiders get every word of every investigation. Your first month is on us, then £6."),'<a href="/x">Start now</a> <a href="/in">Already an Insider?</a>'))),
    "login under a lead": ("paywall", story(LEAD+box(p("You are two paragraphs into a twelve-paragraph story. A free Tidemark login opens the other ten."),EMAIL.format("Open it")))),
    "plans": ("paywall", story(LEAD, box("<h2>Members get more</h2>", "<ul><li>Weekly £2</li><li>Yearly £80</li></ul>", "<button>Choose</button>", p("Already paying? <a href='/in'>Sign in</a>")))),
    "five of five": ("paywall", story(p(*STORY[:4]), box(p("You have read 5 of 5 stories this month."), "<a href='/s'>See our offers</a>"))),
    "hindi meter": ("paywall", story(HINDI_LEAD, box(p("इस महीने की आपकी पांचों खबरें पूरी हुईं। पढ़ते रहने के लिए टाइडमार्क प्लस लें।"), "<button>₹99 में लें</button>"),HINDI_TITLE)),
    "profile": ("paywall", story(LEAD, box("<h2>Create a profile to see what happens next</h2>",EMAIL.format("Create")))),
    "blurred filler": ("paywall", story(LEAD+'<div style="filter:blur(5px)" aria-hidden="true">'+p("Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt ut labore et dolore magna aliqua.")*3+'</div>', box("<a href='/s'>Get Tidemark Gold</a>"))),
    "say-so": ("consent_wall", page(box("<h2>Who may see what you read?</h2>", p("Tidemark is paid for by advertising. With your say-so, 214 outside businesses will note which pages you open and pick adverts to suit.", "Nothing is shown until you have made up your mind."), "<form><button>Go ahead</button><button>Show me the list</button></form>"))),
    "picture game": ("bot_challenge", page(box("<h1>Pick every square with a boat</h1>", p("We get a lot of visits from software. Finish this little game and you can read on."), "<form>"+"<img src=a.png>"*9+"<button>Done</button></form>"))),
    "old bookmark": ("not_found", notice("Nothing on this shelf", p("The link you followed points to a story that is not in our system. It could be an old bookmark."), "Tidemark | Island news, sport and weather every day")),
    "hindi withdrawn": ("not_found", notice("यह खबर अब यहां नहीं है", p("शायद इसे संपादक ने वापस ले लिया है। नीचे आज की प्रमुख खबरें देखिए।"), "टाइडमार्क")),
    "half built": ("js_shell", page(f"<h1>{TITLE}</h1>"+p(STORY[0])+'<div data-src="/api/story/4"></div>'+SCRIPT+"<noscript>This site works best with scripting.</noscript>")),
    "grid without links": ("not_an_article", notice("Sea boots and oilskins in stock now", "<ul>"+cards('<li><img src="/{n}.jpg"><h3>Deck coat {n}</h3><p>{blurb}</p><b>₹{n},499</b><button>Buy</button></li>')+"</ul>", "Sea boots and oilskins in stock now")),
    "tag as a list": ("not_an_article", notice("Stories tagged harbour board", "<ul>"+cards('<li><a href="/l/{n}"><b>{title}</b></a> {blurb} <i>2 March 2026</i></li>')+"</ul>", "Stories tagged harbour board")),
    "tag as linked boxes": ("not_an_article", notice("Stories tagged harbour board",cards('<a href="/l/{n}"><h2>{title}</h2><p>{blurb}</p></a>'), "Stories tagged harbour board")),
    "scripted player": ("not_an_article", story('<div data-video="8812"><img src="/poster.jpg"><button aria-label="Play">▶</button><span>02:41</span></div>'+p("The first night crossing, as seen from the bridge of the Orrin ferry."))),
    "video with a credit": ("not_an_article", story(VIDEO+p("The first night crossing, as seen from the bridge of the Orrin ferry.", "Filmed by Ines Calloway."), head=ld())),
    "archive": ("truncated low_confidence not_an_article", story(p(*(f"{line} {blurb[:40]} […]" for line, (_, blurb) in zip(STORY, OTHERS, strict=True))))),
    "gallery amid the story": ("low_confidence", story(p(*STORY[:5], *(f"{n}/12 {OTHERS[n % 6][1]}" for n in range(1, 13)), STORY[5]))),
    "crew": ("paywall", story(p(*STORY[:3]), box("<h3>The chart room is for crew</h3>", p("Come aboard for 5 dollars a month to see the end of this report."), "<a href=/c>Come aboard</a>"))),
    "email for entry": ("paywall", story(LEAD, box(p("Leave your email and we will open the article for you straight away."), '<form><input type=email><button>Open</button></form>'))),
    "guests": ("paywall", story(LEAD, box(p("That's all we can show guests. Account holders can see everything."), "<a href=/r>Get an account</a>"))),
    "hindi fee": ("paywall", story(HINDI_LEAD, box("<h3>यह खास रिपोर्ट है</h3>", p("इसे अंत तक पढ़ना है तो 199 रुपये सालाना में हमसे जुड़िए।"), "<a href=/j>अभी जुड़ें</a>"), HINDI_TITLE)),
    "open section": ("paywall", story(p(*STORY), box(p("You have come to the end of the open section. Subscribers can see 14 further paragraphs."), "<a href=/s>Options</a>"))),
    "paid lead alone": ("low_confidence", story(LEAD, head=ld(isAccessibleForFree=False))),
    "paid part sent empty": ("low_confidence", story(p(*STORY[:4]) + '<div class="z4"></div>', head=ld(isAccessibleForFree=False, hasPart=[{"cssSelector": ".z4"}]))),
    "time required": ("truncated", story(p(*STORY[:3]), head=ld(timeRequired="PT9M"))),
    "time on a card": ("truncated", story(p(*STORY[:3]), head='<meta name="twitter:label2" content="Est. reading time"><meta name="twitter:data2" content="8 minutes">')),
    "price and way in, in another language": ("paywall", story(LEAD, box(p("Hela Tidemark för 49 kr i månaden."), '<a href="/kop">Kom igång</a> <a href="/konto/login">Jag är kund</a>'))),
    "lost above many teasers": ("not_found", notice("Well, this is awkward", p("That page seems to have wandered off. Try the search box, or go back to the home page.") + "<h2>Latest</h2>" + cards() * 5, "Well, this is awkward")),
    "lost under a long heading": ("not_found", notice("Sorry, we could not find the page that you asked us for today", cards() * 4, "Tidemark")),
    "mojibake": ("garbled_text", story(p(*(line.replace("the ", "the “old” ").encode().decode("cp1252", "replace") for line in STORY)))),
    "hindi mojibake": ("garbled_text", story(p(*(line.encode().decode("latin-1") for line in HINDI)))),
}  # fmt: skip

COMMENT = "I have taken that boat for {} years and I can tell the board that nobody on it will thank them for this, because the real trouble is the bus at the other end, which never waits."
NEXT = f"<article><h1>{OTHERS[0][0]}</h1>{p(*(blurb for _, blurb in OTHERS))}</article>"


def about(title, *lines):
    return story(p(*lines), title=title), lines


STORIES = {
    "two sentences": (story(LEAD), STORY[:2]),
    "two hindi sentences": (story(HINDI_LEAD, title=HINDI_TITLE), HINDI[:2]),
    "brief above a newsletter": (story(LEAD, box(p("Get the island's news in your inbox every morning."), '<form><input type="email"><button>Sign up</button></form>')), STORY[:2]),
    "brief above a comment login": (story(LEAD, box("<h3>Comments</h3>", p("Log in to join the conversation."), EMAIL.format("Log in"))), STORY[:2]),
    "brief above an appeal": (story(LEAD, box(p("Tidemark is free for everyone. If you can, give £3 a month to keep it so."), '<a href="/give">Donate</a>')), STORY[:2]),
    "brief above teasers": (story(LEAD, box(cards())), STORY[:2]),
    "story with a video": (story(VIDEO + p(*STORY[:3])), STORY[:3]),
    "paid and whole": (story(p(*STORY), box(p("Subscribe for £3 a month."), '<a href="/buy">See plans</a>'), head=ld(isAccessibleForFree=False)), STORY),
    "only in json-ld": (page('<div id="q"></div>' + SCRIPT, head=ld(articleBody="\n".join(STORY))), STORY),
    "only in state": (page(f'<div id="q"></div><script type="application/json" id="z">{json.dumps(STATE)}</script>{SCRIPT}'), STORY),
    "only in assigned state": (page(f'<div id="q"></div><script>window.__K9={json.dumps({"a": {"hed": TITLE, "copy": p(*STORY)}})};</script>'), STORY),
    "teaser in json-ld, story on the page": (story(p(*STORY), head=ld(articleBody=STORY[0][:90] + "…")), STORY),
    "next story": (story(p(*STORY), NEXT), STORY),
    "doubled": (story(box(p(*STORY)) + box(p(*STORY))), STORY),
    "comments": (story(p(*STORY[:3]), box("<h2>What readers say</h2>", *(box(f"<b>gull{n}</b> <span>{n} hours ago</span>", p(COMMENT.format(n)), '<a href="#r">Reply</a>') for n in range(2, 12)))), STORY[:3]),
    "listicle": (story(p(STORY[0]) + "".join(f'<h2><a href="/guide/{n}">{n + 1}. {OTHERS[n][0]}</a></h2>{p(line)}' for n, line in enumerate(STORY[1:])), title="Five things to know about the night ferry", head=ld(headline="Five things to know about the night ferry")), STORY),
    "round-up": (story(p("Good morning. Here is what happened on the island this week, from the ferry to the fares.") + "".join(f'<h3>{OTHERS[n][0]}</h3><p>{line} <a href="/local/{n}">Full story</a></p>' for n, line in enumerate(STORY)), title="The week on Orrin in six short stories"), STORY),
    "brief above an advertisement": (story(LEAD, box("<h3>Support Tidemark</h3>", p("Subscribe from £3 a month and get the printed paper on Saturdays."), "<a href='/s'>Subscribe</a>")), STORY[:2]),
    "brief that links to a report": (story(LEAD+'<p><a href="/r.pdf">Read the full report</a></p>'), STORY[:2]),
    "apology": (story(p("We are sorry to tell you that Saturday's regatta is off because of the forecast.", "Please keep your tickets, which will be valid on 9 May."), title="A message from the committee"), ('will be valid on 9 May',)),
    "one sentence": (story(p(STORY[0])), STORY[:1]),
    "listicle with no introduction": (story("".join(f'<section><h2><a href="/place/{n}">{OTHERS[n][0]}</a></h2>{p(line)}</section>' for n, line in enumerate(STORY)), title="Six places to eat on Orrin this spring", head=ld()), STORY),
    "short, paid and whole": (story(p(*STORY[:3]), head=ld(isAccessibleForFree=False)), STORY[:3]),
    "hindi, paid and whole": (story(p(*HINDI), title=HINDI_TITLE, head=ld(isAccessibleForFree="False")), HINDI),
    "meter not yet run out": (story(LEAD, box(p("You have 3 free articles left this month."), "<a href='/s'>Subscribe</a>")), STORY[:2]),
    "table of fares": (story(p(STORY[0])+"<table>"+"".join(f"<tr><td>Zone {n}</td><td>£{n}.50</td><td>£{n}9.00</td></tr>" for n in range(9))+"</table>"+p(STORY[1])), STORY[:2]),
    "brief above links with prices": (story(LEAD, box("<h3>More stories</h3>", '<a href="/a">Pier to cost £5</a>', p("Readers say the £4m pier is already a waste."))), STORY[:2]),
    "brief above a plain footer": (story(LEAD, box('<a href="/in">Log in</a>', p("No article on this site may be copied without leave."))), STORY[:2]),
    "brief above its author": (story(LEAD, box(p("Ines Calloway writes stories about the harbour. You can follow her or send a tip."), "<a href=/ines>Profile</a>")), STORY[:2]),
    "brief above a cookie banner": (story(LEAD, box(p("We use cookies to count visits. Read our policy to learn how your data is used."), "<button>Accept</button><button>Decline</button>")), STORY[:2]),
    "brief above a poll": (story(LEAD, box(p("Was this article useful to you?"), "<button>Yes</button><button>No</button>")), STORY[:2]),
    "brief above a bookmark": (story(LEAD, box(p("Sign in to save this story to your reading list."), "<a href=/in>Sign in</a>")), STORY[:2]),
    "paid and whole above a login": (story(p(*STORY), box(p("Like this story? Get unlimited access for £3 a month."), "<a href=/s>Subscribe</a> <a href=/in>Sign in</a>"), head=ld(isAccessibleForFree=False)), STORY[:2]),
    "paid part sent whole": (story(p(STORY[0]) + f'<div class="z4">{p(*STORY[1:4])}</div>', head=ld(isAccessibleForFree=False, hasPart={"cssSelector": ".z4"})), STORY[:4]),
    "brief that takes a minute": (story(LEAD, head=ld(timeRequired="PT1M")), STORY[:2]),
    "on paywalls": about("Island paper puts up a paywall", "The Orrin Gazette began charging for its website on Monday, ending twenty years of free access.", "Readers now meet the words “Subscribe to continue reading” after three articles, and plans start at £4 a month."),
    "on cookies": about("Council fined over its cookie banner", "The council has been fined for setting advertising cookies before visitors to its website gave their consent.", "Its banner offered an Accept all button but no way to refuse, and shared personal data with 140 partners, the regulator found."),
    "on captchas": about("Are you a robot? Ticket site locks out pensioners", "A captcha that asks buyers to verify they are human has stopped dozens of pensioners from booking the ferry.", "The security check blocks any browser that it takes for a bot, and the operator has promised to replace it."),
    "on 404s": about("Page not found: council loses its archive", "Ten years of planning decisions return a 404 error after the council moved its website last week.", "The pages no longer exist at their old addresses, and links from search engines are broken, a spokesman admitted."),
    "advice": about("How to claim your ferry refund", "If your boat was cancelled last week, you can claim the fare back until the end of March.", "Take your ticket to the harbour office, or log in to your account and choose the crossing that you missed."),
}  # fmt: skip


@pytest.mark.parametrize("name", FAULTS)
def test_fault_is_named(name):
    reasons, html = FAULTS[name]
    result = parcferme.extract(html, URL)
    assert str(result.reason if isinstance(result, parcferme.Failure) else result.suspect) in reasons.split()


@pytest.mark.parametrize("url", [URL, None, "https://tidemark.example/n/7"])
@pytest.mark.parametrize("name", STORIES)
def test_story_is_whole_and_beyond_doubt(name, url):
    html, lines = STORIES[name]
    result = parcferme.extract(html, url)
    assert isinstance(result, parcferme.Article), result
    assert result.suspect is None
    assert [result.text.count(line) for line in lines] == [1] * len(lines)
    assert not any(stray in result.text for stray in (OTHERS[0][1], COMMENT[-40:], "Sign up", "£3 a month"))


SLIDES = "".join(f'<div><img src="/{n}.jpg"><p>{n + 1}/50 {blurb}</p></div>' for n, (_, blurb) in enumerate(OTHERS))
EXCERPTS = cards('<h3><a href="/local/{n}">{title}</a></h3><p>{blurb} Those who were there said later that […]</p>')


@pytest.mark.parametrize("text", [p(*STORY[:4]) + SLIDES + p(*STORY[4:]), p(*STORY) + EXCERPTS])
def test_captions_and_excerpts_are_left_out(text):
    result = parcferme.extract(story(text), URL)
    assert (result.text, result.suspect) == ("\n\n".join(STORY), None)


def test_gallery_that_is_the_story_keeps_its_captions():
    assert OTHERS[3][1] in parcferme.extract(story(p(STORY[0]) + SLIDES), URL).text
