"""Reading a schema's YAML, with size limits, syntax errors and line numbers."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

import yaml

from ..errors import RclusError
from .typos import find_typos, strip_curly_quotes

MAX_BYTES = 5_000_000
MAX_VALUES = 500_000
"""Counted with aliases expanded."""
MAX_DEPTH = 20
DEPTH_MESSAGE = f"nested over {MAX_DEPTH} levels deep. Flatten it."
UNQUOTED_SLOT = re.compile(r"""^[^"'#]*\{(?:head|tail)[}:]""")
QUOTING_HINT = (
    'Put text that has {head} or {tail} in straight double quotes, as in "{head} was founded by {tail}".'
)


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """Leaves numbers and dates as they were typed, since 007 and 1.10 may be words."""


for _tag in ("int", "float", "timestamp", "value"):
    _Loader.add_constructor(f"tag:yaml.org,2002:{_tag}", _Loader.construct_scalar)


class SchemaFile:
    """The `data` of a YAML file, and the line numbers of its values."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._text = self._read_text()
        try:
            self._check_limits()
            loader = _Loader(self._text)
            self._root = loader.get_single_node()
            if self._root is None:
                raise RclusError(f'{path} is empty. List your relations under "relations".')
            self._check_nodes(self._root)
            self.data: Any = loader.construct_document(self._root)
        except yaml.MarkedYAMLError as error:
            raise self._make_syntax_error(error) from None
        except (yaml.YAMLError, KeyError) as error:
            raise RclusError(
                f"{path} is not valid YAML ({str(error).splitlines()[0]}). Correct it."
            ) from None

    def _read_text(self) -> str:
        try:
            with self.path.open("rb") as file:
                content = file.read(MAX_BYTES + 1)
            if len(content) > MAX_BYTES:
                raise RclusError(
                    f"{self.path} has over {MAX_BYTES:,} bytes. Move its long word lists to an entity ruler."
                )
            text = content.decode("utf-8-sig")
        except OSError as error:
            raise RclusError(f"{self.path} cannot be read: {error.strerror}. Check the path.") from None
        except UnicodeDecodeError as error:
            line = content.count(b"\n", 0, error.start)
            raise self._make_error(line, "this is not UTF-8 text. Save the file as UTF-8.") from None
        # Text copied from a web page has no-break spaces, which YAML does not treat as white space.
        return normalize("NFC", text).replace("\xa0", " ")

    def _make_error(self, line_index: int, problem: str) -> RclusError:
        return RclusError(f"{self.path}, line {line_index + 1}: {problem}")

    def _check_limits(self) -> None:
        """Runs on the parser's events, so that nothing is built from a file that is refused."""
        value_count = 0
        anchors: dict[str | None, tuple[int, int]] = {}
        stack: list[tuple[str | None, int]] = []
        max_depths = [0]
        for event in yaml.parse(self._text, _Loader):
            if isinstance(event, yaml.CollectionStartEvent):
                anchors[event.anchor] = MAX_VALUES, 0  # A recursive alias expands without limit.
                stack.append((event.anchor, value_count))
                max_depths.append(len(stack))
                value_count += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                (anchor, start_count), depth = stack.pop(), max_depths.pop()
                anchors[anchor] = value_count - start_count, depth - len(stack)
                max_depths[-1] = max(max_depths[-1], depth)
            elif isinstance(event, yaml.AliasEvent):
                size, height = anchors.get(event.anchor, (1, 0))
                value_count += size
                max_depths[-1] = max(max_depths[-1], len(stack) + height)
            elif isinstance(event, yaml.ScalarEvent):
                anchors[event.anchor] = 1, 0
                value_count += 1
            line = event.start_mark.line if event.start_mark else 0
            if value_count > MAX_VALUES:
                problem = f"over {MAX_VALUES:,} values, with aliases written out. Use fewer words or aliases."
                raise self._make_error(line, problem)
            if max_depths[-1] > MAX_DEPTH:
                raise self._make_error(line, DEPTH_MESSAGE)

    def _check_nodes(self, node: yaml.Node, parent_key: str = "") -> None:
        """Reject typos, duplicate keys, and keys such as `no` that YAML reads as a boolean."""
        if isinstance(node, yaml.ScalarNode):
            strip_curly_quotes(node)
        elif isinstance(node, yaml.SequenceNode):
            for item in node.value:
                self._check_nodes(item)
        elif isinstance(node, yaml.MappingNode):
            lines: dict[str, int] = {}
            for key, value in node.value:
                self._check_nodes(key)
                line, name = key.start_mark.line, str(key.value).strip()
                if key.tag.endswith((":bool", ":null")):
                    raise self._make_error(line, describe_reserved_word(name))
                if name in lines:
                    problem = f'"{name}" is already on line {lines[name] + 1}. Merge the two, or rename one.'
                    raise self._make_error(line, problem)
                lines[name] = line
                self._check_nodes(value, name)
                for item, problem in find_typos(name, value, is_entity_type=parent_key == "entities"):
                    raise self._make_error(item.start_mark.line, problem)

    def _make_syntax_error(self, error: yaml.MarkedYAMLError) -> RclusError:
        mark = error.problem_mark or error.context_mark
        index = mark.line if mark else 0
        line = "".join(self._text.splitlines()[index : index + 1])
        if "\t" in line[: len(line) - len(line.lstrip())]:
            fix = "Indent with spaces, not tabs."
        elif UNQUOTED_SLOT.match(line):
            fix = QUOTING_HINT
        elif "nesting" in str(error.problem):  # The parser reads ahead, and may reach its own limit first.
            return self._make_error(index, DEPTH_MESSAGE)
        elif line.startswith("```"):
            fix = "Remove the code fence."
        else:
            start = error.context_mark.line if error.context_mark else index
            lines = "this line" if start == index else f"lines {start + 1} to {index + 1}"
            fix = f"Check the indentation, quotes and brackets of {lines}."
        return self._make_error(index, f"not valid YAML ({error.problem}). {fix}")

    def locate_value(self, keys: Sequence[str | int]) -> tuple[int, str]:
        """The line of the value at these keys, or of the nearest one above it, and that value as typed."""
        node = self._root
        line = node.start_mark.line
        for key in keys:
            if isinstance(node, yaml.MappingNode):
                pairs = [pair for pair in node.value if pair[0].value == key]
            elif isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                pairs = [(item, item) for item in node.value[key : key + 1]]
            else:
                continue
            if pairs:
                line, node = pairs[-1][0].start_mark.line, pairs[-1][1]
        return line + 1, node.value if isinstance(node, yaml.ScalarNode) else ""


def describe_reserved_word(word: str) -> str:
    return f'YAML reads a bare {word} as true, false or nothing. Put it in quotes: "{word}".'
