"""From the bytes of a document to records, and the errors of documents that cannot be read."""

import warnings
from collections.abc import Iterator
from importlib import import_module
from io import StringIO
from pathlib import Path

from ...errors import RclusError
from ..pages import get_pages, slice_pages
from ..record import Record
from ..streams import MAX_ROW_LENGTH, Rows, get_format_suffix, read_bytes
from ..text import split_text
from .cache import ConversionCache

FORMATS = {".html": "html", ".htm": "html", ".xhtml": "html", ".pdf": "pdf", ".docx": "docx", ".eml": "eml"}
"""The module for each suffix. Its `convert_document` yields records, and the attachments of an e-mail."""
MAX_DOCUMENT_BYTES = 100_000_000
MAX_ATTACHMENT_DEPTH = 10


class DocumentError(RclusError):
    """A document that cannot be read. It does not stop the reading of other documents."""


def read_document(path: Path, name: str, cache: ConversionCache | None = None) -> Rows:
    """Yield the records of a document and of its attachments, and a `DocumentError` for each that fails."""
    try:
        content = read_bytes(path, MAX_DOCUMENT_BYTES)
    except RclusError as error:
        raise DocumentError(str(error)) from None
    format_name = FORMATS[get_format_suffix(path)]
    if cache is None:
        parts = _convert_content(format_name, content)
    else:
        parts = cache.get_records(format_name, content, _convert_content)
    for part in parts:
        location = f"{path}{part.pop('location', '')}"
        if "error" in part:
            yield 1, DocumentError(f"{location} {part['error']}")
        else:
            for record in _split_record(part | {"id": name + part.get("id", "")}, location):
                yield 1, record


def _convert_content(format_name: str, content: bytes, depth: int = 0) -> list[Record]:
    """Return the records of a document and of its attachments, or an "error" for each that fails.

    An "id" and a "location" are relative: they are appended to those of the document.
    """
    if depth > MAX_ATTACHMENT_DEPTH:
        return [{"error": f"is nested over {MAX_ATTACHMENT_DEPTH} levels deep."}]
    try:
        parts = _run_converter(format_name, content)
    except RclusError as error:
        return [{"error": str(error)}]
    records = [part for part in parts if "attachment" not in part]
    for part in parts:
        if attachment_format := FORMATS.get(get_format_suffix(Path(filename := part.get("attachment", "")))):
            for record in _convert_content(attachment_format, part["content"], depth + 1):
                location = f', attachment "{filename}"{record.get("location", "")}'
                records.append(record | {"id": f"/{filename}{record.get('id', '')}", "location": location})
    return records


def _run_converter(format_name: str, content: bytes) -> list[Record]:
    """The message of a raised `RclusError` continues a sentence that starts with the document's name."""
    if not content:
        raise RclusError("is empty.")
    try:
        parts = list(import_module(f".{format_name}", __package__).convert_document(content))
    except ImportError as error:
        raise RclusError(
            f'needs {error.name}, of the "documents" extra. Run: pip install "spacy-rclus[documents]"'
        ) from None
    except RclusError, MemoryError:
        raise
    except Exception as error:  # Malformed input raises many types of error in these libraries.
        raise RclusError(
            f"is corrupt, or is not in the {format_name.upper()} format ({type(error).__name__}: "
            f"{str(error)[:200].rstrip('.')}). Save or copy it again."
        ) from None
    if not any("attachment" in part or part["text"] for part in parts):
        raise RclusError("has no text. If it holds only images, run OCR on it first.")
    if sum(len(part.get("text", "")) for part in parts) > MAX_ROW_LENGTH:
        raise RclusError(f"has over {MAX_ROW_LENGTH:,} characters of text. Split it.")
    return parts


def _split_record(record: Record, location: str) -> Iterator[Record]:
    """Split a long document as a long text file is split. Each chunk has the document's fields."""
    if scanned_pages := record.pop("scanned_pages", None):
        warnings.warn(
            f"{location} has {len(scanned_pages):,} scanned page(s) that were not read, such as page "
            f"{scanned_pages[0]}. Run OCR on it to include them.",
            stacklevel=2,
        )
    pages = get_pages(record)
    for chunk in split_text(StringIO(record["text"]), record["id"]):
        start = chunk.get("offset", 0)
        yield (
            record
            | chunk
            | ({"pages": slice_pages(pages, start, start + len(chunk["text"]))} if pages else {})
        )
