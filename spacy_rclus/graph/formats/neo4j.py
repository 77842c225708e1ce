"""A directory with the node and relationship files of `neo4j-admin database import`."""

import csv
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from ..facts import Fact, Node
from .rows import TEMPORAL_KEYS, collect_nodes, collect_qualifier_names, encode_json, serialize_evidence

FILE_NAMES = ("nodes.csv", "relationships.csv")
_NODE_COLUMNS = ("id:ID", "name", "type", "kb_id", "aliases:string[]", ":LABEL")
_RELATIONSHIP_COLUMNS = (
    *(":START_ID", ":END_ID", ":TYPE", "score:double", "count:int", "symmetric:boolean"),
    *("status", "conflicts:string[]", *TEMPORAL_KEYS, "evidence"),
)
_HEADER_SYNTAX = re.compile(r"\W")
"""A property name has none of these, since a colon or a bracket would declare its type."""


def write_neo4j(facts: Sequence[Fact], directory: Path) -> None:
    """No cell is escaped for spreadsheets, because the database would store the apostrophe."""
    directory.mkdir()
    names = collect_qualifier_names(facts)

    def build_relationship(fact: Fact) -> list[Any]:
        return [
            *(fact.head.id, fact.tail.id, fact.relation, fact.score, fact.count, str(fact.symmetric).lower()),
            *(fact.status, _format_array(fact.conflicts), *(getattr(fact, key) for key in TEMPORAL_KEYS)),
            encode_json(serialize_evidence(fact.evidence)),
            *map(fact.qualifiers.get, names),
        ]

    header = [*_RELATIONSHIP_COLUMNS, *(f"qualifier_{_HEADER_SYNTAX.sub('_', name)}" for name in names)]
    _write_file(directory / FILE_NAMES[0], _NODE_COLUMNS, map(_build_node, collect_nodes(facts)))
    _write_file(directory / FILE_NAMES[1], header, map(build_relationship, facts))


def _build_node(node: Node) -> list[Any]:
    labels = _format_array(filter(None, ("Entity", node.type)))
    return [node.id, node.name, node.type, node.kb_id, _format_array(node.aliases), labels]


def _format_array(values: Iterable[str]) -> str:
    """The importer splits at each semicolon, and has no escape for one."""
    return ";".join(value.replace(";", ",") for value in values)


def _write_file(path: Path, header: Sequence[str], rows: Iterable[list[Any]]) -> None:
    """By default, the importer rejects a cell with a line break."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(header)
        writer.writerows([" ".join(c.splitlines()) if isinstance(c, str) else c for c in row] for row in rows)
