"""Extraction and labeling on a real Ray cluster, which uses only the loopback interface."""

import json
import os
import re
import subprocess
import sys
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace

import numpy as np
import pytest

from spacy_rclus import RclusError
from spacy_rclus.extraction.parallel import map_batches
from spacy_rclus.training.scaffold import write_project
from spacy_rclus.training.shards import read_shards

from ..models.tiny_models import save_nli_model

needs_ray = pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")

DOCS = Path(__file__).parents[2] / "docs" / "extracting.md"
KILLED_WORKER = """
import sys
from functools import partial
from pathlib import Path
from sample_workers import CrashOnceWorker, ProcessReporter
from spacy_rclus import RclusError
from spacy_rclus.corpus import read_records
from spacy_rclus.extraction import batching, cluster, parallel, settings

address, pipeline, corpus, directory = sys.argv[1:]
cluster.WINDOW_BATCHES_PER_WORKER = 1
make_worker = partial(CrashOnceWorker, settings.Settings(pipeline), "r500", Path(directory, "killed"))
batches = batching.batch_records(read_records(corpus))
lines, pids, names = zip(*parallel.map_batches(make_worker, batches, n_process=2, ray_address=address))
Path(directory, "out.jsonl").write_bytes(b"".join(lines))
assert len(lines) > 2, "the corpus must fill more than one window"
assert len(set(pids)) == len(set(names)), "a process loaded its pipeline twice"
try:
    list(parallel.map_batches(partial(settings.locate_pipeline, "no/such"), [1], ray_address=address))
except RclusError as error:
    Path(directory, "error").write_text(str(error))
cluster.MAX_RETRIES = 1
try:
    list(parallel.map_batches(ProcessReporter, ["crash"], ray_address=address))
except RclusError as error:
    Path(directory, "retry_error").write_text(str(error))
"""
STAGES = """
import sys
from pathlib import Path
from spacy_rclus.training import labeling, parsing, querying
from spacy_rclus.training.project import EntailmentSettings, Project

address, shared = sys.argv[1], Path(sys.argv[2])
variables = {"schema": "schema.yml", "corpus": "corpus.jsonl", "kb": "kb.csv", "functions": "functions.py"}
for name, ray in (("alone", ""), ("ray", address)):
    project = Project.from_vars(shared, variables | {"ray": ray}).model_copy(update={"root": shared / name})
    parsing.parse_corpus(project)
    labeling.label_corpus(project)
    entailment = EntailmentSettings(model=str(shared / "nli"), questions=2)
    preset = project.preset.model_copy(update={"entailment": entailment})
    with querying.open_nli_model(project.model_copy(update={"preset": preset})) as model:
        scores = [model([(f"ann met bo {i}", hypothesis) for i in range(40)]) for hypothesis in ("ann", "bo")]
    project.write_json("scores.json", scores)
"""
FUNCTIONS = """
import os, pathlib, spacy_rclus

@spacy_rclus.labeling_functions.register("lisbon")
def lisbon(head, tail):
    pathlib.Path(__file__).with_name(f"{os.getpid()}.pid").touch()
    return "born_in" if tail.text == "Lisbon" else None
"""


