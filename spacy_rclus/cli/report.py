"""`rclus report`."""

from pathlib import Path
from typing import Annotated

import typer

from . import app


@app.command()
def report(
    directory: Annotated[Path, typer.Argument(help="A project that has been built.")] = Path(),
) -> None:
    """Write metrics/report.html: a project's labeling functions, training data and scores."""
    from ..report.page import write_report

    typer.echo(f"Wrote {write_report(directory)}")
