"""Decoding the text of web pages and e-mails, which often declare a wrong encoding or none."""

import codecs
from contextlib import suppress

from ...errors import RclusError

_7_BIT_ENCODINGS = ("iso2022", "utf-7", "hz")
"""Text in one of these is also valid UTF-8, so only the declaration identifies it."""


def decode_text(content: bytes, declared_encoding: str | None) -> str:
    """Try a byte-order mark, UTF-8, `declared_encoding` and Windows-1252, in that order."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", "replace")
    if b"\0" in content.rstrip(b"\0")[:10_000]:
        raise RclusError("is corrupt, or is not text: it has NUL bytes. Save or copy it again.")
    with suppress(LookupError, ValueError):
        if declared_encoding and codecs.lookup(declared_encoding).name.startswith(_7_BIT_ENCODINGS):
            return content.decode(declared_encoding)
    with suppress(UnicodeError):
        return content.decode("utf-8-sig")
    with suppress(LookupError, ValueError):
        # As in browsers, Latin-1 means its superset Windows-1252.
        if declared_encoding and codecs.lookup(declared_encoding).name not in ("iso8859-1", "utf-16"):
            return content.decode(declared_encoding)
    has_utf8_sequences = not content.decode("utf-8", "ignore").isascii()
    return content.decode("utf-8-sig" if has_utf8_sequences else "cp1252", "replace")
