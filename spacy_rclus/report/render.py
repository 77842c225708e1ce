"""A Doc's entities and relations as an SVG image, in the style of displaCy."""

import unicodedata
import zlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from jinja2 import Environment, FileSystemLoader
from spacy.displacy.render import DEFAULT_LABEL_COLORS
from spacy.tokens import Doc, Span
from spacy.util import filter_spans

from ..data.storage import build_relation, get_statements
from ..data.types import Relation
from ..errors import RclusError
from ..files import write_atomically
from ..review.marking import replace_unprintable

FONT_SIZE, TYPE_FONT_SIZE, LABEL_FONT_SIZE = 16, 9, 12
MARGIN, SPACE_WIDTH, PADDING, ANCHOR_SPACING = 16, 4.5, 6, 12
LEVEL_HEIGHT, LINE_HEIGHT = 22, 36
MIN_WIDTH = 300
ARROW_COLORS = ("#1d4ed8", "#b91c1c", "#047857", "#7e22ce", "#b45309", "#0e7490", "#be185d", "#374151")
_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    finalize=lambda value: round(value, 1) if isinstance(value, float) else value,
)


class SVG(str):
    """SVG source, which a notebook displays as an image."""

    def _repr_html_(self) -> str:
        return str(self)


@dataclass(eq=False)
class _Box:
    """A word, or an entity with its type."""

    text: str
    type: str
    text_width: float
    type_width: float
    width: float
    color: str
    x: float = 0
    line: int = 0


@dataclass
class _Arrow:
    """An arrow's segment on one line. An end with no box runs to the margin, towards another line."""

    left: _Box | None
    right: _Box | None
    arrowheads: tuple[bool, bool]
    label: str
    title: str
    color: str
    x1: float = 0
    x2: float = 0
    level: int = 0
    label_x: float = 0
    label_width: float = 0


@dataclass
class _Line:
    boxes: list[_Box] = field(default_factory=list)
    arrows: list[_Arrow] = field(default_factory=list)
    y: float = 0


def render(doc: Doc | Iterable[Doc], path: str | Path | None = None, *, width: int = 900) -> SVG:
    """Draw the entities and facts of a Doc, or of several in order, wrapped to `width` pixels.

    `path` is an .svg or .html file to write.
    """
    docs = [doc] if isinstance(doc, Doc | Span | str) or not isinstance(doc, Iterable) else list(doc)
    for item in docs:
        if not isinstance(item, Doc):
            raise RclusError(
                f"render: expected a Doc or a list of Docs, and got a {type(item).__name__}. Pass nlp(text)."
            )
    if width < MIN_WIDTH:
        raise RclusError(f"render: a width of {width} is too narrow. Give at least {MIN_WIDTH} pixels.")
    if path is not None and Path(path).suffix.lower() not in (".svg", ".html"):
        raise RclusError(f'render: cannot write "{path}". Give a name that ends in .svg or .html.')
    lines: list[_Line] = []
    colors: dict[str, str] = {}
    for item in docs:
        relations = _collect_relations(item)
        for relation in relations:
            colors.setdefault(relation.label, ARROW_COLORS[len(colors) % len(ARROW_COLORS)])
        doc_lines, boxes_by_token = _wrap_text(item, list(relations), width)
        _add_arrows(doc_lines, boxes_by_token, relations, colors)
        lines += doc_lines
    content_width = max(
        (box.x + box.width + MARGIN for line in lines for box in line.boxes), default=MIN_WIDTH
    )
    width = round(max(content_width, MIN_WIDTH) if len(lines) <= 1 else max(content_width, width))
    y = MARGIN / 2
    for line in lines:
        _route_arrows(line, width)
        line.y = y + LEVEL_HEIGHT * max((arrow.level + 0.7 for arrow in line.arrows), default=0)
        y = line.y + LINE_HEIGHT
    template = _TEMPLATES.get_template("relations.svg.jinja")
    sizes = {
        "font": FONT_SIZE,
        "type_font": TYPE_FONT_SIZE,
        "label_font": LABEL_FONT_SIZE,
        "padding": PADDING,
        "level_height": LEVEL_HEIGHT,
    }
    svg = SVG(template.render(lines=lines, width=width, height=round(y + MARGIN / 4), **sizes))
    if path is not None:
        is_page = Path(path).suffix.lower() == ".html"
        header = '<!DOCTYPE html>\n<meta charset="utf-8">\n<title>Relations</title>\n' if is_page else ""
        with write_atomically(Path(path)) as temporary_path:
            temporary_path.write_text(f"{header}{svg}\n", encoding="utf-8")
    return svg


def _collect_relations(doc: Doc) -> dict[Relation, bool]:
    """Return the relation of each asserted statement, and whether it is symmetric."""
    return {build_relation(doc, s): s.is_symmetric for s in get_statements(doc) if s.modality == "fact"}


def _measure_text(text: str, size: float) -> float:
    """Return the approximate width of `text` in a sans-serif font. The SVG scales the text to that width."""

    def get_em_width(character: str) -> float:
        if unicodedata.combining(character):
            return 0
        if unicodedata.east_asian_width(character) in "WF":
            return 1
        for characters, em in (
            ("ijl'’|", 0.23),
            (" .,:;!Ift/", 0.28),
            ('r()[]-"“”', 0.34),
            ("mMW%@—→", 0.86),
        ):
            if character in characters:
                return em
        return 0.7 if character.isupper() or character in "w&" else 0.55

    return size * sum(map(get_em_width, text))


