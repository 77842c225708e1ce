"""The data types of a graph."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..data.details import Details, TemporalStatus

type Status = Literal["new", "known", "conflicting"]
type DropReason = Literal["non_fact", "low_score", "unresolved_pronoun", "self_loop"]
type DocumentEntity = tuple[str, str, str, tuple[str, ...]]
"""The name, type, `kb_id` and aliases of an entity of one document."""


class DocumentFact(NamedTuple):
    """A fact of one record, before its entities are linked to nodes."""

    head: DocumentEntity
    relation: str
    tail: DocumentEntity
    score: float
    is_symmetric: bool
    is_functional: bool
    details: Details
    evidence: Sequence[Mapping[str, Any]]
    """As in the record: "head", "tail" and "sentence" offsets, "score" and optionally "page"."""


@dataclass(slots=True, eq=False)
class Node:
    """An entity or a value. All facts about one node reference the same object."""

    id: str
    """Unique in a graph: from the alias table, or else the `kb_id` or the first normalized name."""
    name: str
    type: str
    kb_id: str = ""
    aliases: tuple[str, ...] = ()
    """Other names from the texts, except short forms such as a surname."""


class Evidence(NamedTuple):
    """One sentence that states a fact. Offsets are character indices into the document's text."""

    document: str
    score: float
    sentence: str
    sentence_start: int
    head_start: int
    head_end: int
    tail_start: int
    tail_end: int
    source_file: str = ""
    page: int | None = None
    metadata: Mapping[str, Any] = {}
    """The record's own fields, such as "url" and "date". All evidence of one record shares this mapping."""

    def swap_arguments(self) -> Evidence:
        """Return a copy with the head and tail offsets exchanged."""
        return Evidence._make((*self[:4], *self[6:8], *self[4:6], *self[8:]))


@dataclass(slots=True)
class Fact:
    """A relation between two nodes. `evidence` is in descending order of score."""

    head: Node
    relation: str
    tail: Node
    score: float
    """The maximum over the documents. More documents add nothing, because they often copy each other."""
    count: int
    evidence: list[Evidence]
    symmetric: bool = False
    start_date: str | None = None
    end_date: str | None = None
    temporal_status: TemporalStatus | None = None
    qualifiers: dict[str, str] = field(default_factory=dict)
    status: Status | None = None
    """The result of the comparison with a knowledge base, or None without one."""
    conflicts: tuple[str, ...] = ()
    """The knowledge base's tails, if `status` is "conflicting"."""

    @property
    def details(self) -> Details:
        return Details(self.start_date, self.end_date, self.temporal_status, self.qualifiers)

    @details.setter
    def details(self, details: Details) -> None:
        self.start_date, self.end_date, self.temporal_status, qualifiers = details
        self.qualifiers = dict(qualifiers)

    def __repr__(self) -> str:
        return (
            f"Fact({self.head.name!r}, {self.relation}, {self.tail.name!r}, {self.score:.2f}, x{self.count})"
        )


class FactList(list[Fact]):
    """A list of facts. `dropped` counts, by reason, the input relations that support none of them."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        super().__init__(facts)
        self.dropped: Counter[DropReason] = Counter()
