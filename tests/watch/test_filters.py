import pytest

from parcferme.watch.filters import BadFilter, read_filters


@pytest.mark.parametrize(
    ("typed", "start", "end"),
    [
        *(
            (day, "2026-03-14T00:00", "2026-03-15T00:00")
            for day in ("2026-03-14", "14 March 2026", "3/14/2026", "2026-3-14")
        ),
        ("2026-12", "2026-12-01T00:00", "2027-01-01T00:00"),
        ("2026", "2026-01-01T00:00", "2027-01-01T00:00"),
        ("2026-03-14T10:00+05:30", "2026-03-14T04:30", "2026-03-14T04:30"),
        ("Mar 14, 2026 10:30", "2026-03-14T10:30", "2026-03-14T10:30"),
        ("Sat, 14 Mar 2026 10:30:00 +0100", "2026-03-14T09:30", "2026-03-14T09:30"),
    ],
)
def test_until_includes_the_period_that_was_typed(typed, start, end):
    chosen = read_filters(published_since=typed, published_until=typed)
    assert [f"{each:%Y-%m-%dT%H:%M}" for each in (chosen.published_since, chosen.published_until)] == [start, end]


def test_an_ambiguous_date_and_a_word_that_is_no_language_code_are_refused():
    with pytest.raises(BadFilter, match="could be 2026-04-03 or 2026-03-04"):
        read_filters(published_since="03/04/2026")
    with pytest.raises(BadFilter, match="such as en or hi"):
        read_filters(language=["hindi"])
    assert read_filters(language=["en-GB, HI"]).languages == ("en", "hi")
