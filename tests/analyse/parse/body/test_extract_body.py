import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parcferme.analyse.parse.body.extract import extract_body
from parcferme.analyse.parse.page import Page

TITLE = "Harbour ferry returns after a winter of repairs"
STORY = [
    "The Eddering ferry carried its first passengers of the year on Monday, five months after a storm split its hull.",
    "Shipwrights replaced a third of the planking and fitted a new engine, at a cost that the council put at £410,000.",
    "Islanders had been making a two-hour detour by road, and the school had moved its lessons to start an hour later.",
    "The summer timetable begins on 1 June, when the boat will cross every forty minutes until ten in the evening.",
]
OTHER = [
    "A bakery that has stood on the market square since 1911 is to close, its owners told their customers on Friday.",
    "They blamed the price of flour and of power, and said that nobody in the family wanted to take over the ovens.",
    "The building has been sold to a firm of architects, which plans to keep the tiled front and the painted sign.",
    "Regular customers have started a collection for the nine staff, some of whom have worked there for thirty years.",
    "A last batch of the seed loaf for which the shop is known will be given away on the final morning of trading.",
]
HINDI = [
    "नदी पर बना नया पुल सोमवार को आम लोगों के लिए खोल दिया गया। इसे बनाने में तीन साल का समय लगा।",
    "अधिकारियों ने बताया कि पुल से दोनों जिलों के बीच की दूरी चालीस किलोमीटर कम हो जाएगी।",
    "गांव के लोगों ने कहा कि अब बरसात में बच्चों को नाव से स्कूल नहीं जाना पड़ेगा।",
]
JAPANESE = [
    "港の渡し船が月曜日、五か月ぶりに運航を再開した。冬の嵐で船体が壊れ、修理が続いていた。",
    "町によると、修理では板の三分の一を取り替え、新しいエンジンも取り付けたという。",
    "夏の時刻表は六月一日から始まり、夜十時まで四十分おきに運航する予定だ。",
]
THAI = [
    "เรือข้ามฟากกลับมาให้บริการอีกครั้งเมื่อวันจันทร์ หลังจากหยุดซ่อมแซมนานห้าเดือนเพราะพายุฤดูหนาว",
    "เจ้าหน้าที่กล่าวว่าช่างได้เปลี่ยนไม้กระดานหนึ่งในสามของลำเรือ และติดตั้งเครื่องยนต์ใหม่เรียบร้อยแล้ว",
    "ตารางเดินเรือฤดูร้อนจะเริ่มในเดือนมิถุนายน โดยเรือจะออกทุกสี่สิบนาทีจนถึงเวลาสี่ทุ่มของทุกวัน",
]


def paragraphs(texts):
    return "".join(f"<p>{text}</p>" for text in texts)


def page(story, after="", before="", title=TITLE, tag="article"):
    return Page(
        f"<title>{title} | Coast Post</title><body>{before}<header><a href=/>Coast Post</a>"
        "<nav><a href=/news>News</a> <a href=/sport>Sport</a></nav></header>"
        f"<main><{tag} class=k1><h1>{title}</h1><div class=byline>By Ida Marsh</div><time>3 March 2026</time>"
        f"<div class=k2>{story}</div></{tag}>{after}</main><footer><p>© 2026 Coast Post. Our terms apply.</p></footer>",
        "https://coastpost.example/news/ferry",
    )


@pytest.mark.parametrize("story", [STORY, STORY[:2], STORY[:1], HINDI, JAPANESE, THAI])
def test_the_story_alone_is_kept_in_any_script(story):
    body = extract_body(page(paragraphs(story)))
    assert body.text == "\n\n".join(story)
    assert [body.text[part.start : part.end] for part in body.paragraphs] == story
    assert (body.first.text(), body.last.text()) == (story[0], story[-1])


