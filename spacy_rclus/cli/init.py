"""`rclus init`."""

from pathlib import Path
from typing import Annotated

import typer

from . import app


@app.command("init")
def initialize_project(
    directory: Annotated[Path, typer.Argument(help="Where to write the project.")],
    name: Annotated[str, typer.Option(help="The pipeline will be called en_NAME.")] = "rclus",
) -> None:
    """Write a project that trains a relation extractor, with a schema and a corpus to start from."""
    from ..training.scaffold import write_project

    write_project(directory, name)
    typer.echo(
        f"Wrote a project to {directory}. List your relations in assets/schema.yml, point `corpus` in "
        "project.yml at your text, and run there:\n  python -m spacy project run all"
    )
