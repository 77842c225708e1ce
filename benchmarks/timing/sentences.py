"""Sentences with hundreds of entities or thousands of words."""

import re
import warnings
from collections.abc import Iterator
from itertools import cycle, islice, product

from spacy.language import Language
from spacy.tokens import Doc, Span

from . import Job, Table
from .probes import SHORT_TEXT, measure_cost, run_in_fork

SYLLABLES = ("ka", "lo", "mer", "vin", "sa", "dor", "te", "bru")
CLAUSE = (("PERSON", ["founded"]), ("ORG", ["in"]), ("GPE", [",", "and"]))


def build_entity_list(nlp: Language, count: int) -> Doc:
    """Return a list of clauses with `count` distinct entities, preset so that the recognizer keeps them."""
    names = ("".join(parts).title() for parts in product(SYLLABLES, repeat=4))
    words, entities = [], []
    for name, (label, suffix) in islice(zip(names, cycle(CLAUSE)), count):
        entities.append((len(words), label))
        words += [name, *suffix]
    doc = Doc(nlp.vocab, words=words)
    doc.ents = [Span(doc, i, i + 1, label) for i, label in entities]
    return doc


def build_long_sentence(nlp: Language, text: str, count: int) -> Doc:
    """Return `count` words of `text`, with semicolons for full stops."""
    return nlp.make_doc(re.sub(r"[.!?](?= )", ";", " ".join(text.split()[:count])))


def measure_sentence(nlp: Language, doc: Doc) -> list[str]:
    """The parser would split the text into sentences of a usual length, so the boundaries are preset."""
    for token in doc:
        token.is_sent_start = token.i == 0
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        cost = measure_cost(nlp, [doc])
        has_warned = any("max_neighbors" in str(warning.message) for warning in caught)
        document = nlp.get_pipe("rclus_classifier").analyzer.analyze_doc(doc)
    assert len(set(document.parse.sentence_ids)) == 1
    pairs = {frozenset(candidate[:2]) for candidate in document.candidates}
    last_token = max((max(r.head.end, r.tail.end) for r in doc._.relations), default=0)
    return [
        f"{len(document.mentions):,}",
        f"{len(pairs):,}",
        "yes" if has_warned else "no",
        f"{last_token:,} of {len(doc):,}",
        f"{cost.total:.2f} s",
        f"{cost.plugin:.2f} s",
    ]


def measure_tables(job: Job) -> Iterator[Table]:
    nlp = job.load_pipeline("en_rclus")
    nlp(SHORT_TEXT)
    text = " ".join(job.sample_texts(100_000))
    docs = {f"{count} entities": build_entity_list(nlp, count) for count in (50, 500)}
    for count in (int(1_000 * job.scale), int(10_000 * job.scale)):
        docs[f"{count:,} words"] = build_long_sentence(nlp, text, count)
    results = {name: run_in_fork(measure_sentence, nlp, doc) for name, doc in docs.items()}
    yield Table(
        "One sentence with `en_rclus`, in CPU time on one thread:",
        [
            "Sentence",
            "Mentions",
            "Pairs kept",
            "Warns of max_neighbors",
            "Last token in a relation",
            "Time",
            "Of that, the plugin",
            "Peak memory",
        ],
        [[name, *row, f"{peak:.1f} GB"] for name, (row, peak) in results.items()],
    )
