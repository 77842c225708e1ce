import catalogue
import numpy as np
import pytest
import spacy

import spacy_rclus
from spacy_rclus import RclusError, get_votes


@pytest.fixture
def create_labeler(monkeypatch):
    def create(function, registry=spacy_rclus.labeling_functions):
        monkeypatch.setitem(catalogue.REGISTRY, (*registry.namespace, "under_test"), function)
        return spacy.blank("en").add_pipe("rclus_function_labeler", config={"functions": ["under_test"]})

    return create


def test_a_users_function_votes_for_against_or_abstains(annotate, create_labeler):
    results = {("Microsoft", "Tom Reed"): "ceo", ("Tom Reed", "Microsoft"): False}
    labeler = create_labeler(lambda head, tail: results.get((head.text, tail.text)))
    doc = labeler(annotate("Tom Reed runs Microsoft in Paris."))
    assert [(r.head.text, r.label) for r in doc._.relations] == [("Microsoft", "ceo")]
    assert {label for _, _, label, _, name in get_votes(doc) if name == "under_test"} == {"ceo", None}


def test_a_misspelled_label_is_an_error(annotate, create_labeler):
    with pytest.raises(RclusError, match='Did you mean "founded_by"'):
        create_labeler(lambda head, tail: "foundedby")(annotate("Tom Reed runs Microsoft."))


def test_a_batch_function_votes_only_on_allowed_entries(annotate, create_labeler):
    labeler = create_labeler(
        lambda table: np.tile(np.equal(table.labels, "ceo"), (len(table), 1)),
        spacy_rclus.batch_labeling_functions,
    )
    votes = get_votes(labeler(annotate("Tom Reed runs Microsoft.")))
    assert [(head.text, label) for head, _, label, _, _ in votes] == [("Microsoft", "ceo")]


@pytest.mark.parametrize(
    "function", [lambda t: np.ones(len(t)), lambda t: np.full(t.label_mask.shape, np.nan)]
)
def test_a_batch_function_must_return_a_finite_value_for_each_entry(annotate, create_labeler, function):
    labeler = create_labeler(function, spacy_rclus.batch_labeling_functions)
    with pytest.raises(RclusError, match='"under_test" must return finite numbers of shape'):
        labeler(annotate("Tom Reed runs Microsoft."))
