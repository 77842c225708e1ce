"""The tutorial's path from raw text and two described types to an installed pipeline, with tiny models."""

import json
import re
import shlex
import subprocess
import sys
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import pytest
import spacy
import yaml
from spacy.cli.train import train
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_rclus import explain_span
from spacy_rclus.cli import app
from spacy_rclus.models.entailment import NLIModel
from spacy_rclus.training import querying, type_training
from spacy_rclus.training.entity_types import learn_entity_types
from spacy_rclus.training.parsing import load_base
from spacy_rclus.training.project import Project
from spacy_rclus.training.type_inference import add_typer

from ..models.tiny_models import save_masked_lm

TUTORIAL = (Path(__file__).parents[2] / "docs/tutorial.md").read_text(encoding="utf8")
SECTION = TUTORIAL.partition("## Your own entity types")[2]


def invoke_cli(*arguments, **options):
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False, **options)
    assert result.exit_code == 0, result.output
    return result.output


@pytest.fixture(scope="module")
def root(tmp_path_factory, geology_texts, geology_nli):
    """A project in which every step of the workflow has run."""
    root = tmp_path_factory.mktemp("tutorial") / "visits"
    invoke_cli("init", root, "--name", "visits")
    (root / "assets/schema.yml").write_text(re.search(r"```yaml\n(.*?)```", SECTION, re.DOTALL)[1])
    (root / "reports").mkdir()
    for index in range(9):
        (root / f"reports/{index}.txt").write_text(" ".join(geology_texts[index::9]))
    encoder = save_masked_lm(root / "encoder", "bert")
    preset = {
        "entailment": {"questions": 60},
        "entity_types": {"encoder": encoder, "steps": 120},
        "clustering": {"encoder": encoder, "max_triples": 20, "pretrain_epochs": 1, "max_epochs": 1},
        "rehession": {"word_clusters": 2},
        "training": {"max_steps": 4},
        "classifier": {"components.rclus_classifier.model.name": encoder},
    }
    (root / "configs/presets/tiny.yml").write_text(yaml.safe_dump(preset))
    config = load_project_config(
        root, overrides={"vars.preset": "tiny", "vars.corpus": "reports", "vars.dev": ""}
    )
    steps = {step["name"]: step for step in config["commands"]}
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.chdir(root)
        for step in map(steps.get, config["workflows"]["all"]):
            assert all(Path(path).exists() for path in step.get("deps", ())), step["name"]
            if step["name"] == "train":
                train(Path("training/classifier.cfg"), Path("training/classifier"))
            else:
                invoke_cli(*shlex.split(step["script"][0])[3:])
    return root


@pytest.fixture(scope="module")
def installed(root):
    wheel = re.search(r"packages/\S+\.whl", SECTION)[0]
    options = ["--no-deps", "--no-index", "--no-compile", "--quiet", "--target", root / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, root / wheel], check=True)
    with pytest.MonkeyPatch.context() as monkeypatch:
        monkeypatch.syspath_prepend(root / "site")
        return spacy.load("en_visits")


def test_the_check_the_report_and_the_card_show_each_type(root):
    findings = (root / "metrics/check.txt").read_text()
    assert "MINERAL (a mineral): 81 mentions" in findings and re.search(r"> (quartz|pyrite|mica)\n", findings)
    assert "<td>ROCK</td><td>a rock or stone</td>" in (root / "metrics/report.html").read_text()
    assert "| ROCK | a rock or stone |" in (root / "training/en_visits_fast/README.md").read_text()


def test_the_installed_pipeline_finds_known_and_unseen_names(installed):
    docs = installed.pipe(
        ["Most granite contains quartz.", "The survey found that schist contains talc.", ""]
    )
    spans = [[(span.text, span.label_) for span in doc.spans["rclus_entities"]] for doc in docs]
    assert spans == [
        [("granite", "ROCK"), ("quartz", "MINERAL")],
        [("schist", "ROCK"), ("talc", "MINERAL")],
        [],
    ]
    assert explain_span(installed, "The survey found quartz.", "survey")[0].stage == "under the threshold"


def test_reviewed_names_are_gold_labels(root, tmp_path):
    (tmp_path / "texts.txt").write_text("Most granite contains quartz. Most marble contains quartz.")
    invoke_cli(
        "extract",
        root / "training/en_visits_fast",
        tmp_path / "texts.txt",
        "--output",
        tmp_path / "found.jsonl",
    )
    record = json.loads((tmp_path / "found.jsonl").read_text())
    assert {(fact["head"], fact["tail"]) for fact in record["facts"]} == {
        ("granite", "quartz"),
        ("marble", "quartz"),
    }
    options = ["--type", "MINERAL", "--type", "ROCK", "--decisions", root / "assets/decisions.jsonl"]
    assert '"quartz" (2 mentions)' in invoke_cli(
        "review", tmp_path / "found.jsonl", *options, input="y\nn\n1\n"
    )
    assert "No name is left" in invoke_cli("review", tmp_path / "found.jsonl", *options)
    learn_entity_types(project := Project.load(root))
    add_typer(nlp := load_base(project.base), project)
    doc = nlp(record["text"])
    spans = doc.spans["rclus_entities"]
    assert [(span.text, span.label_) for span in spans] == [
        (name, "MINERAL") for name in ("quartz", "marble", "quartz")
    ]


def test_the_types_stage_queries_the_ray_cluster(root, tmp_path, monkeypatch):
    monkeypatch.setattr(querying, "open_cluster_map", lambda make_worker, address: nullcontext(address))
    monkeypatch.setattr(type_training, "label_corpus_spans", labeler := Mock(side_effect=InterruptedError))
    project = Project.load(root).model_copy(update={"ray": "auto"})
    with pytest.raises(InterruptedError):
        type_training.train_typer(project, [], tmp_path, b"")
    [model] = [argument for argument in labeler.call_args.args if isinstance(argument, NLIModel)]
    assert (model.remote, model.cache) == ("auto", project.cache or root / "cache")
