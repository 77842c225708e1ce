"""The `check` stage."""

from ..checking.check import check_schema
from ..checking.described_types import SampleTyper
from ..corpus import read_records
from ..errors import RclusError
from ..extraction.pipelines import load_pipeline
from ..files import write_atomically
from ..review.marking import replace_unprintable
from .project import Project


def check_project(project: Project) -> None:
    """Raise if the schema cannot be trained on the corpus, and otherwise write metrics/check.txt."""
    records = read_records(project.corpus)
    preset = project.preset
    typer = SampleTyper(preset.entailment.model, project.cache or project.root / "cache", preset.entity_types)
    nlp = load_pipeline(project.base)
    findings = check_schema(nlp, project.relations, records, sample=100_000, sample_typer=typer)
    if findings.errors:
        problems = "\n  ".join(findings.errors)
        raise RclusError(f"{project.schema_path} cannot be trained on {project.corpus}:\n  {problems}")
    with write_atomically(project.root / "metrics/check.txt") as temporary_path:
        temporary_path.write_text(f"{findings}\n", encoding="utf8")
    print("The schema can be trained on the corpus. metrics/check.txt has the details.")
    for warning in findings.warnings:
        print(f"Warning: {replace_unprintable(warning)}")
