"""The header and rows of a CSV or TSV file, parsed by the `csv` module."""

import csv
import re
from collections.abc import Callable, Iterator
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from ..errors import RclusError
from .streams import (
    MAX_ROW_LENGTH,
    Rows,
    check_encoding,
    find_encoding_error,
    get_format_suffix,
    locate_error,
    read_lines,
)

MAX_HEADER_LINE = 20
DELIMITERS = ",\t;|"
NO_DELIMITER = "\x1f"
"""The delimiter of a table with one column, whose commas are text."""
CODE_FENCE = "```"
"""The last line of a table that was copied from Markdown."""
DIGIT, LETTER = re.compile(r"\d"), re.compile(r"[^\W\d_]")

type HeaderPredicate = Callable[[list[list[str]], int], bool]
"""Takes the first rows of a file and an index, and returns whether the row at that index is the header."""


class Header(NamedTuple):
    names: list[str]
    first_line_number: int
    line_number: int
    """Of the header's last line."""
    delimiter: str
    is_padded: bool
    """Whether a space follows the delimiter."""


class Table:
    """A single pass over a delimited file."""

    def __init__(self, path: Path) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_LENGTH))
        self.path = path
        self._lines = (line for _, line in read_lines(path))
        self._first_lines = list(islice(self._lines, MAX_HEADER_LINE))
        self._delimiters = dict.fromkeys(("\t" if get_format_suffix(path) == ".tsv" else ",") + DELIMITERS)

    def find_header(self, is_header: HeaderPredicate) -> Header | None:
        """Return the first row that `is_header` accepts under any delimiter."""
        headers = []
        for delimiter in self._delimiters:
            reader = csv.reader(self._first_lines, delimiter=delimiter, skipinitialspace=True)
            rows, line_numbers = [], [0]
            for cells in reader:
                is_delimiter_hint = self._first_lines[line_numbers[-1]].lower().startswith("sep=")
                rows.append([] if is_delimiter_hint else [cell.strip() for cell in cells])
                line_numbers.append(reader.line_num)
            if (index := next((i for i in range(len(rows)) if is_header(rows, i)), None)) is not None:
                start, end = line_numbers[index : index + 2]
                is_padded = delimiter != "\t" and f"{delimiter} " in self._first_lines[start]
                row_delimiter = delimiter if len(rows[index]) > 1 else NO_DELIMITER
                headers.append(Header(rows[index], start + 1, end, row_delimiter, is_padded))
        header = min(headers, key=lambda header: header.line_number, default=None)
        check_encoding(self.path, "".join(self._first_lines[: header.line_number if header else None]))
        return header

    def get_first_row(self) -> list[str]:
        """Return the cells of the first line that is not blank, for an error message."""
        line = next((line for line in self._first_lines if line.strip()), "")
        rows = (next(csv.reader([line], delimiter=delimiter)) for delimiter in self._delimiters)
        return [cell.strip() for cell in max(rows, key=len)]

    def check_column_names(self, header: Header) -> None:
        seen = set()
        for name in filter(None, header.names):
            if name in seen:
                raise locate_error(
                    self.path, header.line_number, f'two columns are named "{name}". Rename one.'
                )
            seen.add(name)

    def read_rows(self, header: Header, *, min_width: int | None = None) -> Rows:
        """Yield the rows below `header` that are not blank, each with one cell for each column.

        A row may omit its cells after the first `min_width`. By default it may omit none.
        """
        width = len(header.names)
        for number, cells in self._parse_rows(header):
            if isinstance(cells, RclusError):
                yield number, cells
                continue
            if "\0" in (content := "".join(cells).strip()):  # Fixed-width exports pad cells with NUL bytes.
                cells = [cell.rstrip("\0") for cell in cells]
                content = "".join(cells).strip()
            if not content or (content == CODE_FENCE and len(cells) == 1):
                continue
            if error := find_encoding_error(content):
                yield number, error
            elif len(cells) == width:
                yield number, cells
            elif len(cells) >= (min_width or width) and not "".join(cells[width:]).strip():
                yield number, (cells + [""] * width)[:width]
            else:
                problem = (
                    f"{len(cells)} cells where there should be {width}. Put a cell with a line break or "
                    f"{header.delimiter!r} in double quotes, and double the quotes inside it."
                )
                yield number, RclusError(problem)

    def _parse_rows(self, header: Header) -> Rows:
        row_lines: list[str] = []

        def track_lines() -> Iterator[str]:
            for line in chain(self._first_lines[header.line_number :], self._lines):
                row_lines.append(line)
                yield line

        delimiter = header.delimiter
        reader = csv.reader(
            track_lines(), delimiter=delimiter, skipinitialspace=header.is_padded, strict=True
        )
        number = header.line_number + 1
        while True:
            try:
                cells = next(reader)
            except StopIteration:
                return
            except csv.Error:
                if _is_unquoted(row_lines, delimiter):
                    yield from enumerate(
                        csv.reader(row_lines, delimiter=delimiter, quoting=csv.QUOTE_NONE), number
                    )
                else:
                    yield number, _describe_stray_quote(number, len(row_lines))
            else:
                is_ambiguous = len(row_lines) > 1 and _are_separate_rows(row_lines, header)
                yield number, _describe_stray_quote(number, len(row_lines)) if is_ambiguous else cells
            number += len(row_lines)
            row_lines.clear()


def _is_unquoted(lines: list[str], delimiter: str) -> bool:
    """Whether `lines`, which are invalid as a quoted row, were written with quotes as ordinary characters.

    Most programs write TSV that way. In CSV it is assumed only for one line with no cell enclosed in quotes.
    """
    if delimiter in ("\t", NO_DELIMITER):
        return True
    cells = (cell.strip() for cell in lines[0].split(delimiter))
    return len(lines) == 1 and not any(cell.startswith('"') and cell.endswith('"') for cell in cells)


def _are_separate_rows(lines: list[str], header: Header) -> bool:
    """Whether the `lines` of one quoted row are also complete rows, as between two stray quotes.

    Each must have all columns, and a key cell (the first, or the last if the quote opens the line) of the
    same character classes. A delimiter before a space or the end of a line is punctuation.
    """
    width = len(header.names)
    delimiter = re.escape(header.delimiter) + ("" if header.is_padded else r'(?! |"?\s*$)')
    key_index = -1 if lines[0].startswith('"') else 0
    signatures = set()
    for line in filter(str.strip, lines):
        if line.count(header.delimiter) + 1 < width or not re.search(delimiter, line):
            return False
        key = line.split(header.delimiter)[key_index]
        signatures.add((bool(DIGIT.search(key)), bool(LETTER.search(key)), '"' in key))
    return len(signatures) == 1


def _describe_stray_quote(number: int, line_count: int) -> RclusError:
    effect = (
        f"joins lines {number} to {number + line_count - 1} into one row"
        if line_count > 1
        else "splits a cell"
    )
    return RclusError(
        f"a stray double quote {effect}. Put every cell in double quotes and double the quotes inside it, or "
        "save the file as JSON Lines."
    )
