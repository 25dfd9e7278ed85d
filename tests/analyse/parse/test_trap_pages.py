"""Pages that pass for a story and are none, and honest stories that resemble them."""
# ruff: noqa: E501

import json

import pytest

import parcferme

URL = "https://millrace.example/news/weir-to-be-rebuilt-after-floods-48213"
TITLE = "Calder weir to be rebuilt after winter floods"
STORY = (
    "The Calder weir will be rebuilt next summer at a cost of 3.1 million pounds, the river authority announced on Tuesday.",
    "Two of its five gates were torn away in the January floods, and the pool above it has since dropped by almost a metre.",
    "Chief engineer Hana Brandvold said the new weir would have a fish pass and gates that open by themselves in high water.",
    "The rowing club has cancelled its regatta for the second year, and a boatyard upstream has laid off four of its staff.",
    "Half of the money will come from a national fund, and the rest from a levy on the three councils along the valley.",
    "Work is due to start in June, once the salmon have passed, and the towpath will be closed for about nine months.",
)
NEXT = (
    "A cheese maker from Upper Holme has taken the top prize at the county show for the third year in a row, beating ninety rivals.",
    "Judges said that the blue ewe's cheese, which is ripened in a disused railway tunnel, was the best they had tasted in a decade.",
    "The dairy now plans to double its flock, and has applied for permission to open a shop and a tea room beside the tunnel.",
)
HINDI_TITLE = "बाढ़ के बाद कालदा बांध का होगा पुनर्निर्माण"
HINDI = (
    "कालदा बांध का पुनर्निर्माण अगली गर्मियों में 31 करोड़ रुपये की लागत से होगा, सिंचाई विभाग ने मंगलवार को यह घोषणा की।",
    "जनवरी की बाढ़ में इसके पांच में से दो फाटक बह गए थे और तब से जलस्तर करीब एक मीटर नीचे जा चुका है।",
    "मुख्य अभियंता हेमा बिष्ट ने बताया कि नए बांध में ऐसे फाटक लगेंगे जो पानी बढ़ने पर खुद ही खुल जाएंगे।",
)
SPANISH_TITLE = "La presa del Calder se reconstruirá tras las riadas"
SPANISH = (
    "La presa del Calder se reconstruirá el próximo verano con un coste de tres millones de euros, anunció el martes la confederación.",
    "Dos de sus cinco compuertas fueron arrancadas por las riadas de enero y el nivel del agua ha bajado casi un metro.",
)
OTHERS = (
    ("Market hall clock strikes again after ten years", "A retired fitter mended the movement in his shed, using drawings from 1904."),
    ("Night buses return to the valley in October", "The operator has found six new drivers and will run hourly until three."),
    ("Allotment holders win their fight over rents", "The parish council has withdrawn a rise that would have doubled the yearly fee."),
    ("Old cinema is sold to a climbing club", "Walls will go up where the screen stood, and the balcony becomes a cafe."),
    ("Otters seen below the town bridge", "Volunteers filmed a mother and two cubs on three mornings last week."),
)  # fmt: skip


def p(*lines):
    return "".join(f"<p>{line}</p>" for line in lines)


def box(*parts):
    return f'<div class="z{len(parts[0]) % 9}">{"".join(parts)}</div>'


def link(label, href="/offer"):
    return f'<a href="{href}">{label}</a>'


def button(*labels):
    return "".join(f"<button>{label}</button>" for label in labels)


def declared(title=TITLE, **fields):
    item = {"@type": "NewsArticle", "headline": title, "datePublished": "2026-04-07"} | fields
    return f'<script type="application/ld+json">{json.dumps(item)}</script>'


def page(main, title=TITLE, head="", after=""):
    menu = "".join(f"<li>{link(name, f'/{name}')}</li>" for name in ("News", "Sport", "Farming", "Events"))
    return (
        f'<!DOCTYPE html><html><head><meta charset="utf-8"><title>{title} - Millrace</title><meta property="og:title" content="{title}">'
        f'{head}<script src="/m.js"></script></head><body><header>{link("Millrace", "/")}<nav><ul>{menu}</ul></nav></header>'
        f"<main>{main}</main>{after}<footer>{link('Contact', '/contact')}<p>© 2026 Millrace Media</p></footer></body></html>"
    )


