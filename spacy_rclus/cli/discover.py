"""`rclus discover`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import RclusError
from . import app
from .extract import TextKeyOption


@app.command()
def discover(
    corpus: Annotated[Path, typer.Argument(help="A file or directory of texts.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .yml schema file to write.")],
    base: Annotated[
        str, typer.Option(help="The pipeline that parses and finds entities.")
    ] = "en_core_web_md",
    max_relations: Annotated[int, typer.Option(min=1, help="The most relations in the draft.")] = 30,
    sample: Annotated[
        int, typer.Option(min=1, metavar="CHARACTERS", help="How much of the corpus to parse.")
    ] = 1_000_000,
    encoder: Annotated[
        str | None,
        typer.Option(metavar="DIRECTORY", help="A local copy of all-MiniLM-L6-v2, for offline use."),
    ] = None,
    text_key: TextKeyOption = "text",
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output file.")] = False,
) -> None:
    """Write a draft schema with the relations that a corpus states most often."""
    _validate_output(output, overwrite)
    from ..corpus import read_records
    from ..discovery.relations import DEFAULT_ENCODER
    from ..discovery.run import discover_corpus, write_draft
    from ..extraction.pipelines import load_pipeline

    nlp = load_pipeline(base)
    if {"rclus", "rclus_triples"}.isdisjoint(nlp.get_pipe_meta(name).factory for name in nlp.pipe_names):
        nlp.add_pipe("rclus_triples")
    records = read_records(
        corpus, text_key=text_key, on_error=lambda e: typer.echo(f"Skipped: {e}", err=True)
    )
    relations = discover_corpus(
        nlp, records, max_relations=max_relations, sample=sample, encoder=encoder or DEFAULT_ENCODER
    )
    _validate_output(output, overwrite)  # It may have been created during the run.
    write_draft(relations, output)
    width = max(len(relation.name) for relation in relations)
    for name, definition, sentence_count, _ in relations:
        phrase = definition.phrase[0].format(head=definition.head[0], tail=definition.tail[0])
        typer.echo(f"{sentence_count:>6,}  {name:<{width}}  {phrase}")
    typer.echo(f"{output}: {len(relations):,} relation(s).")


def _validate_output(output: Path, overwrite: bool) -> None:
    if output.suffix.lower() not in (".yml", ".yaml") or output.is_dir():
        raise RclusError(f"--output {output} is not a YAML file. Give a file name that ends in .yml.")
    if output.exists() and output.stat().st_size and not overwrite:
        raise RclusError(f"{output} exists. Pass --overwrite to replace it, or choose another --output.")
