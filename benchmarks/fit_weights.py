"""Fit the label model to the training splits' gold labels, and write spacy_rclus/label_model/weights.json.

The file has one set of weights for each data set, fitted without that set. No dev split is read.
"""

import argparse
import json
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import spacy
from caching import BASE, BENCHMARKS_DIRECTORY, NLI_CACHE_DIRECTORY
from evaluation import compute_gold_labels, select_evenly
from spacy.language import Language

from spacy_rclus import Schema
from spacy_rclus.corpus import Record, read_records
from spacy_rclus.data.table import CandidateTable
from spacy_rclus.extraction.pipelines import annotate_records
from spacy_rclus.label_model.fitting import LabelledMatrix, fit_weights
from spacy_rclus.label_model.matrix import LabelMatrix
from spacy_rclus.label_model.model import PRIOR, UNFITTED_WEIGHTS, WEIGHTS_PATH, LabelModel, Weight
from spacy_rclus.labeling.calibration import CALIBRATION, label_context
from spacy_rclus.labeling.entailment import label_entailment
from spacy_rclus.labeling.patterns import Patterns
from spacy_rclus.labeling.structure import label_inverse, label_modality, label_structure
from spacy_rclus.models.entailment import NLIModel
from spacy_rclus.pipeline.analysis import Analyzer
from spacy_rclus.pipeline.factories import NLI

NLI_TEXT_COUNTS = {"knowledgenet": 300, "conll04": 200, "semeval": 110, "chemprot": 110}
"""The NLI model is queried on an evenly spaced sample of each set: about 2,000 queries."""
RULE_TEXT_COUNT = 900
DEFAULT = "knowledgenet"
"""The packaged default holds out this set, because the pipelines of `make model` are scored on it."""


class Sample(NamedTuple):
    table: CandidateTable
    data: LabelledMatrix
    has_nli: bool


def shorten_schema(schema: Schema) -> Schema:
    """Return `schema` as a new user writes it: types and one phrase for each relation."""
    data = schema.to_dict()
    data["relations"] = {
        label: {"head": r.head, "tail": r.tail, "phrase": r.phrase[0], "symmetric": r.symmetric}
        for label, r in schema.relations.items()
    }
    return Schema.load(data)


def build_samples(
    nlp: Language, group: str, records: Sequence[Record], schema: Schema, nli_model: NLIModel | None = None
) -> Iterator[Sample]:
    """Yield the votes and gold labels of `records` under the full schema, and under its short form."""
    docs = [doc for doc, _ in annotate_records(nlp, records)]
    for variant in (schema, shorten_schema(schema)):
        table = Analyzer(variant).build_table(docs)
        gold = compute_gold_labels(table, records)
        matches = Patterns(variant, table.documents[0].parse.lexicon)(table)
        parts = [matches, label_inverse(table, matches), label_structure(table), label_modality(table)]
        if nli_model:
            gold = np.where(table.primary_mask, gold, np.nan)
            priorities = np.where(np.isnan(gold), -np.inf, 0)
            parts.append(label_entailment(nli_model, table, priorities, [10**9] * len(docs)))
        yield Sample(
            table, LabelledMatrix(LabelMatrix.concatenate(parts), gold, group), nli_model is not None
        )


def load_samples(data_directory: Path, name: str, nlp: Language, nli_model: NLIModel) -> list[Sample]:
    records = list(read_records(data_directory / name / "train.gold.jsonl"))
    schema = Schema.load(BENCHMARKS_DIRECTORY / "schemas" / f"{name}.yml")
    rule_records = select_evenly(records, RULE_TEXT_COUNT)
    samples = [
        *build_samples(nlp, name, rule_records, schema),
        *build_samples(nlp, name, select_evenly(records, NLI_TEXT_COUNTS[name]), schema, nli_model),
    ]
    if name == "conll04":
        # Only KnowledgeNet has no given spans. Without this sample, holding it out would leave no NER errors.
        raw_records = [{k: v for k, v in record.items() if k != "spans"} for record in rule_records]
        raw_schema = Schema.load(schema.to_dict() | {"entities": {"LOC": ["GPE", "FAC"]}})
        samples += build_samples(nlp, f"{name}, raw text", raw_records, raw_schema)
    return samples


def fit_label_model(samples: Sequence[Sample]) -> LabelModel:
    """Fit the rules alone, then the NLI model, then the competition votes, which depend on both."""
    rule_sets = [sample.data for sample in samples if not sample.has_nli]
    functions = {function for data in rule_sets for function in data.matrix.functions}
    structural = sorted(f for f in functions if f.startswith("structure:") and f not in UNFITTED_WEIGHTS)
    parameters = {name: ["slope"] for name in (PRIOR, "surface", "path", "inverse", *structural)}
    model = fit_weights(LabelModel(UNFITTED_WEIGHTS), rule_sets, parameters)

    # The groups are pooled: the calibration terms, not an offset, must account for their different base rates.
    nli_samples = [(table, data._replace(group="")) for table, data, has_nli in samples if has_nli]
    parameters = {"entailment": list(Weight._fields)}
    model = fit_weights(model, [data for _, data in nli_samples], parameters)
    data_sets = [
        data._replace(
            matrix=data.matrix + label_context(table, data.matrix, model.predict_log_odds(data.matrix))
        )
        for table, data in nli_samples
    ]
    parameters |= {"rival": ["slope", "intercept"]}
    parameters |= {f"{CALIBRATION}:{name}": ["slope"] for name in ("margin", "missing trigger")}
    model = fit_weights(model, data_sets, parameters)
    # An imputed value estimates the NLI model's.
    return model.with_weights({"estimate": model.weights["entailment"]}).without(*UNFITTED_WEIGHTS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data", type=Path, help="a directory with a subdirectory of records for each data set"
    )
    data_directory = parser.parse_args().data
    nlp = spacy.load(BASE)
    nlp.add_pipe("rclus_triples")
    nli_model = NLIModel(NLI["model"], NLI_CACHE_DIRECTORY)
    samples = {name: load_samples(data_directory, name, nlp, nli_model) for name in NLI_TEXT_COUNTS}
    lines = []
    for held_out in samples:
        model = fit_label_model([s for name, own in samples.items() if name != held_out for s in own])
        weights = ",\n".join(f"      {json.dumps(k)}: {json.dumps(v)}" for k, v in model.weights.items())
        lines.append(f'    "{held_out}": {{\n{weights}\n    }}')
    WEIGHTS_PATH.write_text(
        f'{{\n  "default": "{DEFAULT}",\n  "held_out": {{\n{",\n".join(lines)}\n  }}\n}}\n'
    )
    print(f"Wrote {WEIGHTS_PATH}")


if __name__ == "__main__":
    main()