def story(body, below="", title=TITLE, after="", **fields):
    byline = (
        '<div>By <a rel="author" href="/p/okafor">Nell Okafor</a> <time datetime="2026-04-07">7 April 2026</time></div>'
    )
    return page(
        f"<article><h1>{title}</h1>{byline}<div>{body}</div>{below}</article>", title, declared(title, **fields), after
    )


def main_entity(body, **fields):
    item = {"@type": "NewsArticle", "headline": TITLE, "datePublished": "2026-04-07"} | fields
    return story(body, **{"@type": "WebPage", "mainEntity": item})


def notice(heading, *lines, controls="", title=TITLE):
    return page(box(f"<h1>{heading}</h1>", p(*lines), controls), title)


def cards(make):
    return "".join(make(title, blurb, f"/news/item-{at}") for at, (title, blurb) in enumerate(OTHERS))


LOGIN = '<form><label>Email</label><input type="email"><label>Password</label><input type="password"><button>Go</button></form>'
PAID_PART = {"@type": "WebPageElement", "isAccessibleForFree": False, "cssSelector": ".rest"}
BIRTH = (
    '<form><select name="d"></select><select name="m"></select><select name="y"></select><button>Enter</button></form>'
)
COMMENTS = [f"I have lived by this river for {years} years and nobody from the authority has ever asked us what we think about any of it, so I will believe it when I see the diggers." for years in range(11, 51)]  # fmt: skip

