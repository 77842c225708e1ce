"""The result of a check, and its text format."""

from dataclasses import dataclass, field

from ..review.marking import replace_unprintable


@dataclass
class RelationFindings:
    """One relation in the sample. A symmetric pair counts once."""

    pair_count: int = 0
    """Pairs of mentions that may have its types."""
    match_count: int = 0
    samples: list[str] = field(default_factory=list)
    unused_triggers: list[str] = field(default_factory=list)
    suggested_triggers: dict[str, int] = field(default_factory=dict)
    """Possible triggers, each with the number of unmatched pairs that have it on their path."""


@dataclass
class TypeFindings:
    """One described entity type in the sample."""

    description: str
    mention_count: int
    samples: list[str]


@dataclass
class Findings:
    """`errors` prevent training, and `warnings` do not. `str` includes everything except the errors."""

    relations: dict[str, RelationFindings]
    sentence_count: int = 0
    is_partial: bool = False
    warnings: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    query_count: int | None = None
    """The NLI queries that a zero-shot check ran on the corpus."""
    types: dict[str, TypeFindings] = field(default_factory=dict)

    def __str__(self) -> str:
        lines = [f"Sentences checked: {self.sentence_count:,} ({'a sample' if self.is_partial else 'all'})"]
        if self.query_count is not None:
            lines[0] += f", by the rclus component with {self.query_count:,} NLI queries"
        for name, entity_type in self.types.items():
            lines += ["", f"{name} ({entity_type.description}): {entity_type.mention_count:,} mentions"]
            lines += [f"  > {sample}" for sample in entity_type.samples]
        for label, relation in self.relations.items():
            lines += [
                "",
                f"{label}: {relation.match_count:,} of {relation.pair_count:,} candidate pairs match",
            ]
            lines += [f"  > {sample}" for sample in relation.samples]
            if relation.unused_triggers:
                lines.append(f"  Triggers that never fire: {', '.join(relation.unused_triggers)}")
            if relation.suggested_triggers:
                words = (f"{word} ({count})" for word, count in relation.suggested_triggers.items())
                lines.append(f"  Triggers to consider: {', '.join(words)}")
        lines += [""] * bool(self.warnings) + [f"Warning: {warning}" for warning in self.warnings]
        return "\n".join(map(replace_unprintable, lines))
