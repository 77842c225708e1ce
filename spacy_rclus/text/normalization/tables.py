"""Edits that rewrite a table as one sentence for each cell, from the row's subject and the column's header."""

import re
from collections.abc import Iterator
from itertools import groupby
from string import Formatter

from ..lexicon.layout import LayoutLexicon
from .edits import Copy, Edit

MAX_HEADER_WORDS = 5
MAX_SUBJECT_LENGTH = 100
"""A subject is repeated for each cell of its row, so a longer cell is not one."""
_SEPARATORS = {"|": re.compile(r"(?<!\\)\|"), "\t": re.compile("\t"), "  ": re.compile("  +")}
_DELIMITER_ROW = re.compile(r"[ \t|:+=-]*")
_INDENTATION = re.compile(r"^\s*(?:(?:[•*-]|\(?\w{1,3}[.)])\s+(?=[^\t]*$))?")
"""Leading white space, with the marker of a list item."""
_LINE = re.compile(r"^.*", re.MULTILINE)
type Row = list[Copy]


def find_tables(text: str, lexicon: LayoutLexicon) -> Iterator[Edit]:
    """Yield an edit for each run of lines whose cells are separated by pipes, tabs or aligned spaces."""
    if not any(separator in text for separator in _SEPARATORS):
        return
    for separator, group in groupby(_LINE.finditer(text), key=_find_separator):
        if separator and len(lines := list(group)) > 1:
            rows = [_split_row(line, separator) for line in lines if not _DELIMITER_ROW.fullmatch(line[0])]
            if len(rows) > 1 and _is_table(rows, separator, text):
                yield Edit(lines[0].start(), lines[-1].end(), list(_rewrite_table(rows, lexicon)))


def _find_separator(line: re.Match[str]) -> str | None:
    content = _INDENTATION.sub("", line[0]).rstrip(" ")
    return next((separator for separator in _SEPARATORS if separator in content), None)


def _split_row(line: re.Match[str], separator: str) -> Row:
    cells, start = [], 0
    for match in (*_SEPARATORS[separator].finditer(line[0]), None):
        cell = line[0][start : match.start() if match else None]
        cells.append(Copy(cell.strip(), line.start() + start + len(cell) - len(cell.lstrip())))
        start = match.end() if match else start
    if separator != "\t":  # An outer pipe or an indentation delimits no cell.
        cells = cells[not cells[0].text : len(cells) - (not cells[-1].text)]
    return cells


def _is_table(rows: list[Row], separator: str, text: str) -> bool:
    if separator == "|":
        return True
    if separator == "\t":
        return all(len(cell.text.split()) <= MAX_HEADER_WORDS for cell in rows[0])
    # Justified or double-spaced prose has wide gaps too, but they are not aligned.
    columns = {tuple(cell.start - text.rfind("\n", 0, cell.start) for cell in row[:2]) for row in rows}
    return len(columns) == 1 and all(map(_is_header, rows[0])) and len(set(map(len, rows))) == 1


def _is_header(cell: Copy) -> bool:
    words = cell.text.split()
    return (
        0 < len(words) <= MAX_HEADER_WORDS
        and not _is_numeric(cell)
        and (len(words) == 1 or cell.text[-1] not in ".,")
    )


def _is_numeric(cell: Copy) -> bool:
    """Whether `cell` is a number, an amount or a date, or is empty."""
    is_amount = cell.text[1:2].isdigit() and not cell.text[0].isalnum()
    return is_amount or sum(map(str.isalpha, cell.text)) <= 3 * sum(map(str.isdigit, cell.text))


def _get_key(cell: Copy) -> str:
    return re.sub(r"\(s\)|[:.]", "", cell.text.lower()).replace("_", " ").strip()


def _rewrite_table(rows: list[Row], lexicon: LayoutLexicon) -> Iterator[str | Copy]:
    """Yield the parts of the lines. A cell that has no subject is a line of its own, so that no two are related."""
    header, *body = _transpose_fields(rows, lexicon)
    subject_index = _find_subject_column(list(map(_get_key, header)), body, lexicon)
    lines: list[list[str | Copy]] = [[cell] for cell in header if cell.text]
    for row in body:
        subject = row[subject_index].text if subject_index < len(row) <= len(header) else ""
        is_subject = 0 < len(subject) <= MAX_SUBJECT_LENGTH
        sentences = list(_state_cells(header, row, subject_index, lexicon)) if is_subject else []
        lines += sentences or [[cell] for cell in row if cell.text]
    for i, line in enumerate(lines):
        yield from ("\n", *line) if i else line


