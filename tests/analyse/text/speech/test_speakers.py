"""Speakers through several paragraphs. Each case maps a snippet to the speaker of the point that holds it."""

import time

import pytest

from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.pipeline import doc_of
from tests.support.plain_article import plain_article

CLAIM = "no quote"
CASES = {
    "running quotation": (
        "en",
        """The pool will stay open, sports minister Helen Marsh announced, rejecting a plan by its director, Owen Pike.
        "We listened to the town," Marsh said. "No child should have to travel to swim.
        "Owen Pike told me that it could not be heated, and he was wrong.
        "We will hire ten more lifeguards."
        Pike said that he accepted the decision. The union sent this statement:
        "Ten posts will not replace the thirty that we lost." — Diana Oakes""",
        {"not be heated": "Helen Marsh", "more lifeguards": "Helen Marsh", "the thirty": "Diana Oakes"},
    ),
    "running quotation without repeated marks": (
        "es",
        """“La piscina seguirá abierta todo el invierno.
        Nadie perderá su empleo por esta decisión.
        Vamos a contratar a más socorristas”, dijo Ana Ruiz.""",
        {"seguirá abierta": "Ana Ruiz", "Nadie perderá": "Ana Ruiz"},
    ),
    "quotation that stands alone": (
        "en",
        '''"The pool will stay open all winter," Helen Marsh said.
        "Nobody is going to lose a job over this."''',
        {"lose a job": "Helen Marsh"},
    ),
    "embedded post": (
        "en",
        """The pool closed on Monday.
        We will reopen the pool as soon as we can.
        — Helen Marsh (@hmarsh) May 3, 2026""",
        {"will reopen": "Helen Marsh"},
    ),
    "hearer after a role": (
        "en",
        """"The pool will stay open all winter," Helen Marsh, a member of the board, told Sky News.""",
        {"stay open": "Helen Marsh"},
    ),
    "role without its closing comma": (
        "en",
        """"The pool will stay open all winter," Helen Marsh, a teacher in Leeds said.""",
        {"stay open": "Helen Marsh"},
    ),
    "organisation after an article": (
        "en",
        """According to the Pentagon, the base will close at the end of the year.""",
        {"will close": "Pentagon"},
    ),
    "title": (
        "en",
        """Health minister Helen Marsh visited the new clinic in Leeds on Monday.
        "It is the best clinic in the country," the minister said.""",
        {"best clinic": "Helen Marsh"},
    ),
    "title that two hold": (
        "en",
        """Health minister Helen Marsh met finance minister Diana Oakes on Monday.
        "The clinic has been falsifying its records," the minister said.""",
        {"falsifying": "the minister"},
    ),
    "pronoun that two fit": (
        "en",
        """Helen Marsh met Diana Oakes on Monday.
        "The clinic has been falsifying its records," she said.""",
        {"falsifying": "she"},
    ),
    "somebody new": (
        "en",
        '''"The clinic is safe," Helen Marsh said.
        "It has been falsifying its records," a nurse said.
        "Everybody on the ward knew about it."''',
        {"falsifying": "a nurse", "Everybody": "a nurse"},
    ),
    "the last tag speaks": (
        "en",
        """The home will close after inspectors warned that it was unsafe, the county council said on Tuesday.
        Owner Peter Sloot ignored three warnings about staffing, inspector Anna Quartey said.""",
        {"will close": "the county council", "three warnings": "Anna Quartey"},
    ),
    "unlisted verb": (
        "en",
        """"My mother was left without water," sighed Ruth Ellery, who had complained to Peter Sloot in May.
        "They never once called us back," Tom Berg fumed.""",
        {"without water": "Ruth Ellery", "called us": "Tom Berg"},
    ),
    "passives": (
        "en",
        """Manager Doreen Hall appeared in court accused of falsifying the records.
        Peter Sloot left the hearing, criticised by the judge for his conduct.
        Tom Berg, suspected of taking the money, was told to stay away.""",
        {"falsifying": CLAIM, "his conduct": CLAIM, "the money": CLAIM},
    ),
    "deeds": (
        "en",
        """Ana Ruiz claimed pole for the race on Sunday.
        Tom Berg added a goal after the break had ended.
        Ana Ruiz claimed the timing was wrong.""",
        {"claimed pole": CLAIM, "a goal": CLAIM, "the timing": "Ana Ruiz"},
    ),
    "German tags": (
        "de",
        """„Die Brücke ist sicher“, so Jana Roth.
        „Das Gutachten ist gefälscht“, protestiert Peter Lang und wirft Roth Untätigkeit vor.""",
        {"ist sicher": "Jana Roth", "gefälscht": "Peter Lang"},
    ),
    "omitted subject": (
        "es",
        """La alcaldesa Ana Ruiz dijo que el puente es seguro.
        “Lo abriremos en mayo para todos”, añadió.""",
        {"en mayo": "Ana Ruiz"},
    ),
}


def points_of(text, language="en"):
    parsed = plain_article("\n\n".join(line.strip() for line in text.splitlines()), language)
    return information_points(parsed, doc_of(parsed)).points


@pytest.mark.parametrize(("language", "text", "speakers"), CASES.values(), ids=CASES)
def test_speakers(language, text, speakers):
    points = points_of(text, language)
    found = {
        snippet: point.speaker if point.kind == "quote" else CLAIM
        for snippet in speakers
        for point in points
        if snippet in point.text
    }
    assert found == speakers


def test_time_grows_with_the_length_of_the_text():
    def seconds(count):
        lines = (f'"We need {n} more lorries," Ana Ruiz said.\n"It is day {n} now," she added.' for n in range(count))
        text, started = "\n".join(lines), time.process_time()
        assert len(points_of(text)) == 2 * count
        return time.process_time() - started

    seconds(10)
    assert seconds(1200) < 20 * seconds(150)
