"""Explanations of a pipeline's output, and review decisions on it."""
