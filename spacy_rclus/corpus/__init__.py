"""Readers and writers of records and facts, and conversion between records and Docs. See `docs/formats.md`.

Reading a file does not import spaCy, unless the file is spaCy's own.
"""

from .docs import make_doc, to_record
from .kb import read_facts
from .reading import read_records
from .record import Record
from .writing import get_output_format, write_records

__all__ = [
    "Record",
    "get_output_format",
    "make_doc",
    "read_facts",
    "read_records",
    "to_record",
    "write_records",
]
