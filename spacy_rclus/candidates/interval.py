"""The start and end dates of a statement."""

from collections.abc import Iterator
from typing import NamedTuple

from ..data.metadata import get_metadata
from ..text.date_expressions import DateExpression, add_year, find_date_expressions
from ..text.dates import parse_date
from ..text.parse import NOUNS, VERBS
from .predication import Predication
from .status import is_state_verb

NUMBER_LABELS = frozenset({"DATE", "CARDINAL", "TIME", "DURATION", "AGE"})
"""A year inside a mention with another label is an amount or a part of a name."""


class Interval(NamedTuple):
    start_date: DateExpression | None = None
    end_date: DateExpression | None = None
    markers: frozenset[str] = frozenset()
    """The words that attach the dates to the statement, such as "since"."""


class _Adverbial(NamedTuple):
    """One date or a range, in token indices."""

    start: int
    end: int
    first: DateExpression
    last: DateExpression | None = None
    marker: str = ""


def find_interval(
    statement: Predication, predicates: frozenset[int], *, is_ending: bool, prefer_future: bool = False
) -> Interval:
    """Return the dates that modify `predicates`. With `is_ending`, a single date is the end date."""
    parse, lexicon = statement.parse, statement.lexicon
    record_date = get_metadata(parse.doc).date
    dates = find_date_expressions(
        parse,
        *statement.window,
        reference=parse_date(record_date) if record_date else None,
        prefer_future=prefer_future,
    )
    if not dates:
        return Interval()
    adverbials = list(_merge_ranges(statement, [date for date in dates if _is_date(statement, date)]))
    attached = [found for a in adverbials if (found := _attach_adverbial(statement, a, predicates))]
    selected = statement.select_aligned(attached) or _find_inherited_dates(statement, adverbials)
    # "Was appointed on 1 May, effective 1 July".
    selected.sort(key=lambda adverbial: adverbial.marker not in lexicon.effective_markers)
    start_date = end_date = None
    for _, _, first, last, marker in selected:
        if last:
            start_date, end_date = start_date or first, end_date or last
        elif is_ending or marker in lexicon.end_markers:
            end_date = end_date or first
        elif marker in lexicon.start_markers or _is_event(statement):
            start_date = start_date or first
    return Interval(start_date, end_date, frozenset(adverbial.marker for adverbial in selected))


def _is_event(statement: Predication) -> bool:
    """Whether a plain date is the start of the relation. In "worked for Acme in 2015" it is not."""
    if not statement.verbs:
        return statement.is_event_noun
    verb, parse = statement.verbs[-1], statement.parse
    if not statement.phrases.is_state or any(
        parse.words[n] in parse.lexicon.event_nouns for n in statement.nouns
    ):
        return parse.pos[verb] != "AUX" or any(parse.deps[n] == "nsubj" for n in statement.nouns)
    if parse.words[verb] in statement.lexicon.change_participles:
        return True
    return not is_state_verb(statement, statement.verbs[0])


def _is_date(statement: Predication, date: DateExpression) -> bool:
    """Exclude an argument, a part of a name, a count ("2000 workers") and a life span ("Ada (1901-1980)")."""
    parse = statement.parse
    if statement.overlaps_argument(date):
        return False
    if parse.deps[date.end - 1] == "nummod" and parse.doc[parse.heads[date.end - 1]].tag_ == "NNS":
        return parse.heads[date.end - 1] < date.start
    for mention in statement.mentions:
        if mention.start < date.end and date.start < mention.end:
            is_part = mention.end - mention.start > date.end - date.start or mention.labels[0] == "MONEY"
            if is_part and mention.labels[0] not in NUMBER_LABELS:
                return False
        elif mention.end < date.start and parse.words[mention.end] == "(":
            is_inside = ")" not in parse.words[mention.end : date.start]
            is_inside &= not mention.end < statement.last.start < date.start
            if is_inside and mention.labels[0] == parse.lexicon.person:
                return False
    return True


