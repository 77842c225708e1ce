"""JSON Lines files, and JSON files that hold one array."""

import json
import re
from pathlib import Path
from typing import Any

from pydantic_core import from_json

from ..errors import RclusError
from .streams import (
    SURROGATE,
    Rows,
    find_encoding_error,
    get_format_suffix,
    locate_error,
    read_file,
    read_lines,
    read_prefix,
)

JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
MAX_DEPTH = 200
"""The limit of `from_json`."""
DEPTH_ERROR = f"the JSON is nested over {MAX_DEPTH} levels deep. Flatten it."
ARRAY = re.compile(r"\s*\[\s*[{\]]")
ITEM_SEPARATOR = re.compile(r"[\s,]*")
ESCAPED_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
# Data frames write NaN for a missing value, and JSON has only null for it.
DECODER = json.JSONDecoder(parse_constant=lambda _: None)


def read_json(path: Path) -> Rows:
    prefix = read_prefix(path)
    is_indented = get_format_suffix(path) == ".json" and re.match(r"\s*\{\s*\n", prefix)
    return _read_values(path) if ARRAY.match(prefix) or is_indented else _read_lines(path)


def to_json_value(value: Any) -> Any:
    """Return `value` with dates, decimals, bytes and other objects that JSON lacks as strings."""
    return DECODER.decode(json.dumps(value, default=_format_object, skipkeys=True))


def _format_object(value: Any) -> str:
    return value.decode("utf-8", "backslashreplace") if isinstance(value, bytes) else str(value)


def _read_lines(path: Path) -> Rows:
    for number, line in read_lines(path):
        if line.isspace():
            continue
        try:
            value = find_encoding_error(line) or _decode_line(line)
        except (ValueError, RecursionError) as error:
            value = RclusError(f"{_describe_error(error)} Each line must hold one JSON object.")
        yield number, value


def _decode_line(line: str) -> Any:
    """`from_json` is faster, and rejects what `_validate_value` does. Only `DECODER` reads NaN as null."""
    try:
        return from_json(line, allow_inf_nan=False, cache_strings="keys")
    except ValueError:
        return _validate_value(DECODER.decode(line), line)


def _read_values(path: Path) -> Rows:
    """Decode one item at a time, which gives each a line number and bounds the decoded objects in memory."""
    text = read_file(path)
    position, stop = 0, len(text)
    if ARRAY.match(text):
        position, stop = text.index("[") + 1, len(text.rstrip()) - 1
        if text[stop] != "]":
            raise locate_error(
                path, text.count("\n", 0, stop) + 1, 'the array has no closing "]". Export it again.'
            )
    number, previous_start = 1, 0
    while (separator := ITEM_SEPARATOR.match(text, position)) and (start := separator.end()) < stop:
        number, previous_start = number + text.count("\n", previous_start, start), start
        try:
            value, position = DECODER.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            raise locate_error(path, getattr(error, "lineno", number), _describe_error(error)) from None
        yield number, _validate_value(value, text[start:position])


def _describe_error(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not valid JSON at column {error.colno} ({error.msg.removesuffix(' at')})."
    return DEPTH_ERROR if isinstance(error, RecursionError) else "a number has too many digits."


def _validate_value(value: Any, source: str) -> Any:
    """Return `value`, or an error if it cannot be serialized again."""
    if source.count("[") + source.count("{") > MAX_DEPTH and _exceeds_max_depth(value):
        return RclusError(DEPTH_ERROR)
    if ESCAPED_SURROGATE.search(source) and SURROGATE.search(json.dumps(value, ensure_ascii=False)):
        return RclusError(r"a \ud800-\udfff escape is half of a character, such as a cut emoji. Remove it.")
    return value


def _exceeds_max_depth(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nested = [item for item in level if isinstance(item, dict | list)]
        if not nested:
            return False
        level = [child for item in nested for child in (item.values() if isinstance(item, dict) else item)]
    return True
