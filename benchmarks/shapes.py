"""Pages that grow in one way only, for `benchmarks.scale`. Each is a short story with one part repeated."""

import json
import re
from collections.abc import Callable
from dataclasses import dataclass

URL = "https://news.example/2026/03/harbour-wall"
_STORIES = {
    "en": (
        "Harbour wall to be repaired",
        "The council met on Monday and agreed to repair the harbour wall before the winter storms arrive again.",
        "Work will begin next month, Mayor Anna Weller said, and should take about eleven weeks to finish.",
        "Boats will moor at the north quay until then, and the ferry will keep to its usual timetable.",
    ),
    "hi": (
        "बंदरगाह की दीवार की मरम्मत होगी",
        "नगर परिषद ने सोमवार को बैठक में सर्दियों से पहले बंदरगाह की दीवार की मरम्मत कराने का फैसला किया।",
        "महापौर अनीता वर्मा ने कहा कि काम अगले महीने शुरू होगा और ग्यारह सप्ताह में पूरा हो जाएगा।",
        "तब तक नावें उत्तरी घाट पर खड़ी होंगी और नौका सेवा अपने तय समय पर चलती रहेगी।",
    ),
    "zh": (
        "港口防波堤将进行维修",
        "市议会周一召开会议，决定在冬季风暴到来之前修好港口的防波堤，预算为三百万元。",
        "市长王丽华表示，工程将于下个月开始，预计需要十一周左右的时间才能全部完成。",
        "在此期间，渔船将停靠在北码头，往返两岸的渡轮仍然按照原来的时间表运行。",
    ),
}
_SYLLABLES = {
    "en": "ba ko ri ne lu sa to mi de va pe zo",
    "hi": "रा मे सु की नो पा दे वी लो शा गु ता",
    "zh": "明 华 伟 芳 强 军 杰 涛 敏 静 磊 勇",
}


@dataclass(frozen=True)
class Shape:
    """In `unit`, `%n` is the number of the repeat, and `%A` and `%B` are names that no other repeat has."""

    unit: str
    count: int = 4_000
    """Of repeats, at the smaller size."""
    before: str = ""
    after: str = ""
    language: str = "en"
    place: str = "end"
    """`head`, `title`, `top` (under the headline), `end` (of the story), or `url`."""
    more: Callable[[int], str] | None = None
    """A second part that grows with the count."""

    def page(self, count: int) -> tuple[bytes, str]:
        parts = dict.fromkeys(("head", "title", "top", "end", "url"), "")
        grown = _repeated(self.unit, count, self.language)
        parts[self.place] = self.before + grown + self.after + (self.more(count) if self.more else "")
        title, *paragraphs = _STORIES[self.language]
        title += parts["title"]
        html = (
            f"<!doctype html><html lang={self.language}><meta charset=utf-8><title>{title}</title>{parts['head']}"
            f"<article><h1>{title}</h1>{parts['top']}{''.join(f'<p>{each}</p>' for each in paragraphs)}{parts['end']}"
            "</article></body></html>"
        )
        return html.encode(), URL + parts["url"]


