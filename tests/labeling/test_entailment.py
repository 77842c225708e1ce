import numpy as np
import pytest
import spacy
from scipy import sparse

from spacy_rclus import RclusError, Schema
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import LabelModel, Weight
from spacy_rclus.labeling.entailment import label_entailment_actively
from spacy_rclus.labeling.hypotheses import build_queries
from spacy_rclus.models.entailment import NLIModel
from spacy_rclus.pipeline.analysis import Analyzer


def build_schema(birth_phrase="{head} was born in {tail}"):
    phrases = {"born": birth_phrase, "died": "{head} died in {tail}"}
    return {"relations": {k: {"head": "PERSON", "tail": "GPE", "phrase": v} for k, v in phrases.items()}}


def test_zero_shot_extraction_and_its_cache(annotate, tmp_path):
    config = {"schema": build_schema(), "cache": str(tmp_path)}
    inference_counts = []
    for _ in range(2):
        labeler = spacy.blank("en").add_pipe("rclus_entailment_labeler", config=config)
        doc = labeler(annotate("Tom Reed came into the world in Paris."))
        assert [(r.head.text, r.label, r.tail.text) for r in doc._.relations] == [
            ("Tom Reed", "born", "Paris")
        ]
        inference_counts.append(labeler.nli_model.inference_count)
    assert inference_counts == [2, 0]


def test_a_missing_model_is_a_clear_error(tmp_path):
    with pytest.raises(RclusError, match="Could not load the model"):
        NLIModel(str(tmp_path / "nothing"))([("a", "b")])


def test_a_hypothesis_names_the_pronouns_entity_and_keeps_braces_as_text(build_table):
    table = build_table("Tom Reed says {tail} and that he was born in Paris.", schema=build_schema())
    candidate = next(c for c in table.candidates if c.head.kind == "pronoun")
    ((premise, hypothesis),) = build_queries(table.documents[0], candidate, table.schema.relations["born"])
    assert "{tail}" in premise and hypothesis == "Tom Reed was born in Paris."


class FakeNLIModel:
    """Predicts entailment when the hypothesis's verb is in the premise."""

    def __init__(self):
        self.queries = set()

    def __call__(self, queries, progress):
        self.queries.update(queries)
        return [0.999 if ("born" in p) == ("born" in h) else 0.001 for p, h in queries]


@pytest.fixture(scope="module")
def docs(annotate):
    cities = ["Paris", "Rome", "Oslo", "Berlin", "Madrid", "Vienna", "Lisbon", "Dublin", "Prague", "Athens"]
    people = ["Tom Reed", "Mary Shaw", "Peter Holm"]
    return [annotate(f"{p} {verb} in {c}.") for verb in ("was born", "died") for c in cities for p in people]


def run_active_learning(docs, schema, budget):
    """Return the queries, the label matrix and the gold labels."""
    table, model = Analyzer(Schema.load(schema)).build_table(docs), FakeNLIModel()
    is_birth = np.array(["born" in d.parse.text for d in table.documents for _ in d.candidates])
    gold = np.stack([is_birth, ~is_birth], axis=1)
    features, empty = (
        sparse.csr_array(3 * gold.astype(np.float32)),
        LabelMatrix.from_entries(table.label_mask),
    )
    label_model = LabelModel({"entailment": Weight(0.25)})
    matrix = label_entailment_actively(model, table, features, empty, label_model, budget=budget, seed=0)
    return model.queries, matrix, gold


def test_the_budget_holds_and_the_other_entries_are_imputed(docs):
    queries, matrix, gold = run_active_learning(docs, build_schema(), budget=40)
    assert len(queries) == 40 and matrix.is_from("estimate").sum() >= 70
    assert (matrix.sum_by_entry(matrix.is_positive) == gold).all()


def test_editing_one_relation_adds_no_query_for_one_with_other_types(docs):
    schemas = build_schema(), build_schema("{head} is born of {tail}")
    for schema in schemas:
        schema["relations"]["died"]["tail"] = ["GPE", "LOC"]
    before, after = (run_active_learning(docs, schema, budget=40)[0] for schema in schemas)
    assert after - before and all("born of" in hypothesis for _, hypothesis in after - before)
