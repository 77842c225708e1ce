"""The models, with no pipeline code."""