def _repeated(unit: str, count: int, language: str = "en") -> str:
    if not re.search("%[nAB]", unit):
        return unit * count
    syllables = _SYLLABLES[language].split()

    def name(number: int) -> str:
        return "".join(syllables[number // 12**place % 12] for place in range(5)).title()

    return "".join(
        unit.replace("%n", str(n)).replace("%A", name(2 * n)).replace("%B", name(2 * n + 1)) for n in range(count)
    )


def _prose(unit: str, count: int = 500, language: str = "en") -> Shape:
    """All in one paragraph."""
    return Shape(unit, count, "<p>", language=language)


def _paragraphs(unit: str, count: int = 400, language: str = "en") -> Shape:
    return Shape(f"<p>{unit}</p>", count, language=language)


def _linked_data(opening: str, unit: str, closing: str, count: int = 2_000) -> Shape:
    return Shape(unit, count, f'<script type="application/ld+json">{opening}', f"{closing}</script>", place="head")


def _state(opening: str, unit: str, closing: str, count: int = 2_000) -> Shape:
    script = '<script id="__NEXT_DATA__" type="application/json">'
    return Shape(unit, count, script + opening, f"{closing}</script>")


_ARTICLE = json.dumps({"@type": "NewsArticle", "headline": _STORIES["en"][0]}).removesuffix("}")
_BOAT = "Boat %n came back to Eddering with the tide, its crew said."
_BYLINE = '<p class=byline>By <a rel=author href="/author/%n">%A %B</a></p>'

MARKUP = {
    "options": Shape("<option>x</option>", before="<select>"),
    "selected options": Shape("<option selected>x", before="<select>"),
    "attributes": Shape('a%n="x" ', before="<div ", after=">x"),
    "attributes with >": Shape('a%n=">" ', before="<div ", after=">x"),
    "attributes with <": Shape("".join(f'a%n-{n}="x" ' for n in range(99)) + 'b%n="<" ', 40, "<div ", ">x"),
    "attributes of an end tag": Shape('a%n="x" ', before="</div ", after=">"),
    "attributes of body": Shape("<body a%n=x>"),
    "attribute names": Shape("<br a%n=x b%n c%n d%n>", 1_000),
    "attribute names, few tags": Shape("<br " + "".join(f"a%n-{n} " for n in range(200)) + ">", 20),
    "tag names": Shape("<x-%n></x-%n>"),
    "end tag names": Shape("</x-%n>"),
    "unclosed bold": Shape("<b>x", 500),
    "nested divs": Shape("<div>", 9_000, after="x"),
    "nested spans": Shape("<span>", 9_000, after="x"),
    "nested formatting": Shape("<b><i><a href=/x>", 3_000, after="x"),
    "nested tables": Shape("<table><tr><td>", 2_000, after="x"),
    "nested lists": Shape("<ul><li>", 4_500, after="x"),
    "nested objects": Shape("<p><object>", 400, more=lambda count: "word " * 10 * count),
    "elements astray in a table": Shape("x<i>y</i><tr>", before="<table>"),
    "text astray in a table": Shape("some words<tr>", 2_000, "<table>"),
    "cells": Shape("<td>x", 2_000, "<table><tr>"),
    "rows": Shape("<tr><td>%n<td>Eddering" + "<td>4.5" * 8, 500, "<table>"),
    "forms": Shape("<form><input>x</form>", 2_000),
    "long class": Shape("ab", 40_000, '<div class="', '">x'),
    "long style": Shape("a:b;", 20_000, '<div style="', '">x'),
    "classes": Shape("c%n ", before='<p>a<span class="', after='">x'),
    "style rules": Shape(
        ".c%n{display:none}",
        2_000,
        "<style>",
        "</style><p>",
        more=lambda count: _repeated("a<span class=c%n>x</span>", count),
    ),
    "entities": _prose("&amp;&#x41;&notit", 2_000),
    "comments": _prose("a<!--x-->", 4_000),
    "unclosed comment": Shape("--x<!-", before="<!--"),
    "line breaks": _prose("<br> ", 4_000),
    "blank elements": Shape(" <i> </i>", 2_000, "<p>a", more=lambda count: "<br>b" * count),
    "links": _prose("<a href=/%n>x</a> ", 2_000),
    "links to sites": _prose("The <a href=https://%A.example/%n>report</a> is out. "),
    "hidden link labels": Shape(
        "The road is shut. ", 1_000, "<p>", more=lambda count: "<a href=/x>zq<span hidden>r</span></a> " * (count // 10)
    ),
    "menu items": Shape("<li><a href=/a>x</a>", before="<nav><ul>"),
    "superscripts": _prose("a<sup>1</sup>", 2_000),
    "stray end tags": _prose("word </q>", 4_000),
    "unfinished tags": _prose("<a ", 4_000),
    "templates": Shape("<template></template>"),
    "svg paths": Shape("<path d=1 />", before="<svg>"),
    "hidden parts": Shape("<div hidden id=a%n></div>", more=lambda count: "<script>x</script>" * count),
    "streamed parts": Shape(
        "<i id=q></i>",
        4_000,
        "<div id=s>",
        "x" * 99 + "</div>",
        more=lambda count: _repeated('<div hidden id=p%n>y</div><script>f("p%n","s")</script>', count // 100),
    ),
    "headings": Shape(f"<p>{_BOAT}</p><h2>Part %n</h2>", 400),
    "pager links": Shape('<a href="?page=%n">%n</a> ', 2_000, "<nav>Page "),
}
METADATA = {
    "headlines": Shape("<h1>Title %n</h1>", 1_000, place="top"),
    "metas": Shape('<meta name=description content="d %n">', place="head"),
    "title metas": Shape('<meta property=og:title content="Harbour %A">', 2_000, place="head"),
    "author metas": Shape('<meta name=author content="%A %B">', 2_000, place="head"),
    "date metas": Shape(
        '<meta property=article:published_time content="2026-03-02T10:00:00.%nZ">', 2_000, place="head"
    ),
    "keywords": Shape("%A,", 4_000, '<meta name=keywords content="', '">', place="head"),
    "long description": Shape("%A said so. ", 2_000, '<meta name=description content="', '">', place="head"),
    "long author": Shape("%A %B, ", 2_000, '<meta name=author content="', '">', place="head"),
    "long site name": Shape("%A | ", 2_000, '<meta property=og:site_name content="', '">', place="head"),
    "long title": Shape(" %A", 2_000, place="title"),
    "title in parts": Shape(" | %A", 2_000, place="title"),
    "long address": Shape("/%A-2026", 2_000, place="url"),
    "long query": Shape("a%n=b&", 2_000, "?", place="url"),
    "bylines": Shape(_BYLINE, 400, place="top"),
    "bylines in groups": Shape(
        "<div>" + "".join(_BYLINE.replace("%B", f"%B{end}") for end in "bcdfghklmn") + "</div>", 40, place="top"
    ),
    "bylines in divs": Shape("<div class=byline>By <span>%A %B</span></div>", 400, place="top"),
    "bylines in one line": Shape('By <a rel=author href="/author/%n">%A %B</a>, ', 400, "<div>", "</div>", place="top"),
    "deep bylines": Shape(_BYLINE, 190, "<div>" * 180, "</div>" * 180, place="top"),
    "sharing buttons": Shape("<div class=share>Share</div>with %A %B ", 1_500, place="top"),
    "long byline": Shape("%A %B and ", 1_000, "<p class=byline>By ", "Anna Weller</p>", place="top"),
    "times": Shape("<time datetime=2026-03-02T10:00:00.%nZ>2 March 2026</time> ", 500, place="top"),
    "JSON-LD articles": _linked_data("[", '{"@type":"NewsArticle","headline":"%A","author":"%A %B"},', "{}]"),
    "JSON-LD references": _linked_data(
        f'[{_ARTICLE},"author":{{"@id":"p0"}}}},', '{"@type":"Person","@id":"p%n","name":"%A %B"},', "{}]"
    ),
    "JSON-LD authors": _linked_data(f'{_ARTICLE},"author":[', '{"@type":"Person","name":"%A %B"},', "{}]}"),
    "JSON-LD breadcrumbs": _linked_data(
        '{"@type":"BreadcrumbList","itemListElement":[', '{"position":%n,"name":"%A"},', "{}]}"
    ),
    "JSON-LD body": _linked_data(f'{_ARTICLE},"articleBody":"', rf"{_BOAT}\n", '"}', 400),
    "broken JSON-LD": _linked_data(f"{_ARTICLE},", '"author":{"name":"%A', ""),
    "JSON-LD scripts": Shape(f'<script type="application/ld+json">{_ARTICLE}}}</script>', 1_000, place="head"),
    "embedded blocks": _state(f'{_ARTICLE},"body":[', f'{{"type":"paragraph","text":"{_BOAT}"}},', "{}]}", 400),
    "embedded stories": _state("[", f'{{"title":"%A","body":"<p>{_BOAT * 5}</p>"}},', "{}]", 400),
    "embedded lists": _state("", "[", ""),
    "script assignments": Shape('window.a%n = {"b": [', 2_000, "<script>", "</script>"),
}
TEXT = {
    "paragraphs": _paragraphs(_BOAT),
    "names": _paragraphs("The harbour master met %A %B in the town on Monday."),
    "names, one paragraph": _prose("The harbour master met %A %B on Monday. "),
    "list of names": _prose("%A %B, ", 1_000),
    "one endless name": _prose("%A ", 2_000),
    "one surname": _paragraphs("%A Weller came to the quay. Weller said that it was shut."),
    "one first name": _paragraphs("Anna %A came to the quay. Anna said that it was shut."),
    "organisations": _paragraphs("The %A Harbour Board (AHB) said that the quay was shut."),
    "speakers": _paragraphs("“The wall is not safe for boat %n,” said %A %B, a pilot."),
    "speakers by surname": _paragraphs("%A %B is a pilot. “The wall is not safe,” %B said."),
    "speakers by pronoun": _paragraphs("“The wall is not safe for boat %n,” she said."),
    "speakers by role": _paragraphs("Pilot %A %B came. “The wall is not safe,” the minister said."),
    "interview": _paragraphs("%A: We will mend wall %n before the winter."),
    "quotations, one paragraph": _prose("“The wall is not safe for boat %n,” said %A %B. "),
    "quotations, one sentence": _prose("“wall %n is unsafe,” %A said, and "),
    "one endless quotation": Shape(f"{_BOAT} ", 500, "<p>Weller said: “", "”"),
    "unclosed quotations": _paragraphs("“The wall is not safe for boat %n, and it must be mended."),
    "opening marks": _prose("“a ", 2_000),
    "apostrophes": _prose("'a ", 2_000),
    "brackets": _prose("(a ", 2_000),
    "verbs of speech": _prose("he said that ", 1_000),
    "figures": _prose("It cost $%n.5 million, or %n% more. "),
    "one endless number": _prose("1,", 4_000),
    "dates": _prose("It shut on 2 March 2026, and on Monday at 10:%n. "),
    "one endless sentence": _prose("and the boat came back ", 1_000),
    "one endless word": _prose("ab", 10_000),
    "hyphens": _prose("Ab-", 3_000),
    "accents": _prose("\u0301\u0316", 8_000),
    "tiny sentences": _prose("Go on. ", 1_000),
    "initials": _prose("A. ", 2_000),
    "stops": _prose(".", 10_000),
    "tiny paragraphs": _paragraphs("No %n.", 1_000),
    "same paragraph": _paragraphs("The boat came back to Eddering with the tide, its crew said."),
    "Hindi speakers": _paragraphs("मंत्री %A %B ने कहा, “दीवार %n सुरक्षित नहीं है।”", language="hi"),
    "Hindi, one surname": _paragraphs("%A वर्मा घाट पर आए। वर्मा ने कहा कि घाट बंद है।", language="hi"),
    "Hindi, one sentence": _prose("और %A ने कहा कि नाव लौट आई ", language="hi"),
    "Hindi, one word": _prose("क्षि", 4_000, "hi"),
    "Chinese speakers": _paragraphs("市长王%A说：“第%n号堤坝不安全。”", language="zh"),
    "Chinese, one paragraph": _prose("李%A表示，第%n号堤坝不安全。", language="zh"),
    "Chinese, one sentence": _prose("渔船回到港口他说", 1_000, "zh"),
    "Chinese numerals": _prose("十百", 1_000, "zh"),
    "Chinese opening marks": _prose("他说「好", 1_000, "zh"),
}
SHAPES = MARKUP | METADATA | TEXT
