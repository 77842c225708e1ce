"""The paragraphs, headings, lists and tables of a PDF, from the geometry of its lines."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise, product

from ..record import Record
from .markdown import format_table

MARGIN = 0.08
"""The share of a page's height, at its top and at its bottom, that holds running headers and footers."""
MAX_RUNNING_LINES = 3
MIN_HEADER_SPACING = 1.5
"""The distance from a header or footer to the nearest line of the body, in multiples of the font size."""
MIN_FONT_SIZE_RATIO = 1.15
"""A smaller difference in font size does not start a block, or make a heading."""
MIN_PARAGRAPH_SPACING = 1.2
"""The distance between the baselines of two paragraphs, in multiples of the line spacing."""
MAX_LINE_SPACING = 2.4
"""Double spacing, in multiples of the font size."""
MAX_HEADING_LENGTH = 150

_BULLET = re.compile("[•◦▪▫■●○‣∙·\ue000-\uf8ff]+ ?")
"""Symbol fonts put bullets in the Private Use Area."""
_LIST_MARKER = re.compile(rf"{_BULLET.pattern}|[-–*]|\(?\w{{1,3}}[.)]|\d+(?:\.\d+)+")
_PAGE_NUMBER = re.compile(r"\W*\d{1,4}\W*")
_SENTENCE_END = re.compile(r"""[.!?]["'”’)]*\Z""")


@dataclass(eq=False)
class Line:
    cells: list[str]
    """The runs of words between wide gaps."""
    font_size: float
    baseline: float
    """In points, increasing towards the top of the text."""
    relative_height: float
    """From 0 at the bottom of the page to 1 at its top."""

    @property
    def text(self) -> str:
        return " ".join(self.cells)

    @property
    def column_count(self) -> int:
        return 1 if len(self.cells) == 2 and _LIST_MARKER.fullmatch(self.cells[0]) else len(self.cells)


def assemble_pages(pages: Sequence[Sequence[Line]]) -> Record:
    """Return the "text" and its "pages". A sentence continues across a page break."""
    running_lines = _find_running_lines(pages)
    pages = [[line for line in page if line not in running_lines] for page in pages]
    layout = _Layout([line for page in pages for line in page])
    parts: list[str] = []
    page_ranges = []
    offset, previous_line = 0, None
    for number, page in enumerate(pages, 1):
        if not page:
            continue
        text = "\n\n".join(layout.format_blocks(page))
        if previous_line:
            is_continued = layout.is_same_paragraph(previous_line, page[0], is_page_break=True)
            parts.append("\n" if is_continued else "\n\n")
            offset += len(parts[-1])
        parts.append(text)
        page_ranges.append({"page": number, "start": offset, "end": offset + len(text)})
        offset, previous_line = offset + len(text), page[-1]
    return {"text": "".join(parts), "pages": page_ranges}


def _find_running_lines(pages: Sequence[Sequence[Line]]) -> set[Line]:
    """Return page numbers, and repeated headers and footers, except at the document's start and end."""
    occurrences: defaultdict[tuple[str, bool], list[Line]] = defaultdict(list)
    for page, is_top in product(pages, (True, False)):
        for line in _get_outermost_block(page, is_top):
            if _PAGE_NUMBER.fullmatch(line.text):
                occurrences["", is_top].append(line)
            elif not MARGIN < line.relative_height < 1 - MARGIN:
                is_sentence = _SENTENCE_END.search(line.text)
                occurrences[line.text if is_sentence else re.sub(r"\d+", "0", line.text), is_top].append(line)
    running_lines: set[Line] = set()
    for (text, is_top), lines in occurrences.items():
        # A third of the pages, since odd and even pages may have different headers.
        if len(lines) >= max(2, len(pages) / 3):
            kept_lines = pages[0][:MAX_RUNNING_LINES] if is_top else pages[-1][-MAX_RUNNING_LINES:]
            running_lines.update(set(lines).difference(kept_lines if text else ()))
    return running_lines


def _get_outermost_block(page: Sequence[Line], is_top: bool) -> list[Line]:
    """Return the first or last few lines of a page, if a gap or their font size separates them from the rest."""
    lines = [line for line in page if (line.relative_height > 0.5) == is_top]
    lines.sort(key=lambda line: line.relative_height, reverse=is_top)
    for count, pair in enumerate(pairwise(lines[: MAX_RUNNING_LINES + 1]), 1):
        if abs(_compute_spacing(*pair)) > MIN_HEADER_SPACING or _have_different_sizes(*pair):
            return lines[:count]
    return lines if len(lines) <= MAX_RUNNING_LINES else []


class _Layout:
    """The body font size and line spacing of a document."""

    def __init__(self, lines: Sequence[Line]) -> None:
        character_counts: Counter[int] = Counter()
        for line in lines:
            character_counts[round(line.font_size)] += len(line.text)
        self._font_size = max(character_counts, key=character_counts.__getitem__, default=0)
        spacings = [spacing for pair in pairwise(lines) if (spacing := _compute_spacing(*pair)) > 0.8]
        # The lower quartile, since many lines of a letter or a list end their paragraph.
        line_spacing = sorted(spacings)[len(spacings) // 4] if spacings else MAX_LINE_SPACING
        self._max_spacing = min(MIN_PARAGRAPH_SPACING * line_spacing, MAX_LINE_SPACING)

    def is_same_paragraph(self, line: Line, next_line: Line, *, is_page_break: bool = False) -> bool:
        if _have_different_sizes(line, next_line):
            return False
        if is_page_break:
            return not _SENTENCE_END.search(line.text) and line.column_count == next_line.column_count == 1
        spacing = _compute_spacing(line, next_line)
        if spacing < -1:  # The top of the next column.
            return not _SENTENCE_END.search(line.text)
        continues_sentence = next_line.text[0].islower() and not _SENTENCE_END.search(line.text)
        return spacing <= (MAX_LINE_SPACING if continues_sentence else self._max_spacing)

    def format_blocks(self, page: Sequence[Line]) -> Iterator[str]:
        paragraph: list[Line] = []
        for column_count, group in groupby(page, key=lambda line: line.column_count):
            lines = list(group)
            is_table = column_count > 1 and len(lines) > 1
            for line in lines[:1] if is_table else lines:
                if paragraph and (is_table or not self.is_same_paragraph(paragraph[-1], line)):
                    yield self._format_paragraph(paragraph)
                    paragraph = []
                if is_table:
                    yield "\n".join(format_table([row.cells for row in lines]))
                else:
                    paragraph.append(line)
        if paragraph:
            yield self._format_paragraph(paragraph)

    def _format_paragraph(self, lines: Sequence[Line]) -> str:
        texts = [_BULLET.sub("- ", line.text, 1) if _BULLET.match(line.text) else line.text for line in lines]
        is_large = lines[0].font_size >= MIN_FONT_SIZE_RATIO * self._font_size
        if is_large and sum(map(len, texts)) <= MAX_HEADING_LENGTH and not texts[-1].endswith("."):
            return "# " + " ".join(texts)
        return "\n".join(texts)


def _have_different_sizes(line: Line, next_line: Line) -> bool:
    smaller, larger = sorted((line.font_size, next_line.font_size))
    return larger > MIN_FONT_SIZE_RATIO * smaller


def _compute_spacing(line: Line, next_line: Line) -> float:
    return (line.baseline - next_line.baseline) / (next_line.font_size or 1)
