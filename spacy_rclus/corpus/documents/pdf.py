"""PDF files: the lines of each page's text layer, with their geometry."""

import math
import re
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from functools import partial
from itertools import pairwise

import pypdfium2
from pypdfium2 import raw

from ...errors import RclusError
from ..record import Record
from ..streams import MAX_ROW_LENGTH
from .pdf_layout import Line, assemble_pages

MAX_SCANNED_PAGE_LENGTH = 40
"""A scanned page may have this many characters of text, such as a stamp or a page number."""
MIN_CELL_GAP = 2.5
"""The distance between two cells of a table row, in multiples of the font size."""
_LINE = re.compile("[^\r\n\x02\ufffe]+[\x02\ufffe]?")
"""PDFium replaces the hyphen at the end of a line, and the line break, with one of these two characters."""
_FOOTNOTE_MARKER = re.compile(r"(?<=[^\W\d]{2}[\w.,;)])(?:\r\n)?\d{1,3}(?!\w)")
"""PDFium may insert a line break before a superscript."""
_WORD = re.compile(r"\S+")
_UNREADABLE = re.compile("[\0-\x08\x0e-\x1f\ud800-\udfff\ufffd-\uffff]")


def convert_document(content: bytes) -> Iterator[Record]:
    """The record has the "pages" of its text, and the numbers of any "scanned_pages"."""
    pages, scanned_pages, character_count = [], [], 0
    with closing(_open_document(content)) as document:
        for number, page in enumerate(document, 1):
            with closing(page):
                lines = list(_read_lines(page))
                length = sum(len(line.text) for line in lines)
                if length <= MAX_SCANNED_PAGE_LENGTH and _is_covered_by_images(page, has_text=bool(length)):
                    scanned_pages.append(number)
            pages.append(lines)
            if (character_count := character_count + length) > MAX_ROW_LENGTH:
                raise RclusError(f"has over {MAX_ROW_LENGTH:,} characters of text. Split it.")
    if len(scanned_pages) == len(pages) or not character_count:
        raise RclusError("has no text layer, as a scanned document has none. Run OCR on it first.")
    record = assemble_pages(pages)
    record["text"], unreadable_count = _UNREADABLE.subn("\ufffd", record["text"])
    if unreadable_count > character_count / 4:
        raise RclusError(
            "has fonts that do not map to Unicode, so its text is unreadable. Run OCR on it first."
        )
    yield record | {"scanned_pages": scanned_pages}


def _open_document(content: bytes) -> pypdfium2.PdfDocument:
    try:
        return pypdfium2.PdfDocument(content)
    except pypdfium2.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise RclusError("is encrypted. Save a copy without the password.") from None
        raise


def _is_covered_by_images(page: pypdfium2.PdfPage, *, has_text: bool) -> bool:
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return area > math.prod(page.get_size()) / 2 if has_text else bool(bounds)


def _read_lines(page: pypdfium2.PdfPage) -> Iterator[Line]:
    _, page_bottom, _, page_top = page.get_bbox()
    with closing(page.get_textpage()) as text_page:
        # By character, because the indices of `get_text_range` differ from those of the geometry.
        handle = text_page.raw
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(text_page.count_chars()))
        text = "".join(chr(code if code <= 0x10FFFF else 0xFFFD) for code in codes)
        text = _FOOTNOTE_MARKER.sub(partial(_replace_superscript, handle), text)
        for line in _LINE.finditer(text):
            if not (words := list(_WORD.finditer(text, *line.span()))):
                continue
            # The longest word is not a bullet or a superscript, whose size and baseline differ.
            index = max(words, key=lambda word: len(word[0])).start()
            font_size, baseline = _get_size_and_baseline(handle, index)
            cells = [[words[0][0]]]
            for left, right in pairwise(words):
                gap = math.dist(_get_origin(handle, left.end() - 1), _get_origin(handle, right.start()))
                if gap > MIN_CELL_GAP * font_size:
                    cells.append([])
                cells[-1].append(right[0])
            yield Line(
                cells=[_decode_characters(" ".join(cell)) for cell in cells],
                font_size=font_size,
                baseline=baseline,
                relative_height=(_get_origin(handle, index)[1] - page_bottom) / (page_top - page_bottom or 1),
            )


def _replace_superscript(handle: object, match: re.Match[str]) -> str:
    """Replace a raised number with spaces, so that it is not read as part of the preceding name."""
    word_size, word_baseline = _get_size_and_baseline(handle, match.start() - 1)
    size, baseline = _get_size_and_baseline(handle, match.end() - 1)
    is_superscript = size < word_size and 0.2 * word_size < baseline - word_baseline < word_size
    return " " * len(match[0]) if is_superscript else match[0]


def _get_size_and_baseline(handle: object, index: int) -> tuple[float, float]:
    """Return the font size and the baseline of a character, in points, whatever the rotation of its text."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(handle, index, matrix)
    scale = math.hypot(matrix.c, matrix.d) or 1
    x, y = _get_origin(handle, index)
    return abs(raw.FPDFText_GetFontSize(handle, index)) * scale, (x * matrix.c + y * matrix.d) / scale


def _get_origin(handle: object, index: int) -> tuple[float, float]:
    x, y = c_double(), c_double()
    raw.FPDFText_GetCharOrigin(handle, index, x, y)
    return x.value, y.value


def _decode_characters(text: str) -> str:
    """Restore a line's final hyphen, and join surrogate pairs."""
    text = text.replace("\x02", "-").replace("\ufffe", "-")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
