"""Weighted votes on a Doc: how the components of one pipeline share their labels.

Each component weighs its own votes with its own label model. The values of the matrices here are log odds.
"""

from collections.abc import Collection, Iterator

import numpy as np
from scipy import special

from ..data.document import AnalyzedDoc
from ..data.storage import get_stored_data
from ..data.table import CandidateTable
from ..data.types import Vote
from ..label_model.matrix import LabelMatrix
from ..label_model.model import PRIOR
from .base import collect_votes
from .calibration import CALIBRATION
from .gold import GOLD

MAX_LOG_ODDS = float(special.logit(1 - 1e-4))
"""Keeps a stored probability away from 0 and 1, which denote gold labels."""
RULE_SOURCES = ("surface", "path", "structure", "inverse", "rival", CALIBRATION, "cluster", PRIOR)
"""A trained model has learnt from these, so its vote replaces theirs."""


def write_votes(
    table: CandidateTable, source: str, weighted: LabelMatrix, *, is_posterior: bool = False
) -> None:
    """Store `weighted` on the table's Docs, replacing the earlier votes of the component `source`."""
    rows: list[dict[tuple[object, ...], list[object]]] = [{} for _ in table.documents]
    scores = special.expit(weighted.value.astype(np.float64).clip(-MAX_LOG_ODDS, MAX_LOG_ODDS)).round(6)
    labels = (*table.labels, None)
    # The rules vote only on some entries of a row, and a discount can differ between those.
    columns = np.where(weighted.is_none & ~weighted.is_from(*RULE_SOURCES), -1, weighted.column).tolist()
    for d, i, column, function, score in zip(
        *table.locate_rows(weighted.row), columns, weighted.function.tolist(), scores.tolist()
    ):
        document = table.documents[d]
        key = document.get_key(document.candidates[i])
        rows[d][i, column, function] = [*key, labels[column], score, weighted.functions[function]]
    for document, document_rows in zip(table.documents, rows):
        data = get_stored_data(document.parse.doc)
        data["votes"] = {s: v for s, v in data["votes"].items() if s != source}
        data["votes"][source] = list(document_rows.values())
        data["posteriors"] = [s for s in data["posteriors"] if s != source] + [source] * is_posterior


def read_votes(
    table: CandidateTable, sources: Collection[str] | None = None, *, exclude: str = ""
) -> LabelMatrix:
    """Return the stored votes on the table's entries, of all components or of `sources`, in pipeline order."""

    def read_document(document: AnalyzedDoc) -> Iterator[Vote]:
        for source, rows in get_stored_data(document.parse.doc)["votes"].items():
            if source != exclude and (sources is None or source in sources):
                for *key, label, score, function in rows:
                    i = document.candidate_indices.get(tuple(key))
                    if i is not None and (label is None or label in document.candidates[i].labels):
                        yield Vote(i, label, score, GOLD if score in (0, 1) else function)

    matrix = collect_votes(table, read_document, overrides=[GOLD])
    np.clip(special.logit(matrix.value), -MAX_LOG_ODDS, MAX_LOG_ODDS, out=matrix.value)
    return matrix


def get_posterior_sources(table: CandidateTable) -> set[str]:
    return {
        name for document in table.documents for name in get_stored_data(document.parse.doc)["posteriors"]
    }


def find_effective_votes(matrix: LabelMatrix, posteriors: Collection[str]) -> np.ndarray:
    """Return a mask of the votes that count, so that stacked components count no evidence twice.

    On each entry these are the last vote of each function, and the last of all votes by the trained components
    in `posteriors`. Such a vote also replaces those of `RULE_SOURCES`.
    """
    is_posterior = matrix.is_from(*posteriors)
    keys = matrix.entries * (len(matrix.functions) + 1) + np.where(is_posterior, 0, matrix.function + 1)
    is_effective = np.zeros(len(keys), dtype=bool)
    is_effective[len(keys) - 1 - np.unique(keys[::-1], return_index=True)[1]] = True
    has_posterior = matrix.mark_entries(is_posterior)[matrix.row, matrix.column]
    return is_effective & ~(has_posterior & matrix.is_from(*RULE_SOURCES))


def read_effective_votes(table: CandidateTable) -> LabelMatrix:
    matrix = read_votes(table)
    return matrix.select_votes(find_effective_votes(matrix, get_posterior_sources(table)))
