"""The public import path of the scorer."""

from ..pipeline.scorer import score_records

__all__ = ["score_records"]
