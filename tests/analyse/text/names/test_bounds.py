import re

import pytest

from parcferme.analyse.text.language import Language
from parcferme.analyse.text.names.bounds import Bounds
from parcferme.analyse.text.names.merging import merge_mentions
from parcferme.analyse.text.names.rules import name_rules
from parcferme.analyse.text.names.tagger import tagger
from parcferme.analyse.text.tokens import tokenise

PEOPLE = {"Ana", "Ruiz"}


def mended(marked, code):
    """The tagger's runs are marked with brackets."""
    text, language = re.sub(r"[\[\]]", "", marked), Language(code)
    tokens, rules = tokenise(text), name_rules(language)
    runs = [
        (len(tokenise(marked[: run.start()])), len(tokenise(marked[: run.end()])))
        for run in re.finditer(r"\[.+?\]", marked)
    ]
    person = [float(word in PEOPLE) for word in tokens.written]
    found = Bounds(tokens, person, tagger(rules.tagger).read(tokens, language).lists, rules).mended(runs)
    return [text[tokens.starts[first] : tokens.ends[end - 1]] for first, end in found]


@pytest.mark.parametrize(
    ("code", "marked", "expected"),
    [
        ("en", "She flew to New [Zealand].", ["New Zealand"]),
        ("en", "He met [Ben Sa]'ar and De'[Andre Pike].", ["Ben Sa'ar", "De'Andre Pike"]),
        ("en", "[Al]'s here, and [Jo]'ll come.", ["Al", "Jo"]),
        ("en", "It is on [Kestrel].com now.", ["Kestrel.com"]),
        ("en", "They met Choi [Min]-jae.", ["Choi Min-jae"]),
        ("de", "Das [Petra-Lindner]-Institut warnt den [SPD]-Chef.", ["Petra-Lindner-Institut", "SPD"]),
        ("en", "The [US-China] talks bored [France and Spain].", ["US", "China", "France", "Spain"]),
        ("en", "He joined [Brask and Pell].", ["Brask and Pell"]),
        ("en", "At [Ohio's Kestrel Arena], not [Ohio's Finest].", ["Ohio", "Kestrel Arena", "Ohio's Finest"]),
        ("en", "At [Kestrel Hospital in Leeds].", ["Kestrel Hospital", "Leeds"]),
        ("en", "The senator for [Ohio Ana Ruiz] spoke.", ["Ohio", "Ana Ruiz"]),
        ("en", "We met [Ana Ruiz of Ohio].", ["Ana Ruiz", "Ohio"]),
        ("en", "It passed the [Senate 37-13] on [Channel 4].", ["Senate", "Channel 4"]),
        ("en", "The [Kestrel Court of Justice] sat.", ["Kestrel Court of Justice"]),
        ("hi", "वह [युन्नान प्रांत] गया।", ["युन्नान"]),
    ],
)
def test_a_run_becomes_whole_names(code, marked, expected):
    assert mended(marked, code) == expected


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("Robert Pike", "Bob Pike", "person"),
        ("Justice Department", "DOJ", "organisation"),
        ("Washington, D.C.", "Washington", "place"),
        ("Europäische Kommission", "Europäischen Kommission", "organisation"),
        ("बोलीविया", "बोलिविया", "place"),
    ],
)
def test_two_ways_to_write_a_name_are_one_entity(first, second, kind):
    text = f"{first}; {second}"
    entities = merge_mentions(text, [(0, len(first), kind), (len(first) + 2, len(text), kind)])
    assert [entity.name for entity in entities] == [first]
