"""Aggregation of extracted relations into a knowledge graph. See `docs/graph.md` for the rules and formats."""

from .export import write_graph
from .facts import Evidence, Fact, FactList, Node
from .merging import merge_facts

__all__ = ["Evidence", "Fact", "FactList", "Node", "merge_facts", "write_graph"]
