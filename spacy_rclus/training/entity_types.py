"""The `types` stage. Does not import spaCy, unless the schema describes a type."""

import json
import shutil

from ..files import compute_digest
from .project import Project

FACTORY = "rclus_entities"
DIRECTORY = "training/entities"
"""The saved `rclus_entities` component, and a summary of its training labels."""
SUMMARY_PATH = f"{DIRECTORY}/summary.json"
STATUS_PATH = "training/entities.json"
"""A digest of `DIRECTORY`, or null if the schema describes no type."""


def learn_entity_types(project: Project) -> None:
    """Train the end model of the described types. One that was trained on the same inputs is kept."""
    directory = project.root / DIRECTORY
    if not project.relations.descriptions:
        shutil.rmtree(directory, ignore_errors=True)
        project.write_json(STATUS_PATH, None)
        return
    from .type_training import list_known_names, train_typer

    names, preset, schema = list_known_names(project), project.preset, project.relations
    inputs = [
        compute_digest(project.root / "corpus/parsed"),
        [schema.entities[name].model_dump() for name in schema.descriptions],
        [list(schema.descriptions), names, preset.entity_types.model_dump(), preset.entailment.model],
    ]
    content = json.dumps(inputs).encode()
    if not (directory / "inputs.json").exists() or (directory / "inputs.json").read_bytes() != content:
        train_typer(project, names, directory, content)
    project.write_json(STATUS_PATH, compute_digest(directory))
