"""The `assemble` and `package` stages."""

import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from jinja2 import Environment, PackageLoader
from spacy.cli.package import package as spacy_package
from spacy.language import Language
from spacy.util import get_model_meta, load_config

from ..errors import RclusError
from ..extraction.settings import locate_pipeline
from ..files import compute_digest, write_atomically
from ..pipeline.factories import EXTRACTOR
from ..schema import Schema
from .parsing import load_base
from .project import Project
from .type_inference import add_typer

TRAINED_COMPONENTS = {
    "rclus_rehession": "training/rehession",
    "rclus_classifier": "training/classifier/model-last",
}
THRESHOLD_WITH_RULES = 0.5


def assemble_pipelines(project: Project) -> None:
    """The fast pipeline is the base and ReHession; the other adds the classifier, which ReHession gates."""
    nlp = load_base(project.base)
    nlp.meta |= {
        "version": project.version,
        "description": f"Extracts {len(project.relations.labels)} relations. Built by spacy-rclus.",
        "requirements": [*nlp.meta.get("requirements", ()), f"spacy-rclus>={version('spacy-rclus')}"],
        **dict.fromkeys(("author", "email", "url"), ""),
    }
    if project.relations.descriptions:
        add_typer(nlp, project)
    digests = {}
    for component, name in zip(TRAINED_COMPONENTS, (f"{project.name}_fast", project.name)):
        add_trained_component(nlp, project, component)
        nlp.meta["name"] = name
        path = project.root / "training" / f"{nlp.lang}_{name}"
        with write_atomically(path) as temporary_path:
            nlp.to_disk(temporary_path)
        digests[path.name] = compute_digest(path)
    project.write_json("training/pipelines.json", digests)


def add_trained_component(nlp: Language, project: Project, factory: str) -> Any:
    """Add a component of `TRAINED_COMPONENTS` and return it, with the threshold for the project's schema.

    The classifier's gate is scaled in proportion. The preset's own values for the classifier take precedence.
    """
    directory = project.root / TRAINED_COMPONENTS[factory]
    config = load_config(directory / "config.cfg", interpolate=True)["components"][factory]
    config = {key: value for key, value in config.items() if key not in ("factory", "schema")}
    threshold = _select_threshold(project.relations)
    for key in config.keys() & {"threshold", "gate_threshold"}:
        if config[key] == nlp.get_factory_meta(factory).default_config[key]:  # type: ignore[index]
            config[key] = round(config[key] * threshold / EXTRACTOR["threshold"], 3)
    component: Any = nlp.add_pipe(factory, config=config)
    component.from_disk(directory / factory).threshold = config["threshold"]
    return component


def _select_threshold(schema: Schema) -> float:
    """Triggers and patterns raise the scores of true and false entries alike, so they need a higher threshold."""
    if schema.threshold is not None:
        return schema.threshold
    rule_count = sum(relation.has_rules for relation in schema.relations.values())
    return THRESHOLD_WITH_RULES if 2 * rule_count > len(schema.relations) else float(EXTRACTOR["threshold"])


def package_pipelines(project: Project) -> None:
    """Put each pipeline's wheel in packages/."""
    for name in project.read_json("training/pipelines.json"):
        source = project.root / "training" / name
        (source / "README.md").write_text(render_model_card(project, name), encoding="utf8")
        with TemporaryDirectory(dir=project.root / "training") as build_directory:
            wheel = _build_wheel(source, Path(build_directory))
            with write_atomically(project.root / "packages" / wheel.name) as temporary_path:
                shutil.move(wheel, temporary_path)
        print(f"Built packages/{wheel.name}")


def _build_wheel(pipeline: Path, build_directory: Path) -> Path:
    """spaCy's own build would fetch setuptools again, and list every file that it copies."""
    spacy_package(pipeline, build_directory, create_sdist=False, create_wheel=False)
    (source,) = build_directory.iterdir()
    command = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--skip-dependency-check"]
    # Deflating the weights would take most of this stage's time, and save about an eighth of their size.
    command.append("--config-setting=--build-option=--compression=stored")
    result = subprocess.run(command, cwd=source, capture_output=True, text=True)
    if result.returncode:
        raise RclusError(
            f"Building the wheel of {pipeline.name} failed:\n{result.stdout[-1000:]}{result.stderr}"
        )
    return next(source.glob("dist/*.whl"))


def render_model_card(project: Project, name: str) -> str:
    """Describe the labels, scores, training data, embedded data and licences of the pipeline `name`."""
    config = load_config(project.root / "training" / name / "config.cfg")["components"]
    scores = project.read_json("metrics/scores.json")
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    return environment.get_template("card.md").render(
        name=name,
        project=project,
        base=get_model_meta(locate_pipeline(project.base)),
        encoder=config.get("rclus_classifier", {}).get("model", {}).get("name"),
        funnel=project.read_json("metrics/labeling.json")["funnel"],
        example_count=sum(len(r.examples + r.counter_examples) for r in project.relations.relations.values()),
        word_count=sum(len(entity_type.words) for entity_type in project.relations.entities.values()),
        has_kb=any((project.root / "training" / name).glob("*/facts")),
        dev=scores["dev"],
        leaked_count=scores.get("dev_in_training_count"),
        scores=scores["pipelines"].get(name),
        licences=LICENCES,
    )


LICENCES = {
    "distilbert/distilroberta-base": "Apache-2.0",
    "FacebookAI/roberta-base": "MIT",
    "FacebookAI/roberta-large": "MIT",
    "MoritzLaurer/deberta-v3-base-zeroshot-v2.0": "MIT",
    "MoritzLaurer/deberta-v3-large-zeroshot-v2.0": "MIT",
    "sentence-transformers/all-MiniLM-L6-v2": "Apache-2.0",
}
