"""The NLI queries of the zero-shot `rclus` component with the default schema, and the F1 cost of its budget."""

from collections.abc import Iterator
from functools import partial
from tempfile import TemporaryDirectory

from evaluation import score_docs, select_evenly

from spacy_rclus.corpus import read_records

from . import BASE, REPOSITORY, Job, Table, count_words
from .probes import SHORT_TEXT, measure_seconds
from .ratios import PARAGRAPH_COUNT, extract_relations

CHARACTER_COUNT = 8_000
RECORD_COUNT = 300
UNLIMITED_QUERIES = 1_000_000


def measure_queries(job: Job) -> Table:
    nlp, texts = job.load_pipeline(BASE), job.sample_texts(CHARACTER_COUNT, PARAGRAPH_COUNT)
    sentence_count = sum(len(list(doc.sents)) for doc in nlp.pipe(texts))
    model = nlp.add_pipe("rclus").nli_model
    extract_relations(nlp, [SHORT_TEXT])
    model.inference_count = 0
    seconds = measure_seconds(partial(extract_relations, nlp), texts, job.clock)
    rate = model.inference_count / sentence_count
    return Table(
        f"Zero-shot `rclus` on {sentence_count} sentences of articles' openings:",
        ["NLI queries a sentence", "Words a second"],
        [[f"{rate:.1f}", f"{count_words(texts) / seconds:.0f}"]],
        {"queries": rate},
    )


def measure_budget_cost(job: Job) -> Table:
    records = list(read_records(REPOSITORY / "assets/dev.jsonl"))
    records = select_evenly(records, int(RECORD_COUNT * job.scale))
    nlp, scores = job.load_pipeline(BASE), {}
    with TemporaryDirectory() as cache:
        labeler = nlp.add_pipe("rclus", config={"cache": cache})
        for name, rate in ("Default", None), ("Unlimited", UNLIMITED_QUERIES):
            labeler.queries_per_sentence = rate
            scores[name] = score_docs(records, list(nlp.pipe(record["text"] for record in records)))["f"]
    return Table(
        f"The same on {len(records)} model-labelled records of assets/dev.jsonl:",
        ["Query budget", "F1"],
        [[name, f"{score:.1f}"] for name, score in scores.items()],
        {"budget_cost": scores["Unlimited"] - scores["Default"]},
    )


def measure_tables(job: Job) -> Iterator[Table]:
    yield measure_queries(job)
    yield measure_budget_cost(job)
