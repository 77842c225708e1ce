"""The absolute and relative dates in a range of tokens."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date
from itertools import accumulate
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from dateutil.relativedelta import relativedelta, weekday

from .dates import find_possible_dates, parse_date
from .lexicon.temporal import get_temporal_lexicon
from .parse import Parse

ISO_LENGTHS = {"years": 4, "months": 7, "weeks": 7, "days": 10}
"""The precision of a date that is stated in each unit, as the length of its ISO string."""
MAX_ANTECEDENT_DISTANCE = 60
"""The most tokens between "two years later" and the date that it refers to."""
_SHORT_RANGE_END = re.compile(r" ?[-–—/] ?(\d\d)\b(?![-/.,]\d)")
_DAY = re.compile(r"([12]?\d|3[01]|0\d)(?:st|nd|rd|th)?")


class DateExpression(NamedTuple):
    start: int
    end: int
    value: str | None
    """ISO 8601, or None if there is no date to resolve it against."""
    is_future: bool = False


_CACHE: WeakKeyDictionary[Parse, dict[tuple[int, int, str | None, bool], list[DateExpression]]] = (
    WeakKeyDictionary()
)
"""All statements of a sentence search the same tokens."""


def find_date_expressions(
    parse: Parse, start: int, end: int, *, reference: str | None, prefer_future: bool
) -> list[DateExpression]:
    """Return the dates in the tokens from `start` to `end`, in text order.

    Relative ones resolve against the ISO date `reference`. One without a year, such as "on Monday", is the
    latest such date up to `reference` or, with `prefer_future`, the earliest from it.
    """
    cache, key = _CACHE.setdefault(parse, {}), (start, end, reference, prefer_future)
    if key not in cache:
        cache[key] = _find_dates(parse, *key)
    return cache[key]


def _find_dates(
    parse: Parse, start: int, end: int, reference: str | None, prefer_future: bool
) -> list[DateExpression]:
    dates = list(_find_absolute_dates(parse, start, end))
    covered = {i for expression in dates for i in range(expression.start, expression.end)}
    cues = get_temporal_lexicon(parse.doc.lang_).relative_date_words
    for i in [i for i, word in enumerate(parse.words[start:end], start) if word in cues]:
        if i not in covered and (found := _match_relative_date(parse, i, reference, prefer_future)):
            dates.append(found)
            covered.update(range(found.start, found.end))
    return sorted(
        (
            found._replace(is_future=found.value > reference) if found.value and reference else found
            for found in dates
        ),
        key=lambda found: found.start,
    )


def _find_absolute_dates(parse: Parse, start: int, end: int) -> Iterator[DateExpression]:
    pattern = parse.lexicon.date_pattern
    if pattern is None or "dddd" not in "".join(parse.shapes[start:end]):
        return
    tokens = [i for i in range(start, end) if not parse.words[i].isspace()]
    parts = [parse.words[i] + " " * (parse.ends[i] < parse.starts[j]) for i, j in zip(tokens, tokens[1:])]
    text, offsets = "".join(parts) + parse.words[tokens[-1]], [0, *accumulate(map(len, parts))]

    def build_expression(start_char: int, end_char: int, value: str) -> DateExpression:
        first, last = (tokens[bisect_right(offsets, offset) - 1] for offset in (start_char, end_char - 1))
        return DateExpression(first, last + 1, value)

    for match in pattern.finditer(text):
        if readings := find_possible_dates(match[0]):
            # The readings of "01/02/2024" share only their year.
            yield build_expression(*match.span(), readings[0] if len(readings) == 1 else readings[0][:4])
        short_end = _SHORT_RANGE_END.match(text, match.end()) if len(match[0]) == 4 else None
        if short_end and short_end[1] > match[0][2:]:
            yield build_expression(*short_end.span(1), match[0][:2] + short_end[1])


def _match_relative_date(
    parse: Parse, i: int, reference: str | None, prefer_future: bool
) -> DateExpression | None:
    """Return the expression whose unit, month or weekday is token `i`."""
    lexicon, word = get_temporal_lexicon(parse.doc.lang_), parse.words[i]
    if word in lexicon.relative_days:
        offset = lexicon.relative_days[word]
        return DateExpression(i, i + 1, _shift_date(reference, "days", days=offset), offset > 0)
    if word in lexicon.units or word in lexicon.seasons:
        return _match_offset(parse, i, reference)
    if (word in lexicon.months or word in lexicon.weekdays) and parse.shapes[i][0] == "X":
        return _match_calendar_name(parse, i, reference, prefer_future)
    return None


def _match_offset(parse: Parse, i: int, reference: str | None) -> DateExpression | None:
    """Match "last year", "two months ago", "the following year" or "next spring"."""
    lexicon = get_temporal_lexicon(parse.doc.lang_)
    determiner, before, word, after = (_get_word(parse, j) for j in range(i - 2, i + 2))
    count = int(before) if before.isdecimal() else lexicon.numbers.get(before)
    cue, end = (before, i + 1) if count is None else (after, i + 2)
    if cue in lexicon.deictic_offsets and (count or determiner not in parse.lexicon.definite):
        offset = lexicon.deictic_offsets[cue]
        is_future = offset > 0
    elif cue in lexicon.anaphoric_offsets:
        earlier = list(_find_absolute_dates(parse, max(i - MAX_ANTECEDENT_DISTANCE, 0), i))
        offset, is_future = lexicon.anaphoric_offsets[cue], False
        reference = earlier[-1].value if earlier else None
    else:
        return None
    if not (unit := lexicon.units.get(word)):  # A season has no ISO form.
        return DateExpression(i - 1, end, None, is_future)
    return DateExpression(
        i - 1, end, _shift_date(reference, unit, **{unit: offset * (count or 1)}), is_future
    )


def _match_calendar_name(
    parse: Parse, i: int, reference: str | None, prefer_future: bool
) -> DateExpression | None:
    """Match "Monday", "last March", "3 March" or "March of last year"."""
    lexicon, word = get_temporal_lexicon(parse.doc.lang_), parse.words[i]
    start, end, fields = i, i + 1, {"month": lexicon.months.get(word, 0)}
    for j in (i + 1, i - 1) if word in lexicon.months else ():
        if day := _DAY.fullmatch(_get_word(parse, j)):
            start, end, fields["day"] = min(i, j), max(i, j) + 1, int(day[1])
            break
    offset = lexicon.deictic_offsets.get(_get_word(parse, start - 1), 0)
    direction = offset or (1 if prefer_future else -1)
    start -= bool(offset)
    if word in lexicon.weekdays:
        value = _shift_date(
            reference, "days", days=offset, weekday=weekday(lexicon.weekdays[word], direction)
        )
        return DateExpression(start, end, value, offset > 0)
    unit = "days" if "day" in fields else "months"
    for j in (end + 1, end + 2):
        if lexicon.units.get(_get_word(parse, j)) == "years" and (year := _match_offset(parse, j, reference)):
            value = year.value and _shift_date(f"{year.value}-01-01", unit, **fields)
            return DateExpression(start, year.end, value, year.is_future)
    value = _shift_date(reference, unit, **fields)
    if value and reference:
        current = reference[: len(value)]
        if (value > current) - (value < current) == -direction or (offset and value == current):
            value = _shift_date(reference, unit, years=direction, **fields)
    return DateExpression(start, end, value, offset > 0)


def add_year(parse: Parse, expression: DateExpression, year: str) -> DateExpression:
    """Resolve "March" in "from March to June 2020". Other expressions are unchanged."""
    months = get_temporal_lexicon(parse.doc.lang_).months
    if "dddd" in "".join(parse.shapes[expression.start : expression.end]) or months.keys().isdisjoint(
        parse.words[expression.start : expression.end]
    ):
        return expression
    value = parse_date(f"{parse.get_text(expression.start, expression.end)} {year}")
    return expression._replace(value=value or expression.value)


def _get_word(parse: Parse, i: int) -> str:
    return parse.words[i] if 0 <= i < len(parse.words) else ""


def _shift_date(reference: str | None, unit: str, /, **delta: Any) -> str | None:
    """Return `reference` plus `delta` at the precision of `unit`, or None if `reference` is too coarse."""
    length = ISO_LENGTHS[unit]
    if reference is None or len(reference) < (10 if unit == "weeks" else length):
        return None
    try:
        return (date.fromisoformat(f"{reference}-01-01"[:10]) + relativedelta(**delta)).isoformat()[:length]
    except ValueError, OverflowError:
        return None
