"""The weights that components of format version 1 were built with. That format did not save them."""

from math import log

from ..label_model.model import LabelModel, Weight

_PATTERN_WEIGHTS = {"surface": Weight(log(0.85 / 0.15)), "path": Weight(log(3)), "inverse": Weight(0)}
_STRUCTURE_PROBABILITIES = {
    "same entity": 0.15,
    "mention on path": 0.42,
    "long path": 0.38,
    "doubtful type": 0.23,
    "nearer head": 0.3,
    "nearer tail": 0.35,
    "about a relative": 0.05,
}

VERSION_1_PATTERN_MODEL = LabelModel(
    {
        **_PATTERN_WEIGHTS,
        "structure": Weight(0),
        "structure:doubtful type": Weight(20),
        "structure:reverse order": Weight(0.006),
    },
    strongest_only=True,
)
"""The pattern labeler reported the strongest match, on each mention's first entity label only."""

VERSION_1_RULES_MODEL = LabelModel(
    {
        **_PATTERN_WEIGHTS,
        "structure": Weight(0),
        **{f"structure:{name}": Weight(log((1 - p) / p)) for name, p in _STRUCTURE_PROBABILITIES.items()},
    }
)
"""The log odds to which the trained extractors add their own."""
