"""The qualifiers of a place name, such as "Texas" in "Paris, Texas"."""

import re
from collections.abc import Collection

from .facts import Evidence
from .names import Name, generate_acronyms, parse_name

_PROPER_NAME = r"[^\W\da-z][\w'’.-]*(?: [^\W\da-z][\w'’.-]*)*"
_ADDRESS = re.compile(rf"{_PROPER_NAME}(?:(?:,| in) {_PROPER_NAME})*")
_ADDRESS_SEPARATOR = re.compile(", | in ")
_QUALIFIERS = re.compile(
    rf"(?>(?:, {_PROPER_NAME}){{1,3}})(?!,? (?:and|or) [A-Z])(?=[,;:)]|$| (?:[(–—-]|(?:in|on|at|to|and|where)\b))"
)
"""Matches ", Texas" after "Paris", but not the rest of a list or the subject of the next clause."""
_MAX_ADDRESS_LENGTH = 120


def split_address(text: str) -> list[str]:
    return [part.strip() for part in text.split(",") if part.strip()] or [text]


def find_qualifiers(evidence: Evidence) -> list[str]:
    match = _QUALIFIERS.match(evidence.sentence, evidence.tail_end - evidence.sentence_start)
    return split_address(match[0]) if match else []


def find_address(evidence: Evidence) -> list[str]:
    """Return the tail and the proper names that commas or "in" join to it."""
    start = evidence.tail_start - evidence.sentence_start
    for match in _ADDRESS.finditer(
        evidence.sentence, start - _MAX_ADDRESS_LENGTH, start + _MAX_ADDRESS_LENGTH
    ):
        if match.end() > start:
            return _ADDRESS_SEPARATOR.split(match[0])
    return []


def are_qualifiers_compatible(first: Collection[str], second: Collection[str]) -> bool:
    """Whether either place is unqualified, or both share a qualifier, possibly abbreviated."""
    pairs = ((parse_name(a), parse_name(b)) for a in set(first) for b in second)
    return not (first and second) or any(
        a.key == b.key or _is_abbreviation(a, b) or _is_abbreviation(b, a) for a, b in pairs
    )


def _is_abbreviation(short: Name, full: Name) -> bool:
    """Whether `short` can stand for `full`, as "TX", "Tex." and "USA" do for "Texas" and "United States"."""
    if any(len(acronym) > 1 and short.key.startswith(acronym) for acronym in generate_acronyms(full)):
        return short.text.isupper()
    letters = iter(full.key)
    is_subsequence = short.key[0] == full.key[0] and all(letter in letters for letter in short.key)
    return is_subsequence and (short.text.isupper() or short.text.endswith("."))