def _state_cells(
    header: Row, row: Row, subject_index: int, lexicon: LayoutLexicon
) -> Iterator[list[str | Copy]]:
    """Yield a sentence for each cell of `row`. A title joins its organization, and a date the first name."""
    keys = {
        i: _get_key(header[i])
        for i, cell in enumerate(row)
        if i != subject_index
        and any(map(str.isalnum, cell.text))
        and cell.text.lower() not in lexicon.empty_cells
    }
    title_index = next((i for i, key in keys.items() if key in lexicon.title_headers), None)
    title = None
    if not lexicon.organization_headers.isdisjoint(keys.values()):
        if _get_key(header[subject_index]) in lexicon.role_headers:
            title = _lower_header(header[subject_index])
        elif title_index is not None:
            title, _ = row[title_index], keys.pop(title_index)
    adjuncts: list[str | Copy] = []
    if any(not _is_numeric(row[i]) for i in keys):
        for i in [i for i, key in keys.items() if key in lexicon.adjunct_headers and _is_numeric(row[i])]:
            adjuncts += f" {lexicon.adjunct_headers[keys.pop(i)]} ", row[i]
    for i, key in keys.items():
        fields = {"subject": row[subject_index], "value": row[i], "header": _lower_header(header[i])}
        template = _choose_template(key, row[i], lexicon) if _is_header(header[i]) else "{value}"
        if title and key in lexicon.organization_headers:
            template, fields["title"] = lexicon.title_template, title
        sentence: list[str | Copy] = []
        for literal, name, _, _ in Formatter().parse(template):
            sentence += (literal, fields[name]) if name else (literal,)
        if not _is_numeric(row[i]):
            sentence, adjuncts = sentence + adjuncts, []
        is_terminated = isinstance(last := sentence[-1], Copy) and last.text.endswith((".", "!", "?"))
        yield sentence if is_terminated else [*sentence, "."]


def _transpose_fields(rows: list[Row], lexicon: LayoutLexicon) -> list[Row]:
    """A table with its headers in the first column describes one subject in each further column."""
    for first in (0, 1):  # The first row may be "Field | Value".
        fields = rows[first:]
        if len(fields) > 1 and len(set(map(len, fields))) == 1 and len(fields[0]) > 1:
            keys = [_get_key(row[0]) for row in fields]
            if keys[0] in lexicon.subject_headers and not lexicon.cell_templates.keys().isdisjoint(keys[1:]):
                return [list(column) for column in zip(*fields)]
    return rows


def _find_subject_column(keys: list[str], body: list[Row], lexicon: LayoutLexicon) -> int:
    """Return the column that is headed as a name, or else the first one that has mostly words."""
    columns = [
        i
        for i in range(len(keys))
        if 2 * sum(i < len(row) and not _is_numeric(row[i]) for row in body[:100]) >= len(body[:100])
    ]
    return next((i for i in columns if keys[i] in lexicon.name_headers), columns[0] if columns else 0)


def _choose_template(key: str, cell: Copy, lexicon: LayoutLexicon) -> str:
    if key in lexicon.cell_templates:
        return lexicon.cell_templates[key]
    kind = "number" if any(map(str.isdigit, cell.text)) else "name"
    return next(
        (t for pattern, t in lexicon.header_templates if re.fullmatch(pattern, f"{key}:{kind}")), "{value}"
    )


def _lower_header(cell: Copy) -> Copy:
    """Return the header as words inside a sentence. A short word in capitals is an acronym."""
    words = re.split("[ _]", cell.text.removesuffix("(s)").rstrip(":"))
    text = " ".join(word if word.isupper() and len(word) <= 3 else word.lower() for word in words)
    return cell._replace(text=text) if len(text) <= len(cell.text) else cell
