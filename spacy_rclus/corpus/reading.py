"""The entry point that reads records from a file or directory in any format."""

import reprlib
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ..errors import RclusError
from .brat import read_brat
from .delimited import read_delimited
from .directory import walk_directory
from .docbin import read_docbin
from .documents.cache import ConversionCache
from .documents.conversion import FORMATS, DocumentError, read_document
from .ids import IdRegistry
from .jsonl import JSON_SUFFIXES, read_json
from .label_studio import from_label_studio, is_label_studio
from .parquet import read_parquet
from .prodigy import from_prodigy, is_prodigy
from .record import Record, is_extraction_output, merge_keys, validate_record
from .semeval import is_semeval, read_semeval
from .streams import Rows, format_path, get_format_suffix, locate_error
from .tacred import from_tacred, is_tacred
from .text import read_text

KEYED_SUFFIXES = (*JSON_SUFFIXES, ".csv", ".tsv", ".parquet")
"""The formats that `text_key` applies to."""
SUFFIXES = (".txt", ".md", *FORMATS, *KEYED_SUFFIXES, ".spacy", ".ann")
METADATA_FILES = ("*.conf", "_SUCCESS", "_metadata", "_common_metadata")
"""brat's configuration, and the markers of a Parquet dataset."""

UNKNOWN_FORMAT = (
    f"skipped {{}} file(s) in no known format, such as {{}}. These are read: {', '.join(SUFFIXES)}."
)
REJECTED_TASK = "skipped {} Prodigy relation task(s) that were rejected or ignored, such as {}."
REPEATED_ID = (
    '{} record(s) repeat an earlier id, such as {}. Each has a new "id", and keeps its "original_id".'
)
EMPTY_SPANS = (
    '{} record(s) have an empty "spans" list, such as {}, so no relation can be extracted from them. Remove '
    "the key to let the pipeline find their mentions."
)
DOCBIN_SPANS = (
    "{} Doc(s) have entities or spans, such as {}. Only those are paired: no pronouns or word-list matches. "
    "Save the Docs without them to let the pipeline find the mentions."
)


def read_records(
    path: str | Path,
    *,
    text_key: str = "text",
    on_error: Callable[[RclusError], None] | None = None,
    read_predictions: bool = False,
    validate_annotations: bool = True,
    cache: ConversionCache | None = None,
) -> Iterator[Record]:
    """Stream the validated records of a file, or of all files under a directory.

    The first invalid record raises an `RclusError` that names its location. With `on_error`, each invalid
    record, and each unreadable file of a directory, is passed to that and skipped. A corpus with no text
    always raises. With `read_predictions`, the predictions in a Label Studio task without annotations, or in
    `doc._.rel`, are read as if they were gold.

    Without `on_error`, an unreadable HTML, PDF, Word or e-mail document is a warning if any other is read.
    `cache` stores the conversions of those documents. With `validate_annotations=False`, "spans", "relations"
    and "scope" are passed on unchecked.
    """
    path = Path(path)
    reader = _CorpusReader(text_key, read_predictions, validate_annotations, cache)
    is_empty = True
    for item in reader.read_directory(path) if path.is_dir() else reader.read_file(path, path.name):
        if isinstance(item, DocumentError) and on_error is None and (path.is_dir() or not is_empty):
            warnings.warn(str(item), stacklevel=2)
        elif isinstance(item, RclusError):
            if on_error is None:
                raise item
            is_empty = False
            on_error(item)
        else:
            is_empty = is_empty and not item["text"].strip()
            yield item
    for template, count in reader.warning_counts.items():
        warnings.warn(
            f"{path}: {template.format(f'{count:,}', reader.warning_examples[template])}", stacklevel=2
        )
    if is_empty:
        raise RclusError(f"{path} is empty: it holds no text. Add some, or give another path.")


