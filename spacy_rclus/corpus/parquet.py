"""Parquet files, and the partition columns of a Parquet dataset."""

import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from ..errors import RclusError
from .jsonl import to_json_value
from .record import Record, describe_missing_text, find_key
from .streams import Rows

NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")


def read_parquet(path: Path, text_key: str, relative_name: str) -> Rows:
    """`relative_name` is the file's path in the input directory, such as "year=2020/part-0.parquet"."""
    try:
        import pyarrow
        from pyarrow.parquet import ParquetFile
    except ImportError:
        raise RclusError(f"{path}: reading Parquet needs pyarrow. Run: pip install pyarrow") from None
    partitions = _parse_partitions(relative_name)
    try:
        # Spark's INT96 timestamps overflow silently after the year 2262 in the default unit, nanoseconds.
        with path.open("rb") as stream, ParquetFile(stream, coerce_int96_timestamp_unit="us") as file:
            if find_key(names := file.schema_arrow.names, text_key) is None:
                raise RclusError(f"{path}: {describe_missing_text(text_key, names, 'column')}")
            partitions = {key: value for key, value in partitions.items() if key not in names}
            rows = (row for batch in file.iter_batches(batch_size=256) for row in _convert_batch(batch))
            for number, row in enumerate(rows, 1):
                yield number, row if isinstance(row, RclusError) else to_json_value(row) | partitions
    except (pyarrow.ArrowException, OSError) as error:
        raise RclusError(f"{path} cannot be read as Parquet ({error}). Export it again.") from None


def _parse_partitions(relative_name: str) -> Record:
    """Return the columns that Hive partitioning stores in directory names and omits from the files."""
    columns: Record = {}
    for directory in PurePosixPath(relative_name).parent.parts:
        key, separator, value = map(unquote, directory.partition("="))
        if key and separator:
            columns[key] = (
                int(value) if INTEGER.fullmatch(value) else None if value == NULL_PARTITION else value
            )
    return columns


def _convert_batch(batch: Any) -> list[Record | RclusError]:
    with suppress(OverflowError, ValueError):
        return batch.to_pylist()
    rows: list[Record | RclusError] = []
    for scalar in batch.to_struct_array():
        try:
            rows.append(_convert_scalar(scalar))
        except ValueError as error:
            rows.append(RclusError(f"a value cannot be decoded ({error}). Export the file again."))
    return rows


def _convert_scalar(scalar: Any) -> Any:
    """Convert an Arrow scalar. Arrow formats the dates that are outside the range of `datetime`."""
    import pyarrow

    with suppress(OverflowError, ValueError):
        return scalar.as_py()
    if pyarrow.types.is_struct(scalar.type):
        return {key: _convert_scalar(value) for key, value in scalar.items()}
    if isinstance(scalar, pyarrow.ListScalar):
        return [_convert_scalar(item) for item in scalar.values]
    if pyarrow.types.is_timestamp(scalar.type) and scalar.type.tz:
        scalar = scalar.cast(pyarrow.timestamp(scalar.type.unit, "UTC"))
    return scalar.cast(pyarrow.string()).as_py()
