"""The fields of a record that change how its text is read."""

from collections.abc import Mapping
from typing import Any

METADATA_KEYS = ("author", "date")


def select_metadata(record: Mapping[str, Any]) -> dict[str, str]:
    """Return the record's "author" and "date", as the keyword arguments of `set_metadata`.

    A key may be in any letter case. A value that is blank, or neither a string nor an integer, is ignored.
    """
    metadata: dict[str, str] = {}
    for key, value in record.items():
        name = str(key).strip().lower()
        if name in METADATA_KEYS and type(value) in (str, int) and (text := str(value).strip()):
            metadata[name] = text if key == name else metadata.get(name, text)
    return metadata
