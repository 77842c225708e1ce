"""`rclus extract`, and the options that `rclus evaluate` shares with it."""

from pathlib import Path
from typing import Annotated

import typer

from . import app

SchemaOption = Annotated[
    str | None,
    typer.Option(
        metavar="FILE", help='Add the rule components to the pipeline, with this schema or "default".'
    ),
]
ThresholdOption = Annotated[
    list[str] | None,
    typer.Option(metavar="[RELATION=]SCORE", help="The lowest score kept: 0.7, or ceo=0.9. May be repeated."),
]
ZeroShotOption = Annotated[
    bool,
    typer.Option("--zero-shot", help="Add the rclus component: the rules and an NLI model."),
]
GpuOption = Annotated[int, typer.Option(min=-1, help="The GPU's index, or -1 for the CPU.")]
TextKeyOption = Annotated[str, typer.Option(help="The key or column that holds the text.")]


@app.command()
def extract(
    pipeline: Annotated[
        str, typer.Argument(help="An installed pipeline's name, or a saved one's directory.")
    ],
    source: Annotated[Path, typer.Argument(metavar="INPUT", help="A file or directory of documents.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .jsonl or .jsonl.gz file to write.")],
    schema: SchemaOption = None,
    zero_shot: ZeroShotOption = False,
    threshold: ThresholdOption = None,
    keep_non_facts: Annotated[
        bool,
        typer.Option(
            "--keep-non-facts", help="Keep negated, hypothetical, planned and other non-facts, flagged."
        ),
    ] = False,
    every_mention: Annotated[
        bool, typer.Option("--every-mention", help="List a relation for each mention of its arguments.")
    ] = False,
    text_key: TextKeyOption = "text",
    n_process: Annotated[
        int | None, typer.Option(min=1, help="Worker processes. By default, all cores if the input is large.")
    ] = None,
    gpu: GpuOption = -1,
    ray: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help='Run on the Ray cluster at HOST:PORT, or "auto".')
    ] = None,
    restart: Annotated[bool, typer.Option("--restart", help="Process every record again.")] = False,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace an existing output, once the new one is complete.")
    ] = False,
) -> None:
    """Extract relations from a corpus. The same command resumes it, or updates it for a changed directory."""
    from ..extraction.run import extract_file
    from ..extraction.settings import Settings

    settings = Settings.from_options(
        pipeline,
        schema,
        threshold or (),
        facts_only=not keep_non_facts,
        gpu=gpu,
        zero_shot=zero_shot,
        every_mention=every_mention,
    )
    summary = extract_file(
        settings,
        source,
        output,
        text_key=text_key,
        n_process=n_process,
        ray_address=ray,
        restart=restart,
        overwrite=overwrite,
    )
    resume_note = f" An earlier run had processed {summary.resumed:,} records." if summary.resumed else ""
    reuse_note = f" Reused the results of {summary.reused:,} unchanged records." if summary.reused else ""
    typer.echo(
        f"{output}: {summary.facts:,} facts and {summary.relations:,} relations in {summary.written:,} records."
        f"{resume_note}{reuse_note}"
    )
    if summary.failed:
        typer.echo(f"Skipped records: {summary.failed:,}. Their locations are listed above.", err=True)
        raise typer.Exit(3)
