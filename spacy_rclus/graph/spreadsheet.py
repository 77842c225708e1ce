"""CSV files that a spreadsheet opens as text."""

import csv
import re
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_POSSIBLE_FORMULA = re.compile(r"\0[\s=+\-@＝＋－＠]")
"""Tests all the cells of a row at once, if each follows a NUL."""


def _escape_formulas(row: Sequence[str]) -> Sequence[str]:
    """Prefix an apostrophe to each cell that a spreadsheet would evaluate as a formula."""
    if not _POSSIBLE_FORMULA.search("\0" + "\0".join(row)):
        return row
    return [f"'{cell}" if _FORMULA.match(cell) else cell for cell in row]


def unescape_formula(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_rows(path: Path, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    # Excel assumes a legacy encoding unless the file starts with a byte-order mark. The "utf-8-sig" codec,
    # which would add it, encodes each row in Python.
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write("\ufeff")
        writer = csv.writer(file)
        writer.writerows(map(_escape_formulas, chain([header], rows)))
