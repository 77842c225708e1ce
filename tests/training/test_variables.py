"""The vars, from project.yml and spaCy's command line to `configure`."""

import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from typer.testing import CliRunner
from weasel.util import load_project_config

from spacy_rclus import RclusError
from spacy_rclus.cli import app
from spacy_rclus.training.project import Project
from spacy_rclus.training.scaffold import write_project
from spacy_rclus.training.variables import parse_overrides

RELEASED = Path(__file__).parents[1] / "released/samples"


@pytest.fixture(params=["current", "released"])
def root(request, tmp_path, monkeypatch):
    write_project(tmp_path)
    if request.param == "released":
        shutil.copy(RELEASED / "project.yml", tmp_path)
        shutil.copytree(RELEASED / "configs", tmp_path / "configs", dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def edit_project(root, old, new):
    path = root / "project.yml"
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def configure_in_process(root, overrides, *, posix=True):
    """Interpolate and split the `configure` command as spaCy does, and run it."""
    (command,) = load_project_config(root, overrides=overrides)["commands"][0]["script"]
    CliRunner().invoke(app, shlex.split(command, posix=posix)[3:], catch_exceptions=False)
    return Project.load(root)


def run_configure(root, *options):
    command = [sys.executable, "-m", "spacy", "project", "run", "configure", root, *options]
    return subprocess.run(command, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize("posix", [True, False], ids=["posix", "windows"])
def test_a_path_may_have_spaces_and_apostrophes(root, posix):
    (root / "Ann's texts.txt").write_text("Text.")
    project = configure_in_process(root, {"vars.corpus": "Ann's texts.txt"}, posix=posix)
    assert (project.corpus, project.name, project.kb) == (root / "Ann's texts.txt", "rclus", None)


def test_values_in_the_file_are_used_as_typed(root):
    edit_project(root, 'version: "0.1.0"', "version: 2.30")
    edit_project(root, 'kb: ""', "kb:")
    edit_project(root, 'gold: ""', "gold: ~")
    project = configure_in_process(root, {})
    assert (project.version, project.kb, project.gold) == ("2.30", None, None)
    assert configure_in_process(root, {"vars.version": "3.0.1"}).version == "3.0.1"


def test_an_unused_var_in_the_file_is_an_error(root):
    edit_project(root, 'kb: ""', 'kb: ""\n  function: "rules.py"')
    with pytest.raises(RclusError, match='vars.function is not used.*"functions"'):
        configure_in_process(root, {})
    edit_project(root, "stage check", "stage check ${vars.function}")
    assert configure_in_process(root, {}).functions is None


@pytest.mark.parametrize("root", ["current"], indirect=True)
def test_overrides_are_used_as_typed(root):
    (root / "my").mkdir()
    (root / r"my\texts.txt").write_text("Text.")
    result = run_configure(root, "--vars.version", "2.30", r"--vars.corpus=my\texts.txt")
    assert result.returncode == 0, result.stderr
    assert (Project.load(root).version, Project.load(root).corpus) == ("2.30", root / r"my\texts.txt")


@pytest.mark.parametrize("root", ["current"], indirect=True)
def test_a_misspelled_override_is_an_error(root):
    result = run_configure(root, "--vars.shema", "mine.yml")
    assert result.returncode == 1
    assert result.stderr == 'Error: --vars.shema is not used by any step. Did you mean "schema"?\n'


def test_parse_overrides():
    arguments = ["run", "all", ".", "--vars.a", "1.0", "--force", "--vars.b=x=y", "--vars.c"]
    assert parse_overrides(arguments) == {"a": "1.0", "b": "x=y", "c": ""}
