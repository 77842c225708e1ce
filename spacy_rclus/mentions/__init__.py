"""Mention suggesters and coreference."""
