"""The project.yml and configs that `rclus init` of 0.1.0 wrote."""

import shlex
import shutil

from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_rclus.cli import app
from spacy_rclus.cli.workflow import STAGES

from ..workflow import write_small_project

PRESET = """
max_characters: 6000
entailment: {questions: 0}
clustering: {max_triples: 30}
rehession: {word_clusters: 20}
"""


def test_each_step_finds_its_dependencies_and_writes_its_outputs(samples, tmp_path, monkeypatch):
    """Runs the steps before `train`. From there on, the files are those of the current project.yml."""
    write_small_project(tmp_path)
    current = {step["name"]: step for step in load_project_config(tmp_path)["commands"]}
    shutil.copy(samples / "project.yml", tmp_path)
    shutil.copytree(samples / "configs", tmp_path / "configs", dirs_exist_ok=True)
    (tmp_path / "configs/presets/tiny.yml").write_text(PRESET)
    monkeypatch.chdir(tmp_path)
    steps = load_project_config(tmp_path, overrides={"vars.preset": "tiny"})["commands"]
    train_index = [step["name"] for step in steps].index("train")
    for step in steps[:train_index]:
        assert all((tmp_path / path).exists() for path in step.get("deps", ())), step["name"]
        result = CliRunner().invoke(app, shlex.split(step["script"][0])[3:], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        assert all((tmp_path / path).exists() for path in step.get("outputs", ())), step["name"]
    for step in steps[train_index:]:
        assert set(step["outputs"]) <= set(current[step["name"]]["outputs"])
        assert " stage " not in step["script"][0] or step["name"] in STAGES
