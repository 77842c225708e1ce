"""Knowledge bases: rows of head, relation and tail."""

import reprlib
import warnings
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from operator import itemgetter
from pathlib import Path
from typing import Any
from unicodedata import normalize

from ..errors import RclusError, suggest_choice
from .jsonl import JSON_SUFFIXES, read_json
from .record import find_key, normalize_label
from .streams import Rows, get_format_suffix, locate_error
from .table import Table

ROLES = ("head", "relation", "tail")
EDGE_LIST_COLUMNS = ("source", "relation", "target")
COLUMN_SETS = (
    ROLES,
    ("head", "label", "tail"),
    ("subject", "predicate", "object"),
    ("subject", "relation", "object"),
    EDGE_LIST_COLUMNS,
)
ARGUMENT_COLUMNS = frozenset(["head", "tail", "subject", "object", "entity", "item", "name", "value"])
"""Columns that may hold the arguments, in which case "source" may hold the provenance."""
MISSING_VALUES = frozenset(
    ["", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "NULL", "null", "(null)", "None", "\\N"]
    + ["-", "--", "–", "—", "?", "unknown", "Unknown", "#N/A", "#NA", "#N/A N/A"]
    + ["#NULL!", "#REF!", "#VALUE!", "#NAME?", "#NUM!", "#DIV/0!", "#ERROR!", "#SPILL!", "#CALC!"]
)
"""What spreadsheets, data frames, databases and people write for an empty cell."""


def read_facts(path: str | Path, labels: Iterable[str]) -> Iterator[tuple[str, str, str]]:
    """Stream the (head, relation, tail) rows of a CSV, TSV or JSON Lines file.

    A relation may differ from its entry in `labels` in letter case, spaces and hyphens; the entry is yielded.
    Rows with a missing head or tail are skipped, and counted in one warning.
    """
    path, exact_labels = Path(path), {label: label for label in labels}
    normalized_labels = {normalize_label(label): label for label in exact_labels}
    suffix = get_format_suffix(path)
    if suffix not in (".csv", ".tsv", *JSON_SUFFIXES):
        raise RclusError(f"{path} is in no known format. Save a knowledge base as .csv, .tsv or .jsonl.")
    rows = _read_json_rows(path) if suffix in JSON_SUFFIXES else _read_table_rows(path, normalized_labels)
    fact_count = skipped_count = first_skipped_line = 0
    for number, row in rows:
        if isinstance(row, RclusError):
            raise locate_error(path, number, row)
        if "\n" in row[0].rstrip() or "\n" in row[2].rstrip():
            role, value = ("head", row[0]) if "\n" in row[0].rstrip() else ("tail", row[2])
            problem = (
                f"the {role} {reprlib.repr(value)} has a line break. Remove that, or a stray quote before it."
            )
            raise locate_error(path, number, problem)
        head, relation, tail = row[0].strip(), row[1].strip(), row[2].strip()
        label = exact_labels.get(relation) or normalized_labels.get(normalize_label(relation))
        if label is None and relation not in MISSING_VALUES:
            problem = f'the schema has no relation "{relation[:80]}". Add it, or correct the row.'
            raise locate_error(path, number, f"{problem} {suggest_choice(relation[:80], exact_labels)}")
        if label is None or head in MISSING_VALUES or tail in MISSING_VALUES:
            skipped_count, first_skipped_line = skipped_count + 1, first_skipped_line or number
            continue
        fact_count += 1
        yield _normalize_characters(head), label, _normalize_characters(tail)
    if not fact_count and skipped_count:
        raise RclusError(f"{path} holds no facts: every row lacks its head, relation or tail. Fill them in.")
    if not fact_count:
        raise RclusError(f"{path} is empty: it holds no facts. Add rows of head, relation and tail.")
    if skipped_count:
        warnings.warn(
            f"{path}: skipped {skipped_count:,} row(s) with a missing head, relation or tail, such as line "
            f"{first_skipped_line}.",
            stacklevel=2,
        )


