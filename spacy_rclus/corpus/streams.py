"""Text streams over input files: gzip, UTF-8, size limits, and errors that name a location."""

import gzip
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, TextIO

from ..errors import RclusError

MAX_ROW_LENGTH = 20_000_000
"""The maximum number of characters in a line, or in a table's cell."""
MAX_FILE_LENGTH = 250_000_000
"""The maximum number of characters in a file that is loaded into memory whole."""
SURROGATE = re.compile("[\ud800-\udfff]")
INVALID_CHARACTER = re.compile("[\0\ud800-\udfff]")

type Rows = Iterator[tuple[int, Any]]
"""What a reader yields: a line number, and the value on that line or the `RclusError` of that row alone."""


def locate_error(path: Path, number: int, problem: object) -> RclusError:
    """Return `problem` as an error that starts with the file and the line, row or Doc `number`."""
    unit = {".parquet": "row", ".spacy": "Doc"}.get(get_format_suffix(path), "line")
    return RclusError(f"{path}, {unit} {number}: {problem}")


def get_format_suffix(path: Path) -> str:
    """Return the suffix that identifies the format, such as ".csv" for "News.CSV.gz"."""
    return os.path.splitext(path.name.lower().removesuffix(".gz"))[1]  # noqa: PTH122 (called for every file)


def is_compressed(path: Path) -> bool:
    return path.suffix.lower() == ".gz"


def format_path(path: Path | str) -> str:
    r"""Return `path` as valid Unicode, with each byte that is not UTF-8 as an escape such as `\xe9`."""
    return os.fsencode(path).decode("utf-8", "backslashreplace")


@contextmanager
def open_text(path: Path, *, encoding: str = "utf-8-sig") -> Iterator[TextIO]:
    """Open `path` without newline translation, so that offsets index the text as stored.

    Invalid bytes become surrogates, for `find_encoding_error` to report in one row and not the whole file.
    """
    with _open_file(path, "rt", encoding=encoding, errors="surrogateescape", newline="") as file:
        yield file


@contextmanager
def _open_file(path: Path, mode: str, **options: str) -> Iterator[Any]:
    opener: Any = gzip.open if is_compressed(path) else open
    try:
        with opener(path, mode, **options) as file:
            yield file
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise RclusError(f"{path} is not a whole gzip file ({error}). Copy or compress it again.") from None
    except OSError as error:
        raise RclusError(f"{path} cannot be read: {error.strerror}. Check the path.") from None


def read_bytes(path: Path, max_byte_count: int) -> bytes:
    with _open_file(path, "rb") as file:
        if (
            path.stat().st_size <= max_byte_count
            and len(data := file.read(max_byte_count + 1)) <= max_byte_count
        ):
            return data
    raise RclusError(f"{path} is too large: it has over {max_byte_count:,} bytes. Split it.")


def read_prefix(path: Path) -> str:
    with open_text(path) as file:
        return file.read(10_000)


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield each line's number, and the line with its terminator."""
    with open_text(path) as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_ROW_LENGTH + 1), ""), 1):
            if len(line) > MAX_ROW_LENGTH:
                problem = f"over {MAX_ROW_LENGTH:,} characters long. Put one record on each line."
                raise locate_error(path, number, problem)
            yield number, line


def read_file(path: Path, *, encoding: str = "utf-8-sig") -> str:
    with open_text(path, encoding=encoding) as file:
        text = file.read(MAX_FILE_LENGTH + 1)
    if len(text) > MAX_FILE_LENGTH:
        raise RclusError(
            f"{path} has over {MAX_FILE_LENGTH:,} characters. Split it, or save it as JSON Lines."
        )
    check_encoding(path, text)
    return text


def find_encoding_error(text: str) -> RclusError | None:
    """Return an error if `text`, from `open_text`, was not stored as UTF-8 text."""
    if "\0" in text:
        return RclusError("this is not UTF-8 text: it has NUL bytes, as UTF-16 does. Save the file as UTF-8.")
    if not text.isascii() and SURROGATE.search(text):
        return RclusError("this is not UTF-8 text. Save the file as UTF-8.")
    return None


def check_encoding(path: Path, text: str, first_line: int = 1) -> None:
    if (error := find_encoding_error(text)) and (match := INVALID_CHARACTER.search(text)):
        raise locate_error(path, first_line + text.count("\n", 0, match.start()), error)
