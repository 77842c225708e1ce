"""Discovering the relations that a corpus states, without a schema. See `docs/discovering.md`."""
