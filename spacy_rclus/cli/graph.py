"""`rclus graph`."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from . import app

if TYPE_CHECKING:
    from ..graph import FactList

_DROP_REASONS = {
    "non_fact": "negated, hypothetical, questioned, planned or alleged",
    "low_score": "below --min-score",
    "unresolved_pronoun": "with an unresolved pronoun",
    "self_loop": "with the same node as head and tail",
}


@app.command("graph")
def build_graph(
    extracted: Annotated[
        list[Path], typer.Argument(help="Outputs of `rclus extract`, or directories of them.")
    ],
    output: Annotated[
        Path, typer.Option("--output", "-o", help="A .csv, .jsonl, .graphml, .ttl, .html or .neo4j path.")
    ],
    aliases: Annotated[
        Path | None,
        typer.Option(
            help="The alias table that keeps node ids stable. Default: graph.aliases.csv for graph.html."
        ),
    ] = None,
    kb: Annotated[
        Path | None, typer.Option(help="Known facts. Each fact is then marked new, known or conflicting.")
    ] = None,
    schema: Annotated[
        Path | None,
        typer.Option(help='A schema file, or "default". It declares the symmetric and functional relations.'),
    ] = None,
    one_value: Annotated[
        list[str] | None,
        typer.Option(
            metavar="RELATION", help="A functional relation, instead of the schema's. May be repeated."
        ),
    ] = None,
    min_score: Annotated[float, typer.Option(min=0, max=1, help="Drop facts with a lower score.")] = 0.0,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace an existing output file.")] = False,
) -> None:
    """Link extracted facts into a knowledge graph, with the evidence for each fact."""
    from ..garbage_collection import pause_garbage_collector
    from ..graph import merge_facts
    from ..graph.export import validate_output_path, write_graph

    inputs = [path for path in (*extracted, kb, schema) if path and path.exists()]
    validate_output_path(output, overwrite=overwrite, inputs=[*inputs, *filter(None, [aliases])])
    aliases = aliases or output.with_suffix(".aliases.csv")
    validate_output_path(aliases, overwrite=True, inputs=inputs)
    with pause_garbage_collector():
        facts = merge_facts(
            extracted, schema=schema, kb=kb, one_value=one_value or None, min_score=min_score, aliases=aliases
        )
        write_graph(facts, output, overwrite=overwrite)
        summary = _format_summary(facts)
        del facts  # The collector would otherwise traverse the whole graph once it is enabled.
    typer.echo(f"{output}: {summary}")


def _format_summary(facts: FactList) -> str:
    statuses = Counter(fact.status for fact in facts if fact.status)
    details = "".join(f", {count:,} {status}" for status, count in statuses.most_common())
    lines = [f"{len(facts):,} facts{details}."]
    if facts.dropped:
        details = "; ".join(
            f"{count:,} {_DROP_REASONS[reason]}" for reason, count in facts.dropped.most_common()
        )
        lines.append(f"Dropped {facts.dropped.total():,} relation(s): {details}.")
    return "\n".join(lines)
