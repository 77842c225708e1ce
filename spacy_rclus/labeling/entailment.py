"""The NLI model as a labeling function. The value of a vote is the log odds of entailment."""

from collections.abc import Callable, Sequence
from functools import partial

import numpy as np
from scipy import sparse, special
from spacy.strings import hash_string  # type: ignore[attr-defined]
from tqdm import tqdm

from ..data.document import AnalyzedDoc
from ..data.table import CandidateTable
from ..data.types import Candidate
from ..label_model.matrix import LabelMatrix
from ..label_model.model import LabelModel
from ..label_model.queries import ActiveLearner, select_queries
from ..models.entailment import NLIModel, Query
from ..models.rehession.features import hash_columns
from .base import name_by_label
from .competition import find_stated_entries, group_competing_columns
from .hypotheses import build_queries


def find_columns_with_rules(table: CandidateTable) -> np.ndarray:
    """Return a mask of the relations whose usual wordings the schema lists. They need fewer NLI queries."""
    return np.array([relation.has_rules for relation in table.schema.relations.values()])


def label_entailment(
    model: NLIModel, table: CandidateTable, priorities: np.ndarray, budgets: Sequence[int]
) -> LabelMatrix:
    """Query each document's entries in the order of `priorities`, up to that document's item of `budgets`.

    An entry with a priority of minus infinity is not queried. All queries of the table run as one batch.
    """
    relations, label_count = list(table.schema.relations.values()), len(table.labels)

    def build_entry_queries(document: AnalyzedDoc, entry: int) -> list[Query]:
        return build_queries(
            document, document.candidates[entry // label_count], relations[entry % label_count]
        )

    selected: dict[int, Sequence[Query]] = {}
    for document, offset, budget in zip(table.documents, table.row_offsets.tolist(), budgets):
        own = priorities[offset : offset + len(document.candidates)].ravel()
        for entry, queries in select_queries(
            own, partial(build_entry_queries, document), budget=budget
        ).items():
            selected[offset * label_count + entry] = queries
    distinct = list(dict.fromkeys(query for queries in selected.values() for query in queries))
    results = dict(zip(distinct, _predict_log_odds(model, distinct)))
    log_odds = np.full(priorities.shape, np.nan, dtype=np.float32)
    log_odds.flat[list(selected)] = [max(map(results.__getitem__, queries)) for queries in selected.values()]
    names = name_by_label(table, "entailment")
    return LabelMatrix.from_array(table.label_mask, names, log_odds, ~np.isnan(log_odds))


def label_entailment_actively(
    model: NLIModel,
    table: CandidateTable,
    features: sparse.csr_array,
    matrix: LabelMatrix,
    label_model: LabelModel,
    *,
    budget: int,
    seed: int,
) -> LabelMatrix:
    """Vote on every entry of a corpus: as "entailment" where it was queried, and as "estimate" where imputed.

    `matrix` has the votes of the other functions, and `features` a row for each candidate. Each relation has
    an equal share of `budget`, and uses half of it if it has rules. Competing relations share an active learner,
    so editing one relation leaves the queries of those with other types unchanged.
    """
    keys = np.array([_hash_candidate(d, c) for d in table.documents for c in d.candidates], dtype=np.uint64)
    mask, relations = table.label_mask, list(table.schema.relations.values())
    shares = budget // len(relations) // np.where(find_columns_with_rules(table), 2, 1)
    # The inverse function depends on the patterns of all relations.
    prior = np.where(
        mask, label_model.predict_log_odds(matrix.select_votes(~matrix.is_from("inverse"))), -np.inf
    )
    is_exempt = find_stated_entries(matrix) & (not table.schema.exclusive)
    log_odds, is_queried = np.zeros(mask.shape, dtype=np.float32), np.zeros(mask.shape, dtype=bool)

    def label_columns(columns: list[int], progress: tqdm) -> None:
        rows = np.flatnonzero(mask[:, columns].any(axis=1))
        candidates, entries = table.get_rows(rows), np.ix_(rows, columns)
        learner = ActiveLearner(
            lambda row, column: build_queries(*candidates[row], relations[columns[column]]),
            features[rows],
            prior[entries],
            label_model.get_weight("entailment"),
            groups=table.pair_ids[rows],
            is_exempt=is_exempt[entries],
        )
        learner.run(
            partial(_predict_log_odds, model, progress=progress.update),
            int(shares[columns].sum()),
            lambda index, column: _compute_gumbel_noise(
                keys[rows], f"{seed} {table.labels[columns[column]]} {index}"
            ),
        )
        progress.update(int(shares[columns].sum()) - len(learner.results))
        log_odds[entries], is_queried[entries] = learner.log_odds, learner.is_queried

    with tqdm(total=int(shares.sum()), desc="NLI", unit="query", disable=None) as progress:
        for columns in group_competing_columns(table):
            label_columns(columns, progress)
    queried = LabelMatrix.from_array(mask, name_by_label(table, "entailment"), log_odds, is_queried)
    return queried + LabelMatrix.from_array(
        mask, name_by_label(table, "estimate"), log_odds, mask & ~is_queried
    )


def _predict_log_odds(
    model: NLIModel, queries: list[Query], progress: Callable[[int], object] = int
) -> list[float]:
    return special.logit(np.clip(model(queries, progress), 1e-4, 1 - 1e-4)).tolist() if queries else []


def _hash_candidate(document: AnalyzedDoc, candidate: Candidate) -> int:
    names = document.get_name(candidate.head), document.get_name(candidate.tail)
    return hash_string(f"{names[0]} {names[1]} {len(document.parse.text)}")


def _compute_gumbel_noise(keys: np.ndarray, seed: str) -> np.ndarray:
    """The noise depends only on each candidate, so adding text leaves most cached queries selected."""
    return -np.log(-np.log((hash_columns(seed, keys) / 2.0**64).clip(1e-12, 1 - 1e-12)))
