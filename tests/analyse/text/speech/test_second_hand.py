"""Words that a sentence must not put in the mouth of the person whom it names."""

import pytest

from tests.analyse.text.speech.test_speakers import points_of

CAST = {
    "en": "The bookkeeper Helen Marsh gave evidence against Robert Vane in Leeds on Monday.",
    "hi": "जयपुर में सोमवार को मंत्री रमेश शर्मा और विधायक सुरेश यादव के बीच विवाद बढ़ गया।",
}


def last_quote(text):
    language = "en" if text.isascii() else "hi"
    quotes = [point for point in points_of(f"{CAST[language]}\n{text}", language) if point.kind == "quote"]
    last = max(quotes, key=lambda point: point.start)
    assert text.endswith(last.text)
    return last.speaker, last.direct


@pytest.mark.parametrize(
    "text",
    [
        'Vane told her to "burn the receipts", Marsh said.',
        'According to Marsh, Vane said he would "ruin anyone who talked".',
        'Vane said he would "ruin anyone who talked", according to the complaint.',
        'Prosecutors allege that Vane told a colleague, "Nobody will ever check the books."',
        "Vane allegedly said that the trustees were fools.",
        'Vane is alleged to have said "take what you like" to a driver.',
        "Neither Marsh nor Vane said that the talks would resume.",
        "If Vane says the books are sound, the trustees will return.",
        'यादव के मुताबिक, शर्मा ने कहा, "फाइल जला दो, कोई नहीं पूछेगा।"',
        'आरोप है कि शर्मा ने ठेकेदार से कहा, "पैसा घर पहुंचा देना।"',
        "शर्मा ने कथित तौर पर कहा कि अधिकारी उनकी जेब में हैं।",
    ],
)
def test_alleged_speech_has_no_speaker(text):
    assert last_quote(text)[0] is None


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('Marsh said Vane shouted, "You are finished in this town."', "Helen Marsh"),
        ('Marsh claims Vane told her, "I own the judge."', "Helen Marsh"),
        ('Vane denied that he had called the drivers "lazy and overpaid".', "Robert Vane"),
        ("""Vane rejected Marsh's claim that the audit was "purely political".""", "Robert Vane"),
        ("""Responding to Marsh's remark that he was "asleep at the wheel", Vane said he would stay.""", "Robert Vane"),
        ('शर्मा ने इस बात से इनकार किया कि उन्होंने "फाइल जला दो" कहा था।', "रमेश शर्मा"),
        ('सुरेश यादव ने बताया कि रमेश शर्मा ने कहा, "फाइल जला दो, कोई नहीं पूछेगा।"', "सुरेश यादव"),
    ],
)
def test_words_of_somebody_else_are_not_the_speakers_own(text, speaker):
    assert last_quote(text) == (speaker, False)


@pytest.mark.parametrize(
    "text",
    [
        'Vane said he would "fight every charge", according to the BBC.',
        'Vane said he would "fight every charge", according to Ann Lee of the Leeds Courier.',
        'Vane denied that he had lied and said the case was "a cruel smear".',
        'Vane, who allegedly took the cash, said the case was "a cruel smear".',
        '"I took nothing," Vane said, after Marsh said that she had seen him.',
        'Vane said he was tired. Asked if he would say more, he said, "I took nothing at all."',
        'Vane repeated his claim that the audit was "a cruel smear".',
    ],
)
def test_a_speakers_own_words_stay_theirs(text):
    assert last_quote(text) == ("Robert Vane", True)


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ('A spokesman for Vane said he was ill. "He will answer in writing," he said.', "A spokesman for Vane"),
        ('"He has nothing to hide," a Vane spokeswoman said.', "a Vane spokeswoman"),
        ('"It is over," the former senior Vane adviser concluded.', "the former senior Vane adviser"),
        ('"It is over," said a former senior Vane adviser.', "a former senior Vane adviser"),
        ("A Vane spokesman said that the books were in order.", "A Vane spokesman"),
        ('"We paid no bribes," said a lawyer representing Robert Vane.', "a lawyer"),
        ("The man who accused Vane said he had proof.", "The man"),
        ('रमेश शर्मा के प्रवक्ता ने कहा कि मंत्री निर्दोष हैं। उन्होंने कहा, "यह साजिश है।"', "रमेश शर्मा के प्रवक्ता"),
        ('"We paid no bribes," said the managing director Robert Vane.', "Robert Vane"),
    ],
)
def test_whoever_speaks_for_or_about_a_person_is_not_that_person(text, speaker):
    assert last_quote(text)[0] == speaker