def _normalize_characters(name: str) -> str:
    return name if name.isascii() else normalize("NFC", name).replace("\xa0", " ")


def _match_column_sets(names: Collection[str]) -> dict[tuple[str, ...], list[str]]:
    """Map each entry of `COLUMN_SETS` that `names` contains to its spelling there."""
    matches = {
        columns: [key for name in columns if (key := find_key(names, name))] for columns in COLUMN_SETS
    }
    return {columns: keys for columns, keys in matches.items() if len(keys) == len(columns)}


def _select_columns(names: Sequence[str]) -> list[str]:
    """Return the head, relation and tail columns, or an empty list. Raises if the choice is ambiguous."""
    if not (matches := _match_column_sets(names)):
        return []
    columns, keys = next(iter(matches.items()))
    other_names = [name for name in names if name and name not in keys]
    normalized_names = {name.strip().lower() for name in other_names}
    is_ambiguous = not normalized_names.isdisjoint(columns)
    if columns == EDGE_LIST_COLUMNS:
        index = names.index(keys[1])
        neighbors = names[max(index - 1, 0) : index + 2]
        is_between_others = sum(name in other_names for name in neighbors) == 2
        is_ambiguous |= is_between_others or not normalized_names.isdisjoint(ARGUMENT_COLUMNS)
    elif columns != ROLES:
        is_ambiguous |= len(matches.keys() - {EDGE_LIST_COLUMNS}) > 1
    if is_ambiguous:
        raise RclusError(
            f"the columns {', '.join(filter(None, names))} are ambiguous. Name exactly one column each "
            '"head", "relation" and "tail".'
        )
    return keys


def _read_table_rows(path: Path, normalized_labels: Collection[str]) -> Rows:
    def is_fact(cells: list[str]) -> bool:
        return len(cells) >= 3 and normalize_label(cells[1]) in normalized_labels

    def is_header(rows: list[list[str]], index: int) -> bool:
        return bool(_match_column_sets(rows[index])) and not any(map(is_fact, rows[:index]))

    def is_first_fact(rows: list[list[str]], index: int) -> bool:
        return is_fact(rows[index]) and not any(any(row[1:]) for row in rows[:index])

    table = Table(path)
    if header := table.find_header(is_header):
        table.check_column_names(header)
        try:
            indices = [header.names.index(name) for name in _select_columns(header.names)]
        except RclusError as error:
            raise locate_error(path, header.line_number, error) from None
    elif header := table.find_header(is_first_fact):
        # With no header, the first fact only sets the delimiter and the width.
        header, indices = header._replace(line_number=header.first_line_number - 1), [0, 1, 2]
    elif first_row := table.get_first_row():
        raise RclusError(
            f"{path} starts with {reprlib.repr(first_row)}, which is neither a header nor a fact with one of "
            'the schema\'s relations. Name the columns "head", "relation" and "tail".'
        )
    else:
        return
    select_cells = itemgetter(*indices)
    for number, cells in table.read_rows(header, min_width=max(indices) + 1):
        yield number, cells if isinstance(cells, RclusError) else select_cells(cells)


def _read_json_rows(path: Path) -> Rows:
    select_keys = lru_cache(maxsize=64)(_select_columns)
    for number, row in read_json(path):
        if isinstance(row, dict):
            try:
                row = [row[key] for key in select_keys(tuple(row))]
            except RclusError as error:
                row = error
        yield number, row if isinstance(row, RclusError) else _convert_json_row(row)


def _convert_json_row(values: Any) -> list[str] | RclusError:
    if isinstance(values, list) and len(values) == 3:
        names = ["" if v is None else str(v) for v in values if v is None or type(v) in (str, int, float)]
        if len(names) == 3:
            return names
    return RclusError('this is not a fact. Write it as {"head": "...", "relation": "...", "tail": "..."}.')
