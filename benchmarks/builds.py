"""Running the workflow's stages on a data set's unlabelled training text."""

from pathlib import Path
from pkgutil import resolve_name
from shutil import copytree
from typing import Any

import spacy
from caching import CACHE_DIRECTORY, CONFIGS_DIRECTORY, NLI_CACHE_DIRECTORY, compute_key, compute_source_key
from data_sets import DataSet
from spacy.cli.train import train

from spacy_rclus.cli.workflow import STAGES
from spacy_rclus.training.project import Preset, Project

PRESET = "default"
STAGE_OUTPUTS = {
    "parse": "corpus/parsed",
    "candidates": "corpus/candidates",
    "label": "corpus/labelled",
    "ask": "corpus/entailment.npz",
    "cluster": "corpus/clusters.npz",
    "select": "training/classifier.cfg",
    "train": "training/classifier/finished",
    "distill": "training/rehession",
}
"""The last path that each stage writes. The stage is skipped if it exists."""
COMPONENT_DIRECTORIES = {
    "classifier": "classifier/model-last",
    "rehession": "rehession",
    "clusterer": "clusterer",
}


def load_preset(data_set: DataSet, changes: dict[str, Any] | None = None) -> Preset:
    """Return `PRESET` with `changes`, and with weights that were fitted without `data_set`."""
    held_out = {"label_model": {"held_out": data_set.name}}
    return Preset.load(CONFIGS_DIRECTORY / "presets", PRESET, held_out | (changes or {}))


def create_project(
    data_set: DataSet, changes: dict[str, Any] | None = None, *, gold: Path | None = None, variant: str = ""
) -> Project:
    """Return a project whose root is named by its inputs. `variant` is a key of any that the caller adds."""
    preset, corpus = load_preset(data_set, changes), data_set.directory / "train.jsonl"
    inputs = data_set.schema.to_dict(), corpus, gold, preset.model_dump(mode="json"), variant
    root = CACHE_DIRECTORY / data_set.name / "builds" / compute_key(compute_source_key(), *inputs)
    copytree(CONFIGS_DIRECTORY, root / "configs", dirs_exist_ok=True)
    return Project(
        root=root,
        preset=preset,
        schema_path=data_set.schema_path,
        corpus=corpus,
        gold=gold,
        cache=NLI_CACHE_DIRECTORY,
    )


def run_stages(project: Project, last_stage: str = "distill") -> Project:
    for stage in _list_stages(last_stage):
        if (output := project.root / STAGE_OUTPUTS[stage]).exists():
            continue
        if stage == "train":
            train(project.root / "training/classifier.cfg", output.parent)
            output.touch()
        else:
            resolve_name(f"spacy_rclus.training.{STAGES[stage]}")(project)
    return project


def link_stages(project: Project, source: Project, last_stage: str) -> Project:
    """Run the stages up to `last_stage` in `source`, and use their outputs in `project`."""
    run_stages(source, last_stage)
    for stage in _list_stages(last_stage):
        if not (link := project.root / STAGE_OUTPUTS[stage]).exists():
            link.parent.mkdir(parents=True, exist_ok=True)
            link.symlink_to(source.root / STAGE_OUTPUTS[stage])
    return project


def _list_stages(last_stage: str) -> list[str]:
    stages = list(STAGE_OUTPUTS)
    return stages[: stages.index(last_stage) + 1]


def load_component(project: Project, name: str) -> Any:
    return spacy.load(project.root / "training" / COMPONENT_DIRECTORIES[name]).get_pipe(f"rclus_{name}")
