"""The end model of entity types: a small instance of spaCy's span categorizer, and its training loop."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, NamedTuple

import numpy as np
from spacy.ml import models
from spacy.tokens import Doc
from spacy.training.batchers import minibatch_by_words
from thinc.api import Adam, Model, Ragged, fix_random_seed, set_dropout_rate
from tqdm import trange

type Ranges = Sequence[tuple[int, int]]

ROW_COUNTS = {"NORM": 5000, "PREFIX": 500, "SUFFIX": 2500, "SHAPE": 500, "TAG": 100}
BATCH_TOKENS = 600
LEARN_RATE = 0.004
DROPOUT = 0.2
MAX_EPOCHS = 25
MIN_BATCH_COUNT = 12
"""Per epoch. A small corpus gets smaller batches."""
PASSAGE_TOKENS = 60


class Example(NamedTuple):
    doc: Doc
    ranges: Ranges
    """The token ranges of the candidates, in text order."""
    positives: Mapping[tuple[int, int], int]
    """The label index of each candidate that has a label."""


def build_span_classifier(*, width: int, depth: int, static_vectors: bool) -> Model:
    embed = models.MultiHashEmbed(width, list(ROW_COUNTS), list(ROW_COUNTS.values()), static_vectors)
    tok2vec = models.build_Tok2Vec_model(embed, models.MaxoutWindowEncoder(width, 1, 2, depth))
    return models.build_spancat_model(
        tok2vec, models.build_mean_max_reducer(width), models.build_linear_logistic()
    )


def _build_inputs(model: Model, docs: Sequence[Doc], ranges: Sequence[Ranges]) -> tuple[list[Doc], Ragged]:
    data = model.ops.asarray2i([token_range for doc_ranges in ranges for token_range in doc_ranges])
    return list(docs), Ragged(data, model.ops.asarray1i(list(map(len, ranges))))


def predict_spans(model: Model, docs: Sequence[Doc], ranges: Sequence[Ranges]) -> list[np.ndarray]:
    """Return for each Doc an array with a row for each of its `ranges`, and a probability for each label."""
    return [
        model.ops.to_numpy(model.predict(_build_inputs(model, [doc], [doc_ranges])))
        if doc_ranges
        else np.zeros((0, 0))
        for doc, doc_ranges in zip(docs, ranges)
    ]


def train_span_classifier(
    model: Model, examples: Sequence[Example], label_count: int, *, steps: int, seed: int
) -> None:
    """Initialize `model`, and update it on at most `steps` batches. Some example must have a candidate."""
    fix_random_seed(seed)
    passages = [passage for example in examples for passage in _split_example(example) if passage.ranges]
    batches = list(islice(_iter_batches(passages, np.random.default_rng(seed)), steps))
    optimizer = Adam(LEARN_RATE)
    for step in trange(len(batches), desc="Training the entity types", disable=None):
        docs, ranges, positives = zip(*batches[step])
        labels = [by_range.get(r, -1) for by_range, doc_ranges in zip(positives, ranges) for r in doc_ranges]
        inputs = _build_inputs(model, docs, ranges)
        targets = model.ops.asarray2f(np.equal.outer(labels, range(label_count)).tolist())
        if not step:
            set_dropout_rate(model.initialize(inputs, targets), DROPOUT)
        probabilities, backpropagate = model.begin_update(inputs)
        backpropagate(probabilities - targets)
        optimizer.learn_rate = LEARN_RATE * (1 - step / len(batches))
        model.finish_update(optimizer)


def _split_example(example: Example) -> Iterator[Example]:
    """Yield runs of sentences of about `PASSAGE_TOKENS`, so that a batch mixes documents of any length."""
    doc, ranges, positives = example
    attributes: list[int | str] = ["NORM", "TAG"]
    array: Any = doc.to_array(attributes)
    words, start = [token.text for token in doc], 0
    for end in (sentence.end for sentence in doc.sents):
        if end - start >= PASSAGE_TOKENS or end == len(doc):
            passage = Doc(doc.vocab, words[start:end]).from_array(attributes, array[start:end])
            inside = [
                r for r in ranges[bisect_left(ranges, (start,)) : bisect_left(ranges, (end,))] if r[1] <= end
            ]
            shifted = {
                (first - start, last - start): positives.get((first, last), -1) for first, last in inside
            }
            yield Example(passage, list(shifted), shifted)
            start = end


def _iter_batches(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[list[Example]]:
    size = min(BATCH_TOKENS, sum(len(example.doc) for example in examples) // MIN_BATCH_COUNT + 1)
    for _ in range(MAX_EPOCHS):
        shuffled = (examples[i] for i in rng.permutation(len(examples)).tolist())
        yield from minibatch_by_words(shuffled, size, get_length=lambda example: len(example.doc))
