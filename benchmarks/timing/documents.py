"""The cost per word of `nlp(text)` on one long document, against the same text in short ones."""

from collections.abc import Iterator
from textwrap import wrap

from . import Job, Table, count_words
from .probes import SHORT_TEXT, measure_cost, run_in_fork

CHARACTER_COUNT = 1_000_000
"""spaCy's default `nlp.max_length`."""
PASSAGE_LENGTH = 5_000


def measure_tables(job: Job) -> Iterator[Table]:
    nlp = job.load_pipeline("en_rclus_fast")
    nlp(SHORT_TEXT)
    document = "\n\n".join(job.sample_texts(CHARACTER_COUNT))[: int(CHARACTER_COUNT * job.scale)]
    nlp.max_length = max(nlp.max_length, len(document))
    passages = wrap(document, PASSAGE_LENGTH, replace_whitespace=False, break_on_hyphens=False)[::10]
    rows, costs = [], []
    for texts in (passages, [" ".join(passages)], [document]):
        cost, peak = run_in_fork(measure_cost, nlp, texts)
        costs.append([1e6 * seconds / count_words(texts) for seconds in (cost.total, cost.plugin)])
        rows.append(
            [
                f"{len(texts):,} of {sum(map(len, texts)) / len(texts):,.0f} characters",
                *(
                    f"{value:.0f} µs ({value / reference:.2f}x)"
                    for value, reference in zip(costs[-1], costs[0])
                ),
                f"{peak:.1f} GB",
            ]
        )
    yield Table(
        "`nlp(text)` with `en_rclus_fast`, in CPU time. The first two rows read every tenth passage of the last:",
        ["Documents", "Time a word", "Of that, the plugin", "Peak memory"],
        rows,
    )
