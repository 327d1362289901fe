"""Times are stored as UTC text with milliseconds, so that text order is time order."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from akinator.model.errors import Refusal

_YEAR_FIRST = re.compile(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?!\d)")
_WITH_MONTH_NAME = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d-%b-%Y")


def stamp(moment: datetime) -> str:
    """Return a time as it is stored: `2027-01-02T07:00:00.000Z`."""
    return moment.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def date_of(time: str) -> str:
    """Return the date with which a stamped time begins."""
    return time.partition("T")[0]


def parse_time(text: str) -> datetime:
    """Read a date or time as people spell it. One without a zone is UTC.

    A date such as `01/02/2027` is refused, since its day and month could be either way round.
    """
    spelled = text.strip().upper().removesuffix(" UTC")
    with suppress(ValueError, OverflowError):
        return _parse_year_first(spelled)
    for layout in _WITH_MONTH_NAME:
        with suppress(ValueError):
            return datetime.strptime(spelled.replace(",", ""), layout).replace(tzinfo=UTC)
    raise Refusal(
        f"{text!r} is not a date, or its day and month could be either way round",
        "Write it as 2027-01-31 or 2027-01-31T09:00:00Z.",
    )


def _parse_year_first(spelled: str) -> datetime:
    """Read ISO 8601, and its loose forms such as `2027/1/2`."""
    if date := _YEAR_FIRST.match(spelled):
        year, month, day = date.groups()
        spelled = f"{year}-{month:0>2}-{day:0>2}{spelled[date.end() :]}"
    moment = datetime.fromisoformat(spelled)
    if moment.tzinfo is None:
        return moment.replace(tzinfo=UTC)
    return moment.astimezone(UTC)
