"""Relation extraction for spaCy without labelled data."""

from importlib import import_module
from typing import Any

# spaCy imports this package for every pipeline that it builds, so the public names load on first use.
_MODULES = {
    "Entity": "data.types",
    "Fact": "data.types",
    "RclusError": "errors",
    "Relation": "data.types",
    "Schema": "schema",
    "Vote": "data.types",
    "explain": "review.explain",
    "explain_span": "review.explain",
    "merge_facts": "graph",
    "render": "report.render",
    "write_graph": "graph",
    "get_facts": "data.storage",
    "get_relations": "data.storage",
    "get_triples": "pipeline.analysis",
    "get_votes": "data.storage",
    "set_metadata": "data.metadata",
    "labeling_functions": "labeling.functions",
    "batch_labeling_functions": "labeling.functions",
    "mention_suggesters": "mentions.suggesters",
    "Suggestion": "mentions.suggesters",
}
__all__ = list(_MODULES)


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
