"""Labeling spans with the entity types that a schema describes."""
