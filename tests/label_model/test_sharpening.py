import numpy as np
import pytest

from spacy_rclus.label_model.sharpening import sharpen_probabilities


@pytest.mark.parametrize("threshold", [0.2, 0.5])
def test_the_threshold_maps_to_even_odds_and_gold_labels_are_unchanged(threshold):
    sharpened = sharpen_probabilities(np.array([0, threshold / 2, threshold, 0.75, 1]), threshold)
    assert sharpened[[0, 2, 4]] == pytest.approx([0, 0.5, 1])
    assert sharpened[1] < 0.15 and sharpened[3] > 0.9
