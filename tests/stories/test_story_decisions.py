"""Which reports are one story."""

from datetime import UTC, datetime, timedelta

import pytest

from parcferme.analyse.stories.failures import stated_date
from parcferme.formats.times import in_utc
from tests.support.events import COMET, FERRY, FERRY_ABROAD, LOST_TITLE, STRIKE, row
from tests.support.ledger import START


def market(name, published, source, index, change, yield_):
    return row(
        name,
        "Stocks end higher on Wall Street as tech shares rally",
        f"Wall Street stocks closed higher as technology shares rallied. | The Dow Jones Industrial"
        f" Average rose {change}%"
        f" to {index} points, and the Nasdaq followed. | The yield on Treasury bonds was {yield_}%, as investors waited"
        " for the Federal Reserve.",
        source,
        published,
    )


def match(name, published, source, score, rival):
    return row(
        name,
        f"Harrowgate Rovers beat {rival} {score}",
        f"Harrowgate Rovers beat {rival} {score} at Millfield in the Premier Division. | Striker Dario Kovalenko scored"
        " twice, and goalkeeper Sam Whitlock saved a penalty. | Manager Priya Nandakumar praised her Rovers defence.",
        source,
        published,
    )


def weather(name, published, day):
    text = f"Showers will cross Veskby on {day}, with a westerly breeze. | Forecasters expect frost inland overnight."
    return row(name, f"Veskby weather forecast for today, {published[-2:]} March", text, "coast.example", published)


def test_reports_of_one_event_are_one_story_in_any_language(local_desk):
    local_desk.put(FERRY[0], STRIKE[0], FERRY_ABROAD[1], COMET, FERRY[1], STRIKE[1], FERRY_ABROAD[0], FERRY[2])
    ferry, strike, comet = local_desk.stories()
    assert ferry.articles == ("ferry-1", "ferry-hi", "ferry-2", "ferry-de", "ferry-3")
    assert ferry.title in [each["title"] for each in FERRY]
    assert (ferry.independent_sources, strike.independent_sources, comet.independent_sources) == (5, 2, 1)
    assert (strike.sources, comet.articles) == (("coast.example", "herald.example"), ("comet",))


@pytest.mark.parametrize(
    ("first", "same_day", "next_time"),
    [
        (
            market("a", "2026-03-09", "one.example", "38,120.55", "0.4", "4.21"),
            market("b", "2026-03-09T23:10:00+00:00", "two.example", "38,120.55", "0.4", "4.22"),
            market("c", "2026-03-10", "three.example", "38,461.02", "0.9", "4.17"),
        ),
        (
            match("a", "2026-03-07T21:00:00+00:00", "one.example", "2-1", "Elmstead"),
            match("b", "2026-03-08T11:00:00+00:00", "two.example", "2–1", "Elmstead"),
            match("c", "2026-03-10T21:00:00+00:00", "three.example", "3-0", "Norbury"),
        ),
        (
            weather("a", "2026-03-09", "Monday"),
            weather("b", "2026-03-09", "Monday"),
            weather("c", "2026-03-10", "Tuesday"),
        ),
    ],
    ids=["market", "match", "column"],
)
def test_the_next_edition_of_a_recurring_report_is_another_story(local_desk, first, same_day, next_time):
    local_desk.put(first, same_day, next_time)
    assert local_desk.groups() == [["a", "b"], ["c"]]


def test_a_follow_up_joins_and_the_same_event_a_year_on_does_not(local_desk):
    days = ("2025-03-09", "2025-03-13", "2026-03-09")
    local_desk.put(*(each | {"published": day} for each, day in zip(FERRY, days, strict=True)))
    story = local_desk.stories()[0]
    assert (story.articles, f"{story.first:%F} {story.last:%F}") == (("ferry-1", "ferry-2"), "2025-03-09 2025-03-13")


@pytest.mark.parametrize("step", [1, -1])
def test_undated_reports_join_old_ones_that_were_read_with_them(local_desk, step):
    local_desk.put(*[FERRY[0] | {"published": "2019-01-05"}, FERRY[1], {"id": "lost", "title": LOST_TITLE}][::step])
    (story,) = local_desk.stories()
    assert (story.articles, story.lost) == (("ferry-1", "ferry-2"), ("lost",))


@pytest.mark.parametrize(
    "title",
    ["Just a moment...", "Access denied", "Subscribe to read", "Ferry", "Ferry fares to rise in the spring", "— · —"],
)
def test_a_generic_or_unrelated_title_joins_nothing(local_desk, title):
    local_desk.put({"id": "before", "title": title}, *FERRY, *STRIKE, {"id": "after", "title": title})
    assert [story.lost for story in local_desk.stories()] == [(), ()]


def test_a_lost_report_from_another_month_joins_nothing(local_desk):
    local_desk.put(
        FERRY[0] | {"published": "2026-05-16"}, {"id": "old", "title": LOST_TITLE, "published": "2026-02-01"}
    )
    assert local_desk.stories()[0].lost == ()


TOWNS = ("Veskby", "Tarnholm", "Norbury", "Elmstead", "Millfield", "Harrowgate", "Ostrand", "Kelmouth", "Brandvik")
BREEDERS = ("Ingrid Halvorsen", "Dario Kovalenko", "Sam Whitlock", "Priya Nandakumar", "Tomas Reede", "Mira Lindqvist")


def auction(number, source):
    town, breeder = TOWNS[number % len(TOWNS)], BREEDERS[number % len(BREEDERS)]
    return row(
        f"week-{number}",
        f"{breeder} tops the {town} cattle auction",
        f"Heifers and steers sold briskly at the weekly cattle auction in {town}, the auctioneers said. | The champion"
        f" bullock was bred by {breeder}, and butchers competed keenly for finished lambs. | Store ewes were dearer,"
        " while dairy calves met a selective trade. | Entries for the next livestock sale close on Friday.",
        source,
    )


@pytest.mark.parametrize("days", [7, 90])
def test_undated_editions_of_a_sites_report_are_kept_apart_by_when_they_were_read(local_desk, days):
    for number in range(9):
        local_desk.put(auction(number, "farm.example"), read_at=START + timedelta(days=number * days))
    assert local_desk.groups() == [[f"week-{number}"] for number in range(9)]


def test_undated_reports_do_not_chain_into_a_story_of_months(local_desk):
    for number in range(9):
        local_desk.put(auction(number, f"farm{number}.example"), read_at=START + timedelta(weeks=number))
    assert max(story.last - story.first for story in local_desk.stories()) <= timedelta(days=14)


@pytest.mark.parametrize("source", ["coast.example", "other.example"])
def test_an_undated_report_of_the_same_event_still_joins_it_days_later(local_desk, source):
    local_desk.put(FERRY[0])
    local_desk.put(FERRY[1] | {"source": source}, read_at=START + timedelta(days=2))
    assert local_desk.groups() == [["ferry-1", "ferry-2"]]


@pytest.mark.parametrize("written", ["2026-03-14", 46095, "46095.0", 1773446400, "1773446400000"])
def test_a_failed_rows_date_is_read_as_an_articles_is(written):
    assert in_utc(stated_date({"date": written})) == datetime(2026, 3, 14, tzinfo=UTC)


@pytest.mark.parametrize("written", ["03/04/2026", "soon", 2026])
def test_a_failed_row_with_an_unclear_date_is_undated(written):
    assert stated_date({"date": written}) is None
