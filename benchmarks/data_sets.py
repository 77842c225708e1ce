"""The public data sets, with their schemas and cached results, and the options that select them."""

import argparse
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import spacy
from caching import (
    BENCHMARKS_DIRECTORY,
    CACHE_DIRECTORY,
    compute_key,
    compute_scripts_key,
    compute_source_key,
)

from spacy_rclus import Schema
from spacy_rclus.files import write_atomically
from spacy_rclus.label_model.model import LabelModel

NAMES = ("knowledgenet", "conll04", "semeval", "chemprot")
type Measurement = Callable[[], Any]
"""Computes the result of one row, as a JSON value."""


@dataclass(frozen=True)
class DataSet:
    name: str
    directory: Path
    """Has train.jsonl, train.gold.jsonl and dev.jsonl."""
    schema_path: Path

    @cached_property
    def schema(self) -> Schema:
        return Schema.load(self.schema_path)

    @property
    def dev_path(self) -> Path:
        return self.directory / "dev.jsonl"

    def create_labeler(self, factory: str = "rclus_pattern_labeler", **config: Any) -> Any:
        """Return a component with this set's schema, and with weights that were fitted without this set."""
        labeler: Any = spacy.blank("en").add_pipe(factory, config=config)
        labeler.schema, labeler.label_model = self.schema, LabelModel.load_fitted(self.name)
        return labeler

    def collect_results(
        self, script: str, measurements: Mapping[str, Measurement], prefixes: Sequence[str] | None
    ) -> dict[str, Any]:
        """Return each row's result. An uncached row is measured if it starts with one of `prefixes`, if given.

        The result of any other uncached row is `None`.
        """
        inputs = compute_key(
            compute_source_key(), compute_scripts_key(), self.directory, self.schema.to_dict()
        )
        results = {}
        for row, measure in measurements.items():
            path = CACHE_DIRECTORY / self.name / "results" / f"{compute_key(inputs, script, row)}.json"
            if not path.exists() and (not prefixes or row.startswith(tuple(prefixes))):
                content = json.dumps(measure())
                with write_atomically(path) as temporary_path:
                    temporary_path.write_text(content)
            results[row] = json.loads(path.read_bytes()) if path.exists() else None
        return results


def parse_arguments(description: str, default_names: Sequence[str]) -> tuple[list[DataSet], list[str] | None]:
    """Return the selected data sets, and the prefixes of the rows to measure."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="a directory with a subdirectory of records for each set")
    parser.add_argument("--sets", nargs="+", default=default_names, choices=NAMES)
    parser.add_argument("--rows", nargs="+", help="measure only the rows whose names start with one of these")
    parser.add_argument(
        "--schemas",
        type=Path,
        default=BENCHMARKS_DIRECTORY / "schemas",
        metavar="DIRECTORY",
        help="has a file SET.yml for each set",
    )
    args = parser.parse_args()
    data_sets = [
        DataSet(name, args.data.resolve() / name, args.schemas.resolve() / f"{name}.yml")
        for name in args.sets
    ]
    for data_set in data_sets:
        for path in (data_set.dev_path, data_set.schema_path):
            if not path.is_file():
                parser.error(
                    f"{path} does not exist. Correct the directory, or select other sets with --sets."
                )
    return data_sets, args.rows
