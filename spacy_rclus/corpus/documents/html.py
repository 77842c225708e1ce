"""Web pages, without their navigation, banners and footers."""

import re
from collections.abc import Iterator

from selectolax.lexbor import LexborHTMLParser, LexborNode

from ..record import Record
from .encoding import decode_text
from .html_text import parse_html, render_text

_DECLARED_ENCODING = re.compile(
    rb"""<(?:meta[^<>]+charset|\?xml[^<>]+encoding)=["']?([\w-]+)""", re.IGNORECASE
)
_BOILERPLATE = (
    "nav, dialog, aside:not(article *), footer:not(article *, main *), "
    "header:not(article *, main *, :has(h1)), "
    "[role=navigation], [role=dialog], [role=search], [role=contentinfo], [role=complementary]"
)
_BOILERPLATE_NAME = re.compile(
    r"(?:(?:site|page|main|top)[-_]?)?(?:nav|navbar|navbox|navigation|menu|sidebar|footer|breadcrumbs?)"
    r"|(?:cookie|consent|related|share|newsletter|advert)(?:s|isement|[-_][\w-]+)?|ads?",
    re.IGNORECASE,
)
"""A class or id that marks boilerplate."""
_FIELDS = (
    ("date", "meta[property='article:published_time']", "content"),
    ("url", "link[rel=canonical]", "href"),
    ("url", "meta[property='og:url']", "content"),
)


def convert_document(content: bytes) -> Iterator[Record]:
    """The record has the "title", "date" and "url" that the page declares. None is inferred from its text."""
    match = _DECLARED_ENCODING.search(content[:10_000])
    tree = parse_html(decode_text(content, match[1].decode() if match else None))
    fields = {}
    if (title := tree.css_first("head > title")) and (words := title.text().split()):
        fields["title"] = " ".join(words)
    for key, selector, attribute in _FIELDS:
        if (node := tree.css_first(selector)) and (value := node.attrs.sget(attribute).strip()):
            fields.setdefault(key, value)
    yield {"text": render_text(tree.body, excluded=_find_boilerplate(tree)) if tree.body else "", **fields}


def _find_boilerplate(tree: LexborHTMLParser) -> list[LexborNode]:
    """An element that holds the content is kept whatever its class, as in a layout named "sidebar"."""
    assert tree.body is not None
    max_length = _count_characters(tree.body) / 2
    return tree.css(_BOILERPLATE) + [
        node
        for node in tree.css(":is(div, section, ul, table, td):is([class], [id]):not(article *)")
        if any(map(_BOILERPLATE_NAME.fullmatch, [*node.attrs.sget("class").split(), node.id or ""]))
        and not node.css_first("main, article, h1")
        and _count_characters(node) < max_length
    ]


def _count_characters(node: LexborNode) -> int:
    return len(node.text(strip=True))
