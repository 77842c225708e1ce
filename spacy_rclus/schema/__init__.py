"""The schema: entity types and relations, and their YAML format."""

from .model import (
    DEFAULT_SCHEMA,
    MARK,
    PROJECT_TEMPLATE,
    SLOT,
    EntityType,
    RelationType,
    Schema,
    parse_example,
)

__all__ = [
    "DEFAULT_SCHEMA",
    "MARK",
    "PROJECT_TEMPLATE",
    "SLOT",
    "EntityType",
    "RelationType",
    "Schema",
    "parse_example",
]
