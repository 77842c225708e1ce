"""`rclus explain`."""

from typing import Annotated

import typer

from ..errors import RclusError
from . import app
from .extract import SchemaOption, ThresholdOption, ZeroShotOption


@app.command()
def explain(
    pipeline: Annotated[
        str, typer.Argument(help="An installed pipeline's name, or a saved one's directory.")
    ],
    text: Annotated[str, typer.Argument(help="A sentence or a paragraph, in quotes.")],
    head: Annotated[str | None, typer.Option(metavar="WORDS", help="Words of the pair's head.")] = None,
    tail: Annotated[str | None, typer.Option(metavar="WORDS", help="Words of the pair's tail.")] = None,
    relation: Annotated[str | None, typer.Option(help="Explain only this relation.")] = None,
    span: Annotated[
        str | None,
        typer.Option(metavar="WORDS", help="Explain the described type of these words instead."),
    ] = None,
    schema: SchemaOption = None,
    zero_shot: ZeroShotOption = False,
    threshold: ThresholdOption = None,
) -> None:
    """Show a pair's path, votes and score, or the stage that dropped it."""
    from ..extraction.pipelines import load_extractor
    from ..extraction.settings import Settings
    from ..review.explain import explain as explain_text
    from ..review.explain import explain_span

    if span is not None and (head or tail or relation):
        raise RclusError("--span explains an entity type, not a pair. Omit --head, --tail and --relation.")
    nlp = load_extractor(Settings.from_options(pipeline, schema, threshold or (), zero_shot=zero_shot))
    if span is None:
        typer.echo(str(explain_text(nlp, text, head, tail, relation=relation)))
    else:
        typer.echo(str(explain_span(nlp, text, span)))