NO_WHOLE_STORY = {
    "teaser above plans": story(p(*STORY[:3]), box("<h3>Good journalism costs money</h3>", "<ul><li>Monthly £6.99</li><li>Yearly £59</li></ul>", link("Choose monthly"), link("Choose yearly"), p("Have a plan? " + link("Log in", "/login")))),
    "teaser above a named empty box": story(p(*STORY[:2]), '<div id="paywall-container" class="paywall"></div>'),
    "teaser that fades above an empty offer": story(f'<div class="article-body--truncated fade-out">{p(*STORY[:2])}</div>', '<div class="piano-offer"></div>'),
    "teaser above a named box in Finnish": story(p(*STORY[:3]), '<div class="paywall"><h3>Tilaajille</h3><p>Tämä juttu on vain tilaajien luettavissa.</p><a href="/tilaa">Tilaa nyt</a></div>'),
    "teaser above a registration form": story(p(*STORY[:3]), box("<h3>Tell us who you are</h3><p>It takes a minute, costs nothing and opens every Millrace report.</p>", LOGIN)),
    "longer teaser above a password": story(p(*STORY, *NEXT), box("<h3>Members carry on from here</h3><p>Enter your details and the page will open in full.</p>", LOGIN)),
    "teaser under a meter's dialog": story(p(*STORY[:2]), after='<div role="dialog"><h2>That was five of five</h2><p>Your monthly ration renews on 1 May. Or get everything now for £1.</p><a href="/offer">Get everything</a></div>'),
    "teaser above a read-on link": story(p(*STORY[:2]), p(link("Read the full story at Valley Times", "https://valleytimes.example/weir"))),
    "teaser above a continue button": story(p(*STORY[:2]), button("Continue reading")),
    "teaser with scrambled rest": story(p(*STORY[:2]) + '<div class="obfuscated">' + p("Dijfg fohjoffs Ibob Csboewpme tbje uif ofx xfjs xpvme ibwf b gjti qbtt boe hbuft uibu pqfo cz uifntfmwft jo ijhi xbufs.", "Uif spxjoh dmvc ibt dbodfmmfe jut sfhbuub gps uif tfdpoe zfbs, boe b cpbuzbse vqtusfbn ibt mbje pgg gpvs pg jut tubgg.", "Ibmg pg uif npofz xjmm dpnf gspn b obujpobm gvoe, boe uif sftu gspn b mfwz po uif uisff dpvodjmt bmpoh uif wbmmfz.") + "</div>"),
    "teaser that trails off": story(p(STORY[0], "Two of its five gates were torn away in the January floods, and the pool above it has since...")),
    "teaser above grey bars": story(p(STORY[0]) + '<div class="skeleton"></div>' * 5),
    "Hindi teaser for the app": story(p(*HINDI[:2]), box("<p>अधूरा नहीं! पढ़िए पूरा, सिर्फ़ हमारे ऐप पर</p>", link("ऐप डाउनलोड करें", "https://apps.example/m")), HINDI_TITLE),
    "Hindi teaser above plans": story(p(*HINDI[:2]), box("<h3>सच्ची पत्रकारिता का साथ दें</h3>", p("₹99 मासिक", "₹799 वार्षिक"), button("अभी खरीदें"), link("लॉगिन", "/login")), HINDI_TITLE),
    "Spanish teaser": story(p(*SPANISH), box("<h3>Hazte premium desde 1 €</h3><p>Todo el periodismo de Millrace, sin límites.</p>", link("Lo quiero"), " ", link("Ya tengo cuenta", "/acceso")), SPANISH_TITLE),
    "age wall": notice("Are you old enough?", "This section covers wine, beer and spirits, and is meant for adults of legal drinking age in their country of residence.", "Enter a date of birth below. It is used only for this check and is not stored.", controls=BIRTH),
    "age wall under the headline": story(p("This report contains material that is suitable only for adults. By going on you confirm that you are at least 18 years old."), button("I am over 18", "Leave")),
    "Hindi age wall": notice("आयु की पुष्टि", "यह सामग्री केवल वयस्कों के लिए है। आगे जाने से पहले बताइए कि आपकी उम्र 18 वर्ष या उससे अधिक है या नहीं।", controls=button("हाँ", "नहीं"), title=HINDI_TITLE),
    "Polish consent wall": notice("Cenimy prywatność", "My i nasi partnerzy przechowujemy informacje na urządzeniu, takie jak pliki cookie, i przetwarzamy dane osobowe w celu wyświetlania reklam.", "Zgodę można wycofać w dowolnym momencie w ustawieniach prywatności serwisu.", controls=button("Przejdź do serwisu", "Ustawienia")),
    "waiting room": notice("You are in the queue", "Millrace is very busy at the moment. The estimated wait is four minutes, and this page will refresh by itself.", "Closing the window means losing the place in line.", title="Waiting room"),
    "rate limit": notice("Slow down a little", "Too many pages were requested from this network in a short time. Access will be restored in about ten minutes.", title="Millrace"),
    "geo-block": notice("A note to readers abroad", "Millrace is currently closed to visitors from the European Economic Area because of data protection rules.", "We are looking at technical options that would let us offer our journalism there again.", title="Millrace"),
    "geo-block under the headline": story(p("For licensing reasons this content cannot be shown in your territory. We apologise for the inconvenience and hope you enjoy the rest of the site.")),
    "withdrawn story": story(p("This article was removed on 9 April 2026 because it did not meet our editorial standards. We apologise to readers for the error.")),
    "expired agency story": notice("Licence ended", "Agency stories stay on Millrace for thirty days only, and the licence for this one has run out.", "The latest news from the valley is on the front page.", title="Millrace"),
    "maintenance": notice("Back shortly", "Millrace is moving to new servers tonight. The work began at 22:00 and should be finished by 02:00 on Wednesday.", "The printed paper is not affected and will be delivered as usual.", title="Back shortly"),
    "Hindi maintenance": notice("हम जल्द लौटेंगे", "वेबसाइट को बेहतर बनाने का काम चल रहा है। सेवाएं सुबह चार बजे तक फिर से शुरू हो जाएंगी। असुविधा के लिए खेद है।", title="मिलरेस"),
    "Italian soft 404": notice("Ops, qualcosa manca", "Il contenuto richiesto è stato spostato oppure non è mai esistito. Dalla prima pagina si raggiungono tutte le notizie di oggi.", title="Millrace"),
    "database error": "<html><head><title>Millrace</title></head><body><b>Fatal error</b>: Uncaught PDOException: SQLSTATE[HY000] [2002] Connection refused in /var/www/html/lib/db.php:41 Stack trace: #0 /var/www/html/index.php(12): connect() #1 {main} thrown in <b>/var/www/html/lib/db.php</b> on line <b>41</b></body></html>",
    "parked domain": notice("millrace.example is for sale", "This premium domain name is available for purchase. Secure payment and a quick transfer are guaranteed by the broker.", "Prices start at 2,400 dollars, and monthly instalments are possible.", controls=link("Make an offer"), title="millrace.example is for sale"),
    "login page": notice("Welcome back to Millrace", "One account gives access to the website, the app and the digital edition of the paper, on up to five devices.", "Print customers can link a delivery number after signing in.", controls=LOGIN, title="Welcome back to Millrace"),
    "redirect page": page(p("This story has moved to a new address on the Valley Times, our sister paper. The browser should go there in five seconds."), head='<meta http-equiv="refresh" content="5; url=https://valleytimes.example/weir">'),
    "unfilled template": story(p("{{ article.standfirst }}", "{{ paragraph.text }} {{ paragraph.footnote | default('') }} {{ article.body | safe }} {{ article.correction.text }} {{ article.credit }}")),
    "shell with its description": page(f'<div id="story"><h1>{TITLE}</h1>{p(STORY[0])}<div class="spinner"></div></div>', head=declared(description=STORY[0])),
    "tag page": page("<h1>Everything about the river Calder</h1>" + p("The Calder rises on the moors and runs for forty miles. Here is all of our reporting on its floods, its wildlife and its bridges.") + cards(lambda title, blurb, href: box(f"<h3>{link(title, href)}</h3>", p(blurb), "<time>3 April 2026</time>")), "Everything about the river Calder"),
    "listing whose cards are links": page("<h1>Latest news from the valley</h1>" + cards(lambda title, blurb, href: link(box(f"<h3>{title}</h3>", p(blurb)), href)), "Latest news from the valley"),
    "search results": page("<h1>Results for weir rebuilt floods</h1>" + cards(lambda title, blurb, href: box(f"<h3>{title}</h3>", p(blurb), link("Open", href))), "Results for weir rebuilt floods"),
    "video with a blurb": story('<video src="/v.mp4"></video>' + p("Watch: drone pictures show the damage at the Calder weir, which is to be rebuilt next summer after the winter floods.")),
    "first slide of a gallery": story('<img src="/1.jpg"><div>Picture 1 of 14</div>' + p(STORY[1]), link("Next picture", URL + "?slide=2")),
    "first of three pages by number": story(p(*STORY), box("<span>1</span> ", link("2", URL + "/2"), " ", link("3", URL + "/3"))),
    "first page, next at another id": story(p(*STORY), box(link("Next page »", "/news/weir-to-be-rebuilt-after-floods-48214"))),
    "first page, by offset": story(p(*STORY), box(link("Next page", URL + "?start=1"))),
    "last of three pages": story(p(*STORY[3:]), box(link("Previous", URL + "?page=2"), " <span>Page 3 of 3</span>")),
    "teaser that stops dead": story(p(*STORY[:2], "Chief engineer Hana Brandvold said the new weir would have a fish pass and gates that open by")),
    "teaser above a survey": story(p(*STORY[:2]), box("<h3>Answer one question to see the rest</h3>", button("Start"))),
    "teaser padded with filler": story(p(STORY[0], "Lorem ipsum dolor sit amet, consectetur adipiscing elit, sed do eiusmod tempor incididunt.")),
    "teaser whose paid flag is in broken data": story(p(*STORY[:2]), isAccessibleForFree=False).replace("false}", "false,}"),
    "long teaser of a story that its data holds": story(p(*STORY, *NEXT), isAccessibleForFree=False, articleBody=" ".join([*STORY, *NEXT, *COMMENTS[:12]])),
    "author's page": page("<h1>Nell Okafor</h1>" + p("Nell Okafor has covered the valley for Millrace since 2015. She writes about rivers, farming and local government.") + "<h2>Latest</h2>" + cards(lambda title, _, href: box(link(title, href))), "Nell Okafor"),
    "product": page("<h1>Calder waxed cotton fishing jacket</h1><div>£129.00</div>" + p("A hard-wearing fishing jacket in waxed cotton, cut long for wading and lined with brushed tartan for cold mornings."), "Calder waxed cotton fishing jacket"),
    "old browser": notice("Your browser is out of date", "Millrace no longer works in this browser. Install a recent version of Firefox, Chrome or Safari to go on.", title="Your browser is out of date"),
    "teaser whose part is declared paid": story(p(*STORY[:2]), hasPart=PAID_PART),
    "teaser whose paid part has a tag": story(p(*STORY[:4]), hasPart=[PAID_PART | {"cssSelector": "div.rest"}]),
    "teaser declared paid as the main entity": main_entity(p(*STORY[:2]), isAccessibleForFree="False"),
    "teaser whose main entity counts its words": main_entity(p(*STORY[:3]), wordCount=1400),
    "paid teaser above an offer": story(p(*STORY[:4]), box("<h3>News worth paying for</h3>", link("Get started")), isAccessibleForFree=False),
    "teaser above an aside": story(p(*STORY[:3]), f"<aside>{p('£4.99 a month.')}{link('Subscribe')}{p('Already a subscriber? ' + link('Log in', '/in'))}</aside>"),
    "teaser above a way in": story(p(*STORY[:3]), box(link("Subscribe now"), p("Already a subscriber? " + link("Log in", "/in")))),
    "longer teaser above a named gate": story(p(*STORY[:5]), f'<div class="reader-gate"><h3>Get the whole picture</h3>{link("Go")}</div>'),
    "teaser above a plug-in's refusal": story(p(*STORY[:2]) + box(p("You must be logged in to view this content."))),
    "teaser above a choice of accounts": story(p(*STORY[:2]), box("<h3>One free account, all of Millrace</h3>", button("Continue with email"))),
    "teaser sold singly": story(p(*STORY[:3]), box(p("Buy this article for 49p"), button("Pay"))),
    "teaser under a badge": story(p(*STORY[:2])).replace("</h1>", "</h1><div>Subscribers only</div>"),
    "teaser marked as cut": story(f'<div class="is-truncated">{p(*STORY[:3])}</div>'),
    "teaser for the printed paper": story(p(*STORY[:2], "For the full story, pick up this week's Millrace, on sale now.")),
    "teaser above a way in, in Swedish": story(p(*STORY[:2]), box(link("Köp nu", "/kop"), p("Redan prenumerant? " + link("Logga in", "/konto")))),
    "Hindi teaser under a meter": story(p(*HINDI), box(p("आप इस महीने की पांचों खबरें पढ़ चुके हैं।"), link("प्लान देखें")), HINDI_TITLE),
    "standfirst above an empty box": story(p(STORY[0]), '<div class="article-body"></div>'),
    "writer's note without the story": story("", box(p("Nell Okafor is our chief reporter. She came from a radio station in the north, and has twice been journalist of the year."))),
    "rules for comments without the story": story("", box(p("Comments are read before they appear. Any that are abusive or off the subject will be deleted without warning."))),
    "publisher's blurb far under the headline": story("", cards(lambda title, _, href: box(f"<h3>{link(title, href)}</h3>")) * 2 + box(p("The most widely sold paper between the moors and the Calder, out every Thursday since 1871, and still owned by the family that founded it")), description=STORY[0]).replace("<title>", f'<meta name="description" content="{STORY[0]}"><title>'),
    "suspended host": "<title>Account suspended</title><h1>Account suspended</h1>" + p("The account for this website has been suspended. Its owner should contact the hosting provider for more information."),
    "teaser above a list of benefits": story(p(*STORY[:2]), box("<h3>Join Millrace Plus</h3><ul><li>No ads</li><li>A weekly newsletter</li></ul>", link("Subscribe"), p("Already a member? " + link("Log in", "/in")))),
    "teaser above a row for sharing": story(p(*STORY[:2]), box(link("Post", "#p"), link("Mail", "#m"), link("Comments", "#c")) + box(p("Buy this article for 49p"), button("Pay"))),
    "mailing list without the story": story("", box(p("Join 40,000 locals who start the day with our free morning email, packed with the news that matters."), '<form><input type="email"><button>Join</button></form>')),
    "comments without their story": page(f'<h1>{TITLE}</h1><div id="story"></div><section id="comments"><h2>40 comments</h2>{"".join(box("<b>reader</b>", p(line), link("Reply", "#r")) for line in COMMENTS)}</section>', head=declared()),
}  # fmt: skip

