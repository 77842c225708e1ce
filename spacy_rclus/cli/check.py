"""`rclus check`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import RclusError
from . import app
from .extract import TextKeyOption


@app.command()
def check(
    schema: Annotated[str | None, typer.Argument(help='A schema file, or "default".')] = None,
    corpus: Annotated[Path | None, typer.Argument(help="A file or directory of texts.")] = None,
    base: Annotated[str | None, typer.Option(help="The pipeline that parses and finds entities.")] = None,
    sample: Annotated[
        int, typer.Option(min=1, metavar="CHARACTERS", help="How much of the corpus to parse.")
    ] = 150_000,
    zero_shot: Annotated[
        bool,
        typer.Option("--zero-shot", help="Count the relations of the rclus component, not pattern matches."),
    ] = False,
    text_key: TextKeyOption = "text",
) -> None:
    """Check a schema on a sample of a corpus, before any training.

    The schema, corpus and base default to the vars of the project.yml in the working directory.
    """
    import srsly

    from ..checking.check import check_schema
    from ..corpus import read_records
    from ..extraction.pipelines import load_pipeline
    from ..schema import Schema

    variables = srsly.read_yaml("project.yml").get("vars", {}) if Path("project.yml").exists() else {}
    schema = schema or variables.get("schema") or "assets/schema.yml"
    corpus = corpus or Path(variables.get("corpus") or "assets/corpus.jsonl")
    base = base or variables.get("base") or "en_core_web_md"
    typer.echo(f"Checking {schema} on {corpus}, with {base}.")
    loaded_schema = Schema.load(schema)
    records = read_records(corpus, text_key=text_key)
    findings = check_schema(load_pipeline(base), loaded_schema, records, sample=sample, zero_shot=zero_shot)
    if findings.sentence_count:
        typer.echo(str(findings))
    if findings.errors:
        raise RclusError(f"{schema} cannot be trained on {corpus}:\n  " + "\n  ".join(findings.errors))
