"""The result of `explain`, and its text format."""

from dataclasses import dataclass
from typing import Literal

from .marking import replace_unprintable

type Stage = Literal[
    "extracted",
    "negated",
    "hypothetical",
    "planned",
    "alleged",
    "question",
    "outscored",
    "under the threshold",
    "gated",
    "too far",
    "no vote",
    "same entity",
    "wrong type",
    "no mention",
]
type Outcome = tuple[Stage, str]
"""A stage and its reason."""


@dataclass(frozen=True)
class Verdict:
    """The outcome of one relation on one pair. `label` is None if the pair is not a candidate."""

    head: str
    tail: str
    stage: Stage
    reason: str = ""
    label: str | None = None
    score: float | None = None
    path: tuple[str, ...] = ()
    votes: tuple[tuple[str, str, float], ...] = ()
    """The component, labeling function and score of each vote. A score under 0.5 lowers the result."""


class Explanation(list[Verdict]):
    """A list of verdicts that prints as a report."""

    def __str__(self) -> str:
        lines: list[str] = []
        pair = None
        for v in self:
            if pair != (pair := (v.head, v.tail, v.path)):
                lines += ["", f"{v.head} -> {v.tail}"] + [f"  path: {' > '.join(v.path)}"] * bool(v.path)
            score = "" if v.score is None else f" {v.score:.2f}"
            lines.append("  " + ": ".join(filter(None, (v.label and v.label + score, v.stage, v.reason))))
            lines += [f"      vote {value:.2f}  {name} ({function})" for name, function, value in v.votes]
        return "\n".join(map(replace_unprintable, lines[1:])) or "The text has fewer than two mentions."
