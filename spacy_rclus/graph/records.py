"""Conversion of the inputs of `merge_facts` to records."""

import math
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..corpus import Record, read_records, to_record
from ..corpus.ids import IdRegistry
from ..errors import RclusError

if TYPE_CHECKING:
    from spacy.tokens import Doc

type Extracted = str | Path | Record | Doc | Iterable[str | Path | Record | Doc]


def iterate_records(extracted: Extracted) -> Iterator[tuple[str, Record]]:
    """Yield each record after the start of its error messages. A repeat of the id "a" becomes "a#2"."""
    is_single = isinstance(extracted, str | Path | dict) or hasattr(extracted, "user_data")
    items: Any = [extracted] if is_single else extracted
    ids = IdRegistry()
    for number, (location, record) in enumerate(_read_items(items), 1):
        record["id"] = ids.register_id(str(record.get("id", number)))
        yield location, record


def _read_items(items: Iterable[Any]) -> Iterator[tuple[str, Record]]:
    read_paths = set()
    for item in items:
        if not isinstance(item, str | Path):
            yield "Record", _convert_row(item) if isinstance(item, dict) else _convert_doc(item)
        elif (path := Path(item).resolve()) not in read_paths:
            read_paths.add(path)
            location = f"{item}: Record"
            yield from ((location, record) for record in read_records(item, validate_annotations=False))


def _convert_row(row: Record) -> Record:
    """Copy a record, without the arrays, None and NaN that pandas uses for lists and missing keys."""
    return {
        key: _convert_arrays(value) if hasattr(value, "tolist") else value
        for key, value in row.items()
        if not (value is None or (type(value) is float and math.isnan(value)))
    }


def _convert_arrays(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _convert_arrays(item) for key, item in value.items()}
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_convert_arrays, value)) if isinstance(value, list) else value


def _convert_doc(doc: Doc) -> Record:
    """The string keys of `doc.user_data`, and the Doc's author and date, are the record's own fields."""
    from ..data.metadata import get_metadata
    from ..data.storage import get_stored_data

    if not hasattr(doc, "user_data") or not get_stored_data(doc):
        raise RclusError(
            f"{repr(doc)[:60]} is not a record, nor a Doc from a pipeline with rclus components."
        )
    fields = {key: value for key, value in doc.user_data.items() if isinstance(key, str)}
    return to_record(doc, get_metadata(doc)._asdict() | fields | {"text": doc.text}, facts_only=False)
