"""GraphML: a directed multigraph."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..facts import Fact
from .rows import TEMPORAL_KEYS, VERSION, collect_nodes, encode_json, serialize_evidence

_INVALID_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_graphml(facts: Sequence[Fact], path: Path) -> None:
    import networkx

    graph = networkx.MultiDiGraph(version=VERSION)
    # Escaped and not replaced, so that the ids stay distinct.
    ids = {node: _INVALID_XML.sub(lambda m: f"\\u{ord(m[0]):04x}", node.id) for node in collect_nodes(facts)}
    for node, node_id in ids.items():
        data = {
            "label": node.name,
            "type": node.type,
            "kb_id": node.kb_id,
            "aliases": encode_json(node.aliases),
        }
        graph.add_node(node_id, **_sanitize_values(data))
    for number, fact in enumerate(facts):
        edge = {
            **{"label": fact.relation, "relation": fact.relation, "symmetric": fact.symmetric},
            **{"score": fact.score, "count": fact.count, "status": fact.status or ""},
            **{key: getattr(fact, key) or "" for key in TEMPORAL_KEYS},
            "qualifiers": encode_json(fact.qualifiers),
            "conflicts": " | ".join(fact.conflicts),
            "evidence": encode_json(serialize_evidence(fact.evidence)),
        }
        graph.add_edge(ids[fact.head], ids[fact.tail], key=f"e{number}", **_sanitize_values(edge))
    networkx.write_graphml_xml(graph, path)


def _sanitize_values(values: dict[str, Any]) -> dict[str, Any]:
    """Replace the characters that XML 1.0 forbids with spaces."""
    return {key: _INVALID_XML.sub(" ", v) if isinstance(v, str) else v for key, v in values.items()}
