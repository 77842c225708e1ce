"""Printing results as Markdown tables."""

from collections.abc import Iterable, Sequence
from typing import Any


def format_prf(scores: dict[str, Any] | None) -> str:
    return "not run" if scores is None else f"{scores['p']:.1f} / {scores['r']:.1f} / **{scores['f']:.1f}**"


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    print()
    for row in (header, ["---"] * len(header), *rows):
        print(f"| {' | '.join(row)} |")
