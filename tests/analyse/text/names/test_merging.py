import re

import pytest

from parcferme.analyse.text.names.merging import merge_mentions

KINDS = {"": "other", "p": "person", "o": "organisation", "l": "place"}


def merged(marked):
    """Mentions are marked `[Name]`, or `[Name|p]` with a kind."""
    text, mentions = "", []
    for before, name, kind in re.findall(r"([^\[]*)\[([^|\]]+)\|?(\w?)\]", marked):
        text += before + name
        mentions.append((len(text) - len(name), len(text), KINDS[kind]))
    text += marked.rpartition("]")[2]
    return {entity.name: len(entity.mentions) for entity in merge_mentions(text, mentions)}


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("[Max Verstappen] won. [Verstappen's] lead grew.", {"Max Verstappen": 2}),
        ("[Pérez] won. [Mr. Sergio Perez] smiled, and [Sergio] waved.", {"Sergio Perez": 3}),
        ("[Emmanuel Macron] parle. [M. Macron] part.", {"Emmanuel Macron": 2}),
        ("[Nyck de Vries|p] and [De Vries]", {"Nyck de Vries": 2}),
        ("[John F. Kennedy|p], [John Kennedy|p], [Kennedy]", {"John F. Kennedy": 3}),
        ("[Carlos Sainz|p] and [Carlos Sainz Jr|p]", {"Carlos Sainz": 1, "Carlos Sainz Jr": 1}),
        ("[Reserve Bank of India|o] met. The [RBI] cut.", {"Reserve Bank of India": 2}),
        ("[U.S.|l], [US|l] and [United States|l]", {"United States": 3}),
        ("[Acme Ltd|o] grew. [Acme] hired.", {"Acme Ltd": 2}),
        ("[Acme] opened [Camp Acme] and [Acme Cloud].", {"Acme": 1, "Camp Acme": 1, "Acme Cloud": 1}),
        ("[Chicago Bulls|o] won. The [Bulls|o] rest.", {"Chicago Bulls": 2}),
        ("[Bank of England|o] staff cheered [England|o].", {"Bank of England": 1, "England": 1}),
        ("[Lord Ashby|p] left. [Ashby|p] is ill.", {"Ashby": 2}),
        ("Мост в [Москве|l] открыт. [Москва|l] рада.", {"Москва": 2}),
        ("[Анну Петрову|p] ждали. [Анна Петрова|p] пришла с [Петровой|p].", {"Анна Петрова": 3}),
        ("[ट्रम्प|p] आए। [ट्रंप|p] बोले।", {"ट्रम्प": 2}),
        ("[Leeds United|o] play in [Leeds|l].", {"Leeds United": 1, "Leeds": 1}),
        ("[Ann Paris|p] flew to [Paris|l].", {"Ann Paris": 1, "Paris": 1}),
        ("[Ann Lee] ([UK|l]) won.", {"Ann Lee": 1, "UK": 1}),
        ("[Ann Lee|p] ran. [Lee] won.\n\n[Bo Lee|p] fell. [Lee] wept.", {"Ann Lee": 2, "Bo Lee": 2}),
        ("[Ann Lee|p] met [Bo Lee|p]. [Lee] left.", {"Ann Lee": 1, "Bo Lee": 1, "Lee": 1}),
        ("[प्रधानमंत्री नरेंद्र मोदी|p] आए। [मोदी जी|p] बोले।", {"नरेंद्र मोदी": 2}),
        ("[राहुल गांधी|p] और [सोनिया गाँधी|p] आए। [राहुल] बोले।", {"राहुल गांधी": 2, "सोनिया गाँधी": 1}),
        ("[समाजवादी पार्टी|o] ([सपा|o]) जीती। [सपा|o] खुश है।", {"समाजवादी पार्टी": 3}),
    ],
)
def test_mentions_of_one_entity_merge_and_others_stay_apart(marked, expected):
    assert merged(marked) == expected
