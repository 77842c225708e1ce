"""Writing discovered relations as a schema's YAML."""

import sys
from collections.abc import Iterable
from textwrap import indent
from typing import Any

import yaml

from ..schema.model import VERSION
from .relations import DiscoveredRelation

HEADER = f"""\
# A draft from `rclus discover`, with the most frequent relations first. Delete those that you do not need, merge
# those that mean the same, and rename the others. The examples are gold labels in a build, so delete any wrong one.
version: {VERSION}
"""


class _SchemaDumper(yaml.SafeDumper):
    """Puts all text but identifiers in double quotes, the only YAML style that can escape any character."""

    def represent_str(self, data: str) -> yaml.ScalarNode:
        return self.represent_scalar("tag:yaml.org,2002:str", data, None if data.isidentifier() else '"')

    def represent_words(self, data: tuple[str, ...]) -> yaml.SequenceNode:
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=True)

    def ignore_aliases(self, data: Any) -> bool:
        return True


_SchemaDumper.add_representer(str, _SchemaDumper.represent_str)
_SchemaDumper.add_representer(tuple, _SchemaDumper.represent_words)


def dump_yaml(data: dict[str, Any]) -> str:
    """Return YAML in which no text is read as syntax. A tuple is written on one line."""
    return yaml.dump(data, Dumper=_SchemaDumper, allow_unicode=True, sort_keys=False, width=sys.maxsize)


def format_relation(relation: DiscoveredRelation) -> str:
    """Return the relation as an item of a schema's `relations`, under a comment with its count."""
    data = relation.definition.model_dump(exclude_defaults=True)
    data |= {key: data[key][0] for key in ("head", "tail", "phrase") if len(data[key]) == 1}
    data |= {key: list(data[key]) for key in ("phrase", "examples") if isinstance(data.get(key), tuple)}
    noun = "sentence" if relation.sentence_count == 1 else "sentences"
    return indent(f"# count: {relation.sentence_count} {noun}\n{dump_yaml({relation.name: data})}", "  ")


def format_draft(relations: Iterable[DiscoveredRelation]) -> str:
    """Return a complete schema file."""
    return f"{HEADER}relations:\n" + "\n".join(map(format_relation, relations))
