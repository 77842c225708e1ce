"""The trained components, as users combine, store and run them."""

import multiprocessing
from functools import partial

import pytest
import spacy
import torch
from scipy.special import logit
from spacy.tokens import DocBin
from spacy.training import Example

import spacy_rclus
from spacy_rclus import RclusError, get_relations
from spacy_rclus.pipeline.trainable import TrainableExtractor

pytestmark = pytest.mark.xdist_group("built")

TEXTS = [
    "Tom Reed was born in Paris. Microsoft was founded by Bill Gates.",
    "",
    "It rained.",
    "Mary Shaw, who was born in New York, wrote <mask> and </s> on a wall in Rome.",
] * 2


def list_relations(docs):
    return [[(r.head.text, r.label, r.tail.text, round(r.score, 3)) for r in doc._.relations] for doc in docs]


@pytest.fixture(scope="module", params=["en_rclus", "en_rclus_fast", "rules"])
def nlp(request, rules):
    return (
        rules
        if request.param == "rules"
        else spacy.load(request.getfixturevalue("built")[0] / "training" / request.param)
    )


@pytest.fixture(scope="module")
def expected(nlp):
    relations = list_relations(map(nlp, TEXTS))
    assert ("Tom Reed", "Paris") in {(head, tail) for head, _, tail, _ in relations[0]}
    return relations


@pytest.mark.parametrize("method", ["fork", "forkserver"])
def test_same_in_two_processes(nlp, expected, method, monkeypatch, request):
    request.addfinalizer(partial(torch.set_num_threads, torch.get_num_threads()))
    torch.set_num_threads(2)
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context(method))
    assert list_relations(nlp.pipe(TEXTS, n_process=2, batch_size=3)) == expected


def test_same_through_a_docbin_and_merge_entities(nlp, expected):
    stored = DocBin(docs=nlp.pipe(TEXTS), store_user_data=True).to_bytes()
    docs = list(DocBin().from_bytes(stored).get_docs(spacy.blank("en").vocab))
    assert list_relations(docs) == expected
    assert list_relations(map(spacy.blank("en").add_pipe("merge_entities"), docs)) == expected
    relation = docs[0]._.relations[0]
    assert (relation.path[0].text, relation.sent.text) == ("Tom Reed", "Tom Reed was born in Paris.")


def test_components_can_be_sourced_and_saved_again(nlp, expected, tmp_path):
    other = spacy.load("en_core_web_md")
    for name in nlp.pipe_names[nlp.pipe_names.index("rclus_triples") :]:
        other.add_pipe(name, source=nlp)
    other.to_disk(tmp_path)
    assert list_relations(spacy.load(tmp_path).pipe(TEXTS)) == expected


def test_the_clusterer_can_be_sourced_and_keeps_some_pattern_matches(built, rules):
    nlp = spacy.blank("en")
    labeler = nlp.add_pipe("rclus_pattern_labeler", config={"schema": str(built[0] / "assets/schema.yml")})
    clusterer = nlp.add_pipe("rclus_clusterer", source=spacy.load(built[0] / "training/clusterer"))
    texts = [r["text"] for r in spacy_rclus.corpus.read_records(built[0] / "assets/corpus.jsonl")][:40]
    docs = list(labeler.pipe(rules.pipe(texts, disable=[labeler.name])))
    before = sum(map(len, list_relations(docs)))
    assert 0 < sum(map(len, list_relations(clusterer.pipe(docs)))) < before


@pytest.mark.parametrize("name", ["en_rclus", "en_rclus_fast"])
def test_a_construction_that_the_rules_exclude_gives_no_relation(built, name):
    nlp = spacy.load(built[0] / "training" / name)
    doc = nlp("Tom Reed and Mary Shaw were born in Paris and Rome, respectively.")
    pairs = {(r.head.text, r.tail.text) for r in doc._.relations if r.label == "born_in"}
    assert pairs and pairs <= {("Tom Reed", "Paris"), ("Mary Shaw", "Rome")}


def test_thresholds_and_the_gate(built):
    nlp = spacy.load(built[0] / "training/en_rclus")
    classifier = nlp.get_pipe("rclus_classifier")
    classifier.thresholds = {"born_in": 1.0}
    assert "born_in" not in {r.label for r in get_relations(nlp(TEXTS[0]))}
    classifier.gate_threshold = 0.9
    assert "gated" in str(
        spacy_rclus.explain(nlp, "Tom Reed saw a film about Paris on his way to Microsoft.")
    )
    classifier.thresholds = {"born": 1.0}
    with pytest.raises(RclusError, match='Did you mean "born_in"'):
        nlp(TEXTS[0])


@pytest.mark.parametrize(
    ("factory", "model"),
    [
        ("rclus_rehession", {"settings": {"word_clusters": 5}}),
        ("rclus_classifier", {"packed": False, "relation_masks": 3, "spell_mentions": True, "softmax": True}),
    ],
)
def test_trainable_pipes_overfit_pattern_votes(rules, factory, model):
    texts = ["Tom Reed was born in Paris.", "Tom Reed died in Paris."]
    types = {"head": "PERSON", "tail": "GPE"}
    schema = {
        "relations": {verb: {**types, "phrase": f"{{head}} {verb} in {{tail}}"} for verb in ("born", "died")}
    }
    nlp = spacy.blank("en", config={"training": {"optimizer": {"learn_rate": 1e-4}}})
    pipe = nlp.add_pipe(factory, config={"schema": schema, "model": model})
    labeler = spacy.blank("en").add_pipe("rclus_pattern_labeler", config={"schema": schema})
    docs = list(labeler.pipe(rules.pipe(texts * 2, disable=[labeler.name])))
    for doc in docs:  # The labeler votes only on the entries that a pattern matches.
        votes = doc._.rclus["votes"]["rclus_pattern_labeler"]
        votes.append([*votes[0][:4], "died" if votes[0][4] == "born" else "born", 0.0, "other"])
    examples = [Example(doc.copy(), doc) for doc in docs]
    with pytest.raises(RclusError, match="not trained"):
        pipe(docs[0].copy())
    optimizer = nlp.initialize(lambda: examples)
    for _ in range(40 if factory == "rclus_rehession" else 14):
        nlp.update(examples, sgd=optimizer)
    predicted = pipe.pipe(rules.pipe(texts, disable=[labeler.name]))
    assert [[r.label for r in doc._.relations] for doc in predicted] == [["born"], ["died"]]


@pytest.mark.parametrize("name", ["en_rclus", "en_rclus_fast"])
def test_a_pattern_counts_without_training(built, name):
    nlp = spacy.load(built[0] / "training" / name)
    extractors = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, TrainableExtractor)]
    text = "Maria Okafor hailed from Lisbon."
    extractors[-1].thresholds = {"born_in": 0.001}
    (before,) = nlp(text)._.relations
    for extractor in extractors:
        schema = extractor.schema.to_dict()
        schema["relations"]["born_in"]["patterns"] = ["{head} hailed from {tail}"]
        extractor.schema = schema
    (relation,) = nlp(text)._.relations
    assert relation.label == "born_in" and logit(relation.score) > logit(before.score) + 0.5
