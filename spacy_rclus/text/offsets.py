"""Conversion between the token indices that the package uses and the character offsets that users see."""

from bisect import bisect_left, bisect_right
from functools import cached_property
from typing import NamedTuple

type Offsets = tuple[int, int]
"""The start and exclusive end of a range of characters."""


class OffsetMap(NamedTuple):
    """The character offsets of each token in the user's text.

    All input (given spans, gold labels, stored rows) and all output is converted here.
    """

    starts: list[int]
    ends: list[int]

    def to_characters(self, start: int, end: int) -> Offsets:
        """Return the character offsets of the tokens from `start` to the exclusive `end`."""
        return self.starts[start], self.ends[end - 1]

    def to_tokens(self, start: int, end: int) -> tuple[int, int]:
        """Return the smallest range of tokens that covers the characters from `start` to `end`."""
        return bisect_right(self.starts, start) - 1, bisect_left(self.ends, end) + 1


class NormalizedOffsetMap(OffsetMap):
    """The same for the tokens of a normalized text.

    An inserted token has an empty range. The cells of a table are reordered and repeated, so the offsets need
    not ascend, and several tokens can have the same ones.
    """

    @cached_property
    def _sorted_tokens(self) -> list[int]:
        tokens = [i for i, (start, end) in enumerate(zip(self.starts, self.ends)) if start < end]
        return sorted(tokens, key=self.starts.__getitem__)

    def find_token_ranges(self, start: int, end: int) -> list[tuple[int, int]]:
        """Return the tokens of each copy of the characters from `start` to `end`: none if they were deleted."""
        starts, ends, tokens = self.starts, self.ends, self._sorted_tokens
        index = bisect_right(tokens, start, key=ends.__getitem__)
        if index == len(tokens) or starts[tokens[index]] >= end:
            return []
        ranges = []
        for first in tokens[index : bisect_right(tokens, starts[tokens[index]], key=starts.__getitem__)]:
            last = following = first
            while (following := following + 1) < len(starts) and ends[last] <= starts[following] < end:
                last = following if starts[following] < ends[following] else last
            ranges.append((first, last + 1))
        return ranges

    def to_tokens(self, start: int, end: int) -> tuple[int, int]:
        """Return the first of `find_token_ranges`, or an empty range."""
        return next(iter(self.find_token_ranges(start, end)), (0, 0))
