"""Path patterns: a dependency path without its names, so that one decision covers many mentions."""

import re
from collections.abc import Iterable

from ..text.offsets import Offsets

MAX_SEPARATOR_LENGTH = 3
"""The maximum number of characters, such as ", ", between two mentions whose path has no inner token."""


def collect_name_words(names: Iterable[str]) -> frozenset[str]:
    """Return the words that patterns replace with "*". Lower-case ones, as in "Bank of Crete", are excluded."""
    return frozenset(w for name in names for w in name.split() + re.findall(r"\w+", name) if not w.islower())


def build_path_pattern(
    text: str, head: Offsets, tail: Offsets, path: str, name_words: frozenset[str]
) -> str | None:
    """Return a pattern such as "{head} born in * {tail}", with the arguments in text order.

    `path` has the words from head to tail. If it has no inner word, the pattern is the text between the
    mentions, or None if that is longer than `MAX_SEPARATOR_LENGTH`.
    """
    words: list[str] = []
    for word in path.split()[1:-1]:
        word = "*" if word in name_words else word.lower()
        if words[-1:] != [word]:
            words.append(word)
    first, second = sorted((head, tail))
    if not words:
        if not 0 <= second[0] - first[1] <= MAX_SEPARATOR_LENGTH:
            return None
        words = text[first[1] : second[0]].lower().split()
    slots = ["{head}", "{tail}"]
    if tail < head:
        slots.reverse()
        words.reverse()
    return " ".join([slots[0], *words, slots[1]])


def swap_slots(pattern: str) -> str:
    """Return `pattern` with head and tail exchanged."""
    return re.sub(r"\{(head|tail)\}", lambda slot: "{tail}" if slot[1] == "head" else "{head}", pattern)
