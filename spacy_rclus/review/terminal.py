"""Prompting for decisions in the terminal."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

import typer
from rich.console import Console
from rich.table import Table
from rich.text import Text

from .decisions import Answer, Decision, save_decision
from .marking import mark_arguments, replace_unprintable
from .names import NameGroup
from .precision import Estimate
from .selection import Extraction, PathGroup

type Item = Extraction | PathGroup | NameGroup
ANSWERS: dict[str, Answer] = {"y": "accept", "n": "reject", "s": "skip"}
CHOICES = ("yes", "no", "skip", "back", "quit")


def prompt_decisions(items: Sequence[Item], path: Path, digest: str, types: Sequence[str] = ()) -> int:
    """Prompt until the user quits, saving each answer with the extraction's `digest`. Return the answer count.

    For a name, the number of one of `types` is an answer too.
    """
    index = decision_count = 0
    while index < len(items):
        item = items[index]
        typer.echo(f"\n[{index + 1}/{len(items)}] {_format_prompt(item)}")
        choice = _read_choice(types if len(types) > 1 else ())
        if choice == "q":
            break
        if choice == "b":
            index = max(index - 1, 0)
        else:
            for decision in _convert_choice(item, choice, digest, types):
                save_decision(path, decision)
            index += 1
            decision_count = max(decision_count, index)
    return decision_count


def _convert_choice(item: Item, choice: str, digest: str, types: Sequence[str]) -> list[Decision]:
    if choice in ANSWERS:
        return [item.make_decision(ANSWERS[choice], digest)]
    decision, label = item.make_decision("reject", digest), types[int(choice) - 1]
    accepted = decision.model_copy(update={"answer": "accept", "label": label})
    return [accepted] if label == item.label else [decision, accepted]


def _read_choice(types: Sequence[str]) -> str:
    """Return the first letter of one of `CHOICES`, or the number of one of `types`."""
    numbers = {str(number): replace_unprintable(name) for number, name in enumerate(types, 1)}
    options = "".join(f" [{number}] {name}" for number, name in numbers.items())
    while True:
        try:
            response = typer.prompt(f"[y]es [n]o [s]kip [b]ack [q]uit{options}").strip().lower()
        except typer.Abort:
            typer.echo()
            return "q"
        if response in numbers:
            return response
        if response and any(choice.startswith(response) for choice in CHOICES):
            return response[0]


def _format_prompt(item: Item) -> str:
    label = typer.style(replace_unprintable(item.label), bold=True)
    if isinstance(item, NameGroup):
        before, name, after = map(replace_unprintable, (item.before, item.name, item.after))
        context = before + typer.style(f"{{{name}}}", fg="cyan", bold=True) + after
        return f'{context}\nIs "{name}" ({item.count:,} mentions) the whole name of a {label}?'
    if isinstance(item, Extraction):
        # The score is not shown, because it would bias the answers that measure it.
        head, tail = (replace_unprintable(item.text[slice(*offsets)]) for offsets in (item.head, item.tail))
        return f"{_mark_sentence(item)}\nDoes it state: {head} --{label}--> {tail}?"
    examples = "".join(f"\n  - {_mark_sentence(example)}" for example in item.examples)
    return f"{replace_unprintable(item.pattern)}  ({item.count:,} mentions){examples}\nDoes this path mean {label}?"


def _mark_sentence(item: Extraction) -> str:
    return mark_arguments(item.text, item.head, item.tail, partial(typer.style, fg="cyan", bold=True))


def print_estimates(estimates: Sequence[Estimate], target: float) -> None:
    table = Table(box=None, pad_edge=False)
    for title in (
        "Relation",
        "Found",
        "Correct",
        "Precision",
        f"Threshold for {target:.0%}",
        "Precision there",
    ):
        table.add_column(title, overflow="fold", no_wrap=title == "Relation")
    for e in estimates:
        threshold_cells = ("-", "-") if e.threshold is None else (f"{e.threshold:g}", str(e.above_threshold))
        counts = f"{e.precision.correct_count}/{e.precision.decision_count}"
        table.add_row(
            Text(replace_unprintable(e.label)), f"{e.total:,}", counts, str(e.precision), *threshold_cells
        )
    Console(highlight=False).print(table)
    typer.echo("Ranges are 95% confidence intervals. A dash: too few decisions reach that precision.")
    if options := [f"--threshold {e.label}={e.threshold:g}" for e in estimates if e.threshold is not None]:
        typer.echo(f"For rclus extract: {replace_unprintable(' '.join(options))}")
