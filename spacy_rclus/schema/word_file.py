"""Reading an entity type's word list from a file."""

import codecs
import csv
from pathlib import Path
from unicodedata import normalize

from ..errors import RclusError
from .yaml_file import MAX_BYTES


def read_word_file(path: Path, location: str) -> tuple[str, ...]:
    """Return the phrases of a file with one on each line. `location` is where the schema names the file."""
    prefix = f'{location}: "words_file" names {path}, which'
    try:
        with path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise RclusError(f"{prefix} cannot be read: {error.strerror}. Check the path.") from None
    if len(content) > MAX_BYTES:
        raise RclusError(f"{prefix} has over {MAX_BYTES:,} bytes. Load it into an entity ruler instead.")
    is_utf16 = content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        lines = normalize("NFC", content.decode("utf-16" if is_utf16 else "utf-8-sig")).splitlines()
    except UnicodeDecodeError:
        lines = ["\0"]
    if any("\0" in line for line in lines):
        raise RclusError(f"{prefix} is not UTF-8 text. Save it as UTF-8, with one phrase on each line.")
    words = []
    for number, line in enumerate(lines, 1):
        cells = line.split("\t")
        if path.suffix.lower() == ".csv":
            cells = [cell for part in cells for cell in _split_csv_line(part)]
        cells = [" ".join(cell.split()) for cell in cells if cell.strip()]
        if len(cells) > 1:
            raise RclusError(f"{prefix} has several columns on line {number}. Keep only the column of names.")
        words += cells
    if not words:
        raise RclusError(f"{prefix} is empty. Write one phrase on each line.")
    return tuple(words)


def _split_csv_line(line: str) -> list[str]:
    """A spreadsheet separates cells by commas or, in some locales, by semicolons."""
    rows = (next(csv.reader([line], delimiter=delimiter), []) for delimiter in ",;")
    return max(rows, key=len)
