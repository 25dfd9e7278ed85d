"""Converts dates of other calendars to Gregorian ones, where that can be done exactly.

Hijri months begin when the moon is sighted, which differs between countries, so Hijri dates are not converted.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Calendar:
    years: range
    """No two calendars share a year, so a year tells which of a page's calendars is meant."""
    convert: Callable[[int, int, int], date]
    has_own_months: bool = False

    def day(self, year: int, month: int, day: int) -> date | None:
        """None if the calendar has no such day."""
        try:
            return self.convert(year, month, day) if year in self.years else None
        except ValueError:
            return None


def _jalali(year: int, month: int, day: int) -> date:
    from persiantools.jdatetime import JalaliDate  # Few pages need it, and the import takes 30 ms.

    converted: date = JalaliDate(year, month, day).to_gregorian()
    return converted


def _bikram_sambat(year: int, month: int, day: int) -> date:
    import nepali_datetime  # Few pages need it, and the import takes 30 ms.

    converted: date = nepali_datetime.date(year, month, day).to_datetime_date()
    return converted


GREGORIAN = Calendar(range(1800, 2050), date)
CALENDARS = {
    "minguo": Calendar(range(70, 139), lambda year, month, day: date(year + 1911, month, day)),
    # A later year is a Hijri one: 1420 began in 1999.
    "jalali": Calendar(range(1300, 1420), _jalali, has_own_months=True),
    # Nepal fixes the months' lengths year by year. The library's later years are estimates.
    "bikram_sambat": Calendar(range(2050, 2084), _bikram_sambat, has_own_months=True),
    # Before 2484 the Thai year began in April.
    "buddhist": Calendar(range(2484, 2593), lambda year, month, day: date(year - 543, month, day)),
}
