import re

import pytest

from parcferme.analyse.text.names.edges import with_mended_edges
from parcferme.analyse.text.names.mentions import Mention
from parcferme.analyse.text.names.merging import merge_mentions

KINDS = {"p": "person", "o": "organisation", "l": "place"}


def names(marked):
    """Mentions are marked `[Name|p]`, with a `?` after the kind if the tagger is unsure."""
    text, tagged = "", {}
    for before, name, kind, unsure in re.findall(r"([^\[]*)\[([^|]+)\|(\w)(\??)\]", marked):
        text += before + name
        tagged[Mention(len(text) - len(name), len(text), KINDS[kind])] = 0.5 if unsure else 0.9
    return {entity.name: len(entity.mentions) for entity in merge_mentions(text, with_mended_edges(text, tagged))}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Kestrel|l], [Inc|o]. grew. [Kestrel|o] hired.", {"Kestrel, Inc": 2}),
        ("[Kestrel|o] is now an [LLC|o].", {"Kestrel": 1}),
        ("In [Washington|l], [D.C.|l] today.", {"Washington, D.C.": 1}),
        ("[Ana Preston|p] sat. All saw [Preston|l?].", {"Ana Preston": 2}),
        ("On 6th [Avenue|l], or any [Street|l].", {"6th Avenue": 1}),
        ("Her 2nd [Leeds|l] show.", {"Leeds": 1}),
        ("[Ana Ruiz|p] and [Ben Okafor|p] back the [Ruiz-Okafor|p?] plan.", {"Ana Ruiz": 2, "Ben Okafor": 2}),
        ("[Ruiz|p] met [Ben Okafor|p], and gave [Ruiz Ben Okafor|p?]'s seat.", {"Ruiz": 2, "Ben Okafor": 2}),
        ("[Ana Ruiz|p] met [Ruiz-Okafor|p?].", {"Ana Ruiz": 1, "Ruiz-Okafor": 1}),
        ("[Ana Ruiz|p] and [Ben Okafor|p] met [Ruiz-Okafor|p].", {"Ana Ruiz": 1, "Ben Okafor": 1, "Ruiz-Okafor": 1}),
        ("[Ana Ruiz|p?] won. [Ruiz|p] smiled, and [Ana|p] waved.", {"Ana Ruiz": 3}),
        ("President-[Elect Ana Ruiz|p] met [Trustee Ben Okafor|p].", {"Ana Ruiz": 1, "Ben Okafor": 1}),
    ],
)
def test_a_name_has_its_own_words_and_no_others(marked, expected):
    assert names(marked) == expected
