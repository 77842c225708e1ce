"""The speed targets, and the summary of the sections' figures against them."""

from collections.abc import Mapping
from typing import NamedTuple

from . import BASE, DEBERTA, RULES, Table


class Target(NamedTuple):
    description: str
    figure: str
    """A key of `Table.figures`."""
    release: str
    """The figure of 0.1.0."""
    limit: float
    is_maximum: bool = False


def _build_ratio_target(pipeline: str, reference: str, texts: str, release: str, limit: float) -> Target:
    description = f"{pipeline} against {reference[0].lower()}{reference[1:]}, on {texts}"
    return Target(description, f"{pipeline}/{reference}/{texts}", release, limit)


TARGETS = (
    _build_ratio_target("en_rclus", BASE, "articles", "0.32", 0.5),
    _build_ratio_target("en_rclus", DEBERTA, "articles", "4.5", 7),
    _build_ratio_target("en_rclus", BASE, "openings", "0.16", 0.33),
    _build_ratio_target("en_rclus", DEBERTA, "openings", "3.3", 6.5),
    _build_ratio_target("en_rclus_fast", BASE, "articles", "0.89", 0.85),
    _build_ratio_target("en_rclus_fast", BASE, "openings", "0.70", 0.8),
    _build_ratio_target(RULES, BASE, "articles", "0.92", 0.88),
    _build_ratio_target(RULES, BASE, "openings", "0.80 to 0.89", 0.85),
    Target("en_rclus beside one busy process, against one thread", "contention", "about 0.2", 0.8),
    Target("Zero-shot NLI queries a sentence", "queries", "", 5, is_maximum=True),
    Target("The F1 that the query budget costs", "budget_cost", "", 2, is_maximum=True),
    Target("A cold build's CPU time, against 0.1.0", "build", "1", 1 / 3, is_maximum=True),
    Target("`graph` on a million relations, against 0.1.0", "graph", "1", 0.5, is_maximum=True),
)


def build_summary(figures: Mapping[str, float]) -> Table:
    """Return a row for each target that has a figure."""
    rows = []
    for description, figure, release, limit, is_maximum in TARGETS:
        if (value := figures.get(figure)) is not None:
            target = f"{'at most' if is_maximum else 'at least'} {limit:.2g}"
            is_met = value <= limit if is_maximum else value >= limit
            rows.append([description, release, target, f"{value:.3g}", "yes" if is_met else "no"])
    return Table("The targets:", ["Measure", "0.1.0", "Target", "Measured", "Met"], rows)