BRIEF = "The Calder weir footbridge was closed on Tuesday after floods loosened a pier, and will be rebuilt, the river authority said."
WALLS = ("Millrace will put up a paywall in May, and readers will need to subscribe to continue reading after five stories a month.", "The editor said that advertising no longer pays for the newsroom, which employs eleven reporters and two photographers.")  # fmt: skip
ERRORS = ("Thousands of taxpayers saw the message “404 page not found” on Monday, hours before the deadline for their returns.", "The revenue office said its site was down for maintenance for three hours, and that nobody would be fined for filing late.")  # fmt: skip
ADVICE = ("If you live near the Calder weir, you should move your car before Monday, when the floods are expected to return.", "You can collect sandbags from the depot on Mill Lane, and you do not need to bring proof of your address.")  # fmt: skip
AGES = ("Websites that sell alcohol must check that their visitors are at least 18 years old from July, the regulator said on Monday.", "A box that asks for a date of birth will no longer be enough, and fines can reach a tenth of a firm's turnover.")  # fmt: skip
PLEA = (
    f"The Millrace morning newsletter brings you all the news of the valley before breakfast, and it is {link('here')}."
)
WITNESSES = "Anyone who saw the gates give way is asked to write to inquiry@river.example before the end of May."
DISASTER = "आपदा विभाग के अनुसार कालदा बांध टूटने से पानी की आपूर्ति ठप है और आपात बैठक में पुनर्निर्माण का फैसला लिया गया है।"

