import json
import os
import re
import shutil
import signal
import subprocess
import sys
import zipfile

import pytest
import spacy

from spacy_rclus.files import compute_digest
from spacy_rclus.training import clustering, distilling, labeling, parsing, querying, selection
from spacy_rclus.training.packaging import TRAINED_COMPONENTS, add_trained_component
from spacy_rclus.training.project import Preset, Project

from ..workflow import build_workflow_command, run_workflow


def test_outputs(built):
    root, output = built
    assert {path.name.split("-")[0] for path in (root / "packages").glob("*.whl")} == {
        "en_rclus",
        "en_rclus_fast",
    }
    assert (root / "metrics/report.html").stat().st_size > 1000
    assert set(json.loads((root / "metrics/scores.json").read_text())["pipelines"]) == {
        "en_rclus",
        "en_rclus_fast",
    }
    assert all(
        word in output for word in ("Coverage", "Overlap", "Conflict", "Reliability", "entailment:born_in")
    )


def test_the_wheel_loads_with_no_network_and_no_import(built, tmp_path):
    (wheel,) = (built[0] / "packages").glob("en_rclus-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(tmp_path)
    metadata = next(tmp_path.glob("*.dist-info/METADATA")).read_text()
    assert "Requires-Dist: spacy-rclus>=" in metadata and "| born_in |" in metadata
    code = """
import socket
socket.socket.connect = None
import spacy
print(spacy.load("en_rclus")("Tom Reed was born in Paris.")._.relations)
"""
    env = os.environ | {
        "PYTHONPATH": str(tmp_path),
        "HF_HOME": str(tmp_path / "empty"),
        "HF_HUB_OFFLINE": "1",
    }
    result = subprocess.run(
        [sys.executable, "-c", code], env=env, cwd=tmp_path, capture_output=True, text=True
    )
    assert "'Tom Reed', born_in, 'Paris'" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("threshold", "max_path", "expected"),
    [(None, None, 0.35), (None, 4, 0.5), (0.35, 4, 0.35), (0.7, None, 0.7)],
)
def test_both_extractors_get_the_schemas_threshold_or_else_the_default(
    built, tmp_path, threshold, max_path, expected
):
    project, nlp = Project.load(built[0]), spacy.blank("en")
    relations = {k: v | {"max_path": max_path} for k, v in project.relations.to_dict()["relations"].items()}
    (tmp_path / "schema.yml").write_text(json.dumps({"relations": relations, "threshold": threshold}))
    project = Project.load(built[0]).model_copy(update={"schema_path": tmp_path / "schema.yml"})
    fast, classifier = (add_trained_component(nlp, project, factory) for factory in TRAINED_COMPONENTS)
    assert fast.threshold == classifier.threshold == expected
    assert classifier.gate_threshold == pytest.approx(0.15 * expected / 0.35, abs=0.001)


def test_a_second_run_repeats_nothing(built):
    result = run_workflow(built[0])
    assert result.returncode == 0 and result.stdout.count("Running command") == 1


def test_a_killed_run_resumes_at_its_step_and_replaces_a_partial_output(built):
    root = built[0]
    directory = root / "training/rehession"
    expected = compute_digest(directory)
    (directory / "rclus_rehession/model").write_bytes(b"partial")
    env = os.environ | {"PYTHONUNBUFFERED": "1"}
    with subprocess.Popen(
        build_workflow_command(root), stdout=subprocess.PIPE, text=True, env=env, start_new_session=True
    ) as run:
        assert any("stage distill" in line for line in run.stdout)
        os.killpg(run.pid, signal.SIGKILL)
    resumed = run_workflow(root)
    assert resumed.returncode == 0 and re.findall(r"Running command: .* stage (\w+)", resumed.stdout) == [
        "distill"
    ]
    assert compute_digest(directory) == expected


@pytest.fixture
def copy_project(built, tmp_path):
    """The built project's settings in a new directory, which shares its NLI cache."""
    shutil.copytree(built[0] / "configs", tmp_path / "configs")

    def copy(**changes):
        return Project.load(built[0]).model_copy(
            update={"root": tmp_path, "cache": built[0] / "cache", **changes}
        )

    return copy


def test_labels_in_the_corpus_and_the_dev_set_change_no_weight(built, copy_project, tmp_path):
    from spacy.cli.train import train

    records = [json.loads(line) for line in (built[0] / "assets/corpus.jsonl").read_text("utf8").splitlines()]
    labels = {"relations": [{"head": [0, 2], "tail": [3, 5], "label": "born_in"}], "scope": ["born_in"]}
    (tmp_path / "labelled.jsonl").write_text("\n".join(json.dumps(record | labels) for record in records))
    project = copy_project(corpus=tmp_path / "labelled.jsonl", dev=None)
    for stage in (
        parsing.parse_corpus,
        labeling.label_corpus,
        querying.query_nli_model,
        clustering.cluster_matches,
        selection.select_examples,
    ):
        stage(project)
    train(tmp_path / "training/classifier.cfg", tmp_path / "training/classifier")
    distilling.distill_classifier(project)
    for weights in (
        "clusterer/rclus_clusterer",
        "classifier/model-last/rclus_classifier",
        "rehession/rclus_rehession",
    ):
        assert compute_digest(tmp_path / "training" / weights) == compute_digest(
            built[0] / "training" / weights
        ), weights


@pytest.mark.parametrize("examples", ["clusters", "patterns"])
def test_the_papers_sampling_gives_k_examples_a_relation(built, copy_project, tmp_path, examples):
    shutil.copytree(built[0] / "corpus", tmp_path / "corpus")
    changes = {"training": {"examples": examples, "sampling": {"k": 4, "variant": "balanced"}}}
    project = copy_project(preset=Preset.load(tmp_path / "configs/presets", "tiny", changes))
    selection.select_examples(project)
    # The schema's example is one more, unless it was sampled.
    assert project.read_json("metrics/labeling.json")["funnel"]["positive training pairs"] in (8, 9)
