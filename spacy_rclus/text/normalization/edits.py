"""A text under successive edits, with the source offsets of each of its characters."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np


class Copy(NamedTuple):
    """A part of a replacement that stands for the characters at `start` elsewhere in the text."""

    text: str
    start: int


class Edit(NamedTuple):
    """The replacement of the characters from `start` to the exclusive `end`."""

    start: int
    end: int
    replacement: str | Sequence[str | Copy] = ""
    """A string stands for the replaced characters. In a sequence, a string stands for no character."""


class EditedText(NamedTuple):
    """`text`, and for each of its characters the range of `source` that it stands for."""

    source: str
    text: str
    starts: np.ndarray
    ends: np.ndarray
    is_edited: np.ndarray

    @classmethod
    def from_source(cls, source: str) -> Self:
        starts = np.arange(len(source), dtype=np.int32)
        return cls(source, source, starts, starts + 1, np.zeros(len(source), dtype=bool))

    def apply_edits(self, edits: Iterable[Edit]) -> Self:
        """Return the text after `edits`, which are sorted and disjoint."""
        pieces: list[str] = []
        # For each piece: the range of `self.text` that it stands for, and whether it is a replacement.
        rows: list[tuple[int, int, bool]] = []
        position = 0
        for start, end, replacement in edits:
            if replacement == self.text[start:end]:
                continue
            pieces.append(self.text[position:start])
            rows.append((position, start, False))
            position = end
            if isinstance(replacement, str):
                pieces.append(replacement)
                rows.append((start, end, True))
                continue
            for part in replacement:
                text, start = part if isinstance(part, Copy) else (part, start)
                end = start + len(text) if isinstance(part, Copy) else start
                pieces.append(text)
                rows.append((start, end, True))
                start = end
        if not pieces:
            return self
        pieces.append(self.text[position:])
        rows.append((position, len(self.text), False))
        return self._join_pieces(pieces, np.array(rows))

    def _join_pieces(self, pieces: list[str], rows: np.ndarray) -> Self:
        lengths = np.fromiter(map(len, pieces), dtype=np.intp, count=len(pieces))
        first, end, is_replacement = (np.repeat(column, lengths) for column in rows.T)
        # A piece that is as long as its range maps character by character. In any other, each maps to all of it.
        is_aligned = np.repeat(rows[:, 1] - rows[:, 0] == lengths, lengths)
        positions = np.arange(len(first)) - np.repeat(lengths.cumsum() - lengths, lengths)
        first = first + positions * is_aligned
        last = np.where(is_aligned, first, end - 1)
        ends = np.where(last >= 0, self.ends[last], 0)
        first = first.clip(max=len(self.text) - 1)
        starts = np.where(is_aligned | (end > rows[:, 0].repeat(lengths)), self.starts[first], ends)
        is_edited = self.is_edited[first] | (is_replacement > 0)
        return self._replace(text="".join(pieces), starts=starts, ends=ends, is_edited=is_edited)

    def find_edited_source(self) -> np.ndarray:
        """Return whether each character of `source` was replaced, deleted, or is followed by an insertion."""
        mask = np.ones(len(self.source), dtype=bool)
        mask[self.starts[~self.is_edited]] = False
        mask[(self.ends[self.is_edited] - 1).clip(0)] = True
        return mask
