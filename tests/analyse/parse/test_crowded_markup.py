import pytest

import parcferme
from parcferme.analyse.parse.crowding import MAX_NAMES
from parcferme.analyse.parse.nesting import nesting_problem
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


@pytest.mark.parametrize("before", ["", '<!-- <a x=" -->', '<script>a<b, c="</script>'])
@pytest.mark.parametrize("decoy", ['b="<"', 'b="><i>"', "b = '\"><i>'", 'b"="\'><i>"', "b<i", "b=<i"])
@pytest.mark.parametrize("attributes_between", [100, 2 * MAX_NAMES])
def test_a_bracket_within_a_tag_does_not_hide_its_attributes(before, decoy, attributes_between):
    parts = range(2 * MAX_NAMES // attributes_between)
    attributes = "".join(f" {decoy}{repeated(f' a{part}-#', attributes_between)}" for part in parts)
    assert "different names" in nesting_problem(f"{before}<div{attributes}>".encode()).observed[0]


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


def test_names_spread_over_a_few_tags_are_refused():
    markup = "".join(f"<br{repeated(f' a{tag}-#', 50)}>" for tag in range(1_000))
    assert "different names" in nesting_problem(markup.encode()).observed[0]


def test_parser_does_not_follow_the_selected_option():
    tree = parse_html(
        "<select><button><selectedcontent></selectedcontent></button><option selected>x</option></select>"
    )
    assert tree.css_first("selectedcontent").text() == ""


def test_story_beside_a_vast_select_is_read():
    form = f"<form><select>{'<option>x</option>' * 40_000}</select></form>"
    assert STORY[-1] in parcferme.extract(story_page().replace("</body>", f"{form}</body>")).text
