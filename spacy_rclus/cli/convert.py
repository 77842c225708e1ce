"""`rclus convert`"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..errors import RclusError
from . import app


class Format(StrEnum):
    RECORDS = "records"
    PRODIGY = "prodigy"
    LABEL_STUDIO = "label-studio"


@app.command()
def convert(
    source: Annotated[
        Path, typer.Argument(metavar="INPUT", help="Texts, labelled data or the output of extract.")
    ],
    output: Annotated[Path, typer.Option("--output", "-o", help="A .jsonl or .json file, optionally .gz.")],
    to: Annotated[Format, typer.Option(help="The format to write.")] = Format.RECORDS,
    text_key: Annotated[str, typer.Option(help="The column or key that holds the text.")] = "text",
    lang: Annotated[str, typer.Option(help="The language whose tokenizer makes Prodigy's tokens.")] = "en",
    read_predictions: Annotated[
        bool, typer.Option("--read-predictions", help="Read unreviewed predictions as if they were gold.")
    ] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", "--force", help="Replace the output file if it exists.")
    ] = False,
) -> None:
    """Rewrite any input as records, or as tasks for Prodigy or Label Studio."""
    from ..corpus import read_records, write_records
    from ..corpus.label_studio_export import get_config_path
    from ..corpus.streams import format_path

    if output.exists() and source.exists() and any(map(source.samefile, (output, *output.resolve().parents))):
        raise RclusError(f"{output} is part of the input. Choose another --output.")
    records = read_records(source, text_key=text_key, read_predictions=read_predictions)
    record_count = write_records(records, output, to=to.value, lang=lang, overwrite=overwrite)
    typer.echo(f"Wrote {record_count:,} texts to {format_path(output)}.")
    if to is Format.LABEL_STUDIO:
        typer.echo(f"Wrote their labeling configuration to {format_path(get_config_path(output))}.")
