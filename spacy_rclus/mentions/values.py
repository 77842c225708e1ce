"""Whole spans of dates and amounts, and the DATE spans that are not dates."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator

from ..text.parse import Parse
from .boundaries import LabeledSpan, replace_spans

NUMERIC_LABELS = frozenset({"DATE", "CARDINAL", "ORDINAL", "TIME", "QUANTITY"})
VALUE_LABELS = NUMERIC_LABELS | {"MONEY", "PERCENT", "AGE", "DURATION"}
YEAR_PATTERN = re.compile(r"[12]\d\d\d")


def _find_dates(parse: Parse, pattern: re.Pattern[str]) -> Iterator[tuple[int, int]]:
    """Yield the token offsets of the matches of `pattern` around each year."""
    starts, ends = parse.starts, parse.ends
    text = parse.text.replace("İ", "I").lower()  # The one letter that is longer in lower case.
    text, search_start = re.sub(r"[^\S ]", " ", text), 0  # A date may have no-break spaces, or be wrapped.
    for year in YEAR_PATTERN.finditer(text):
        match = pattern.search(text, max(search_start, year.start() - 20), year.end() + 7)
        if match and match.start() <= year.start():
            search_start = match.end()
            yield bisect_right(starts, match.start()) - 1, bisect_left(ends, search_start) + 1


def add_dates(parse: Parse, entities: list[LabeledSpan]) -> list[LabeledSpan]:
    """Add dates that NER missed, split, or merged as in "(1 May 1900 - 2 May 1980)"."""
    if parse.lexicon.date_pattern is None:
        return entities
    entity_by_token = {i: entity for entity in entities for i in range(entity[0], entity[1])}
    dates = list(_find_dates(parse, parse.lexicon.date_pattern))
    date_counts: dict[LabeledSpan | None, int] = {}
    for start, _ in dates:
        date_counts[entity_by_token.get(start)] = date_counts.get(entity_by_token.get(start), 0) + 1
    replaced: set[LabeledSpan] = set()
    added: list[LabeledSpan] = []
    for start, end in dates:
        overlapping = {entity_by_token[i] for i in range(start, end) if i in entity_by_token}
        if any(
            e[2][0] == "DATE" and e[0] <= start and end <= e[1] and date_counts[e] == 1 for e in overlapping
        ):
            continue
        if all(e[2][0] in NUMERIC_LABELS or (start <= e[0] and e[1] <= end) for e in overlapping):
            replaced |= overlapping
            added.append((start, end, ("DATE",), "name"))
    return [entity for entity in entities if entity not in replaced] + added


def get_period_label(parse: Parse, start: int, end: int) -> str | None:
    """Return the label of a DATE span that is an age or a duration, else None."""
    if "dddd" in parse.shapes[start:end]:
        return None
    text = " ".join(parse.words[start:end])
    return next(
        (label for label, pattern in parse.lexicon.period_patterns.items() if pattern.search(text)), None
    )


def add_amounts(parse: Parse, names: list[LabeledSpan]) -> list[LabeledSpan]:
    """Make one MONEY span of each currency, number and multiplier: "US$ 2.5 billion"."""
    words, lexicon = parse.words, parse.lexicon.mentions
    if not (currencies := parse.find_words(lexicon.currencies)):
        return names
    money_ends = {i: name[1] for name in names if name[2][0] == "MONEY" for i in range(name[0], name[1])}
    amounts: list[LabeledSpan] = []
    for i in [i for i in currencies if i + 1 < len(words) and words[i + 1][0].isdigit()]:
        start, end = i, i + 2
        if i and parse.ends[i - 1] == parse.starts[i] and parse.shapes[i - 1].isupper():
            start -= 1
        while end < len(words) and words[end] in lexicon.multipliers:
            end += 1
        if not amounts or amounts[-1][1] <= start:
            amounts.append((start, max(end, money_ends.get(i + 1, 0)), ("MONEY",), "name"))
    return replace_spans(names, amounts)
