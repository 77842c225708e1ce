"""Plain text files."""

from collections.abc import Iterator
from pathlib import Path
from typing import TextIO

from .record import Record
from .streams import Rows, check_encoding, open_text

MAX_TEXT_LENGTH = 1_000_000
"""spaCy's default `nlp.max_length`."""
MAX_CHUNK_LENGTH = 20_000


def read_text(path: Path, name: str) -> Rows:
    line = 1
    with open_text(path) as file:
        for record in split_text(file, name):
            check_encoding(path, record["text"], line)
            yield line, record
            line += record["text"].count("\n")


def split_text(file: TextIO, name: str) -> Iterator[Record]:
    """Yield `file` as one record or, above `MAX_TEXT_LENGTH`, as chunks whose concatenation is the file."""
    text = file.read(MAX_TEXT_LENGTH + 1)
    if len(text) <= MAX_TEXT_LENGTH:
        yield {"id": name, "text": text.rstrip()}
        return
    offset = 0
    while text:
        chunk = text[: find_chunk_end(text)]
        yield {"id": f"{name}:{offset}", "text": chunk, "offset": offset}
        offset, text = offset + len(chunk), text[len(chunk) :]
        if len(text) <= MAX_CHUNK_LENGTH:
            text += file.read(MAX_CHUNK_LENGTH + 1)


def find_chunk_end(text: str) -> int:
    """Return the end of the first chunk: after a paragraph if possible, else a line, a sentence or a word."""
    if len(text) > MAX_CHUNK_LENGTH:
        for separator in ("\n\n", "\n\r\n", ".\n", ".\r\n", "\n", ". ", " "):
            if (index := text.rfind(separator, 0, MAX_CHUNK_LENGTH)) > 0:
                return index + len(separator)
    return MAX_CHUNK_LENGTH
