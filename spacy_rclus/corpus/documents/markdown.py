"""The Markdown that more than one converter writes."""

from collections.abc import Sequence
from itertools import zip_longest


def format_table(rows: Sequence[Sequence[str]]) -> list[str]:
    """Return the lines of a pipe table, without its empty columns. The first row is the header."""
    columns = [column for column in zip_longest(*rows, fillvalue="") if any(column)]
    header, *body = ([cell.replace("|", r"\|") for cell in row] for row in zip(*columns))
    return [f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body)]
