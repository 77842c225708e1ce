"""Time and peak memory of training ReHession, and of a large knowledge base, each at two sizes.

The candidates are a built project's, repeated; the facts are synthetic.
"""

import argparse
import resource
import time
from copy import copy
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from spacy_rclus.corpus import read_facts
from spacy_rclus.data.table import CandidateTable
from spacy_rclus.labeling.kb import KnowledgeBase
from spacy_rclus.labeling.patterns import Patterns
from spacy_rclus.labeling.structure import label_inverse, label_structure
from spacy_rclus.text.lexicon import get_lexicon
from spacy_rclus.training.corpus import TrainingCorpus
from spacy_rclus.training.project import Project


def get_peak_gigabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def measure_knowledge_base(corpus: TrainingCorpus, fact_count: int) -> None:
    labels = corpus.schema.labels
    with TemporaryDirectory() as directory:
        path = Path(directory, "kb.tsv")
        with path.open("w") as file:
            file.write("head\trelation\ttail\n")
            file.writelines(
                f"Ann{i} Berg{i}\t{labels[i % len(labels)]}\tPort{i} Town{i}\n" for i in range(fact_count)
            )
        initial_peak, start = get_peak_gigabytes(), time.perf_counter()
        kb = KnowledgeBase(read_facts(path, labels), corpus.schema, get_lexicon("en"))
    loaded = time.perf_counter()
    vote_count = len(kb(corpus.table).row)
    print(
        f"{fact_count:,} facts: {loaded - start:.1f} s and {get_peak_gigabytes() - initial_peak:.2f} GB more "
        f"to load, {time.perf_counter() - loaded:.2f} s to match the corpus ({vote_count} votes)"
    )


def measure_rehession(corpus: TrainingCorpus, row_count: int) -> None:
    """Time the features, true label discovery and joint training on about `row_count` candidates."""
    documents = list(islice(cycle(corpus.table.documents), row_count))
    end = np.searchsorted(np.cumsum([len(document.candidates) for document in documents]), row_count) + 1
    repeated = copy(corpus)
    table = repeated.table = CandidateTable(documents[:end], corpus.schema, corpus.table.signatures)
    matches = Patterns(corpus.schema, get_lexicon("en"))(table)
    start = time.perf_counter()
    matrix = matches + label_inverse(table, matches) + label_structure(table)
    _, extractor, inputs = repeated.create_rehession()
    extractor.fit(inputs, matrix.sort_by_row(), None)
    print(
        f"{len(table):,} candidates: {time.perf_counter() - start:.0f} s, peak {get_peak_gigabytes():.2f} GB"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("project", type=Path, help="a project that has run its `candidates` step")
    corpus = TrainingCorpus(Project.load(parser.parse_args().project))
    for fact_count in (100_000, 1_000_000):
        measure_knowledge_base(corpus, fact_count)
    for row_count in (50_000, 500_000):
        measure_rehession(corpus, row_count)


if __name__ == "__main__":
    main()
