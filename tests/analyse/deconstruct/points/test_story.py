import pytest

from parcferme.analyse.deconstruct.points.select import information_points
from parcferme.analyse.deconstruct.summary import summarise
from parcferme.analyse.pipeline import doc_of
from tests.support.plain_article import plain_article

NEWS = "The harbour bridge was closed on Friday."
INTRODUCTION = "Lena Hartmann founded a battery firm in 2016. It now has three plants in Europe."
VERDICTS = [("Pros", "bright and light"), ("Cons", "easily scratched")]
ANSWERS = ["We pay far less for cells than we did.", "The Commission told us that help was coming."]


def read(*paragraphs, language="en"):
    parsed = plain_article("\n\n".join(paragraphs), language)
    points = information_points(parsed, doc_of(parsed)).points
    return {point.text: (point.kind, point.speaker) for point in points}


def interview(host, guest, host_again, guest_again):
    return [
        INTRODUCTION,
        f"{host} Prices fell by 30% last year. Can that go on?",
        f"{guest} {ANSWERS[0]}",
        f"{host_again} You closed a plant in March. Why?",
        f"{guest_again} {ANSWERS[1]}",
    ]


@pytest.mark.parametrize(
    "dateline",
    [
        *("PORT ELLERY, Dec 25 (Newswire) - ", "Kiel (dpa) – ", "Pune, Dec 5 (PTI) ", "LA CROSSE, Wis. — ", "OSLO -- "),
        *("NEW DELHI: ", "(TACOMA) — ", "(KXYZ) ", "Flensburg - ", "Albany, NY – ", "Lima.- ", "Washington, D.C.–"),
    ],
)
def test_a_dateline_is_in_no_point_or_summary(dateline):
    parsed = plain_article(dateline + NEWS, "en")
    assert list(read(parsed.text)) == [NEWS]
    assert summarise(parsed, doc_of(parsed)).value == NEWS


@pytest.mark.parametrize("dateline", ["मुंबई, 25 दिसंबर (भाषा) ", "नई दिल्ली: "])
def test_a_hindi_dateline_is_left_out(dateline):
    news = "रिजर्व बैंक ने शुक्रवार को ब्याज दर घटा दी।"
    assert list(read(dateline + news, language="hi")) == [news]


@pytest.mark.parametrize(
    "text",
    [
        "Ana Ruiz (pictured) - who won in May - has resigned.",
        "NASA — which built the probe — has lost it.",
        "Ana Ruiz – Spain's best driver – has resigned.",
        "Ana Ruiz – Spain's best-paid driver – has resigned.",
        "Ana Ruiz – Spain's No. 1 driver – has resigned.",
        "Sony-Ericsson has closed its plant in the north.",
        "U.S.-China talks have ended without a deal.",
    ],
)
def test_an_aside_is_no_dateline(text):
    assert list(read(text)) == [text]


@pytest.mark.parametrize("later", [("Bell:", "Hartmann:"), ("CB:", "LH:"), ("Chris:", "Lena:")])
def test_answers_are_the_guests_quotes_and_questions_are_no_points(later):
    points = read(*interview("Chris Bell:", "Lena Hartmann:", *later))
    assert {text: point for text, point in points.items() if text not in INTRODUCTION} == dict.fromkeys(
        ANSWERS, ("quote", "Lena Hartmann")
    )


def test_an_answer_runs_on_to_the_next_question():
    paragraphs = interview("Chris Bell:", "Lena Hartmann:", "Bell:", "Hartmann:")
    paragraphs.insert(3, NEWS)
    assert read(*paragraphs)[NEWS] == ("quote", "Lena Hartmann")


@pytest.mark.parametrize("labels", [("Q:", "A:"), ("Q.", "A."), ("Question:", "Answer:")])
def test_an_unnamed_answer_loses_its_label_and_gains_no_speaker(labels):
    points = read(*interview(*labels, *labels))
    assert points[ANSWERS[0]] == ("quote", None)
    assert not any("Prices" in text for text in points)


def test_an_interview_is_summed_up_by_its_introduction():
    parsed = plain_article("\n\n".join(interview("Q:", "A:", "Q:", "A:")), "en")
    assert summarise(parsed, doc_of(parsed)).value == INTRODUCTION


def test_labels_without_questions_make_no_interview():
    lines = [f"{label}: The {thing} is {verdict}." for thing in ("screen", "case") for label, verdict in VERDICTS]
    assert read("Is it good? Is it cheap?", *lines) == dict.fromkeys(lines, ("claim", None))


def test_a_question_and_its_answer_in_one_paragraph_keep_the_answer():
    assert NEWS in read(f"Q: What happened? {NEWS}", "Q: Who pays for it? The city will pay for the work.")


@pytest.mark.parametrize(
    ("text", "speaker"),
    [
        ("पुलिस उपायुक्त (पश्चिम) राजेश कुमार सिंह ने बताया कि आग गोदाम से शुरू हुई।", "राजेश कुमार सिंह"),
        ("हादसे के बाद घर लौटे दिनेश यादव ने बताया कि गेट पर ताला लगा था।", "दिनेश यादव"),
        ("डॉ. नेहा शर्मा ने कहा- अगले दो दिन बेहद अहम हैं।", "नेहा शर्मा"),
        ("नेहा शर्मा ने कहा, ‘‘आग बुझ चुकी है। गोदाम के मालिक को पकड़ लिया गया है।’’", "नेहा शर्मा"),
    ],
)
def test_hindi_speech_as_newspapers_print_it(text, speaker):
    assert read(text, language="hi") == {text: ("quote", speaker)}


def test_unnamed_insiders_are_quoted_not_counted():
    text = "Two people familiar with the matter said the city had refused to pay."
    assert read(text) == {text: ("quote", "Two people")}


def test_agreeing_to_do_a_thing_is_a_deed_and_no_quote():
    deed, saying = "Brask Motors agreed to buy the battery maker.", "Nadia Ferrant agreed that the price was high."
    assert read(deed, saying) == {deed: ("claim", None), saying: ("quote", "Nadia Ferrant")}


def test_a_writers_own_saying_is_no_quote():
    text = "Let me say it plainly: the plan for the bridge is reckless."
    assert read(text) == {text: ("claim", None)}


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Ann Lee is a columnist and the founder of a joinery.", "en"),
        ("This interview has been edited for length and clarity.", "en"),
        ("ये लेखक के निजी विचार हैं।", "hi"),
    ],
)
def test_a_note_on_the_piece_is_no_point(text, language):
    assert read(text, language=language) == {}