def _build_box(span: Span, is_entity: bool, anchor_count: int) -> _Box:
    text, type_ = (
        " ".join(replace_unprintable(span.text).split()),
        replace_unprintable(span.label_) if is_entity else "",
    )
    text_width, type_width = _measure_text(text, FONT_SIZE), _measure_text(type_, TYPE_FONT_SIZE)
    if not is_entity:
        return _Box(text, "", text_width, 0, text_width, "")
    palette = sorted(set(DEFAULT_LABEL_COLORS.values()))
    color = DEFAULT_LABEL_COLORS.get(type_) or palette[zlib.crc32(type_.encode()) % len(palette)]
    width = max(text_width + type_width + 3 * PADDING, ANCHOR_SPACING * (anchor_count + 1))
    return _Box(text, type_, text_width, type_width, width, color)


def _wrap_text(doc: Doc, relations: list[Relation], width: int) -> tuple[list[_Line], dict[int, _Box]]:
    """Return the wrapped lines of text, and the box of each token index."""
    arguments = [span for relation in relations for span in (relation.head, relation.tail)]
    argument_tokens = {token.i for span in arguments for token in span}
    others = [entity for entity in doc.ents if argument_tokens.isdisjoint(range(entity.start, entity.end))]
    entities = {span.start: span for span in filter_spans([*arguments, *others])}
    anchor_counts = Counter(span.start for span in arguments)
    # A sentence with arrows starts a line, so that fewer of them are broken.
    breaks = {relation.sent.start for relation in relations}
    boxes_by_token: dict[int, _Box] = {}
    lines, x, i = [_Line()], float(MARGIN), 0
    while i < len(doc):
        span = entities.get(i) or doc[i : i + 1]
        box = _build_box(span, i in entities, anchor_counts[i])
        is_trailing_punctuation = span[0].is_punct and not span[0].is_left_punct and x + box.width <= width
        is_full = x + box.width > width - MARGIN and not is_trailing_punctuation
        if lines[-1].boxes and (is_full or i in breaks or (span[0].is_space and span.text.count("\n") > 1)):
            lines.append(_Line())
            x = MARGIN
        box.x, box.line = x, len(lines) - 1
        boxes_by_token |= dict.fromkeys(range(span.start, span.end), box)
        if box.text:
            lines[-1].boxes.append(box)
            x += box.width + (SPACE_WIDTH if span[-1].whitespace_ else 1.5 * bool(box.color))
        elif x > MARGIN:
            x += SPACE_WIDTH
        i = span.end
    return lines, boxes_by_token


def _add_arrows(
    lines: list[_Line],
    boxes_by_token: dict[int, _Box],
    relations: dict[Relation, bool],
    colors: dict[str, str],
) -> None:
    """An arrow between two lines has two segments, and each names the other end."""
    for r, symmetric in relations.items():
        forward = r.head.start <= r.tail.start
        left, right = (
            boxes_by_token[span.root.i] for span in ((r.head, r.tail) if forward else (r.tail, r.head))
        )
        arrowheads = symmetric or not forward, symmetric or forward
        label, color = replace_unprintable(r.label), colors[r.label]
        title = replace_unprintable(f"{r.head.text} → {r.label} → {r.tail.text} ({r.score:.2f})")
        if left.line == right.line:
            lines[left.line].arrows.append(_Arrow(left, right, arrowheads, label, title, color))
            continue
        first, second = (f"{label} → {right.text}", f"{left.text} → {label}")
        if not forward:
            first, second = (f"{right.text} → {label}", f"{label} → {left.text}")
        lines[left.line].arrows.append(_Arrow(left, None, (arrowheads[0], False), first, title, color))
        lines[right.line].arrows.append(_Arrow(None, right, (False, arrowheads[1]), second, title, color))


def _route_arrows(line: _Line, width: int) -> None:
    """Give each arrow its own anchor points, and a level above the shorter arrows that it overlaps."""
    for arrow in line.arrows:
        arrow.x1 = arrow.left.x if arrow.left else MARGIN / 4
        arrow.x2 = arrow.right.x if arrow.right else width - MARGIN / 4
    line.arrows.sort(key=lambda arrow: arrow.x2 - arrow.x1)
    for box in line.boxes:
        # Longer arrows take the inner anchor points, so that nested ones do not cross.
        ends = [(a, "x2") for a in line.arrows if a.right is box]
        ends += [(a, "x1") for a in line.arrows[::-1] if a.left is box]
        for index, (arrow, side) in enumerate(ends, 1):
            setattr(arrow, side, box.x + box.width * index / (len(ends) + 1))
    routed: list[tuple[float, float, int]] = []
    for arrow in line.arrows:
        arrow.label_width = size = min(_measure_text(arrow.label, LABEL_FONT_SIZE), width - MARGIN)
        centred = (arrow.x1 + arrow.x2 - size) / 2
        arrow.label_x = min(max(centred, MARGIN / 2), width - MARGIN / 2 - size)
        start, end = min(arrow.x1, arrow.label_x - 3), max(arrow.x2, arrow.label_x + size + 3)
        arrow.level = 1 + max((level for a, b, level in routed if a < end and start < b), default=0)
        routed.append((start, end, arrow.level))