INTRUDERS = {
    "pointer": "<p><b>Read also:</b> <a href=/a>Bakery on the market square is to close after a century</a></p>",
    "pointer without a link": "<p>ALSO READ | Bakery on the market square is to close after a century.</p>",
    "Hindi pointer": "<p>ये भी पढ़ें- अगले महीने से महंगे होंगे बिजली से चलने वाले स्कूटर</p>",
    "caption": f"<figure><img src=a><figcaption>{OTHER[0]}</figcaption></figure>",
    "caption in a paragraph": f"<figure><img src=a><p>{OTHER[0]}</p></figure>",
    "caption by name": f"<div class=k9><img src=a><p class=caption>{OTHER[0]}</p></div>",
    "hidden text": f"<div style='display:none'>{paragraphs(OTHER)}</div>",
    "text hidden from readers": f"<p aria-hidden=true class=visually-hidden>{OTHER[0]}</p>",
    "advertisement": "<p>Advertisement</p>",
    "second copy": f"<div class=k3>{paragraphs(STORY[:2])}</div>",
    "pull quote": "<blockquote class=k4>five months after a storm split its hull</blockquote>",
    "sign-up form": "<form><p>Get the best of the coast in your inbox daily.</p><input><button>Go</button></form>",
    "teasers": f"<aside><h3>More news</h3><a href=/a>Bakery to close</a><p>{OTHER[0]}</p></aside>",
}


@pytest.mark.parametrize("intruder", INTRUDERS)
def test_what_interrupts_the_story_is_left_out(intruder):
    html = paragraphs(STORY[:2]) + INTRUDERS[intruder] + paragraphs(STORY[2:])
    assert extract_body(page(html)).text == "\n\n".join(STORY)


def test_a_pointer_on_a_line_of_a_paragraph_is_left_out():
    html = paragraphs([STORY[0], f"{STORY[1]}<br>Read more: <a href=/a>Bakery to close</a><br>{STORY[2]}", STORY[3]])
    assert extract_body(page(html)).text.split() == " ".join(STORY).split()


NEXT = f"<h1>Bakery to close after a century</h1><div class=k2>{paragraphs(OTHER)}</div>"
REMARKS = "".join(f"<div class=k6><b>reader{n}</b> 4 March<p>{text}</p></div>" for n, text in enumerate(OTHER))
FOLLOWERS = {
    "next story": ("article", f"<article class=k1>{NEXT}</article>"),
    "next story in a div": ("div", f"<div class=k1>{NEXT}</div>"),
    "next story under a smaller heading": ("article", f"<article class=k1>{NEXT.replace('h1', 'h2')}</article>"),
    "named comments": ("div", f"<div id=comments>{paragraphs(OTHER)}</div>"),
    "unnamed comments": ("div", f"<section class=k5><h2>5 comments</h2>{REMARKS}</section>"),
    "readers' views": ("article", f"<section class=k5><h2>What readers say</h2>{REMARKS}</section>"),
    "dialog": ("div", f"<div role=dialog>{paragraphs(OTHER)}<button>Agree</button></div>"),
    "sidebar": ("div", f"<aside>{paragraphs(OTHER)}</aside>"),
    "copy for small screens": ("div", f"<div class=k7>{paragraphs(STORY[:3])}</div>"),
}


@pytest.mark.parametrize("follower", FOLLOWERS)
def test_longer_text_after_the_story_is_left_out(follower):
    tag, html = FOLLOWERS[follower]
    assert extract_body(page(paragraphs(STORY[:3]), after=html, tag=tag)).text == "\n\n".join(STORY[:3])


def test_subheadings_lists_quotes_and_tables_are_kept():
    middle = (
        "<h2>Fares</h2><ul><li>Adults pay £3<li>Children go free<li>Bicycles cost £1</ul>"
        "<blockquote><p>She has never run so sweetly.</p></blockquote>"
        "<table><tr><th>Day<th>First boat<tr><td>Monday<td>06:40<tr><td>Sunday<td>08:00</table>"
    )
    body = extract_body(page(paragraphs(STORY[:2]) + middle + paragraphs(STORY[2:])))
    kinds = [part.kind for part in body.paragraphs]
    assert kinds == ["prose"] * 2 + ["heading"] + ["item"] * 3 + ["quote"] + ["row"] * 3 + ["prose"] * 2
    assert "Monday | 06:40" in body.text


def test_a_table_of_linked_names_that_ends_the_story_is_kept():
    rows = "".join(f"<tr><td>{n}<td><a href=/crew/{n}>Crew number {n}</a><td>{50 - n}" for n in range(1, 11))
    body = extract_body(
        page(f"{paragraphs(STORY[:2])}<h2>Results</h2><table><tr><th>Pos<th>Crew<th>Points{rows}</table>")
    )
    assert body.text.endswith("10 | Crew number 10 | 40")