@pytest.fixture(scope="module")
def cluster():
    """The address of a cluster that the documented script starts, and a function that runs Python on it."""
    with TemporaryDirectory(prefix="r") as home:  # Pytest's directories are too long for Ray's socket paths.
        # Without this file Ray queries cloud metadata services, even with usage statistics disabled.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        env = {key: value for key, value in os.environ.items() if not key.startswith("RAY_")} | {
            "HOME": home,
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), str(Path(__file__).parents[2])]),
            "NODE_IP": "127.0.0.1",
            "RAY_AUTH_MODE": "token",
            "RAY_DEFAULT_OBJECT_STORE_MAX_MEMORY_BYTES": str(200_000_000),
            "RAY_OVERRIDE_RESOURCES": '{"CPU": 2}',
            "RAY_TMPDIR": home,
            "RAY_USAGE_STATS_ENABLED": "0",
            # On any system, this keeps Ray on loopback. Otherwise it looks up its route to a public address.
            "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
        }

        def run_python(*args, **variables):
            result = subprocess.run(
                [sys.executable, *args], env=env | variables, capture_output=True, timeout=300
            )
            assert result.returncode == 0, result.stderr.decode()

        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        [script] = re.findall(r"```sh\n(export RAY_AUTH_MODE[^`]*ray\.init[^`]*)```", DOCS.read_text("utf8"))
        with subprocess.Popen(["bash", "-c", script], env=env, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:")
            yield address, run_python


@needs_ray
def test_output_equals_that_of_one_process(cluster, large_corpus, rules_path, tmp_path):
    (address, run_python), (corpus, expected) = cluster, large_corpus
    output_path = tmp_path / "out.jsonl"
    run_python("-m", "spacy_rclus", "extract", rules_path, corpus, "--output", output_path, "--ray", address)
    assert output_path.read_bytes() == expected


@needs_ray
def test_crashed_worker_is_retried_a_limited_number_of_times(cluster, large_corpus, rules_path, tmp_path):
    (address, run_python), (corpus, expected) = cluster, large_corpus
    run_python("-c", KILLED_WORKER, address, rules_path, corpus, tmp_path)
    assert (tmp_path / "killed").exists()
    assert (tmp_path / "out.jsonl").read_bytes() == expected
    assert (tmp_path / "error").read_text().startswith("There is no pipeline")
    assert "crashed 2 times" in (tmp_path / "retry_error").read_text()


@needs_ray
def test_parses_votes_and_nli_scores_equal_those_of_one_process(cluster, write_jsonl, tmp_path):
    address, run_python = cluster
    write_project(root := tmp_path / "project")
    births = [{"text": f"Maria Okafor was born in Lisbon in {year}."} for year in range(1500, 2000)]
    write_jsonl(root / "corpus.jsonl", births)
    (root / "schema.yml").write_text(
        'relations: {born_in: {head: PERSON, tail: GPE, phrase: "{head} was born in {tail}"}}'
    )
    (root / "kb.csv").write_text("head,relation,tail\nMaria Okafor,born_in,Lisbon\n")
    (root / "functions.py").write_text(FUNCTIONS)
    save_nli_model(root / "nli")
    run_python("-c", STAGES, address, root)
    local_scores, ray_scores = (
        json.loads((root / name / "scores.json").read_text()) for name in ("alone", "ray")
    )
    np.testing.assert_allclose(ray_scores, local_scores, atol=1e-4)
    for stage in ("corpus/parsed", "corpus/candidates"):
        local_shards, ray_shards = (list(read_shards(root / name / stage)) for name in ("alone", "ray"))
        assert len(local_shards) > 1 and ray_shards == local_shards
    local_matrix, ray_matrix = (
        dict(np.load(root / name / "corpus/labelled/matrix.npz")) for name in ("alone", "ray")
    )
    np.testing.assert_equal(ray_matrix, local_matrix)
    assert {"surface:born_in", "kb:born_in", "lisbon"} <= set(ray_matrix["functions"][ray_matrix["function"]])
    assert len(list(root.glob("*.pid"))) > 1, "no worker of the cluster ran the labeling function"


@needs_ray
def test_connecting_without_the_token_is_a_one_line_error(cluster, corpus, rules_path, tmp_path):
    address, run_python = cluster
    command = [
        "-m",
        "spacy_rclus",
        "extract",
        rules_path,
        corpus,
        "-o",
        tmp_path / "out.jsonl",
        "--ray",
        address,
    ]
    (token_path := tmp_path / "token").write_text("")
    with pytest.raises(AssertionError, match="Error: Cannot connect to a Ray cluster"):
        run_python(*command, RAY_AUTH_TOKEN_PATH=str(token_path))


@pytest.mark.parametrize(
    "address, python_version, message",
    [
        ("local", (3, 14), "running cluster"),
        ("auto", (3, 14), "pip install"),
        ("auto", (3, 15), "use Python 3.14"),
    ],
)
def test_errors_without_ray(address, python_version, message, monkeypatch):
    monkeypatch.setitem(sys.modules, "ray", None)
    monkeypatch.setitem(sys.modules, "ray.data", None)
    monkeypatch.setattr("spacy_rclus.extraction.cluster.sys", SimpleNamespace(version_info=python_version))
    with pytest.raises(RclusError, match=message):
        list(map_batches(dict, [1], ray_address=address))
