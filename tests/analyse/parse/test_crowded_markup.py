import pytest

import parcferme
from parcferme.analyse.parse.nesting import MAX_NAMES, nesting_problem
from parcferme.analyse.parse.tree import parse_html
from tests.support.parsing import STORY, story_page


def repeated(unit, count):
    return "".join(unit.replace("#", str(n)) for n in range(count))


@pytest.mark.parametrize(
    ("start", "unit", "end"),
    [
        ("<div", ' a#="x"', ">"),
        ("<div", ' a#=">"', ">"),
        ("<div", ' a#="<"', ">"),
        ("<div", "/a#", ""),
        ("</div", " a#", ">"),
        ("<script", " a#", "></script>"),
        ("", "<BODY a#>", ""),
        ("", "<br a# b#>", ""),
        ("", "<x-#></x-#>", ""),
    ],
)
def test_too_many_different_names_are_refused(start, unit, end):
    failure = parcferme.extract(story_page() + start + repeated(unit, 4 * MAX_NAMES) + end)
    assert failure.reason == "too_large"
    assert "different names" in failure.observed[0]


@pytest.mark.parametrize(
    "markup",
    [
        f"<div{repeated(' a#', MAX_NAMES - 10)}>",
        f'<div data-state="{repeated(" a#", 4 * MAX_NAMES)}">',
        f"<script>if (a<b{repeated(' || c#', 4 * MAX_NAMES)}) go()</script>",
        repeated('<br id="a#" class=b#>', 4 * MAX_NAMES),
    ],
    ids=["under the limit", "one long value", "script", "many values"],
)
def test_values_and_scripts_are_not_names(markup):
    assert nesting_problem(markup.encode()) is None


def test_parser_does_not_follow_the_selected_option():
    tree = parse_html(
        "<select><button><selectedcontent></selectedcontent></button><option selected>x</option></select>"
    )
    assert tree.css_first("selectedcontent").text() == ""


def test_story_beside_a_vast_select_is_read():
    form = f"<form><select>{'<option>x</option>' * 40_000}</select></form>"
    assert STORY[-1] in parcferme.extract(story_page().replace("</body>", f"{form}</body>")).text
