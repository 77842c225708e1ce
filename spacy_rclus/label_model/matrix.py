"""The votes of all labeling functions on a table, as arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO, Self

import numpy as np

from ..errors import RclusError

VOTE_DTYPES = {"row": "i4", "column": "i4", "function": "i4", "value": "f4", "is_none": "?"}


def get_source(function: str) -> str:
    """Return the name of a labeling function up to its colon: "path" for "path:founded_by"."""
    return function.partition(":")[0]


def locate_entries(mask: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows and columns where `mask` is true, as int32. It is faster than `np.nonzero`."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return rows.astype(np.int32), columns.astype(np.int32)


@dataclass(frozen=True)
class LabelMatrix:
    """Sparse votes on the entries of a table. An entry is a row and a label; each array has an item a vote.

    A positive `value` is a vote for the label and a negative one is a vote against it. A vote for "no label"
    (`is_none`) is repeated as a vote against each label that its row allows.
    """

    label_mask: np.ndarray
    """Shape (row_count, label_count): the entries that can be true."""
    functions: tuple[str, ...]
    row: np.ndarray
    column: np.ndarray
    function: np.ndarray
    """An index into `functions`."""
    value: np.ndarray
    is_none: np.ndarray
    overrides: frozenset[str] = frozenset()
    """The functions whose votes are gold labels, which replace a label model's result."""

    @classmethod
    def from_entries(
        cls,
        label_mask: np.ndarray,
        votes: Iterable[tuple[int, int, str, float]] = (),
        *,
        overrides: Iterable[str] = (),
    ) -> Self:
        """Each vote is a row, a column (-1 for "no label"), a function name and a value."""
        functions: dict[str, int] = {}
        table = np.fromiter(
            ((r, c, functions.setdefault(name, len(functions)), value, c < 0) for r, c, name, value in votes),
            dtype=list(VOTE_DTYPES.items()),
        )
        if (is_none := table["is_none"]).any():
            indices, columns = np.nonzero(label_mask[table["row"][is_none]])
            repeated = table[is_none][indices]
            repeated["column"] = columns
            table = np.concatenate([table[~is_none], repeated])
        arrays = {name: np.ascontiguousarray(table[name]) for name in VOTE_DTYPES}
        return cls(label_mask, tuple(functions), **arrays, overrides=frozenset(overrides))

    @classmethod
    def from_array(
        cls,
        label_mask: np.ndarray,
        functions: str | Sequence[str],
        values: np.ndarray | float,
        where: np.ndarray,
        *,
        is_none: bool = False,
    ) -> Self:
        """Take the `values` of the entries in `where` as the votes of one function, or of one for each label."""
        row, column = locate_entries(where)
        value = np.broadcast_to(values, where.shape)[row, column].astype(np.float32)
        if isinstance(functions, str):
            return cls(label_mask, (functions,), row, column, column * 0, value, np.full(len(row), is_none))
        return cls(label_mask, tuple(functions), row, column, column, value, np.full(len(row), is_none))

    @classmethod
    def concatenate(cls, matrices: Sequence[LabelMatrix], *, stack_rows: bool = False) -> Self:
        """Join the votes of matrices on the same table or, with `stack_rows`, on consecutive tables."""
        indices = {f: i for i, f in enumerate(dict.fromkeys(f for m in matrices for f in m.functions))}
        arrays = {name: [getattr(matrix, name) for matrix in matrices] for name in VOTE_DTYPES}
        arrays["function"] = [np.array([indices[f] for f in m.functions], "i4")[m.function] for m in matrices]
        label_mask = matrices[0].label_mask
        if stack_rows:
            offsets = np.cumsum([0, *(len(matrix.label_mask) for matrix in matrices)]).tolist()
            arrays["row"] = [matrix.row + offset for matrix, offset in zip(matrices, offsets)]
            label_mask = np.concatenate([matrix.label_mask for matrix in matrices])
        return cls(
            label_mask,
            tuple(indices),
            **{name: np.concatenate(parts) for name, parts in arrays.items()},
            overrides=frozenset().union(*(matrix.overrides for matrix in matrices)),
        )

    def __add__(self, other: LabelMatrix) -> Self:
        return self.concatenate([self, other])

    def select_votes(self, selection: np.ndarray) -> Self:
        """Return the votes that a boolean mask or an index array selects."""
        return replace(self, **{name: getattr(self, name)[selection] for name in VOTE_DTYPES})

    def select_entries(self, mask: np.ndarray) -> Self:
        """Return the votes on the entries where `mask` is true."""
        return self.select_votes(mask[self.row, self.column])

    def sort_by_row(self) -> Self:
        return self.select_votes(np.argsort(self.row, kind="stable"))

    def is_from(self, *names: str) -> np.ndarray:
        """For each vote, whether its function or its function's source is among `names`."""
        matches = [function in names or get_source(function) in names for function in self.functions]
        return np.array(matches, dtype=bool)[self.function]

    @property
    def is_positive(self) -> np.ndarray:
        return self.value > 0

    @cached_property
    def entries(self) -> np.ndarray:
        """For each vote, the index of its entry in the flattened table."""
        return self.row.astype(np.int64) * self.label_mask.shape[1] + self.column

    def sum_by_entry(self, values: np.ndarray) -> np.ndarray:
        """Sum `values`, which has an item for each vote, into an array of the table's shape."""
        sums = np.bincount(self.entries, values, self.label_mask.size)
        return sums.reshape(self.label_mask.shape).astype(np.float32)

    def mark_entries(self, selection: np.ndarray | slice = slice(None)) -> np.ndarray:
        """Return a mask of the entries that have any of the selected votes."""
        mask = np.zeros(self.label_mask.shape, dtype=bool)
        mask[self.row[selection], self.column[selection]] = True
        return mask

    @cached_property
    def gold(self) -> np.ndarray:
        """The gold label of each entry, or NaN. Where overrides disagree, their mean."""
        is_gold = self.is_from(*self.overrides)
        with np.errstate(invalid="ignore"):
            return self.sum_by_entry(is_gold & self.is_positive) / self.sum_by_entry(is_gold)

    def apply_gold(self, probabilities: np.ndarray) -> np.ndarray:
        """Replace the probability of each entry that has a gold label."""
        return np.where(np.isnan(self.gold), probabilities, self.gold) if self.overrides else probabilities

    def save(self, file: Path | BinaryIO, fingerprint: str) -> None:
        """Write the matrix as NumPy arrays, with the `fingerprint` of its table."""
        np.savez(
            file,
            allow_pickle=False,
            fingerprint=fingerprint,
            label_mask=self.label_mask,
            functions=np.array(self.functions, dtype=str),
            overrides=np.array(sorted(self.overrides), dtype=str),
            **{name: getattr(self, name) for name in VOTE_DTYPES},
        )

    @classmethod
    def load(cls, file: Path | BinaryIO, fingerprint: str) -> Self:
        """Read a matrix that was saved for the table with this `fingerprint`."""
        with np.load(file) as arrays:
            if str(arrays.get("fingerprint")) != fingerprint:
                raise RclusError(
                    f"{file} was computed for other candidates. Run `python -m spacy project run all` again."
                )
            return cls(
                arrays["label_mask"],
                tuple(arrays["functions"].tolist()),
                **{name: arrays[name] for name in VOTE_DTYPES},
                overrides=frozenset(arrays["overrides"].tolist()),
            )
