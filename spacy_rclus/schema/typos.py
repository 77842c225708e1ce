"""Mistakes in a schema file that are valid YAML, and would silently match nothing.

They are found in the YAML nodes, which record quoting and line breaks. A value in straight quotes is never changed
or refused.
"""

import re
from collections.abc import Iterator

import yaml

WORD_LIST_KEYS = frozenset({"head", "tail", "triggers", "labels", "words"})
CURLY_QUOTED = re.compile(r"""[“”„«]([^“”„«»"]*)[“”»"]|[‘’]([^‘]*)[’']""")
CURLY_QUOTE_AT_EDGE = re.compile(r"^[“”„«‘]|[“”»]$")
SEPARATOR = re.compile(r"[,;|]\s|\s/\s|(?<=[^\W\d]{2})[,;|]|[,;]$|[、，；]")
BULLET = re.compile(r"[-–—•·]")


def strip_curly_quotes(node: yaml.ScalarNode) -> None:
    """Remove the curly quotes around an unquoted scalar, where a word processor replaced straight ones."""
    if not node.style and (match := CURLY_QUOTED.fullmatch(node.value)):
        node.value, node.style = match[1] or match[2] or "", '"'


def find_typos(key: str, node: yaml.Node, *, is_entity_type: bool) -> Iterator[tuple[yaml.Node, str]]:
    """Yield each mistyped scalar in `node`, the value of `key`, with a message."""
    items = node.value if isinstance(node, yaml.SequenceNode) else [node]
    # A list in brackets may be wrapped inside an item.
    may_wrap = isinstance(node, yaml.SequenceNode) and node.flow_style and len(items) > 1
    for item in items:
        if not isinstance(item, yaml.ScalarNode) or item.style in ('"', "'"):
            continue
        value = " ".join(item.value.split())
        if CURLY_QUOTE_AT_EDGE.search(value):
            yield item, f'{value} has a curly quote, which YAML reads as text. Use straight quotes: "'
        elif key not in WORD_LIST_KEYS and not is_entity_type:
            continue
        elif item.start_mark.line != item.end_mark.line and not may_wrap:
            yield item, f'"{value}" spans several lines, but is one item. Start each line with "- ".'
        elif SEPARATOR.search(value):
            parts = ", ".join(filter(None, map(str.strip, SEPARATOR.split(value))))
            yield item, f'"{value}" is one item. Write several as [{parts}], or one as ["{value}"].'
        elif BULLET.match(value):
            yield (
                item,
                f'"{value}" starts with "{value[0]}". Start a list item with "- ", or put it in quotes.',
            )
