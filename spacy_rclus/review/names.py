"""Review decisions on the names of an entity type."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from ..corpus import Record
from ..entity_typing.known_names import KnownName
from ..errors import RclusError, suggest_choice
from .decisions import Answer, Decision

CONTEXT_LENGTH = 60
"""The characters that are shown on either side of a name."""


@dataclass
class NameGroup:
    """The mentions of one name with one type, in any letter case, and the text around the first."""

    label: str
    name: str
    before: str
    after: str
    count: int = 0

    def make_decision(self, answer: Answer, extraction: str | None = None) -> Decision:
        return Decision(answer=answer, label=self.label, name=self.name, extraction=extraction)


def choose_names(
    records: Iterable[Record], types: Collection[str], decisions: Collection[Decision] = ()
) -> list[NameGroup]:
    """Return the undecided names of `types` in the output of `rclus extract`, the most frequent first."""
    groups: dict[tuple[object, ...], NameGroup] = {}
    labels = set()
    for record in records:
        text = record["text"]
        for mention in (mention for mention in record.get("mentions") or () if mention.get("kind") == "name"):
            start, end, label = mention["start"], mention["end"], mention["label"]
            labels.add(label)
            if label in types and (name := " ".join(text[start:end].split())):
                before, after = text[max(start - CONTEXT_LENGTH, 0) : start], text[end : end + CONTEXT_LENGTH]
                groups.setdefault((label, name.lower()), NameGroup(label, name, before, after)).count += 1
    for label in types:
        if label not in labels:
            hint = (
                suggest_choice(label, labels) if labels else "Give the JSON Lines output of `rclus extract`."
            )
            raise RclusError(f'--type: the file has no name of the type "{label}". {hint}')
    decided_keys = {decision.key for decision in decisions}
    undecided = (group for group in groups.values() if group.make_decision("skip").key not in decided_keys)
    return sorted(undecided, key=lambda group: -group.count)


def convert_decisions(decisions: Iterable[Decision], types: Collection[str]) -> Iterator[KnownName]:
    """Yield a gold label for each accepted or rejected name of one of `types`."""
    for decision in decisions:
        if decision.name and decision.label in types and decision.answer != "skip":
            yield KnownName(decision.name, decision.label, decision.answer == "accept", "review")
