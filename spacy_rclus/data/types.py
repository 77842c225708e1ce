"""The value types that all layers share: mentions, candidates, votes, relations and facts."""

from itertools import takewhile
from typing import Literal, NamedTuple

from spacy.tokens import Span, Token

from .details import TemporalStatus

type Kind = Literal["name", "pronoun", "noun", "word", "given"]
type Modality = Literal["fact", "negated", "hypothetical", "question", "planned", "alleged"]


class Mention(NamedTuple):
    """A possible argument of a relation, in token indices."""

    start: int
    end: int
    root: int
    labels: tuple[str, ...]
    """The entity labels that it may have, the most probable first."""
    kind: Kind
    entity: int
    """An id that all mentions of one entity in the document share."""


class Candidate(NamedTuple):
    """A directed pair of mentions and their shortest dependency path: a triple in RClus, section 3.1."""

    head: Mention
    tail: Mention
    path: list[int]
    """Token indices from the head's root to the tail's."""
    inner_tokens: list[int]
    """The path without its ends, and without tokens that only lead through a list or an apposition.

    In "Acme founder and CEO Ada", they are the coordinated roles.
    """
    labels: tuple[str, ...]
    """The relations that the two entity types allow."""


class Vote(NamedTuple):
    """The output of a labeling function for one candidate, which is identified by its index in the document.

    `value` is unweighted: positive for `label`, negative against it. The label `None` stands for every label.
    """

    candidate: int
    label: str | None
    value: float
    function: str


class Relation(NamedTuple):
    """An extracted relation between two spans."""

    head: Span
    label: str
    tail: Span
    score: float
    modality: Modality = "fact"

    @property
    def path(self) -> list[Token]:
        """The shortest dependency path, from head to tail."""
        head, tail = self.head.root, self.tail.root
        up, down = {head.i: head}, {tail.i: tail}
        # Both ends ascend in turn, because the root of a long list is far above two adjacent items.
        while head.i not in down and tail.i not in up:
            if head.head == head and tail.head == tail:  # In different sentences.
                return [*up.values(), *reversed(down.values())]
            head, tail = head.head, tail.head
            up[head.i], down[tail.i] = head, tail
        top = next(i for i in up if i in down)
        ascent, descent = (
            list(takewhile(lambda token: token.i != top, side.values())) for side in (up, down)
        )
        return [*ascent, up[top], *reversed(descent)]

    @property
    def sent(self) -> Span:
        """The sentence that states the relation, or all those that it spans."""
        first, last = sorted((self.head, self.tail), key=lambda span: span.start)
        return first.doc[first[0].sent.start : last[-1].sent.end]

    def __repr__(self) -> str:
        flag = "" if self.modality == "fact" else f", {self.modality}"
        return f"Relation({self.head.text!r}, {self.label}, {self.tail.text!r}, {self.score:.2f}{flag})"


class Entity(NamedTuple):
    """An argument of a fact: what the coreferent mentions of a document refer to."""

    name: str
    type: str
    aliases: tuple[str, ...] = ()
    kb_id: str = ""


class Fact(NamedTuple):
    """A relation between two entities, which one or more sentences of a document state."""

    head: Entity
    relation: str
    tail: Entity
    score: float
    evidence: list[Relation]
    """One relation for each statement, in text order."""
    start_date: str | None
    end_date: str | None
    temporal_status: TemporalStatus | None
    qualifiers: dict[str, str]

    def __repr__(self) -> str:
        details = "".join(f", {key}={value!r}" for key, value in zip(self._fields[5:], self[5:]) if value)
        return f"Fact({self.head.name!r}, {self.relation}, {self.tail.name!r}, {self.score:.2f}{details})"
