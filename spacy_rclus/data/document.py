"""One Doc with its mentions and candidates."""

from dataclasses import dataclass
from functools import cached_property

from ..text.offsets import Offsets
from ..text.parse import Parse
from .types import Candidate, Mention


@dataclass
class AnalyzedDoc:
    """The mentions of a Doc, and its candidates under one schema."""

    parse: Parse
    mentions: list[Mention]
    candidates: list[Candidate]
    is_truncated: bool = False
    """Whether `max_neighbors` excluded any pair of mentions."""

    def get_offsets(self, mention: Mention) -> Offsets:
        """Return the character offsets of `mention` in the user's text."""
        return self.parse.offset_map.to_characters(mention.start, mention.end)

    def get_text(self, mention: Mention) -> str:
        return self.parse.get_text(mention.start, mention.end)

    def get_key(self, candidate: Candidate) -> tuple[int, ...]:
        """Return the four character offsets that identify `candidate` in stored data."""
        return self.get_offsets(candidate.head) + self.get_offsets(candidate.tail)

    @cached_property
    def candidate_indices(self) -> dict[tuple[int, ...], int]:
        """The index of each candidate, by its key."""
        return {self.get_key(candidate): i for i, candidate in enumerate(self.candidates)}

    @cached_property
    def entities(self) -> dict[int, list[Mention]]:
        """The mentions of each entity in the whole document, by entity id."""
        entities: dict[int, list[Mention]] = {}
        for mention in self.mentions:
            entities.setdefault(mention.entity, []).append(mention)
        return entities

    def get_local_id(self, mention: Mention) -> tuple[int, int]:
        """Return a key that the mentions of one entity share within a sentence."""
        return self.parse.sentence_ids[mention.start], mention.entity

    @cached_property
    def _local_mentions(self) -> dict[tuple[int, int], list[Mention]]:
        groups: dict[tuple[int, int], list[Mention]] = {}
        for mention in self.mentions:
            groups.setdefault(self.get_local_id(mention), []).append(mention)
        return groups

    def get_local_mentions(self, mention: Mention) -> list[Mention]:
        """Return the mentions of the same entity in the same sentence, including `mention`."""
        return self._local_mentions[self.get_local_id(mention)]

    def get_name(self, mention: Mention) -> str:
        """Return the text that refers to `mention` in a hypothesis: for a pronoun, its antecedent's."""
        parse = self.parse
        if mention.kind == "pronoun":
            others = self.get_local_mentions(mention)
            mention = next((other for other in others if other.kind != "pronoun"), others[0])
        if mention.kind == "pronoun" and parse.words[mention.start] in parse.lexicon.pronouns:
            return parse.lexicon.pronouns[parse.words[mention.start]][1]
        if mention.end - mention.start > 1 and parse.words[mention.end - 1] in parse.lexicon.possessive:
            return parse.get_text(mention.start, mention.end - 1)
        return self.get_text(mention)
