import pytest

from parcferme.analyse.parse.body.blocks import read_layout
from parcferme.analyse.parse.page import Page

MEANING = "Bonds that the government issues and repays."


def shown(html):
    return "¶".join(block.text for block in read_layout(Page(html, None)).blocks if not block.hidden)


@pytest.mark.parametrize(
    "term",
    [
        "<span class=glossary-wrapper><span class=glossary-text>gilts</span>"
        f"<span class=glossary-info>{MEANING}</span></span>",
        f"<span class=tooltip>gilts<span class=tooltiptext>{MEANING}</span></span>",
        "<span class=tooltip>gilts<span class=tooltip-text>State bonds</span></span>",
        f"<span class=tooltip><span class=tooltip-content>{MEANING}</span>gilts</span>",
        f"<span class=has-tooltip><span>gilts</span><span class=x1>{MEANING}</span></span>",
        f"<span class=term>gilts<span class=popup>{MEANING}</span></span>",
        f"<a href=/g>gilts</a><span class=Term_hoverCard__a1>{MEANING}</span>",
        "<span class=rollover-people><a href=/g>gilts</a><span class=rollover-people-block>"
        f"<a href=/s>{MEANING}</a></span></span>",
        f"<button aria-describedby=t>gilts</button><span id=t role=tooltip>{MEANING}</span>",
        "<span><a href=/q>gilts</a><span><span><button><span></span></button></span></span></span>",
        f"<span><button popovertarget=t>gilts</button></span><span id=t popover>{MEANING}</span>",
        f"<button popovertarget=t>gilts</button><span id=t popover>{MEANING}</span>",
        f"<span class='group relative'>gilts<span class='absolute hidden group-hover:block'>{MEANING}</span></span>",
        f"<abbr>gilts</abbr><tool-tip>{MEANING}</tool-tip>",
        "gilts<label for=n class=sidenote-number></label><input id=n type=checkbox>"
        f"<span class=sidenote>{MEANING}</span>",
        f"gilts<span class=footnote><sup><a href=#n1>1</a></sup><span class=footnote-content>{MEANING}</span></span>",
        "gilts<sup class=modern-footnotes-footnote><a href=javascript:void(0)>1</a></sup>"
        f"<span class=modern-footnotes-footnote__note>{MEANING}</span>",
        f"gilts<span class=inline-footnote>{MEANING}</span>",
        f"<span class=k>gilts<span class=q7>{MEANING}</span></span>"
        f"<style>.k .q7{{display:none}}.k:hover .q7{{display:block}}</style>",
        f"<span class=tooltip title='{MEANING}'>gilts</span>",
        "<a href=/g>gilts<span style='clip: rect(0, 0, 0, 0); position:absolute'>, opens a new tab</span></a>",
        "<a href=/g>gilts<span style='position:absolute;left:-9999px'> (external)</span></a>",
        "<a href=/g>gilts<span class=css-1f-VisuallyHidden>, external</span></a>",
        "<a href=/g>gilts<em class=u-screen-reader-text>, external</em></a>",
        "<a href=/g>gilts<i class=material-icons>open_in_new</i></a>",
        "<a href=/g>gilts<span class=c9>, external</span></a><style>a{color:red}.c9{clip-path:inset(50%)}</style>",
        "<span class=c9>gilts</span><style>@media print{.c9{display:none}}</style>",
        "<span class='hidden md:inline'>gilts</span>",
        "gilts<sup><a href=#note-1>1</a></sup>",
        "gilts<a href=#fn1><sup>1</sup></a>",
        "gilts<a class=footnote-anchor href=#footnote-1>1</a>",
        "gilts<sup>[12]</sup>",
    ],
)
def test_a_sentence_keeps_its_term_and_not_what_pops_up(term):
    assert shown(f"<p>The price of {term} fell.</p>") == "The price of gilts fell."


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>It found 10<sup>5</sup> in 4 m<sup>3</sup>, or 10<sup>-3</sup>", "It found 10⁵ in 4 m³, or 10⁻³"),
        ("<p>10<span style='vertical-align: super'>5</span> and 10<sup>2.5</sup>", "10⁵ and 10^2.5"),
        ("<p>On the 4<sup>th</sup>, CO<sub>2</sub> and 101<sub>2</sub>", "On the 4th, CO2 and 101₂"),
        ("<p>2<sup>1</sup>/<sub>2</sub> miles", "2¹/₂ miles"),
        ("<p>2<span class=frac><span>1</span><span>2</span></span> miles", "2 1/2 miles"),
        ("<p>Some <math><msup><mn>10</mn><mn>5</mn></msup></math> cells", "Some 10⁵ cells"),
        ("<div><ruby><rb>東京</rb><rp>(</rp><rt>とうきょう</rt><rp>)</rp></ruby>へ行く</div>", "東京へ行く"),
        ("<p>町の<span class=tooltip>渡し船</span>が再開した。", "町の渡し船が再開した。"),
        ("<p><span class=dropcap>T</span>\n he ferry", "The ferry"),
        ("<p><span class=dropcap>A</span> ferry", "A ferry"),
        ("<div class=drop-cap>T</div><p>he ferry", "The ferry"),
        ("<li><span class=block>128</span><span class=block>999 calls</span>", "128 999 calls"),
        ("<li><strong>128</strong><span>999 calls</span>", "128 999 calls"),
        ("<div class='flex flex-col'><span>wind</span><span>rising</span></div>", "wind rising"),
        ("<p><span style=display:block>“Never”</span><span style=display:block>Ida</span>", "“Never”\nIda"),
        ("<p><span class=a>It sank.</span><span class=b>Nobody died.</span>", "It sank. Nobody died."),
        ("<p>Now <del>40</del><ins>30</ins>", "Now 40 30"),
        ("<p><span class=s1>In 202</span><span class=s2>3 it re</span><span>opened</span>", "In 2023 it reopened"),
        ("<div>It sank.<span class='id-r br'></span>Nobody died.</div>", "It sank.¶Nobody died."),
        (f"<div>The gilts<div role=tooltip>{MEANING}</div> fell.</div>", "The gilts fell."),
        (
            "<p>The <b>new</b> <span class=tooltip>Office for Budget Responsibility</span> agreed.",
            "The new Office for Budget Responsibility agreed.",
        ),
    ],
)
def test_words_and_numbers_are_neither_glued_nor_split(html, text):
    assert shown(html) == text


def test_a_sentence_is_whole_after_thousands_of_empty_pop_ups():
    assert shown("<p>It " + "<span class=tooltip></span>" * 20_000 + "fell.") == "It fell."
