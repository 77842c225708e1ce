"""`rclus review`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import RclusError, suggest_choice
from . import app


@app.command()
def review(
    extracted: Annotated[Path, typer.Argument(help="The output of rclus extract.")],
    decisions: Annotated[Path, typer.Option(help="The file that decisions are appended to.")] = Path(
        "assets/decisions.jsonl"
    ),
    paths: Annotated[
        bool, typer.Option("--paths", help="Decide on whole path patterns, and not on a random sample.")
    ] = False,
    relation: Annotated[
        list[str] | None, typer.Option(help="Review only this relation. May be repeated.")
    ] = None,
    entity_types: Annotated[
        list[str] | None,
        typer.Option(
            "--type", help="Review the names of this described entity type instead. May be repeated."
        ),
    ] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="The maximum number of prompts.")] = 100,
    precision: Annotated[
        float, typer.Option(min=0, max=1, help="The precision to find thresholds for.")
    ] = 0.9,
) -> None:
    """Accept or reject extracted relations, to measure their precision and to train the next build."""
    from collections.abc import Iterator

    from ..corpus import read_records
    from ..files import compute_digest
    from ..review.decisions import read_decisions
    from ..review.holdout import exclude_training_sentences
    from ..review.precision import estimate_precision
    from ..review.selection import Extraction, choose_mentions, choose_paths, draw_sample, read_extractions
    from ..review.terminal import print_estimates, prompt_decisions

    def iter_extractions() -> Iterator[Extraction]:
        labels = set()
        for extraction in read_extractions(read_records(extracted)):
            labels.add(extraction.label)
            yield extraction
        if not labels:
            raise RclusError(f"{extracted} holds no relations to review. Give the output of `rclus extract`.")
        for label in set(relation or ()) - labels:
            raise RclusError(f'{extracted} has no relation "{label}". {suggest_choice(label, labels)}')

    if entity_types:
        if paths or relation:
            raise RclusError("--type reviews names, not relations. Omit --paths and --relation.")
        _review_names(extracted, decisions, entity_types, limit)
        return
    earlier = read_decisions(decisions)
    groups = choose_paths(iter_extractions(), earlier) if paths else []
    full_sample = draw_sample(() if paths else iter_extractions())
    digest = compute_digest(extracted)[:16]
    sample = exclude_training_sentences(full_sample, earlier, digest)
    if excluded_count := sum(
        len(m) - len(sample.mentions[label]) for label, m in full_sample.mentions.items()
    ):
        typer.echo(
            f"Mentions left out of the sample: {excluded_count:,}. Their sentences were reviewed in another "
            "output, so this pipeline may have been trained on them."
        )
    candidates = groups if paths else choose_mentions(sample, earlier)
    items = [item for item in candidates if not relation or item.label in relation]
    if not items:
        typer.echo(f"No {'repeated path pattern' if paths else 'mention of the sample'} is left to review.")
    if count := prompt_decisions(items[:limit], decisions, digest):
        typer.echo(f"\nDecisions added to {decisions}: {count}. The next build is trained on them.")
    if not paths:
        estimates = estimate_precision(sample, read_decisions(decisions) if count else earlier, precision)
        if estimates := [estimate for estimate in estimates if not relation or estimate.label in relation]:
            print_estimates(estimates, precision)
        else:
            typer.echo("No mention of this file's sample has been accepted or rejected yet.")


def _review_names(extracted: Path, decisions: Path, entity_types: list[str], limit: int) -> None:
    from ..corpus import read_records
    from ..files import compute_digest
    from ..review.decisions import read_decisions
    from ..review.names import choose_names
    from ..review.terminal import prompt_decisions

    if not (names := choose_names(read_records(extracted), entity_types, read_decisions(decisions))):
        typer.echo("No name is left to review.")
    if count := prompt_decisions(names[:limit], decisions, compute_digest(extracted)[:16], entity_types):
        typer.echo(
            f"\nNames decided in {decisions}: {count}. The next build applies them to its described types."
        )
