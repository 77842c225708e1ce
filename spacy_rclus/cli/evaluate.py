"""`rclus evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import RclusError
from . import app
from .extract import GpuOption, SchemaOption, TextKeyOption, ThresholdOption, ZeroShotOption


@app.command()
def evaluate(
    pipeline: Annotated[
        str, typer.Argument(help="A pipeline's name or directory, or a file of predictions.")
    ],
    gold: Annotated[Path, typer.Argument(help='Records with their gold "relations".')],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Also write the scores as JSON.")
    ] = None,
    overlap: Annotated[
        bool, typer.Option("--overlap", help="Accept an argument that lies at least half in the gold one.")
    ] = False,
    named: Annotated[bool, typer.Option("--named", help="Exclude relations with a pronoun.")] = False,
    predict_entities: Annotated[
        bool, typer.Option("--predict-entities", help='Hide the gold "spans", so the pipeline finds its own.')
    ] = False,
    every_mention: Annotated[
        bool, typer.Option("--every-mention", help="For gold that lists every mention of an argument.")
    ] = False,
    schema: SchemaOption = None,
    zero_shot: ZeroShotOption = False,
    threshold: ThresholdOption = None,
    text_key: TextKeyOption = "text",
    gpu: GpuOption = -1,
) -> None:
    """Score a pipeline against labelled records: precision, recall and F1, overall and by relation."""
    from ..extraction import evaluation
    from ..extraction.settings import Settings

    settings = Settings.from_options(pipeline, schema, threshold or (), gpu=gpu, zero_shot=zero_shot)
    if output:
        evaluation.prepare_scores_path(output)
    gold_records = evaluation.read_gold(gold, text_key=text_key)
    if not Path(pipeline).is_file():
        scores = evaluation.evaluate_pipeline(
            settings,
            gold_records,
            predict_entities=predict_entities,
            every_mention=every_mention,
            overlap=overlap,
            named=named,
        )
    elif threshold or predict_entities or zero_shot or every_mention:
        raise RclusError(
            f"{pipeline} is a file of predictions, and --threshold, --zero-shot, --every-mention and "
            "--predict-entities need a pipeline. Omit them, or give the pipeline."
        )
    else:
        scores = evaluation.evaluate_predictions(
            Path(pipeline), gold_records, schema=settings.schema, overlap=overlap, named=named
        )
    typer.echo(evaluation.format_scores(scores))
    if output:
        evaluation.write_scores(scores, output)
