"""Reports of invented events, as rows."""

import json
from pathlib import Path

from tests.support.command import parcferme


def row(name, title, text, source=None, published=None):
    given = {"id": name, "title": title, "text": text.replace(" | ", "\n\n"), "source": source, "published": published}
    return {key: value for key, value in given.items() if value}


FERRY = (
    row(
        "ferry-1",
        "Ferry Maribel runs aground off Tarnholm with 214 aboard",
        "The ferry Maribel ran aground off the island of Tarnholm on Tuesday with 214 passengers aboard, the coastguard"
        " said. | Lifeboats took everyone to the harbour of Veskby, and nobody was hurt. | Captain"
        " Ingrid Halvorsen told"
        " investigators that the steering had failed in thick fog.",
        "coast.example",
    ),
    row(
        "ferry-2",
        "Passengers rescued after ferry hits rocks near Tarnholm",
        "Coastguard lifeboats rescued 214 passengers from the Maribel after the ferry struck rocks"
        " near Tarnholm in fog."
        " | They spent the night in a school in Veskby. | The ship's captain, Ingrid Halvorsen, blamed a fault in the"
        " steering, and tugs will try to refloat the ferry at high tide.",
        "herald.example",
    ),
    row(
        "ferry-3",
        "Tarnholm ferry grounding: steering fault suspected",
        "A steering fault probably sent the ferry Maribel aground at Tarnholm, according to its captain, Ingrid"
        " Halvorsen. | All 214 passengers reached Veskby safely by lifeboat. | The coastguard has found no oil in the"
        " water around the rocks.",
        "post.example",
    ),
)
FERRY_ABROAD = (
    row(
        "ferry-de",
        "Fähre Maribel läuft vor Tarnholm mit 214 Menschen auf Grund",
        "Die Fähre Maribel ist am Dienstag vor der Insel Tarnholm mit 214 Passagieren auf Grund gelaufen, teilte die"
        " Küstenwache mit. | Rettungsboote brachten alle in den Hafen von Veskby, niemand wurde verletzt. | Kapitänin"
        " Ingrid Halvorsen sagte den Ermittlern, das Ruder sei im dichten Nebel ausgefallen.",
        "blatt.example",
    ),
    row(
        "ferry-hi",
        "टार्नहोम के पास 214 यात्रियों वाली नौका मारिबेल चट्टानों में फंसी",
        "तटरक्षक बल ने कहा कि नौका मारिबेल मंगलवार को टार्नहोम द्वीप के पास 214 यात्रियों के साथ चट्टानों में फंस गई। |"
        " बचाव नौकाओं ने सभी यात्रियों को वेस्कबी बंदरगाह पहुंचाया और कोई घायल नहीं हुआ। | जहाज की कप्तान इंग्रिड"
        " हालवोर्सन ने जांचकर्ताओं को बताया कि घने कोहरे में स्टीयरिंग खराब हो गई थी।",
        "samachar.example",
    ),
)
STRIKE = (
    row(
        "strike-1",
        "Bakers at Ombrelle strike over night shifts",
        "About 900 bakers at the Ombrelle bread factory in Quillon began a strike over night shifts, their union said."
        " | Its leader, Tomas Brekkan, wants a premium for work after midnight. | Supermarkets warned of a shortage of"
        " bread by the weekend.",
        "coast.example",
    ),
    row(
        "strike-2",
        "Bread shortage feared as Ombrelle bakers walk out",
        "Supermarkets in Quillon fear a bread shortage after 900 bakers walked out of the Ombrelle"
        " factory. | The strike"
        " is about pay for night shifts, said the union's leader, Tomas Brekkan. | The company has asked for talks.",
        "herald.example",
    ),
)
BOTH = row(
    "both",
    "Maribel ferry aground at Tarnholm as Ombrelle bakers strike",
    "The ferry Maribel ran aground off Tarnholm with 214 passengers, and 900 bakers at the Ombrelle bread factory in"
    " Quillon began a strike over night shifts. | Captain Ingrid Halvorsen blamed the steering, and"
    " coastguard lifeboats"
    " reached Veskby in fog. | The union's leader, Tomas Brekkan, and supermarkets warned of a bread shortage.",
    "digest.example",
)
COMET = row(
    "comet",
    "Amateur astronomer finds a comet",
    "A retired teacher, Wanjiru Odhiambo, has discovered a comet with a telescope in her garden. | The observatory at"
    " Kilimani confirmed its orbit. | It will be visible with binoculars in October.",
    "post.example",
)
LOST_TITLE = "Ferry Maribel aground near Tarnholm, passengers safe"


def write_rows(rows, name="rows.jsonl"):
    Path(name).write_text("".join(json.dumps(each) + "\n" for each in rows))
    return name


def printed_stories(*flags):
    ran = parcferme("stories", "--json", *flags)
    assert ran.code == 0, ran.err
    return [json.loads(line) for line in ran.out.splitlines()]
