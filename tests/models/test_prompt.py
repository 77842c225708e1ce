from copy import deepcopy

import numpy as np
import pytest
import torch
from spacy.tokens import Span

from spacy_rclus import Schema
from spacy_rclus.models.int8 import supports_int8
from spacy_rclus.models.prompt.layout import Layout, build_sequences
from spacy_rclus.models.prompt.model import build_prompt_model, load_weights, set_dropout
from spacy_rclus.models.prompt.network import batch_for_training
from spacy_rclus.pipeline.analysis import Analyzer

ENCODER = "distilbert/distilroberta-base"
LABEL_WORDS = [
    ("person", "was born in", "place"),
    ("person", "died in", "place"),
    ("entity", "is irrelevant to", "entity"),
]
PAPER_LAYOUT = Layout(packed=False, relation_masks=3, spell_mentions=True)


def build_requests(doc):
    document = Analyzer(Schema.load()).analyze_doc(doc)
    return [(document, candidate) for candidate in document.candidates]


@pytest.fixture(scope="module")
def model():
    model = build_prompt_model(ENCODER, Layout(), softmax=False, precision="float32")
    load_weights(model, LABEL_WORDS, frozen_layers=0)
    return model


@pytest.fixture(scope="module")
def tokenizer(model):
    return model.layers[0].tokenizer


def test_packed_prompts_score_as_they_do_one_at_a_time(model, rules):
    requests = build_requests(rules("Tom Reed met Mary Shaw in Paris. She was born in Rome."))
    individual_logits = np.concatenate([model.predict([request]) for request in requests])
    assert len(requests) > 4
    np.testing.assert_allclose(model.predict(requests), individual_logits, atol=1e-3)


def test_concatenated_training_sequences_do_not_attend_to_each_other(model, rules, monkeypatch):
    monkeypatch.setattr("spacy_rclus.models.prompt.model.get_compute_dtype", lambda _: torch.float32)
    set_dropout(model, 0)
    requests = build_requests(
        rules("Tom Reed met Mary Shaw in Paris. She was born in Rome. Ann joined Nokia. " * 12)
    )
    (rows,) = batch_for_training(build_sequences(requests, model.layers[0].tokenizer, Layout()), 1)
    assert len(rows) > 1 and all(len(row) > 1 for row in rows)
    np.testing.assert_allclose(model.begin_update(requests)[0], model.predict(requests), atol=1e-3)


@pytest.mark.skipif(not supports_int8(torch.device("cpu")), reason="needs an x86 CPU with AVX2")
def test_int8_is_close_to_float32_and_ignores_its_batch(model, rules, monkeypatch):
    requests = build_requests(rules("Tom Reed met Mary Shaw in Paris."))
    others = build_requests(
        rules("She was born in Rome. Many years after the war ended, Ann Berg of Oslo joined Nokia.")
    )
    float_logits = model.predict(requests)
    monkeypatch.setitem(model.attrs, "run", ("int8", model.attrs["run"][1]))
    int8_logits = model.predict(requests)
    assert 0 < np.abs(int8_logits - float_logits).mean() < 0.2
    np.testing.assert_allclose(model.predict(requests + others)[: len(requests)], int8_logits, atol=1e-4)
    assert deepcopy(model.attrs["run"])[1].copy is None


def test_paper_layout_matches_the_published_template(tokenizer, rules):
    requests = [
        r for r in build_requests(rules("Tom Reed was born in Rome.")) if "place_of_birth" in r[1].labels
    ][:1]
    (sequence,) = build_sequences(requests, tokenizer, PAPER_LAYOUT)
    prompt = tokenizer.decode(sequence.ids).split("</s>")[1]
    assert prompt.replace(" ", "") == "<mask>TomReed<mask><mask><mask><mask>Rome"
    assert sequence.positions == list(range(len(sequence.ids))) and set(sequence.groups) == {0}


def test_a_literal_mask_stays_text(tokenizer, rules):
    (sequence,) = build_sequences(
        build_requests(rules("Tom Reed wrote <mask> in Rome.")), tokenizer, Layout()
    )
    assert sequence.ids.count(tokenizer.mask_token_id) == 3 * len(sequence.prompts)


@pytest.mark.parametrize("layout", [Layout(max_length=16), PAPER_LAYOUT._replace(max_length=16)])
def test_a_long_sentence_is_windowed_without_truncating_mentions(tokenizer, rules, layout):
    doc = rules.make_doc("Tom Reed " + "very " * 30 + "liked " + "Great " * 20 + "Rome")
    doc.spans["rclus"] = [Span(doc, 0, 2, "PERSON"), Span(doc, 33, 54, "GPE")]
    (sequence,) = build_sequences(build_requests(rules(doc)), tokenizer, layout)
    head, _, tail = ([sequence.ids[i] for i in anchor] for anchor in sequence.prompts[0].anchors)
    assert [tokenizer.decode(ids).strip() for ids in (head, tail)] == [
        span.text for span in doc.spans["rclus"]
    ]
    assert tokenizer.decode(sequence.ids).count("very") < 10


def test_candidates_longer_than_a_window_share_sequences(tokenizer, rules):
    doc = rules.make_doc("Tom and " * 4 + "very " * 60 + "Rome and " * 4)
    doc.spans["rclus"] = [
        Span(doc, t.i, t.i + 1, "PERSON" if t.text == "Tom" else "GPE") for t in doc if t.is_title
    ]
    for token in doc:
        token.is_sent_start = token.i == 0
    requests = [
        (c, candidate)
        for c, candidate in build_requests(rules(doc))
        if abs(candidate.head.start - candidate.tail.start) > 32
    ]
    sequences = build_sequences(requests, tokenizer, Layout(max_length=32))
    assert len(requests) >= 16 and len(sequences) <= 2
    assert all(sequence.groups.count(0) <= 32 + 2 for sequence in sequences)