def _merge_ranges(statement: Predication, dates: list[DateExpression]) -> Iterator[_Adverbial]:
    parse, lexicon = statement.parse, statement.lexicon
    remaining = dates[::-1]
    while remaining:
        first = remaining.pop()
        marker = _find_marker(statement, first.start)
        following = _list_markers(statement, first.end, min(first.end + 4, len(parse.words)))
        if remaining:
            last = remaining[-1]
            gap = parse.words[first.end : last.start]
            is_range = last.start < first.end or any(
                word in lexicon.range_separators or (marker, word) in lexicon.range_pairs for word in gap[:1]
            )
            if is_range and not _list_markers(statement, first.end + 1, last.start):
                first = add_year(parse, first, last.value[:4]) if last.value else first
                yield _Adverbial(first.start, last.end, first, remaining.pop())
                continue
        if (
            not lexicon.open_ends.isdisjoint(following[:2])
            and parse.words[first.end] in lexicon.range_separators
        ):
            marker = min(lexicon.since_markers)
        yield _Adverbial(first.start, first.end, first, None, marker)


def _list_markers(statement: Predication, start: int, end: int) -> list[str]:
    """Return the words of a range that are not modifiers of a date."""
    modifiers = statement.lexicon.date_modifiers
    return [word for word in statement.parse.words[start:end] if word not in modifiers and not word.isspace()]


def _find_marker(statement: Predication, start: int) -> str:
    """Return the word that introduces the date at `start`: "since" in "since early 2019"."""
    words = _list_markers(statement, max(start - 7, statement.window[0]), start)[-2:]
    outer_markers = statement.lexicon.bound_markers | statement.lexicon.effective_markers
    if len(words) == 2 and words[0] in outer_markers and words[1] in ("to", "in", "on", "as"):
        return words[0]  # "prior to", "starting in".
    return words[-1] if words else ""


def _attach_adverbial(
    statement: Predication, adverbial: _Adverbial, predicates: frozenset[int]
) -> _Adverbial | None:
    """Return `adverbial` with the marker that attaches it to `predicates`, or None if it modifies another word."""
    parse, lexicon = statement.parse, statement.lexicon
    for token in range(adverbial.end, min(adverbial.end + 2, len(parse.words))):
        if parse.words[token] in lexicon.simultaneous_markers and parse.heads[token] in predicates:
            return adverbial._replace(marker="")  # "until 2018, when Acme bought it".
    if (
        adverbial.marker in lexicon.bound_markers
        or (inner_tokens := statement.find_inner_tokens(adverbial, predicates)) is None
    ):
        return None
    marks = [mark for token in inner_tokens if (mark := parse.find_child(token, {"mark"})) is not None]
    words = [parse.words[token] for token in inner_tokens + marks]
    if marker := next((w for w in words if w in lexicon.since_markers | lexicon.until_markers), None):
        has_own_marker = adverbial.marker in lexicon.start_markers | lexicon.end_markers
        return adverbial if has_own_marker or adverbial.last else adverbial._replace(marker=marker)
    if not (lexicon.sequence_markers | parse.lexicon.event_nouns).isdisjoint(words):
        return None
    # A premodifier dates its noun, as in "with a 2005 loan".
    root = parse.find_root(adverbial.start, adverbial.end)
    is_premodifier = bool(inner_tokens) and inner_tokens[0] > root and parse.pos[inner_tokens[0]] in NOUNS
    is_transparent = not (lexicon.amount_words | lexicon.date_modifiers).isdisjoint(words[:1])
    return None if is_premodifier and not is_transparent else adverbial


def _find_inherited_dates(statement: Predication, adverbials: list[_Adverbial]) -> list[_Adverbial]:
    """Return the dates of an outer verb: "In 2010, Ada left and joined Acme", "announced on 1 May that"."""
    parse = statement.parse
    verb = statement.verbs[0] if statement.verbs else statement.governor
    if verb is None or not _is_event(statement) or parse.pos[head := parse.heads[verb]] not in VERBS:
        return []
    if any(parse.words[child] in parse.lexicon.future_in_past_cues for child in parse.children.get(verb, ())):
        return []
    if parse.deps[verb] == "conj":
        adverbials = [adverbial for adverbial in adverbials if adverbial.start < head and not adverbial.last]
    elif not parse.has_lemma(head, statement.lexicon.announcement_verbs):
        return []
    return [found for a in adverbials if (found := _attach_adverbial(statement, a, frozenset({head})))]
