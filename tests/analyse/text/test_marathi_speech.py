"""Marathi's speech is covered by `lang/mr/speech.toml` alone."""

import pytest

from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.pipeline import doc_of
from tests.support.plain_article import plain_article


@pytest.mark.parametrize(
    ("text", "kind", "speaker"),
    [
        ("महापौर सुनीता देशमुख यांनी सांगितले की, जुना पूल सोमवारपासून बंद राहील.", "quote", "सुनीता देशमुख"),
        ("आयुक्त राहुल जाधव म्हणाले, “पुलाची दुरुस्ती लवकरच सुरू होईल.”", "quote", "राहुल जाधव"),
        ("“पुलाची दुरुस्ती लवकरच सुरू होईल,” असे राहुल जाधव यांनी स्पष्ट केले.", "quote", "राहुल जाधव"),
        ("शहरातील जुना पूल सोमवारपासून वाहतुकीसाठी बंद करण्यात आला.", "claim", None),
    ],
)
def test_marathi_speech_has_its_speaker(text, kind, speaker):
    parsed = plain_article(text, "mr")
    (point,) = information_points(parsed, doc_of(parsed)).points
    assert (point.kind, point.speaker) == (kind, speaker)
