"""Converting a label model's probabilities to training targets."""

import numpy as np
from scipy import special

DECISION_THRESHOLD = 0.2
"""The NLI model misses many true entries, so the label model's best threshold is well below 0.5."""
SHARPNESS = 2.5
"""The factor by which log odds are scaled."""


def sharpen_probabilities(probabilities: np.ndarray, threshold: float) -> np.ndarray:
    """Map `threshold` to 0.5, and scale the log odds around it. 0 and 1 are unchanged.

    A model that is trained on soft labels is under-confident, by an amount that depends on the schema. One that
    is trained on these has a similar best threshold on every schema.
    """
    offset = float(special.logit(np.clip(threshold, 0.01, 0.99)))
    return special.expit(SHARPNESS * (special.logit(probabilities) - offset))