class _CorpusReader:
    """The state of one pass over a corpus: the ids so far, and the warnings to issue at its end."""

    def __init__(
        self, text_key: str, read_predictions: bool, validate_annotations: bool, cache: ConversionCache | None
    ) -> None:
        self.text_key, self.read_predictions, self.cache = text_key, read_predictions, cache
        self.validate_annotations = validate_annotations
        self.warning_counts: Counter[str] = Counter()
        self.warning_examples: dict[str, str] = {}
        self._ids = IdRegistry()

    def read_directory(self, directory: Path) -> Iterator[Record | RclusError]:
        for path in walk_directory(directory):
            if isinstance(path, RclusError):
                yield path
                continue
            name = path.relative_to(directory).as_posix()
            if get_format_suffix(path) not in SUFFIXES:
                if not any(map(path.match, METADATA_FILES)):
                    self._count_warning(UNKNOWN_FORMAT, format_path(name))
            elif not (path.suffix == ".ann" and path.with_suffix(".txt").exists()):
                try:
                    yield from self.read_file(path, name)
                except RclusError as error:
                    yield error

    def read_file(self, path: Path, name: str) -> Iterator[Record | RclusError]:
        """`name` is the file's name, or its path in the input directory."""
        suffix, name = get_format_suffix(path), format_path(name)
        if suffix == ".ann":
            name = f"{name[: -len(suffix)]}.txt"
        text_key = self.text_key if suffix in KEYED_SUFFIXES else "text"
        for row_count, (number, row) in enumerate(self._read_rows(path, name), 1):
            default_id = f"{name}:{row_count}"
            try:
                if isinstance(row, RclusError):
                    raise row
                row, key = self._convert_json(row) if suffix in JSON_SUFFIXES else (row, text_key)
                if row is None:
                    self._count_warning(REJECTED_TASK, default_id)
                    continue
                record = validate_record(
                    row,
                    key,
                    default_id=default_id,
                    source_file=name,
                    validate_annotations=self.validate_annotations,
                )
            except RclusError as error:
                yield error if isinstance(error, DocumentError) else locate_error(path, number, error)
                continue
            if record.get("spans") == [] and not is_extraction_output(record):
                self._count_warning(EMPTY_SPANS, default_id)
            elif suffix == ".spacy" and "spans" in record and "relations" not in record:
                self._count_warning(DOCBIN_SPANS, default_id)
            yield self._assign_distinct_id(record)

    def _read_rows(self, path: Path, name: str) -> Rows:
        if not path.exists():
            raise RclusError(f"{path} does not exist. Check the path.")
        match get_format_suffix(path):
            case suffix if suffix in JSON_SUFFIXES:
                return read_json(path)
            case suffix if suffix in FORMATS:
                return read_document(path, name, self.cache)
            case ".csv" | ".tsv":
                return read_delimited(path, self.text_key)
            case ".parquet":
                return read_parquet(path, self.text_key, name)
            case ".spacy":
                return read_docbin(path, read_predictions=self.read_predictions)
            case ".ann":
                return read_brat(path, name)
            case ".txt" if path.with_suffix(".ann").exists():
                return read_brat(path.with_suffix(".ann"), name)
            case ".txt" | ".md":
                return read_semeval(path) if is_semeval(path) else read_text(path, name)
        raise RclusError(f"{path} is in no known format. Save it as one of: {', '.join(SUFFIXES)}.")

    def _convert_json(self, row: Any) -> tuple[Record | None, str]:
        """Return a JSON value of any supported tool in the record format, and the key of its text."""
        text_key = self.text_key
        if not isinstance(row, dict):
            raise RclusError(f'{reprlib.repr(row)} is not a record. Write it as {{"{text_key}": "..."}}.')
        if is_tacred(row):
            return from_tacred(row), "text"
        if is_label_studio(row, text_key):
            return from_label_studio(row, text_key, read_predictions=self.read_predictions), text_key
        return from_prodigy(row) if is_prodigy(row) else row, text_key

    def _assign_distinct_id(self, record: Record) -> Record:
        """Ids are compared as strings, as the graph and the scorer compare them."""
        given_id = str(record["id"])
        if (distinct_id := self._ids.register_id(given_id)) == given_id:
            return record
        self._count_warning(REPEATED_ID, f'"{given_id}"')
        return merge_keys(record, {"original_id": record["id"]}) | {"id": distinct_id}

    def _count_warning(self, template: str, example: str) -> None:
        self.warning_counts[template] += 1
        self.warning_examples.setdefault(template, example)
