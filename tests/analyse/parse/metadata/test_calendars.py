"""Dates in other calendars, digits and clocks."""

import pytest

from parcferme.analyse.parse.metadata.moments import Locale, read_stamp
from tests.support.metadata import meta, news, read

PERSIAN = "شهرداری روز سه‌شنبه نخستین خط اتوبوس برقی این شهر را راه‌اندازی کرد و مسافران از آن استقبال کردند."
KOREAN = "한울시는 내년 1월부터 심야 버스 노선을 새로 운행한다고 밝혔다. 버스는 자정부터 새벽까지 다닌다."


def readings(text, language):
    return [moment.isoformat() for moment in read_stamp(text, Locale(language))]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("fa", "1404-11-07"),
        ("fa", "۷ بهمن\u200cماه ۱۴۰۴"),
        ("ar", "27 كانون الثاني/يناير 2026"),
        ("fa", "۱۴۰۴/۱۱/۰۷"),
        ("fa", "سه‌شنبه ۷ بهمن ماه ۱۴۰۴ - ۱۱:۳۲"),
        ("fa", "۷ دلو ۱۴۰۴"),
        ("fa", "۲۷ ژانویه ۲۰۲۶"),
        ("en", "7 Bahman 1404"),
        ("th", "2569-01-27"),
        ("th", "27 ม.ค. 2569"),
        ("th", "27 ม.ค. 69"),
        ("th", "27/01/69"),
        ("th", "๒๗ มกราคม พ.ศ. ๒๕๖๙"),
        ("th", "27 มกราคม 2026"),
        ("ja", "令和8年1月27日"),
        ("ja", "令和八年一月二十七日"),
        ("ja", "R8.1.27"),
        ("ja", "2026年（令和8年）1月27日"),
        ("ja", "令和8（2026）年1月27日"),
        ("ja", "２０２６／０１／２７"),
        ("zh", "中華民國115年1月27日"),
        ("zh", "115年01月27日"),
        ("zh", "115-01-27"),
        ("zh", "二〇二六年一月二十七日"),
        ("ko", "26.01.27"),
        ("ko", "주체115(2026)년 1월 27일"),
        ("ne", "२०८२ माघ १३ गते"),
        ("ne", "१३ माघ २०८२, मंगलबार"),
        ("ne", "माघ १३, २०८२"),
        ("ne", "2082-10-13"),
        ("ne", "2026-01-27"),
        ("ar", "8 شعبان 1447 هـ - 27 يناير 2026 م"),
        ("ar", "٢٠٢٦-٠١-٢٧"),
    ],
)
def test_one_day_in_each_calendar(language, text):
    assert readings(text, language) == ["2026-01-27"]


@pytest.mark.parametrize(
    ("language", "text", "moment"),
    [
        ("fa", "۱۴۰۴-۱۱-۰۷T۱۱:۳۲:۰۶+03:30", "2026-01-27T11:32:06+03:30"),
        ("fa", "1404-02-31T09:00:00+03:30", "2025-05-21T09:00:00+03:30"),
        ("th", "2567-02-29T09:00:00+07:00", "2024-02-29T09:00:00+07:00"),
        ("ja", "令和元年5月1日", "2019-05-01"),
        ("ko", "2026.07.10. 오후 1:18 KST", "2026-07-10T13:18:00+09:00"),
        ("ko", "2026-07-10 오전 12:18:05+09:00", "2026-07-10T00:18:05+09:00"),
        ("ko", "2026년 7월 10일 오후 1시 8분 KST", "2026-07-10T13:08:00+09:00"),
        ("ko", "2026.07.10 오후 1:18", "2026-07-10"),
        ("ja", "2026年7月10日(金) 午後0時18分 JST", "2026-07-10T12:18:00+09:00"),
        ("zh", "2026年7月10日下午1:18 GMT+8", "2026-07-10T13:18:00+08:00"),
        ("zh", "2026年7月10日 中午11:50 GMT+8", "2026-07-10T11:50:00+08:00"),
        ("tr", "10 Temmuz 2026 ÖS 1:18 GMT+3", "2026-07-10T13:18:00+03:00"),
        ("hi", "10 जुलाई 2026, शाम 6:30 बजे IST", "2026-07-10T18:30:00+05:30"),
        ("hi", "10 जुलाई 2026, रात 2:30 IST", "2026-07-10T02:30:00+05:30"),
        ("ar", "10 يوليو 2026 1:18 م GMT+3", "2026-07-10T13:18:00+03:00"),
    ],
)
def test_times_and_edges(language, text, moment):
    assert readings(text, language) == [moment]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("ar", "1447-08-08"),
        ("ar", "8 شعبان 1447"),
        ("fa", "1447/08/08"),
        ("fa", "1404-12-30"),
        ("fa", "04/11/07"),
        ("fa", "۷ ژانویه ۱۴۰۴"),
        ("bn", "১৩ মাঘ ১৪৩২"),
        ("am", "19/05/2018 ዓ.ም"),
        ("hi", "2082-10-13"),
        ("hi", "13 माघ 2082"),
        ("ne", "2090-01-01"),
        ("en", "1404-11-07"),
        ("en", "115-01-27"),
    ],
)
def test_a_date_that_cannot_be_converted_is_not_read(language, text):
    assert readings(text, language) == []


def test_a_jalali_stamp_is_published_and_the_update_stays_apart():
    head = news(datePublished="1404-11-07") + meta("article:modified_time", "2026-02-02")
    found = read(head=head, story=PERSIAN)
    assert (str(found.published.value), str(found.modified.value)) == ("2026-01-27", "2026-02-02")


def test_a_korean_dateline_and_byline():
    lines = "<ul><li>기자명 서도윤 기자</li><li>입력 2026.07.10 오후 1:18</li><li>수정 2026.07.11 오전 9:02</li></ul>"
    found = read(lines, story=KOREAN)
    assert (str(found.published.value), str(found.modified.value)) == ("2026-07-10", "2026-07-11")
    assert found.authors.value == ("서도윤",)
