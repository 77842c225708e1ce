"""Records from CSV and TSV files."""

import re
from contextlib import suppress
from functools import partial
from pathlib import Path

from ..errors import RclusError
from .jsonl import DECODER
from .record import ANNOTATION_KEYS, describe_missing_text, find_key, find_unused_key
from .streams import Rows
from .table import DELIMITERS, Table

COLUMN_NAME = re.compile(
    rf"(?![\d\s{DELIMITERS}])[^\s{DELIMITERS}]+(?:\s+[^\s{DELIMITERS}]+){{0,3}}(?<![.!?:])"
)
"""At most four words, unlike a number, a date, a sentence or a caption such as "Exported:"."""


def read_delimited(path: Path, text_key: str) -> Rows:
    table = Table(path)
    if (header := table.find_header(partial(_is_header, text_key))) is None:
        if first_row := table.get_first_row():
            raise RclusError(f"{path}: {describe_missing_text(text_key, first_row, 'column in the header')}")
        return
    table.check_column_names(header)
    names = header.names
    name_set = set(names)
    keys = [name or find_unused_key(name_set, f"column_{index}") for index, name in enumerate(names, 1)]
    text_column = find_key(names, text_key)
    json_columns = [key for key in ANNOTATION_KEYS if key in names and key != text_column]
    for number, cells in table.read_rows(header):
        if isinstance(cells, RclusError):
            yield number, cells
            continue
        row = {
            key: cell if key == text_column else cell.strip()
            for key, name, cell in zip(keys, names, cells)
            if name or cell.strip()
        }
        for key in json_columns:
            with suppress(ValueError, RecursionError):  # `validate_record` reports the cell.
                row[key] = DECODER.decode(row[key] or "null")
        yield number, row


def _is_header(text_key: str, rows: list[list[str]], index: int) -> bool:
    """Whether `rows[index]` is a header below optional title rows, and not data with the value `text_key`."""
    cells = rows[index]
    if (text_column := find_key(cells, text_key)) is None:
        return False
    # The file may use another delimiter than the one that gave `rows`.
    titles = [re.split(f" *[{DELIMITERS}] *", ",".join(row).rstrip(",")) for row in rows[:index] if any(row)]
    if not titles or find_key(cells, "id") is not None:
        return True
    if len(cells) > 1 and all(len(title) == 1 for title in titles):
        return True
    if not _are_column_names(cells):
        return False
    # A column of texts has sentences. A category column with the value "text" has only other short values.
    texts = [row[cells.index(text_column)] for row in rows[index + 1 :] if len(row) == len(cells) > 1]
    if not _are_column_names(texts) or not any(rows[index - 1]):
        return True
    return not any(len(title) >= sum(map(bool, cells)) and _are_column_names(title) for title in titles)


def _are_column_names(cells: list[str]) -> bool:
    return all(COLUMN_NAME.fullmatch(cell) for cell in cells if cell)