def test_a_story_split_over_boxes_is_whole():
    parts = [STORY[:3], [STORY[3]], OTHER[:2]]
    html = "<div class=k8>Advertisement</div>".join(
        f"<div><div class=k3>{paragraphs(part)}</div></div>" for part in parts
    )
    assert extract_body(page(html)).text == "\n\n".join(STORY + OTHER[:2])


def test_every_entry_of_a_live_blog_is_kept():
    entries = "".join(
        f"<article><time>1{n}:05</time><h2>Update {n}</h2><p>{text}</p><a href=#{n}>Copy link</a></article>"
        for n, text in enumerate(OTHER)
    )
    text = extract_body(page(paragraphs(STORY[:2]), after=f"<div>{entries}</div>")).text
    assert all(entry in text for entry in STORY[:2] + OTHER)
    assert "Copy link" not in text


def test_a_page_that_is_hidden_until_its_script_runs_is_read():
    assert extract_body(Page(f"<div hidden><h1>{TITLE}</h1>{paragraphs(STORY)}</div>", None)).text == "\n\n".join(STORY)


@pytest.mark.parametrize(
    "opening", ["Related charges were dropped", "Read more slowly, he said,", "Related-party loans rose"]
)
def test_a_sentence_that_only_opens_like_a_pointer_is_kept(opening):
    story = [*STORY[:2], f"{opening} after the council met the owners of the boat on Friday.", *STORY[2:]]
    assert extract_body(page(paragraphs(story))).text == "\n\n".join(story)


def test_links_are_absolute_and_from_the_story_alone():
    linked = STORY[0].replace("ferry", "<a href=../boats>ferry</a><a href='javascript:x()'></a><a href=#n>*</a>")
    assert extract_body(page(paragraphs([linked, *STORY[1:]]))).links == ("https://coastpost.example/boats",)


def test_a_page_of_links_has_no_body():
    body = extract_body(Page("<ul>" + "".join(f"<li><a href=/{n}>Section {n}</a>" for n in range(30)), None))
    assert (body.text, body.confidence, len(body.blocks)) == ("", 0, 30)


@pytest.mark.parametrize(
    ("opening", "piece"),
    [
        ("", "<p>Lap {} passed with no change at the front of the race.</p>"),
        ("<table>", "<tr><td>{}<td>Okonde<td>1:31.2"),
    ],
)
def test_a_very_long_story_is_not_cut(opening, piece):
    body = extract_body(page(paragraphs(STORY) + opening + "".join(map(piece.format, range(5000))) + "</table>"))
    assert body.text.count("Okonde") + body.text.count("Lap ") == 5000


PIECES = ["<p>", "<div hidden>", "</div>", "<h1>", "</h1>", "<span class=modal>", "<li>", "<ul>", "<article>", "<br>"]
PIECES += ["<table><tr><td>", "<td>", "<a href=x>", "<pre>", "</article>", "\0", "&#0;", *STORY]


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=8), max_size=30).map("".join))
def test_any_markup_gives_a_sound_body_and_leaves_the_tree_alone(html):
    read = Page(html, None)
    before = read.tree.html
    body = extract_body(read)
    spans = [body.text[part.start : part.end] for part in body.paragraphs]
    assert spans == [block.text for block in body.blocks if block.chosen]
    assert all(span.strip() and "\n\n" not in span and "\0" not in span for span in spans)
    assert 0 <= body.confidence <= 1
    assert read.tree.html == before


CASES = Path(__file__).parents[3] / "cases"
ROWS = map(json.loads, (CASES / "expected.jsonl").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("case", [row for row in ROWS if row["outcome"] == "article"], ids=lambda row: row["file"])
def test_reported_faults_stay_fixed(case):
    text = extract_body(Page((CASES / case["file"]).read_text(encoding="utf-8"), case["url"])).text
    assert [snippet for snippet in case["with"] if snippet not in text] == []
    assert [snippet for snippet in case["without"] if snippet in text] == []
    assert [snippet for snippet in case["once"] if text.count(snippet) != 1] == []
