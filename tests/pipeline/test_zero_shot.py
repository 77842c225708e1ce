"""The `rclus` component, with the real NLI model."""

import multiprocessing
from concurrent.futures import ThreadPoolExecutor

import pytest
import spacy

from spacy_rclus import RclusError, Schema, get_votes
from spacy_rclus.corpus import make_doc, read_records, to_record, write_records
from spacy_rclus.extraction.run import extract_file
from spacy_rclus.extraction.settings import Settings

from .helpers import BORN, FOUNDED, get_facts

SCHEMA = {"relations": BORN["relations"] | FOUNDED["relations"]}
TEXTS = [
    "Tom Reed came into the world in Paris.",
    "",
    "Mary Shaw flew to Rome.",
    "Bill Gates set up Microsoft.",
]
EXPECTED = [[("Tom Reed", "born_in", "Paris")], [], [], [("Microsoft", "founded_by", "Bill Gates")]]


@pytest.fixture(scope="module")
def nlp():
    nlp = spacy.load("en_core_web_md")
    nlp.add_pipe("rclus", config={"schema": SCHEMA})
    return nlp


def get_scores(docs):
    return [r.score for doc in docs for r in doc._.relations]


def test_finds_paraphrases_that_no_pattern_matches(nlp):
    docs = list(nlp.pipe(TEXTS))
    assert list(map(get_facts, docs)) == EXPECTED
    functions = {vote[4] for vote in get_votes(docs[0])}
    assert "entailment:born_in" in functions and "path:born_in" not in functions


def test_results_do_not_depend_on_batches_or_threads(nlp):
    expected = get_scores(nlp.pipe(TEXTS * 2))
    with ThreadPoolExecutor(2) as executor:
        assert get_scores(executor.map(nlp, TEXTS * 2)) == pytest.approx(expected, abs=0.01)


def test_works_in_child_processes_after_the_model_has_run(nlp, monkeypatch):
    nlp(TEXTS[0])
    monkeypatch.setattr("spacy.language.mp", multiprocessing.get_context("forkserver"))
    assert list(map(get_facts, nlp.pipe(TEXTS, n_process=2, batch_size=2))) == EXPECTED


def test_given_spans_are_the_only_mentions(nlp):
    spans = [{"start": 0, "end": 8, "label": "PERSON"}, {"start": 21, "end": 27, "label": "GPE"}]
    doc = nlp(make_doc(nlp, {"text": "The poet was born in a barn in Paris.", "spans": spans}))
    assert get_facts(doc) == [("The poet", "born_in", "a barn")]


def test_saves_and_loads_its_settings(tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("rclus", config={"schema": SCHEMA, "max_neighbors": 5}).queries_per_sentence = 3
    nlp.to_disk(tmp_path)
    loaded = spacy.load(tmp_path).get_pipe("rclus")
    assert (loaded.labels, loaded.queries_per_sentence) == (("born_in", "founded_by"), 3)
    assert (
        loaded.mention_finder.max_neighbors == 5 and loaded.label_model == nlp.get_pipe("rclus").label_model
    )


def test_a_budget_of_zero_gives_the_rules_and_is_recorded(nlp, monkeypatch):
    monkeypatch.setattr(nlp.get_pipe("rclus"), "queries_per_sentence", 0)
    doc = nlp("Tom Reed was born in Paris. Bill Gates set up Microsoft.")
    assert get_facts(doc) == EXPECTED[0] and to_record(doc, {})["truncated"] == {"budget": 0}


def test_an_improbable_entry_is_not_queried(nlp):
    doc = nlp("Her mother was born in Paris.")
    assert not doc._.relations and not any(vote[4].startswith("entailment") for vote in get_votes(doc))


@pytest.mark.parametrize("factory", ["rclus", "rclus_entailment_labeler"])
def test_the_english_model_is_refused_for_another_language(factory):
    with pytest.raises(RclusError, match='language "de"'):
        spacy.blank("de").add_pipe(factory)


def test_extract_has_a_zero_shot_mode(tmp_path):
    write_records(({"text": text} for text in TEXTS if text), tmp_path / "texts.jsonl")
    settings = Settings("en_core_web_md", Schema.load(SCHEMA), zero_shot=True)
    extract_file(settings, tmp_path / "texts.jsonl", tmp_path / "out.jsonl", n_process=1)
    labels = [[r["label"] for r in record["relations"]] for record in read_records(tmp_path / "out.jsonl")]
    assert labels == [["born_in"], [], ["founded_by"]]
