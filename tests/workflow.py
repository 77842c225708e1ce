"""A project small enough to build in a test."""

import json
import subprocess
import sys
from pathlib import Path

from spacy_rclus.schema import PROJECT_TEMPLATE
from spacy_rclus.training.scaffold import write_project

SCHEMA = """
relations:
  born_in:
    head: PERSON
    tail: GPE
    phrase: "{head} was born in {tail}"
    examples: ["{head: Ann Berg} first saw the light in {tail: Oslo}."]
    counter_examples: ["{head: Ann Berg} never saw {tail: Oslo}."]
  founded_by:
    head: ORG
    tail: PERSON
    phrase: ["{head} was founded by {tail}", "{tail} founded {head}"]
"""
TINY_PRESET = """
entailment: {questions: 60}
clustering: {max_triples: 60}
rehession: {word_clusters: 20}
training: {max_steps: 12}
classifier: {initialize.components.rclus_classifier.frozen_layers: 4}
"""


def write_small_project(root: Path) -> Path:
    write_project(root)
    lines = (PROJECT_TEMPLATE / "assets/corpus.jsonl").read_text(encoding="utf8").splitlines()
    relevant_lines = [
        line for line in lines if any(word in json.loads(line)["text"] for word in ("born in", "founded"))
    ]
    (root / "assets/corpus.jsonl").write_text(
        "\n".join(dict.fromkeys(relevant_lines[:120] + lines[:40])), encoding="utf8"
    )
    dev_lines = (root / "assets/dev.jsonl").read_text(encoding="utf8").splitlines()
    dev_lines = [line for line in dev_lines if '"founded_by"' in line][:10] + dev_lines[:10]
    (root / "assets/dev.jsonl").write_text("\n".join(dict.fromkeys(dev_lines)), encoding="utf8")
    (root / "assets/schema.yml").write_text(SCHEMA)
    (root / "configs/presets/tiny.yml").write_text(TINY_PRESET)
    return root


def build_workflow_command(root: Path) -> list[str]:
    return [sys.executable, "-m", "spacy", "project", "run", "all", str(root), "--vars.preset", "tiny"]


def run_workflow(root: Path, *options: str) -> subprocess.CompletedProcess:
    return subprocess.run(
        [*build_workflow_command(root), *options], capture_output=True, text=True, timeout=900
    )
