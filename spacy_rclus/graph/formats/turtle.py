"""Turtle: a triple for each fact, and a reified statement with its properties."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from urllib.parse import quote

from ..facts import Evidence, Fact, Node
from .rows import TEMPORAL_KEYS, VERSION, collect_nodes, encode_json

_IRI_CHARACTER = (
    r"(?:[A-Za-z0-9._~!$&'()*+,;=\xa0-\ud7ff\uf900-\ufdcf\ufdf0-\uffef\U00010000-\U0001fffd\U00020000-\U0002fffd-]"
    r"|%[0-9A-Fa-f]{2})"
)
_IRI = re.compile(
    rf"(?:https?://{_IRI_CHARACTER}+(?::[0-9]+)?(?![^/?#])|urn:(?!/))"
    rf"(?:{_IRI_CHARACTER}|[:@/?])*(?:#(?:{_IRI_CHARACTER}|[:@/?])*)?"
)
"""A subset of RFC 3987. rdflib does not validate IRIs, but triple stores do."""
_FACT_KEYS = ("score", "count", "symmetric", "status", *TEMPORAL_KEYS)


def write_turtle(facts: Sequence[Fact], path: Path) -> None:
    """Streamed, since an rdflib Graph takes kilobytes for each fact."""
    from rdflib import RDF, RDFS, SKOS

    with path.open("w", encoding="utf-8", newline="\n") as file:
        file.write(f"@prefix rdf: <{RDF}> .\n@prefix rdfs: <{RDFS}> .\n@prefix skos: <{SKOS}> .\n")
        file.write(f"@prefix rclus: <urn:rclus:v{VERSION}:> .\n\n")
        for node in collect_nodes(facts):
            pairs = [("rdfs:label", node.name), ("rclus:type", node.type), ("rclus:kb_id", node.kb_id)]
            pairs += [("rclus:id", node.id), *(("skos:altLabel", alias) for alias in node.aliases)]
            file.write(f"{_format_node(node)} {_format_properties(pairs)} .\n")
        file.writelines(map(_format_fact, facts))


def _format_fact(fact: Fact) -> str:
    head, relation, tail = (
        _format_node(fact.head),
        _format_urn("relation", fact.relation),
        _format_node(fact.tail),
    )
    pairs = [(f"rclus:{key}", getattr(fact, key)) for key in _FACT_KEYS]
    pairs += [("rclus:conflicts", value) for value in fact.conflicts]
    pairs += [(_format_urn("qualifier", name), text) for name, text in fact.qualifiers.items()]
    evidence = " ,\n    ".join(map(_format_evidence, fact.evidence))
    return (
        f"\n{head} {relation} {tail} .\n"
        f"[] a rdf:Statement ; rdf:subject {head} ; rdf:predicate {relation} ; rdf:object {tail} ;\n"
        f"  {_format_properties(pairs)} ;\n  rclus:evidence {evidence} .\n"
    )


def _format_evidence(item: Evidence) -> str:
    pairs = [(f"rclus:{key}", value) for key, value in zip(item._fields, item) if key != "metadata"]
    pairs += [(_format_urn("metadata", key), value) for key, value in item.metadata.items()]
    return f"[ {_format_properties(pairs)} ]"


def _format_node(node: Node) -> str:
    """A node that the alias table named before it had a `kb_id` keeps that IRI."""
    if node.id != node.kb_id:
        return _format_urn("name", node.id)
    return f"<{node.id}>" if _IRI.fullmatch(node.id) else _format_urn("id", node.id)


def _format_urn(namespace: str, name: str) -> str:
    return f"<urn:rclus:{namespace}:{quote(name, safe='')}>"


def _format_properties(pairs: Iterable[tuple[str, Any]]) -> str:
    return " ; ".join(f"{name} {_format_literal(value)}" for name, value in pairs if value not in ("", None))


def _format_literal(value: Any) -> str:
    """JSON's strings, integers and booleans are valid Turtle. A list or an object becomes a string."""
    if isinstance(value, float):
        return f'"{value!r}"^^<http://www.w3.org/2001/XMLSchema#double>'
    return encode_json(encode_json(value) if isinstance(value, list | dict) else value)
