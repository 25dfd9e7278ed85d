import pytest

from parcferme.analyse.text.quotations import quotations, read_quotations, unquoted


@pytest.mark.parametrize("marks", ["“”", "‘’", "''", '""', "«»", "»«", "„“", "””", "「」"])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("“It isn’t safe,” she said of the “new” bridge.", ["“It isn’t safe,”", "“new”"]),
        ("“The drivers’ title is ours,” he said.", ["“The drivers’ title is ours,”"]),
        ("“He said ‘go’ and I went,” Ruiz said.", ["“He said ‘go’ and I went,”"]),
        ("“The clubs’ plan is ‘fair’ and ‘new’ to me,” he said.", ["“The clubs’ plan is ‘fair’ and ‘new’ to me,”"]),
        ("He said: “We go on. Nothing stops us.", ["“We go on. Nothing stops us."]),
        ("“We go on. “Nothing stops us,” he said.", ["“We go on. “Nothing stops us,”"]),
        ("“20 people left,” he said of “40 more”.", ["“20 people left,”", "“40 more”"]),
        ("The teams’ cars of the '90s and of '08 had 13\" wheels.", []),
        ("उन्होंने कहा, “पुल बंद है।” फिर वे चले गए।", ["“पुल बंद है।”"]),
    ],
)
def test_every_convention_gives_the_same_quotations(text, expected, marks):
    restyled = text.translate(str.maketrans("“”", marks))
    assert [text[start:end] for start, end in quotations(restyled)] == expected
    assert read_quotations(restyled).text == read_quotations(text).text


def test_french_marks_stand_apart():
    assert (
        read_quotations("Il a dit : « nous irons », puis « oui » .").text == "Il a dit : “ nous irons ”, puis “ oui ” ."
    )


def test_unquoted_text_keeps_its_apostrophes():
    assert unquoted("It's 'not found' again").split() == ["It's", "again"]
