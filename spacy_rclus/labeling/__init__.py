"""Labeling functions, and ways to merge their votes."""
