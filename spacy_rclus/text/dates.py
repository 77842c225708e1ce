"""Parsing of absolute dates into ISO 8601, at the precision that the text states."""

import re
import warnings
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache

from dateutil import parser

_DIGIT = re.compile("[0-9]")
"""Rejects most names much faster than `_YEAR` does."""
_YEAR = re.compile(r"(?<!\d)(?:\d{4}|[12]\d{7})(?!\d)")
_TWO_DIGIT_YEAR = re.compile(r"\d\d?([-/.])\w+\1\d\d(?!\S)")
_YEAR_FIRST = re.compile(r"\D*\d{4}")
_DEFAULTS = datetime(2000, 1, 1), datetime(2004, 3, 15)
"""dateutil fills unstated fields from a default, so a field is stated if both defaults give one value."""


def parse_date(text: str) -> str | None:
    """Return "1980", "1980-03" or "1980-03-04", or None if `text` is not a date or is ambiguous."""
    dates = find_possible_dates(text)
    return dates[0] if len(dates) == 1 else None


def find_possible_dates(text: str) -> tuple[str, ...]:
    """Return each ISO date that `text` can denote: several for "01/02/2024" or a two-digit year."""
    if len(text) > 50 or not _DIGIT.search(text) or not (_YEAR.search(text) or _TWO_DIGIT_YEAR.match(text)):
        return ()
    return _parse_dates(text.strip().removeprefix("the ").removeprefix("The ").removeprefix("+"))


@lru_cache(maxsize=2**16)
def _parse_dates(text: str) -> tuple[str, ...]:
    if len(text) == 4:
        return (text,)
    try:
        first, second = (parser.parse(text, default=default, ignoretz=True).date() for default in _DEFAULTS)
        if (first.year, first.month) != (second.year, second.month):
            return ()
        if first.day != second.day:
            return (first.isoformat()[:7],)
        dates = {first}
        if first.day <= 12 and not _YEAR_FIRST.match(text):
            dates.add(parser.parse(text, dayfirst=True, ignoretz=True).date())
    except ValueError, ArithmeticError:
        return ()
    centuries = ("",) if _YEAR.search(text) else ("19", "20")
    return tuple(sorted(century + day.isoformat()[len(century) :] for day in dates for century in centuries))


def are_dates_compatible(first: str, second: str) -> bool:
    """Whether two ISO dates are equal at the coarser of their precisions."""
    return first.startswith(second) or second.startswith(first)


def warn_of_ambiguous_dates(values: Iterable[str], source: str) -> None:
    """Emit one warning for all the `values` of `source` that can denote several dates."""
    if ambiguous := [value for value in values if len(find_possible_dates(value)) > 1]:
        warnings.warn(
            f'{source} has {len(ambiguous):,} ambiguous date(s), left unparsed: "{ambiguous[0]}" '
            f"can be {' or '.join(find_possible_dates(ambiguous[0]))}. Write dates as YYYY-MM-DD.",
            stacklevel=2,
        )
