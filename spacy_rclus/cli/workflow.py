"""The commands that project.yml calls."""

from pathlib import Path
from pkgutil import resolve_name

import typer

from ..errors import RclusError, suggest_choice
from . import app

STAGES = {
    "check": "checking:check_project",
    "parse": "parsing:parse_corpus",
    "types": "entity_types:learn_entity_types",
    "candidates": "candidates:store_candidates",
    "label": "labeling:label_corpus",
    "ask": "querying:query_nli_model",
    "cluster": "clustering:cluster_matches",
    "select": "selection:select_examples",
    "distill": "distilling:distill_classifier",
    "assemble": "packaging:assemble_pipelines",
    "evaluate": "evaluation:evaluate_pipelines",
    "package": "packaging:package_pipelines",
}
"""For each stage, its module in `training` and its function."""


@app.command("configure", hidden=True, context_settings={"ignore_unknown_options": True})
def configure_project(variables: list[str]) -> None:
    """Take the project's vars, each as --name=value."""
    from ..training.project import Project
    from ..training.variables import read_overrides, resolve_variables

    values = resolve_variables(variables, Path("project.yml"), read_overrides())
    Project.from_vars(Path.cwd(), values).configure()


@app.command("stage", hidden=True)
def run_stage(name: str = typer.Argument()) -> None:
    """Run one stage of the project in the working directory."""
    from ..training.project import Project

    if name not in STAGES:
        raise RclusError(f'There is no stage "{name}". {suggest_choice(name, STAGES)}')
    resolve_name(f"spacy_rclus.training.{STAGES[name]}")(Project.load(Path.cwd()))
