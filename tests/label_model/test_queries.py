"""The items here are words to be typed, since query selection does not depend on relations."""

import numpy as np
import pytest
from scipy import sparse

from spacy_rclus.label_model.model import Weight
from spacy_rclus.label_model.queries import ActiveLearner, compute_uncertainty, select_queries

QUERIES = [["a"], ["b", "c"], ["a", "b"], ["d"], ["e"]]
WORDS = [f"drug{i}{suffix}" for suffix in ("mab", "ine") for i in range(40)]
IS_ANTIBODY = np.array([word.endswith("mab") for word in WORDS])


def select_indices(priorities, **options):
    return list(select_queries(np.array(priorities, dtype=float), QUERIES.__getitem__, **options))


def test_items_are_selected_by_priority_and_a_shared_query_counts_once():
    assert select_indices([4, 5, 3, 2, 1], budget=3) == [1, 0, 2]
    assert select_indices([4, 5, 3, 2, 1], budget=1) == []


def test_completed_queries_count_towards_the_budget():
    assert select_indices([5, 0, 0, 4, 3], budget=3, completed=["a", "z"]) == [0, 3]


def test_a_priority_of_minus_infinity_excludes_an_item():
    assert select_indices([-np.inf, 1, -np.inf, 0, -np.inf], budget=100) == [1, 3]


def test_uncertainty_peaks_at_even_odds_and_prefers_probable_positives():
    assert np.argsort(-compute_uncertainty(np.array([-2.0, 2.0, 0.0]))).tolist() == [2, 1, 0]


def create_learner(prior, *, is_exempt=False):
    """The columns are types of word, and the two rows of a group have the same stem."""
    features = sparse.csr_array(3.0 * np.stack([IS_ANTIBODY, ~IS_ANTIBODY], axis=1))
    options = {"groups": np.arange(len(WORDS)) % 40, "is_exempt": np.full(prior.shape, is_exempt)}
    return ActiveLearner(lambda row, column: [(WORDS[row], column)], features, prior, Weight(1), **options)


def predict_antibody(queries):
    return [6.0 if word.endswith("mab") and column == 0 else -6.0 for word, column in queries]


def test_the_learner_keeps_its_budget_repeats_no_query_and_imputes_the_other_entries():
    learner, queried, rng = create_learner(np.zeros((len(WORDS), 1))), [], np.random.default_rng(0)

    def predict(queries):
        queried.extend(queries)
        return predict_antibody(queries)

    learner.run(predict, 20, lambda *_: rng.gumbel(size=len(WORDS)))
    assert len(queried) == len(set(queried)) == learner.is_queried.sum() == 20
    assert [learner.log_odds[WORDS.index(word), 0] for word, _ in queried] == predict_antibody(queried)
    assert ((learner.log_odds[:, 0] > 0) == IS_ANTIBODY).all()


@pytest.mark.parametrize(
    ("is_exempt", "competitors"), [(False, [(7, 1), (47, 0), (47, 1)]), (True, [(47, 0)])]
)
def test_the_most_uncertain_entry_is_followed_by_its_competitors(is_exempt, competitors):
    prior = np.full((len(WORDS), 2), -3.0)
    prior[7, 0] = 0
    learner = create_learner(prior, is_exempt=is_exempt)
    learner.run(predict_antibody, 1 + len(competitors), lambda *_: np.zeros(len(WORDS)))
    assert list(learner.results) == [(WORDS[row], column) for row, column in [(7, 0), *competitors]]


def test_an_impossible_entry_is_never_queried():
    prior = np.where(IS_ANTIBODY, 0, -np.inf)[:, None]
    learner = create_learner(prior)
    learner.run(predict_antibody, 1000, lambda *_: np.zeros(len(WORDS)))
    assert (learner.is_queried[:, 0] == IS_ANTIBODY).all()