WHOLE = {
    "brief of one sentence": (story(p(BRIEF)), [BRIEF]),
    "developing story": (story(p(BRIEF, "More to follow...")), [BRIEF]),
    "brief above a newsletter form": (story(p(*STORY[:2]), box("<h3>The valley in your inbox</h3><p>Our morning newsletter is free.</p>", '<form><input type="email"><button>Sign up</button></form>')), STORY[:2]),
    "brief above a login for comments": (story(p(*STORY[:3]), box("<h3>Comments</h3><p>Log in to have your say on this story.</p>", LOGIN)), STORY[:3]),
    "brief above a link to another story": (story(p(*STORY[:2]), box(f"<h3>{link(OTHERS[0][0], '/news/clock')}</h3>", p(OTHERS[0][1]), link("Read the full story", "/news/clock"))), STORY[:2]),
    "brief on a page that refreshes": (story(p(*STORY[:2])).replace("<title>", '<meta http-equiv="refresh" content="300"><title>'), STORY[:2]),
    "story inside a box named paywall": (story(f'{p(STORY[0])}<div class="paywall">{p(*STORY[1:])}</div>'), STORY),
    "story above an unused paywall slot": (story(p(*STORY), '<div id="paywall"></div>'), STORY),
    "story above the next story's link": (story(p(*STORY), box(link("Next »", "/news/cheese-prize-48214"))), STORY),
    "story about a paywall": (story(p(*WALLS), title="Millrace to put up a paywall in May"), WALLS),
    "story about an error": (story(p(*ERRORS), title="Tax site shows 404 page on deadline day"), ERRORS),
    "story about age checks": (story(p(*AGES), button("Share", "Print"), "Alcohol sites must check ages from July"), AGES),
    "advice to the reader": (story(p(*ADVICE), button("Share", "Print")), ADVICE),
    "Hindi brief": (story(p(HINDI[0]), title=HINDI_TITLE), HINDI[:1]),
    "Spanish brief": (story(p(*SPANISH), title=SPANISH_TITLE), SPANISH),
    "bare press release": (f"<html><head><title>{TITLE}</title></head><body><h1>{TITLE}</h1>{p(*STORY[:2])}</body></html>", STORY[:2]),
    "copies for phone and desk": (story(f'<div class="d-md-none">{p(*STORY)}</div><div class="d-none d-md-block">{p(*STORY)}</div>'), STORY),
    "phone's copy in one paragraph": (story(f'<div class="m">{p(" ".join(STORY))}</div><div class="d">{p(*STORY)}</div>'), STORY),
    "preview before the whole": (story(f'<div class="a">{p(STORY[0], STORY[1][:70] + "…")}</div><div class="b">{p(*STORY)}</div>'), [*STORY, STORY[1][:70]]),
    "next story under an h1": (story(p(*STORY), f"</article><article><h1>Cheese maker wins again</h1><div>{p(*NEXT)}</div>"), STORY),
    "next story under an h2": (story(p(*STORY), f'</article><article><h2>Cheese maker wins again</h2><div>By <a rel="author" href="/p/li">Tom Li</a> <time datetime="2026-04-06">6 April 2026</time></div><div>{p(*NEXT)}</div>'), STORY),
    "brief above a long thread": (story(p(*STORY[:2]), f'<section id="comments"><h2>40 comments</h2>{"".join(box("<b>reader</b>", p(line), link("Reply", "#r")) for line in COMMENTS)}</section>'), STORY[:2]),
    "story above an unnamed thread": (story(p(*STORY), f'<section><h2>40 comments</h2>{"".join(box("<b>reader</b> <i>2 hours ago</i>", p(line), link("Reply", "#r")) for line in COMMENTS)}</section>'), STORY),
    "story above a plea to its readers": (story(p(*STORY, PLEA)), STORY),
    "Hindi words that begin like 'you'": (page(f"<h1>{HINDI_TITLE}</h1>{p(DISASTER)}", HINDI_TITLE), [DISASTER]),
    "brief above an advertisement's placeholder": (story(p(BRIEF), '<div class="ad-skeleton"></div>'), [BRIEF]),
    "undated brief above other headlines": (page(f"<article><h1>{TITLE}</h1>{p(*STORY[:3])}</article>" + cards(lambda title, _, href: box(f"<h3>{link(title, href)}</h3>"))), STORY[:3]),
    "story above comments in no box": (story(p(*STORY), "".join(box(p(line), link("Reply", "#r")) for line in COMMENTS)), STORY),
    "story whose part is declared paid": (story(f'{p(STORY[0])}<div class="rest">{p(*STORY[1:])}</div>', hasPart=PAID_PART), STORY),
    "brief in an issue with paid stories": (story(p(*STORY[:2]), hasPart={"@type": "Article", "isAccessibleForFree": False}), STORY[:2]),
    "brief above a closed login dialog": (story(p(*STORY[:2]), after=f'<div aria-hidden="true">{p("Sign in with the details that you chose.")}{LOGIN}</div>'), STORY[:2]),
    "brief above a form for a briefing": (story(p(*STORY[:2]), box("<h3>Get the morning briefing</h3>", '<form><input type="email"><button>Continue</button></form>')), STORY[:2]),
    "brief above a gift link": (story(p(*STORY[:3]), box(button("Gift this article"), p("Subscribers can share ten stories a month."))), STORY[:3]),
    "brief in other words than its headline": (story(p(AGES[1]), title="Drink sellers face tougher online rules"), AGES[1:]),
    "brief above a bare menu": (story(p(*STORY[:2]), box(link("Subscribe"), link("Advertise", "/ads"), link("Log in", "/login"))), STORY[:2]),
    "brief above topics to follow": (story(p(*STORY[:3]), box(p("See more stories like this. Sign in to follow."), button("Rivers"))), STORY[:3]),
    "brief above a tag that names a gate": (story(p(BRIEF), f'<div class="tag-lock-gate">{link("Lock gates", "/t/gates")}</div>'), [BRIEF]),
    "story that ends in an address to write to": (story(p(*STORY, WITNESSES)), [*STORY, WITNESSES]),
    "story in a shell's data": (page('<div id="root"></div><script type="application/json">' + json.dumps({"story": {"headline": TITLE, "body": p(*STORY)}}) + "</script>"), STORY),
}  # fmt: skip


@pytest.mark.parametrize("name", NO_WHOLE_STORY)
def test_page_without_its_whole_story_is_never_ok(name):
    result = parcferme.extract(NO_WHOLE_STORY[name], URL)
    assert isinstance(result, parcferme.Failure) or result.suspect, result.text


@pytest.mark.parametrize("name", WHOLE)
def test_honest_story_is_ok_and_holds_each_line_once(name):
    html, lines = WHOLE[name]
    result = parcferme.extract(html, URL)
    assert isinstance(result, parcferme.Article), result
    assert result.suspect is None
    assert [result.text.count(line) for line in lines] == [1] * len(lines)
    assert not [line for line in (*NEXT, *COMMENTS, *OTHERS[0], PLEA[:40]) if line in result.text]


def test_closing_plea_for_gifts_is_left_out():
    plea = f"Millrace has no rich owner and cannot go on without your support, so {link('give what you can')} today."
    assert parcferme.extract(story(p(*STORY, plea)), URL).text == "\n\n".join(STORY)
