"""Words a second from raw text, against the base pipeline and a transformer baseline."""

from collections.abc import Iterator
from functools import partial

import torch
from spacy.language import Language

from . import BASE, DEBERTA, NORMALIZING_RULES, NUMPY_BASE, RULES, Job, Table, count_words
from .probes import SHORT_TEXT, measure_seconds

CHARACTER_COUNT = 100_000
PARAGRAPH_COUNT = 6
"""The paragraphs in an article's opening, which is dense with names."""
ROUND_COUNT = 3


def extract_relations(nlp: Language, texts: list[str]) -> None:
    for doc in nlp.pipe(texts):
        if any(name.startswith("rclus") for name in nlp.pipe_names):
            _ = doc._.relations, doc._.facts


def extract_one_by_one(nlp: Language, texts: list[str]) -> None:
    for text in texts:
        extract_relations(nlp, [text])


def measure_pipeline_rates(job: Job, pipelines: dict[str, Language], texts: list[str]) -> dict[str, float]:
    """Return each pipeline's words a second, from the fastest round of each article.

    The pipelines are interleaved, so that a change in the machine's load affects all of them equally.
    """
    times: dict[str, list[list[float]]] = {name: [[] for _ in texts] for name in pipelines}
    for nlp in pipelines.values():
        extract_relations(nlp, [SHORT_TEXT])
    for _ in range(ROUND_COUNT):
        for i, text in enumerate(texts):
            for name, nlp in pipelines.items():
                times[name][i].append(measure_seconds(partial(extract_relations, nlp), [text], job.clock))
    return {name: count_words(texts) / sum(map(min, rounds)) for name, rounds in times.items()}


def measure_ratios(job: Job, pipelines: dict[str, Language], texts: list[str], description: str) -> Table:
    rates = measure_pipeline_rates(job, pipelines, texts)
    references = {BASE: rates[BASE]}
    if job.has_baseline:
        from .baselines import measure_baseline_rate

        references[DEBERTA] = measure_baseline_rate(job, pipelines[BASE], texts)
    return Table(
        f"{count_words(texts):,} words in {len(texts)} {description}, on {torch.get_num_threads()} threads:",
        ["Pipeline", "Words a second", *(f"Against {name[0].lower()}{name[1:]}" for name in references)],
        [
            [name, f"{rate:,.0f}", *(f"{rate / other:.2f}x" for other in references.values())]
            for name, rate in (rates | references).items()
        ],
        {
            f"{name}/{reference}/{description}": rate / other
            for name, rate in rates.items()
            for reference, other in references.items()
        },
    )


def measure_tables(job: Job) -> Iterator[Table]:
    pipelines = {
        name: job.load_pipeline(name) for name in (BASE, NUMPY_BASE, RULES, NORMALIZING_RULES, *job.pipelines)
    }
    yield measure_ratios(job, pipelines, job.sample_texts(CHARACTER_COUNT), "articles")
    yield measure_ratios(job, pipelines, job.sample_texts(CHARACTER_COUNT // 2, PARAGRAPH_COUNT), "openings")
