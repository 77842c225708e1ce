"""Word documents, with their footnotes and text boxes, and with tracked changes accepted."""

from collections.abc import Iterator
from io import BytesIO
from zipfile import ZipFile

import mammoth

from ...errors import RclusError
from ..record import Record
from .html_text import parse_html, render_text

MAX_XML_BYTES = 50_000_000
"""The limit on the uncompressed XML, which takes about 30 times its size in memory."""
_COMPOUND_FILE_SIGNATURE = bytes.fromhex("d0cf11e0a1b11ae1")
_STYLE_MAP = """
p[style-name='Title'] => h1:fresh
p[style-name^='toc '] => !
"""


def convert_document(content: bytes) -> Iterator[Record]:
    if content.startswith(_COMPOUND_FILE_SIGNATURE):
        raise RclusError("is encrypted, or is in the older .doc format. Save it as .docx without a password.")
    with ZipFile(BytesIO(content)) as archive:
        sizes = (
            entry.file_size for entry in archive.infolist() if entry.filename.endswith((".xml", ".rels"))
        )
        if sum(sizes) > MAX_XML_BYTES:
            raise RclusError(f"has over {MAX_XML_BYTES:,} bytes of XML when uncompressed. Split it.")
    result = mammoth.convert_to_html(
        BytesIO(content),
        style_map=_STYLE_MAP,
        include_embedded_style_map=False,
        convert_image=lambda image: [],
        external_file_access=False,
    )
    body = parse_html(result.value).body
    yield {"text": render_text(body) if body else ""}
