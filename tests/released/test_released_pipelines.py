"""The schemas, pipelines and Docs that 0.1.0 saved."""

import pytest
import spacy
import yaml
from spacy.tokens import DocBin

import spacy_rclus

LABELS = {"born_in", "founded_by", "spouse", "exports"}
TRAINED_COMPONENTS = {"rclus_rehession", "rclus_classifier"}
PIPELINES = ["rules", "labelers", "fast", "classifier", "clusterer"]
# The samples have no vectors, and the components read none.
pytestmark = pytest.mark.filterwarnings("ignore:.W113")


@spacy_rclus.labeling_functions.register("released_verbs")
def label_by_verb(head, tail):
    """A saved pipeline stores only this function's name."""
    labels = {"born": "born_in", "hails": "born_in", "founded": "founded_by", "married": "spouse"}
    labels["exports"] = "exports"
    return next((labels[token.text] for token in head.sent if token.text in labels), False)


def get_scores(doc):
    relations = spacy_rclus.get_relations(doc, facts_only=False)
    return {(r.head.text, r.label, r.tail.text, r.modality): r.score for r in relations}


def index_scores(rows):
    return {tuple(row[:-1]): row[-1] for row in rows}


def source_components(saved, names):
    nlp = spacy.load("en_core_web_md")
    for name in ["rclus_triples", *names]:
        nlp.add_pipe(name, source=saved)
    return nlp


def test_schema_keeps_every_key(samples):
    stored = yaml.safe_load((samples / "schema.yml").read_bytes())
    schema = spacy_rclus.Schema.load(samples / "schema.yml")
    assert list(schema.relations) == list(stored["relations"])
    for label, relation in stored["relations"].items():
        for key, value in relation.items():
            loaded = getattr(schema.relations[label], key)
            assert (list(loaded) if isinstance(loaded, tuple) else loaded) in (value, [value]), (label, key)
    assert list(schema.entities["PLACE"].labels) == ["GPE", "LOC"]
    assert list(schema.entities["CROP"].words) == ["coffee", "cocoa", "sugar cane"]


@pytest.mark.parametrize("name", PIPELINES)
def test_pipeline_keeps_its_labels_and_thresholds_when_saved_again(samples, tmp_path, name):
    saved = spacy.load(samples / "pipelines" / name)
    saved.to_disk(tmp_path)
    for nlp in (saved, spacy.load(tmp_path)):
        assert nlp.get_pipe_config("rclus_triples")["max_neighbors"] == 12
        assert len(nlp.pipeline) > 1
        for _, component in nlp.pipeline[1:]:
            assert set(component.labels) == LABELS
            assert (component.threshold, component.thresholds) == (0.45, {"spouse": 0.4})


@pytest.mark.parametrize(
    "component",
    [
        "pattern_labeler",
        "kb_labeler",
        "function_labeler",
        "entailment_labeler",
        "rehession",
        "classifier",
        "clusterer",
    ],
)
def test_component_finds_its_relations(samples, expected, component):
    (run,) = (run for run in expected["runs"] if run["components"][-1] == f"rclus_{component}")
    nlp = source_components(spacy.load(samples / "pipelines" / run["pipeline"]), run["components"])
    assert any(run["relations"])
    for doc, rows in zip(nlp.pipe(expected["texts"]), run["relations"], strict=True):
        assert get_scores(doc).keys() == index_scores(rows).keys(), doc.text
        if run["components"][-1] in TRAINED_COMPONENTS:
            assert get_scores(doc) == pytest.approx(index_scores(rows), abs=0.03), doc.text


def test_classifier_keeps_its_weights_without_the_gate(samples):
    nlp = source_components(spacy.load(samples / "pipelines/classifier"), ["rclus_classifier"])
    doc = nlp("Mary Shaw hails from Madrid. Mary Shaw flew to Berlin.")
    assert list(get_scores(doc)) == [("Mary Shaw", "born_in", "Madrid", "fact")]


def test_docbin_keeps_its_relations_and_votes(samples, expected):
    docs = list(DocBin().from_disk(samples / "docs.spacy").get_docs(spacy.blank("en").vocab))
    assert [doc.text for doc in docs] == expected["texts"]
    for doc, stored in zip(docs, expected["docs"], strict=True):
        assert get_scores(doc) == index_scores(stored["relations"])
        relations = spacy_rclus.get_relations(doc, facts_only=False)
        assert [[token.text for token in r.path] for r in relations] == stored["paths"]
        assert all(r.head.text in r.sent.text and r.tail.text in r.sent.text for r in relations)
        votes = [[head.text, tail.text, *values] for head, tail, *values in spacy_rclus.get_votes(doc)]
        assert sorted(votes) == sorted(stored["votes"])
