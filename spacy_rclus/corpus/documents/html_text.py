"""The visible text of an HTML tree, with Markdown's headings, lists, quotations and tables."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import product

from selectolax.lexbor import LexborHTMLParser, LexborNode

from .markdown import format_table

MAX_CELL_LENGTH = 1000
"""A table with a longer cell is page layout, and is rendered as paragraphs."""
MAX_COLUMN_COUNT = 200
MAX_CELL_SPAN = 64
MAX_NESTING_DEPTH = 8
"""Lists and quotations that are nested more deeply are indented no further."""

_INVISIBLE = (
    "script, style, noscript, template, svg, iframe, object, audio, video, select, textarea, button, del, "
    "body title, [hidden], [style*='display:none' i], [style*='display: none' i], "
    "sup:has(> a[href*='#']), a[href*='#']:has(> sup:only-child), a[href^='#footnote-ref-'], "
    "a[href^='#endnote-ref-'], a.headerlink, .mw-editsection"
)
"""What is not displayed as text, footnote markers, and the links beside headings."""
_HEADINGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])
_BLOCKS = {
    *_HEADINGS,
    *("article", "aside", "center", "details", "div", "fieldset", "figure", "footer", "form", "header"),
    *("address", "blockquote", "figcaption", "hr", "legend", "main", "nav", "p", "pre", "section", "summary"),
    *("caption", "dd", "dl", "dt", "li", "ol", "table", "td", "th", "tr", "ul"),
}
_SELF_CLOSED_RAW_TEXT = re.compile(r"<(?:script|style|title|textarea|iframe)\b[^<>]*/>", re.IGNORECASE)
"""Valid in XHTML, but an HTML parser reads the rest of the document as the element's content."""
_WHITESPACE = re.compile(r"\s+")
_BLANK_LINE = re.compile(r"\n\s*\n")


def parse_html(html: str) -> LexborHTMLParser:
    """Parse `html` as a browser does, and remove what is not visible. Nothing is fetched or executed."""
    tree = LexborHTMLParser(_SELF_CLOSED_RAW_TEXT.sub("", html))
    for node in tree.css(f":is({_INVISIBLE}):not(html, body)"):
        node.decompose(recursive=False)
    return tree


def render_text(root: LexborNode, *, excluded: Iterable[LexborNode] = ()) -> str:
    renderer = _Renderer({node.mem_id for node in excluded})
    for node, is_start in renderer.traverse_tree(root):
        if node.is_text_node:
            renderer.add_text(node.text_content or "")
        elif node.tag == "br":
            renderer.fragments.append("\n" * is_start)
        elif node.tag in _BLOCKS:
            renderer.flush_block()
            (renderer.start_block if is_start else renderer.end_block)(node)
    renderer.flush_block()
    return "".join(renderer.output).strip()


@dataclass
class _OpenList:
    is_ordered: bool
    item_count: int = 0


class _Renderer:
    """The state of one traversal. It does not recurse, because unclosed tags nest arbitrarily deep."""

    def __init__(self, excluded_ids: set[int]) -> None:
        self.output: list[str] = []
        self.fragments: list[str] = []
        self._excluded_ids = excluded_ids
        self._skips_children = self._follows_list_item = False
        self._marker = ""
        """The heading or list marker of the next block that has text."""
        self._lists: list[_OpenList] = []
        self._quote_depth = self._preformatted_depth = 0

    def traverse_tree(self, root: LexborNode) -> Iterator[tuple[LexborNode, bool]]:
        """Yield each node with True, and each element again with False after its descendants."""
        stack = [(root, True)]
        while stack:
            node, is_start = stack.pop()
            if node.mem_id in self._excluded_ids:
                continue
            self._skips_children = False
            yield node, is_start
            if is_start and node.is_element_node:
                stack.append((node, False))
                if not self._skips_children:
                    stack += reversed([(child, True) for child in node.iter(include_text=True)])

    def add_text(self, text: str) -> None:
        self.fragments.append(text if self._preformatted_depth else _WHITESPACE.sub(" ", text))

    def start_block(self, node: LexborNode) -> None:
        match node.tag:
            case tag if tag in _HEADINGS:
                self._marker = "#" * int(tag[1]) + " "
            case "ul" | "ol":
                self._lists.append(_OpenList(node.tag == "ol"))
            case "li":
                parent = self._lists[-1] if self._lists else _OpenList(False)
                parent.item_count += 1
                indent = "   " * min(len(self._lists) - 1, MAX_NESTING_DEPTH)
                self._marker = indent + (f"{parent.item_count}. " if parent.is_ordered else "- ")
            case "blockquote":
                self._quote_depth += 1
            case "pre":
                self._preformatted_depth += 1
            case "table" if rows := _read_table_rows(node):
                if caption := node.css_first("caption"):
                    self._write_block(_render_cell(caption).splitlines())
                self._write_block(format_table(rows))
                self._skips_children = True

    def end_block(self, node: LexborNode) -> None:
        if node.tag in ("ul", "ol"):
            self._lists.pop()
            self._follows_list_item &= bool(self._lists)
        elif node.tag == "li" or node.tag in _HEADINGS:
            self._marker = ""
        self._quote_depth -= node.tag == "blockquote"
        self._preformatted_depth -= node.tag == "pre"

    def flush_block(self) -> None:
        text, self.fragments = "".join(self.fragments).strip(), []
        for paragraph in _BLANK_LINE.split(text) if text else ():
            lines = [" ".join(line.split()) for line in paragraph.splitlines()]
            self._write_block([" ".join(lines)] if self._marker else lines, self._marker)

    def _write_block(self, lines: list[str], marker: str = "") -> None:
        is_list_item = bool(marker) and not marker.startswith("#")
        prefix = "> " * min(self._quote_depth, MAX_NESTING_DEPTH) + marker
        separator = "\n" if is_list_item and self._follows_list_item else "\n\n"
        self.output += [separator, "\n".join(prefix + line for line in lines)] if lines else []
        self._marker, self._follows_list_item = "", is_list_item


def _read_table_rows(table: LexborNode) -> list[list[str]]:
    """Return the non-empty rows of a table of data, or nothing if the table is page layout."""
    has_blocks = any(section.css_first("table, h1, h2, h3") for section in table.iter())
    if has_blocks or table.attrs.get("role") == "presentation":
        return []
    rows: list[dict[int, str]] = [{} for _ in table.css("tr")]
    for row_index, row in enumerate(table.css("tr")):
        column = 0
        for cell in row.css("td, th"):
            if len(text := _render_cell(cell)) > MAX_CELL_LENGTH or column > MAX_COLUMN_COUNT:
                return []
            while column in rows[row_index]:
                column += 1
            spanned_rows = rows[row_index : row_index + _get_span(cell, "rowspan")]
            for spanned_row, offset in product(spanned_rows, range(_get_span(cell, "colspan"))):
                spanned_row[column + offset] = "" if offset else text
    cells = [[row.get(column, "") for column in range(max(row) + 1)] for row in rows if any(row.values())]
    return cells if len(cells) > 1 and any(sum(map(bool, row)) > 1 for row in cells) else []


def _render_cell(cell: LexborNode) -> str:
    return " ".join(render_text(cell).split())


def _get_span(cell: LexborNode, attribute: str) -> int:
    value = cell.attrs.sget(attribute).strip()
    return min(max(int(value[:9]), 1), MAX_CELL_SPAN) if value.isdecimal() else 1
